"""Point sets to test with."""

import numpy as np

from autograder.checks.exercise import Array, Cases, Edge, Reference, Rng


def line(*places: float) -> Array:
    return np.array(places, dtype=float)[:, None]


def scattered(rng: Rng, n: int, d: int, scale: float = 1.0) -> Array:
    """Points off the origin, with features of unequal spread and no clusters."""
    return scale * (rng.normal(size=(n, d)) * rng.uniform(0.7, 1.8, d) + rng.uniform(-30, 30, d))


def whole(rng: Rng, n: int, d: int) -> Array:
    """Integers so close together that rounding a mean or a distance changes the result."""
    return scattered(rng, n, d, 3).astype(np.int64)


def repeated(rng: Rng, counts: list[int]) -> Array:
    """Points repeated `counts` times, in whole numbers so that equal rows are exactly 0 apart."""
    X = rng.permutation(40)[: 2 * len(counts)].reshape(-1, 2).astype(float)
    return rng.permutation(np.repeat(X, counts, axis=0))


def neighbourhoods(rng: Rng, _ref: Reference) -> Cases:
    for n, d, min_samples, scale in (14, 3, 4, 1), (9, 1, 2, 1e5), (6, 8, 3, 1e-3), (30, 2, 7, 1):
        yield scattered(rng, n, d, scale), min_samples
    yield scattered(rng, 36, 2), 33


def extreme_min_samples(rng: Rng, _ref: Reference) -> Cases:
    for n, min_samples in (7, 1), (6, 6), (2, 2):
        yield scattered(rng, n, 3), min_samples


def equal_rows(rng: Rng, _ref: Reference) -> Cases:
    for min_samples in 2, 3, 4:
        yield repeated(rng, [3, 2, 1, 1, 1, 1, 1]), min_samples


NEIGHBOURHOOD_EDGES = [
    Edge("min_samples of 1 or n", extreme_min_samples),
    Edge("rows that are equal", equal_rows),
    Edge("integer data", lambda rng, ref: [(whole(rng, 12, 3), 5)]),
]
NEIGHBOURHOOD_EXAMPLES = [
    (line(0, 1, 4), 2),
    (line(0, 1, 4, 9), 3),
    (line(0, 1, 4), 1),
    (line(0, 1, 4), 3),
    (line(0, 0, 3, 7), 3),
    (np.array([[0.0, 0.0], [3.0, 4.0], [9.0, 12.0]]), 2),
    (np.array([[0, 0], [1, 1], [3, 0]]), 2),
]
