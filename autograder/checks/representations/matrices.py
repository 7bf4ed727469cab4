"""Data matrices to test with."""

import numpy as np
from scipy.linalg import hadamard

from autograder.checks.exercise import Array, Cases, Edge, Reference, Rng


def with_spectrum(rng: Rng, n: int, d: int, scale: float = 1.0, kind: type = float) -> Array:
    """A matrix off the origin, whose directions differ clearly in spread and aren't the axes."""
    rank = min(n, d)
    while True:
        left, right = (np.linalg.qr(rng.normal(size=(size, rank)))[0] for size in (n, d))
        spreads = np.sqrt(n) * rng.uniform(2, 4) * 0.7 ** np.arange(rank)
        X = (scale * (left * spreads @ right.T + rng.uniform(2, 6, d))).astype(kind)
        # The offset can bring two singular values together, which leaves their vectors ill defined.
        values = np.linalg.svd(X, compute_uv=False)
        if (values[1:] < 0.85 * values[:-1]).all():
            return X


def reductions(rng: Rng, _ref: Reference) -> Cases:
    for n, d, r, scale in (20, 6, 3, 1), (6, 11, 2, 1e-3), (5, 5, 3, 1e4):
        yield with_spectrum(rng, n, d, scale), r
    # Unrelated columns, the narrowest first, whose eigenvalues `np.linalg.eig` leaves unsorted.
    yield hadamard(8)[:, 1:5] * (np.array([2.0, 9, 4, 15]) + rng.integers(0, 2, 4)), 2
    yield with_spectrum(rng, 130, 14), 2


def extreme_ranks(rng: Rng, _ref: Reference) -> Cases:
    for n, d, r in (8, 3, 1), (9, 4, 4), (4, 7, 4):
        yield with_spectrum(rng, n, d), r


REDUCTION_EDGES = [
    Edge("r of 1 or min(n, d)", extreme_ranks),
    Edge("integer data", lambda rng, ref: [(with_spectrum(rng, 9, 4, 3, np.int64), 2)]),
]


def unsorted_eigenpairs(matrix: Array) -> tuple[Array, Array]:
    values, vectors = np.linalg.eig(matrix)
    return values.real, vectors.real


def unit_rows(rows: Array, order: int = 2) -> Array:
    lengths = np.linalg.norm(rows, order, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)
