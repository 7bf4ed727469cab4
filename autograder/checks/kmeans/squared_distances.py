"""The check of `squared_distances(X, centers)`."""

import numpy as np

from autograder.checks.exercise import Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import cloud, in_all_units, in_integer_types
from autograder.checks.kmeans import ARITHMETIC, section
from autograder.checks.kmeans.geometry import distances, offsets, wrapped


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for n, k, d in ((17, 4, 3), (6, 6, 6), (2, 260, 2), (1100, 3, 2), (4, 3, 40)):
        yield cloud(rng, n, d), cloud(rng, k, d)


def single_lines(rng: Rng, ref: Reference) -> Cases:
    for n, k, d in ((1, 4, 3), (7, 1, 3), (7, 4, 1)):
        yield cloud(rng, n, d), cloud(rng, k, d)


def number_types(rng: Rng, ref: Reference) -> Cases:
    X, centers = cloud(rng, 11, 3), cloud(rng, 4, 3)
    yield from in_integer_types(X, centers)
    yield (X * 2**33).astype(np.int64), (centers * 2**33).astype(np.int64)
    yield X.round().astype(int), centers
    yield X, centers.round().astype(int)
    yield X.astype(np.float32), centers.astype(np.float32)


def scales(rng: Rng, ref: Reference) -> Cases:
    X = cloud(rng, 9, 3)
    yield from in_all_units(X, np.vstack([X[4], cloud(rng, 3, 3)]))


EXERCISE = Exercise(
    "squared_distances",
    section=section("squared-distances"),
    ordinary=ordinary,
    edges=[
        Edge("data of other number types, such as uint8", number_types, blame="uint8-wraps"),
        Edge("a single point, centre or feature", single_lines),
        Edge("very small or very large numbers", scales),
    ],
    examples=[
        (np.array([[0.0, 0], [3, 4], [1, -2]]), np.array([[0.0, 1], [3, 0.5]])),
        (np.array([[10], [200]], np.uint8), np.array([[30], [0]], np.uint8)),
        (np.array([[1], [2]]), np.array([[0.5], [4]])),
        (np.array([[1.0, 2], [3, 4]]), np.array([[1.0, 0]])),
        (np.array([[1e-9], [3e-9]]), np.array([[0], [1e-9]])),
    ],
    mistakes=[
        Mistake(
            "root-taken",
            "These are distances, not squared distances. Leave out the square root, which "
            "np.linalg.norm and cdist take by default.",
            lambda ref, X, centers: distances(X, centers),
        ),
        Mistake(
            "transposed",
            "Your table has a row for each centre. It should have a row for each point and a "
            "column for each centre.",
            lambda ref, X, centers: ref.squared_distances(X, centers).T,
        ),
        Mistake(
            "uint8-wraps",
            "You calculate in the data's own integer type, where results wrap round or lose their "
            "fractions: in uint8, 10 - 30 is 236. Convert to float before you subtract, and keep "
            "the result in floats.",
            lambda ref, X, centers: wrapped(X, centers),
            ARITHMETIC,
        ),
        Mistake(
            "not-summed",
            "You return one squared difference for each feature. Add them up over the last axis.",
            lambda ref, X, centers: offsets(X, centers) ** 2,
        ),
        Mistake(
            "mean-over-features",
            "You average the squared differences over the features. Add them up instead.",
            lambda ref, X, centers: (offsets(X, centers) ** 2).mean(axis=2),
        ),
        Mistake(
            "squared-after-summing",
            "You add the differences and then square, so that opposite signs cancel. Square first.",
            lambda ref, X, centers: offsets(X, centers).sum(axis=2) ** 2,
        ),
        Mistake(
            "manhattan-distance",
            "You add absolute differences, which is the Manhattan distance. Add their squares.",
            lambda ref, X, centers: np.abs(offsets(X, centers)).sum(axis=2),
        ),
        Mistake(
            "summed-over-centres",
            "You sum over the centres instead of the features. In an n x k x d array of "
            "differences, the features are the last axis.",
            lambda ref, X, centers: (offsets(X, centers) ** 2).sum(axis=1),
        ),
        Mistake(
            "cross-term-halved",
            "In |x|^2 - 2 x.c + |c|^2, your middle term lacks its factor of 2.",
            lambda ref, X, c: ref.squared_distances(X, c) + X.astype(float) @ c.T,
        ),
        Mistake(
            "cross-term-sign",
            "You add each centre to the point instead of subtracting it. In |x|^2 - 2 x.c + |c|^2, "
            "the middle term is negative.",
            lambda ref, X, centers: ref.squared_distances(X, -centers.astype(float)),
        ),
        Mistake(
            "axis-squeezed",
            "With one point or one centre you lose an axis. The result is always n x k.",
            lambda ref, X, centers: ref.squared_distances(X, centers).squeeze(),
        ),
    ],
)
