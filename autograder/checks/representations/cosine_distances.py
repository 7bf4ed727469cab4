import numpy as np

from autograder.checks.compare import close
from autograder.checks.exercise import (
    CLUSTERING_LIBRARIES,
    Array,
    Cases,
    Edge,
    Exercise,
    Mistake,
    Reference,
    Rng,
)
from autograder.checks.representations.matrices import unit_rows


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for n, m, d in (5, 3, 4), (4, 4, 6), (1, 6, 2), (260, 2, 2):
        yield rng.normal(size=(n, d)) * 3, rng.normal(size=(m, d)) * 1e4


def integers(rng: Rng, _ref: Reference) -> Cases:
    A = rng.integers(1, 9, (4, 3)) * [1, -1, 1]
    yield A, np.vstack([2 * A[:2], -A[1:]])


def zero_rows(rng: Rng, _ref: Reference) -> Cases:
    A, B = rng.normal(size=(4, 3)), rng.normal(size=(5, 3))
    A[1] = B[1] = B[4] = 0
    A[2] = [2, -2, 0]  # sums to 0, but has a direction
    yield A, B
    yield A, A


def tiny_rows(rng: Rng, _ref: Reference) -> Cases:
    scales = np.array([[1e-12], [1e-6], [1]])
    yield rng.uniform(1, 3, (3, 4)) * scales, rng.uniform(1, 3, (3, 4)) * scales[::-1]


def lengths(A: Array, B: Array) -> Array:
    return np.outer(np.linalg.norm(A, axis=1), np.linalg.norm(B, axis=1))


EXERCISE = Exercise(
    "cosine_distances",
    section="book/09-text.html#cosine-distance",
    ordinary=ordinary,
    edges=[
        Edge("a row of zeros", zero_rows),
        Edge("rows with tiny entries", tiny_rows, blame="tiny-number-added"),
        Edge("integer data", integers),
    ],
    examples=[
        (np.array([[3.0, 4.0]]), np.array([[2.0, 0.0], [0.0, -5.0]])),
        (np.array([[0.0, 0.0]]), np.array([[2.0, 0.0], [0.0, 0.0]])),
        (np.array([[3, 4]]), np.array([[1, 0]])),
        (np.array([[1e-12, 0.0]]), np.array([[1.0, 0.0]])),
    ],
    compare=close(rtol=1e-5, atol=2e-6),
    forbidden=(
        *CLUSTERING_LIBRARIES,
        "sklearn.metrics.pairwise.cosine_distances",
        "sklearn.metrics.pairwise.cosine_similarity",
    ),
    mistakes=[
        Mistake(
            "similarity",
            "You return the cosine itself, which is a similarity. The distance is 1 minus that.",
            lambda ref, A, B: 1 - ref.cosine_distances(A, B),
        ),
        Mistake(
            "not-normalised",
            "You use the plain dot product. Divide it by the lengths of both rows.",
            lambda ref, A, B: 1 - A @ B.T,
        ),
        Mistake(
            "whole-matrix-norm",
            "You divide by the norm of each whole matrix. Pass `axis=1` to get each row's length.",
            lambda ref, A, B: 1 - A @ B.T / (np.linalg.norm(A) * np.linalg.norm(B)),
        ),
        Mistake(
            "squared-lengths",
            "You divide by the squared lengths. Take their roots.",
            lambda ref, A, B: 1 - A @ B.T / lengths(A, B) ** 2,
        ),
        Mistake(
            "absolute-cosine",
            "You drop the cosine's sign, so opposite rows look the same. They are 2 apart.",
            lambda ref, A, B: 1 - np.abs(unit_rows(A) @ unit_rows(B).T),
        ),
        Mistake(
            "clipped-at-one",
            "You cap the distance at 1. It reaches 2 for rows that point opposite ways.",
            lambda ref, A, B: np.minimum(ref.cosine_distances(A, B), 1),
        ),
        Mistake(
            "transposed",
            "Your matrix has a row for each row of B. It should have one for each row of A.",
            lambda ref, A, B: ref.cosine_distances(B, A),
        ),
        Mistake(
            "zero-row-nan",
            "A row of zeros has length 0, and dividing by that gives NaN. Its distances are 1.",
            lambda ref, A, B: 1 - A @ B.T / lengths(A, B),
        ),
        Mistake(
            "tiny-number-added",
            "Your guard against a length of 0 also changes rows that are merely short. Replace "
            "only the lengths that are exactly 0.",
            lambda ref, A, B: 1 - A @ B.T / (lengths(A, B) + 1e-12),
        ),
    ],
)
