"""Agglomeration under right and wrong linkages, and data sets that tell them apart."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from autograder.checks.exercise import Arguments, Array, Rng
from autograder.checks.hierarchy_density.points import scattered

MARGIN = 1e-3  # by which each merge beats the runner-up, so that rounding can't change the result
SHAPES = (16, 2, 1), (13, 5, 1e5), (18, 3, 1e-3), (14, 4, 3)  # n, d and scale


class Rule(NamedTuple):
    """A linkage, right or wrong.

    `update(a, b, between, n_a, n_b, n)` is the distance from every cluster to a new union. `cost(D,
    inside, sizes)` ranks the merges; `inside` adds up the merges that built each cluster.
    """

    update: Callable[..., Array]
    metric: str = "euclidean"
    cost: Callable[[Array, Array, Array], Array] = lambda D, _inside, _sizes: D


def _average(a: Array, b: Array, _between: float, n_a: float, n_b: float, _n: Array) -> Array:
    return (n_a * a + n_b * b) / (n_a + n_b)


def _centroid(a: Array, b: Array, between: float, n_a: float, n_b: float, n: Array) -> Array:
    return _average(a, b, between, n_a, n_b, n) - n_a * n_b * between / (n_a + n_b) ** 2


def _ward(a: Array, b: Array, between: float, n_a: float, n_b: float, n: Array) -> Array:
    return ((n + n_a) * a + (n + n_b) * b - n * between) / (n + n_a + n_b)


def _of_union(D: Array, inside: Array, _sizes: Array) -> Array:
    return D + np.add.outer(inside, inside)


def _mean_in_union(D: Array, inside: Array, sizes: Array) -> Array:
    n = np.add.outer(sizes, sizes)
    return _of_union(D, inside, sizes) / (n * (n - 1))


def _weighted_root(D: Array, _inside: Array, sizes: Array) -> Array:
    return np.sqrt(D) / np.add.outer(1 / sizes, 1 / sizes)


RULES = {
    "single": Rule(lambda a, b, *_: np.minimum(a, b)),
    "complete": Rule(lambda a, b, *_: np.maximum(a, b)),
    "average": Rule(_average),
    "ward": Rule(_ward, "sqeuclidean"),
    "manhattan single": Rule(lambda a, b, *_: np.minimum(a, b), "cityblock"),
    "manhattan complete": Rule(lambda a, b, *_: np.maximum(a, b), "cityblock"),
    "first point": Rule(lambda a, *_: a),
    "centroid": Rule(_centroid, "sqeuclidean"),
    "halves": Rule(lambda a, b, *_: (a + b) / 2),
    "total": Rule(lambda a, b, *_: a + b),
    "squared average": Rule(_average, "sqeuclidean"),
    "mean in union": Rule(lambda a, b, *_: a + b, cost=_mean_in_union),
    "unsquared ward": Rule(_ward),
    "weighted root": Rule(_centroid, "sqeuclidean", _weighted_root),
    "squares of union": Rule(_ward, "sqeuclidean", _of_union),
}
RIVALS = {
    "single": ["complete", "manhattan single", "first point"],
    "complete": ["average", "manhattan complete", "first point"],
    "average": ["centroid", "halves", "squared average", "total", "mean in union"],
    "ward": ["centroid", "unsquared ward", "weighted root", "squares of union", "complete"],
}


def cuts(X: Array, rule: Rule, margin: float = 0.0) -> list[Array]:
    """The labels after 0, 1, 2, ... merges, up to the first that wins by less than `margin`.

    Each cluster is named after its first point, so equal partitions have equal labels.
    """
    D, found = cdist(X, X, rule.metric), [np.arange(len(X))]
    sizes, inside = np.ones(len(X)), np.zeros(len(X))
    np.fill_diagonal(D, np.inf)
    for _ in range(len(X) - 1):
        costs = rule.cost(D, inside, sizes)
        a, b = divmod(int(costs.argmin()), len(X))
        if margin and np.count_nonzero(costs <= costs[a, b] * (1 + margin)) > 2:
            break
        inside[a] += inside[b] + D[a, b]
        D[a] = D[:, a] = rule.update(D[a], D[b], D[a, b], sizes[a], sizes[b], sizes)
        D[b] = D[:, b] = D[a, a] = np.inf
        sizes[a] += sizes[b]
        found.append(np.where(found[-1] == b, a, found[-1]))
    return found


def telling_cases(linkage: str, at_least: int, rng: Rng) -> Iterator[Arguments]:
    """Tie-free cuts that rival linkages get wrong, until no two linkages agree on them all."""
    histories = [b""] * (len(RIVALS[linkage]) + 1)
    for number in count():
        if number >= at_least and len(set(histories)) == len(histories):
            return
        X, right = tie_free(linkage, partial(scattered, rng, *SHAPES[number % len(SHAPES)]))
        labels = np.array([right, *(cuts(X, RULES[rival]) for rival in RIVALS[linkage])])
        fooled = (labels != labels[0]).any(axis=2).sum(axis=0) + rng.random(len(X))
        merges = len(X) // 2 + int(fooled[len(X) // 2 : -1].argmax())
        histories = [
            past + cut.tobytes() for past, cut in zip(histories, labels[:, merges], strict=True)
        ]
        yield X, len(X) - merges, linkage


def tie_free(linkage: str, draw: Callable[[], Array]) -> tuple[Array, list[Array]]:
    """Points whose every merge is clear, and their cuts."""
    while True:
        X = draw()
        if len(right := cuts(X, RULES[linkage], MARGIN)) == len(X):
            return X, right
