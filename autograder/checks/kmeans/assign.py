"""The check of `assign(X, centers)`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import as_labels, require
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import cloud, in_all_units, in_integer_types
from autograder.checks.kmeans import ARITHMETIC, section
from autograder.checks.kmeans.geometry import are_nearest, distances, offsets, wrapped


def compare(actual: Any, expected: Array, X: Array, centers: Array) -> None:
    labels = as_labels(actual, len(X), k=len(centers))
    require(are_nearest(labels, X, centers), "some points are not given their nearest centre")


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for n, k, d in ((1100, 4, 3), (7, 7, 7), (20, 3, 30)):
        yield cloud(rng, n, d), cloud(rng, k, d)
    # Two points lie on centres, whose indices are too large for a byte.
    centers = cloud(rng, 300, 2)
    yield np.vstack([cloud(rng, 10, 2), centers[-2:]]), centers
    yield cloud(rng, 20, 2), np.vstack([np.full(2, 50.0), cloud(rng, 3, 2)])


def single_lines(rng: Rng, ref: Reference) -> Cases:
    for n, k, d in ((1, 4, 3), (7, 1, 3), (9, 4, 1)):
        yield cloud(rng, n, d), cloud(rng, k, d)


def ties(rng: Rng, ref: Reference) -> Cases:
    grid = rng.permutation(np.indices((5, 5), float).reshape(2, -1).T)
    yield grid, rng.permutation(np.array([[1.0, 1], [1, 3], [3, 1], [3, 3], [3, 3]]))


def searching_below(start: float) -> Callable[..., Array]:
    return lambda ref, X, c: np.minimum(ref.squared_distances(X, c), start).argmin(axis=1)


def number_types(rng: Rng, ref: Reference) -> Cases:
    X, centers = cloud(rng, 40, 2), cloud(rng, 7, 2)
    yield from in_integer_types(X, centers)
    yield X.round().astype(int), centers
    yield X, centers.round().astype(int)
    yield X.astype(np.float32), centers.astype(np.float32)


EXERCISE = Exercise(
    "assign",
    section=section("assignment-step"),
    uses=["squared_distances"],
    compare=compare,
    ordinary=ordinary,
    edges=[
        Edge("data of other number types, such as uint8", number_types, blame="uint8-wraps"),
        Edge("a single point, centre or feature", single_lines),
        Edge("points that are equally near to several centres", ties),
        Edge(
            "very small or very large numbers",
            lambda rng, ref: in_all_units(cloud(rng, 25, 3), cloud(rng, 4, 3)),
        ),
    ],
    examples=[
        (np.array([[0.0, 0], [5, 0], [1, 3]]), np.array([[3.0, 0], [2, 2]])),
        (np.array([[1.0, -1], [0, 5]]), np.array([[5.0, -5], [1, 0], [0, 4]])),
        (np.array([[10], [200]], np.uint8), np.array([[26], [12], [190]], np.uint8)),
        (np.array([[1.0], [2]]), np.array([[0.0], [2]])),
        (np.array([[1.0, 2]]), np.array([[0.0, 0], [1, 1]])),
        (np.array([[0], [9e9]]), np.array([[-5e9], [4e9]])),
        (np.array([[0], [9e-9]]), np.array([[-5e-9], [4e-9]])),
    ],
    mistakes=[
        Mistake(
            "manhattan-distance",
            "You add absolute differences, which is the Manhattan distance. k-means needs the "
            "Euclidean one: add the squares.",
            lambda ref, X, centers: np.abs(offsets(X, centers)).sum(axis=2).argmin(axis=1),
        ),
        Mistake(
            "wrong-axis",
            "You find the nearest point to each centre. Search along the other axis, for the "
            "nearest centre to each point.",
            lambda ref, X, centers: distances(X, centers).argmin(axis=0),
        ),
        Mistake(
            "no-axis",
            "Without `axis=`, argmin gives one number for the whole table. Search each row.",
            lambda ref, X, centers: distances(X, centers).argmin(),
        ),
        Mistake(
            "farthest-centre",
            "You choose the farthest centre. The nearest has the smallest distance.",
            lambda ref, X, centers: distances(X, centers).argmax(axis=1),
        ),
        Mistake(
            "distance-returned",
            "You return the squared distance to the nearest centre. Return that centre's index.",
            lambda ref, X, centers: ref.squared_distances(X, centers).min(axis=1),
        ),
        Mistake(
            "counted-from-one",
            "Your labels start at 1. A label is a row index into `centers`, so they start at 0.",
            lambda ref, X, centers: ref.assign(X, centers) + 1,
        ),
        Mistake(
            "signed-differences",
            "You add the differences before squaring, so that opposite signs cancel.",
            lambda ref, X, centers: np.abs(offsets(X, centers).sum(axis=2)).argmin(axis=1),
        ),
        Mistake(
            "largest-dot-product",
            "You choose the centre with the largest dot product. That is the nearest only when "
            "all the centres have the same length.",
            lambda ref, X, centers: (X.astype(float) @ centers.T).argmax(axis=1),
        ),
        Mistake(
            "uint8-wraps",
            "You calculate distances in an integer type, where results wrap round or lose their "
            "fractions. Convert to float before you subtract.",
            lambda ref, X, centers: wrapped(X, centers).argmin(axis=1),
            ARITHMETIC,
            [lambda ref, X, centers: np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)],
        ),
        Mistake(
            "finite-infinity",
            "Your search starts from a large number, and real distances can be larger. Start from "
            "np.inf.",
            searching_below(1e15),
            variants=[searching_below(10.0**power) for power in (6, 8, 9, 10, 12)],
        ),
    ],
)
