"""Wrong core distances, which spoil `core_distances` and `mutual_reachability` alike."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from autograder.checks.exercise import Array, Mistake


def _nth(X: Array, place: int, metric: str = "euclidean") -> Array:
    return np.sort(cdist(X, X, metric))[:, place]


def _skipping_zeros(X: Array, min_samples: int) -> Array:
    D = cdist(X, X)
    D[(D == 0) & ~np.eye(len(X), dtype=bool)] = np.inf
    return np.sort(D)[:, min_samples - 1]


def core_mistakes(finish: Callable[[Array, Array], Array]) -> list[Mistake]:
    """Mistakes in the core distances, each made into a result by `finish(distances, core)`."""

    def run(core: Callable[..., Array], metric: str = "euclidean") -> Callable[..., Array]:
        return lambda ref, X, min_samples: finish(cdist(X, X, metric), core(X, min_samples))

    return [
        Mistake(
            "self-not-counted",
            "Your core distances reach one neighbour too far. The point itself is the first, so "
            "in a sorted row you want the index min_samples - 1.",
            run(_nth),
        ),
        Mistake(
            "one-neighbour-short",
            "Your core distances stop one neighbour short. In a sorted row, which starts with "
            "the point's own 0, you want the index min_samples - 1.",
            run(lambda X, m: _nth(X, m - 2)),
        ),
        Mistake(
            "squared-distances",
            "Your distances are squared. Take the root.",
            run(lambda X, m: _nth(X, m - 1, "sqeuclidean"), "sqeuclidean"),
        ),
        Mistake(
            "manhattan-distance",
            "You add up absolute differences, which is Manhattan distance. Use Euclidean.",
            run(lambda X, m: _nth(X, m - 1, "cityblock"), "cityblock"),
        ),
        Mistake(
            "sorted-wrong-axis",
            "You sort the distances along one axis and pick along the other. Sort each row, "
            "then take one column.",
            run(lambda X, m: np.sort(cdist(X, X), axis=0)[:, m - 1]),
        ),
        Mistake(
            "mean-of-neighbours",
            "You average the distances to the nearest points. The core distance is the distance "
            "to the last of them.",
            run(lambda X, m: np.sort(cdist(X, X))[:, :m].mean(axis=1)),
        ),
        Mistake(
            "equal-rows-skipped",
            "You drop every distance of 0, so a point's copies don't count. Each equal row is a "
            "neighbour at distance 0.",
            run(_skipping_zeros),
        ),
    ]
