from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from autograder.checks.exercise import (
    Arguments,
    Array,
    Cases,
    Edge,
    Exercise,
    Mistake,
    Reference,
    Rng,
)
from autograder.checks.hierarchy_density.points import line, scattered


def mixture(rng: Rng, n: int, k: int, d: int, scale: float = 1.0) -> Arguments:
    points = scattered(rng, n + k, d, scale)
    weights = rng.permutation(k) + rng.uniform(0.5, 1, k)
    variances = (rng.permutation(k) + rng.uniform(1.5, 2, k)) * scale**2
    return points[:n], weights / weights.sum(), points[n:], variances


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for n, k, d, scale in (9, 3, 2, 1), (7, 2, 5, 1e-4), (4, 4, 1, 1), (1, 2, 3, 1e3), (5, 1, 3, 1):
        yield mixture(rng, n, k, d, scale)
    X, *components = mixture(rng, 6, 4, 3)
    yield X.astype(np.int64), *components


def far_points(rng: Rng, _ref: Reference) -> Cases:
    """Cases with far points, which keep mixed shares as the means agree on that feature."""
    X, weights, means, variances = mixture(rng, 8, 3, 4)
    means[:, 0] = 0
    X[:, 0] = rng.permutation([0, 1, 14, 30, 70, -90, 120, 200])
    yield X, weights, means, np.full(3, variances.min())
    yield X, weights, means, variances


def computed(
    *,
    weighted: bool = True,
    power: Callable[[int], float] = lambda d: d / 2,
    spread: float = 2,
    metric: str = "sqeuclidean",
    shift: Callable[[Array], Any] = lambda logs: logs.max(axis=1, keepdims=True),
    total: Callable[[Array], Any] = lambda odds: odds.sum(axis=1, keepdims=True),
) -> Callable[..., Array]:
    def run(_ref: Reference, X: Array, weights: Array, means: Array, variances: Array) -> Array:
        logs = np.log(weights) * weighted - power(X.shape[1]) * np.log(2 * np.pi * variances)
        logs = logs - cdist(X, means, metric) / (spread * variances)
        odds = np.exp(logs - shift(logs))
        return odds / total(odds)

    return run


EVEN = np.array([0.5, 0.5])

EXERCISE = Exercise(
    "responsibilities",
    section="book/08-mixtures.html#responsibilities",
    ordinary=ordinary,
    edges=[Edge("points far from every mean", far_points, blame="underflow")],
    examples=[
        (line(1), np.array([0.75, 0.25]), line(0, 2), np.ones(2)),
        (line(0), EVEN, line(0, 2), np.ones(2)),
        (np.zeros((1, 2)), EVEN, np.zeros((2, 2)), np.array([1.0, 4.0])),
        (line(0), EVEN, line(0, 2), np.array([1.0, 4.0])),
        (line(0, 100), EVEN, line(0, 2), np.ones(2)),
    ],
    mistakes=[
        Mistake(
            "weights-ignored",
            "You leave out the weights. Multiply each density by its component's weight.",
            computed(weighted=False),
        ),
        Mistake(
            "normaliser-left-out",
            "You leave out the factor in front of the exponential. It cancels only when all the "
            "variances are equal.",
            computed(power=lambda d: 0),
        ),
        Mistake(
            "one-dimensional-normaliser",
            "The factor in front of your exponential is for one feature. With d features its "
            "power is -d/2.",
            computed(power=lambda d: 0.5),
        ),
        Mistake(
            "half-missing",
            "The 2 in the exponent is missing: divide the squared distance by twice the variance.",
            computed(spread=1),
        ),
        Mistake(
            "unsquared-distances",
            "Your exponent has the distance. It needs the squared distance.",
            computed(metric="euclidean"),
        ),
        Mistake(
            "variances-squared",
            "You square `variances`, as if they were standard deviations. They are already "
            "sigma squared.",
            lambda ref, X, weights, means, v: ref.responsibilities(X, weights, means, v**2),
        ),
        Mistake(
            "columns-normalised",
            "Your columns sum to 1. Each point is shared among the components, so its row should.",
            computed(shift=lambda logs: 0, total=lambda odds: odds.sum(axis=0)),
        ),
        Mistake(
            "hard-assignment",
            "You give each point wholly to its likeliest component. Return the probabilities.",
            lambda ref, X, weights, *rest: np.eye(len(weights))[
                ref.responsibilities(X, weights, *rest).argmax(axis=1)
            ],
        ),
        Mistake(
            "underflow",
            "For a far point all the densities round to 0, and their ratios are lost. Work with "
            "logarithms, and subtract each row's own largest value before `np.exp`.",
            computed(shift=lambda logs: 0),
        ),
    ],
)
