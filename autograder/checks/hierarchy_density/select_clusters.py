import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import as_labels, floats, require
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


def chosen(value: Any) -> Array:
    indices = list(value) if isinstance(value, set | frozenset) else value
    return np.sort(as_labels(indices, floats(indices).size))


def same_choice(actual: Any, expected: Any, *_: Any) -> None:
    require(np.array_equal(chosen(actual), chosen(expected)), "it chooses the wrong clusters")


def tree(rng: Rng, splits: int) -> Arguments:
    """A parent is worth about as much as its leaves, so that the contests go both ways."""
    parents = [-1]
    for _ in range(splits):
        leaves = [cluster for cluster in range(len(parents)) if cluster not in parents]
        parents += [int(rng.choice(leaves))] * int(rng.choice([2, 2, 3]))
    leaves_below = np.zeros(len(parents))
    for cluster in range(len(parents) - 1, 0, -1):
        leaves_below[cluster] = max(leaves_below[cluster], 1)
        leaves_below[parents[cluster]] += leaves_below[cluster]
    stabilities = leaves_below * rng.uniform(0.4, 1.7, len(parents))
    stabilities[0] = 0.1
    return np.array(parents), stabilities


# Cluster 1 beats its children 3 and 4, but not 3's children together with 4.
LAYERS = np.array([-1, 0, 0, 1, 1, 3, 3])


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for splits in 1, 4, 7, 9, 12, 12:
        yield tree(rng, splits)
    for worth in (
        [1, 6, 2, 2, 1, 3, 3],
        [1, 9, 2, 2, 1, 3, 3],
        [1, 5, 2, 6, 1, 1, 1],
        [1, 9, 2, 7, 1, 2, 2],
    ):
        yield LAYERS, (worth + rng.uniform(0, 0.1, 7)) * 10.0 ** rng.integers(-3, 4)
    # Each level splits one cluster of the level above, and the deepest pair wins.
    parents = np.r_[-1, 0, 0, np.repeat(np.arange(1, 22, 2), 2)]
    yield parents, np.r_[rng.uniform(1, 2, len(parents) - 2), 9, 9]


def ties(rng: Rng, _ref: Reference) -> Cases:
    for worth in [1, 7, 2, 2, 1, 3, 3], [1, 4, 2, 5, 1, 2, 3]:
        yield LAYERS, np.array(worth, dtype=float) * rng.integers(2, 30)


def stable_root(rng: Rng, _ref: Reference) -> Cases:
    parents, stabilities = tree(rng, 4)
    yield parents, np.r_[2 * stabilities.sum(), stabilities[1:]]
    yield np.array([-1]), rng.uniform(1, 9, 1)


def selecting(
    *,
    wins: Callable[[float, float], bool] = operator.ge,
    total: Callable[[list[float]], float] = sum,
    passes_totals_up: bool = True,
    drops_descendants: bool = True,
    root_competes: bool = False,
) -> Callable[..., list[int]]:
    def run(_ref: Reference, parents: Array, stabilities: Array) -> list[int]:
        def best(cluster: int) -> tuple[float, list[int]]:
            results = [best(int(child)) for child in np.flatnonzero(parents == cluster)]
            worth = total([value for value, _ in results] or [0.0])
            below = [index for _, indices in results for index in indices]
            if (cluster or root_competes) and wins(stabilities[cluster], worth):
                deeper = [] if drops_descendants else [i for i in below if parents[i] != cluster]
                return stabilities[cluster], [cluster, *deeper]
            return worth if passes_totals_up else stabilities[cluster], below

        return best(0)[1]

    return run


EXERCISE = Exercise(
    "select_clusters",
    section="book/07-density.html#cluster-stability",
    ordinary=ordinary,
    edges=[
        Edge("a tie between a parent and the clusters below it", ties),
        Edge("a root that is the most stable cluster, or the only one", stable_root),
    ],
    examples=[
        (np.array([-1, 0, 0, 1, 1]), np.array([1.0, 4, 1, 3, 2])),
        (np.array([-1, 0, 0, 1, 1]), np.array([1.0, 5, 1, 3, 2])),
        (np.array([-1, 0, 0]), np.array([9.0, 2, 1])),
        (np.array([-1]), np.array([9.0])),
        (LAYERS, np.array([1.0, 6, 2, 2, 1, 3, 3])),
        (LAYERS, np.array([1.0, 9, 2, 2, 1, 3, 3])),
    ],
    compare=same_choice,
    canonical=chosen,
    mistakes=[
        Mistake(
            "leaves-only",
            "You always choose the leaves. A parent replaces them when it is at least as stable "
            "as they are together.",
            lambda ref, parents, stabilities: np.setdiff1d(range(len(parents)), parents),
        ),
        Mistake(
            "mask-for-indices",
            "You return True or False for every cluster. Return the indices of the chosen ones.",
            lambda ref, parents, stabilities: np.isin(
                range(len(parents)), ref.select_clusters(parents, stabilities)
            ),
        ),
        Mistake(
            "best-child-for-total",
            "You compare a parent with its best child. Compare it with the total below it.",
            selecting(total=max),
        ),
        Mistake(
            "totals-not-passed-up",
            "You compare a parent with its children's own stabilities. When a child loses to "
            "the clusters below it, their total stands in for it.",
            selecting(passes_totals_up=False),
        ),
        Mistake(
            "grandchildren-kept",
            "When a parent wins you drop its children, but keep clusters further down. Drop "
            "everything below it.",
            selecting(drops_descendants=False),
        ),
        Mistake(
            "tie-goes-to-children",
            "In a tie you choose the children. A tie goes to the parent.",
            selecting(wins=operator.gt),
        ),
        Mistake(
            "root-chosen",
            "You let the root compete. It is never chosen, since one cluster of everything "
            "tells you nothing.",
            selecting(root_competes=True),
        ),
    ],
)
