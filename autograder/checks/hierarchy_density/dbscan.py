from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from autograder.checks.compare import as_labels, floats, renumbered, require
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
from autograder.checks.hierarchy_density.points import line, scattered, whole


def with_noise_kept(labels: Any) -> Array:
    return np.where(floats(labels).ravel() == -1, -1, renumbered(labels))


def valid_clustering(actual: Any, expected: Array, X: Array, eps: float, min_samples: int) -> None:
    labels = as_labels(actual, len(X))
    near = cdist(X, X) <= eps
    core, noise = near.sum(axis=1) >= min_samples, expected == -1
    require(labels[noise] == -1, "some noise points are not labelled -1")
    require(labels[core] != -1, "some core points are labelled as noise")
    require(labels[~noise] != -1, "some border points are labelled as noise")
    require(
        renumbered(labels[core]) == renumbered(expected[core]),
        "the core points are grouped wrongly",
    )
    supported = (near & core & (labels[:, None] == labels)).any(axis=1)
    require(supported | noise, "a border point is not in the cluster of any core neighbour")


def flood(
    X: Array,
    eps: float,
    min_samples: int,
    *,
    metric: str = "euclidean",
    spreads: str = "from cores",
    noise_is_final: bool = False,
) -> Array:
    near = cdist(X, X, metric) <= eps
    core = near.sum(axis=1) >= min_samples
    onward = {"from cores": core, "from all": core | True, "never": core & False}[spreads]
    labels, free = np.full(len(X), -1), np.ones(len(X), dtype=bool)
    for seed in range(len(X)):
        if core[seed] and free[seed]:
            reached = near[seed] & free
            while reached.any():
                labels[reached], free[reached] = seed, False
                reached = near[reached & onward].any(axis=0) & free
        elif noise_is_final:
            free[seed] = False
    return labels


def noise_as_first_cluster(ref: Reference, X: Array, eps: float, min_samples: int) -> Array:
    return np.maximum(ref.dbscan(X, eps, min_samples), 0)


def cores_only(ref: Reference, X: Array, eps: float, min_samples: int) -> Array:
    core = np.sum(cdist(X, X) <= eps, axis=1) >= min_samples
    return np.where(core, ref.dbscan(X, eps, min_samples), -1)


def joined_by_borders(ref: Reference, X: Array, eps: float, min_samples: int) -> Array:
    near = cdist(X, X) <= eps
    core, labels = near.sum(axis=1) >= min_samples, ref.dbscan(X, eps, min_samples)
    for border in np.flatnonzero(~core):
        labels[np.isin(labels, labels[near[border] & core])] = labels[border]
    return labels


def small_clusters_dropped(ref: Reference, X: Array, eps: float, min_samples: int) -> Array:
    labels = ref.dbscan(X, eps, 1)
    return np.where(np.bincount(labels)[labels] >= min_samples, labels, -1)


def with_clear_eps(X: Array, min_samples: int, share: float) -> Arguments:
    """Arguments with an eps that makes about `share` of the points core, and ties no distance."""
    D = cdist(X, X)
    distances = np.unique(D)
    rough = np.quantile(np.sort(D)[:, max(min_samples - 1, 1)], share)
    nearby = distances[max(np.searchsorted(distances, rough) - 4, 0) :][:8]
    widest = np.diff(nearby).argmax()
    return X, float(nearby[widest : widest + 2].mean()), min_samples


def placed(rng: Rng, places: Array, min_samples: int) -> Arguments:
    """Points on a line with eps = 1, then turned, moved and scaled."""
    direction, scale = rng.normal(size=3), rng.uniform(2, 5)
    X = np.outer(places, direction / np.linalg.norm(direction)) + rng.uniform(-9, 9, 3)
    return X * scale, scale, min_samples


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for n, d, min_samples, scale in (60, 2, 4, 1), (45, 3, 5, 1e5), (50, 2, 3, 1e-3), (30, 1, 4, 1):
        yield with_clear_eps(scattered(rng, n, d, scale), min_samples, 0.4)
    yield with_clear_eps(scattered(rng, 20, 5), 2, 0.5)
    # A border point that comes before its cluster, and has a noise point beyond it.
    yield placed(rng, np.array([0.9, 1.8, 0.0, -0.3, -0.6, -0.8]), 4)
    # A group that is linked and large enough, but has no core point.
    yield placed(rng, np.r_[0.8 * np.arange(5), 9 + rng.uniform(0, 0.9, 4)], 4)
    # One step is only just short of eps, and the next only just beyond it.
    yield placed(rng, np.array([0, 0.9998, 2]), 2)
    # One long chain, which a fixed number of passes would not cover.
    yield placed(rng, 0.8 * rng.permutation(50), 3)
    # More neighbours than a search for the nearest few would find.
    yield placed(rng, np.r_[rng.uniform(0, 0.9, 35), 9], 33)


def exactly_eps(rng: Rng, _ref: Reference) -> Cases:
    """Cases with points exactly eps apart, in whole numbers so that no rounding differs."""
    grid = np.argwhere(np.ones((5, 5)))
    for steps, eps, min_samples in ([[3, 4], [4, -3]], 5.0, 3), ([[2, 0], [0, 2]], 2.0, 4):
        X = rng.permutation(grid)[:19] @ steps + rng.integers(-20, 20, 2)
        yield X.astype(float), eps, min_samples
    yield line(0, 3, 6, 9, 20) + rng.integers(1, 50), 3.0, 3


def shared_border(rng: Rng, _ref: Reference) -> Cases:
    side = np.array([0.9, 1.3, 1.5, 1.7])
    yield placed(rng, np.r_[0, side, -side], 4)
    yield placed(rng, np.r_[side, -side, 0], 4)
    # Whichever cluster loses the border point is left with fewer than min_samples points.
    yield placed(rng, rng.permutation(np.r_[0, side[:3], -side[:3]]), 4)
    # Two border points of different clusters, each the other's nearest.
    yield placed(rng, np.r_[0.15, -0.15, side + 0.15, -side - 0.15], 4)


def all_or_no_noise(rng: Rng, _ref: Reference) -> Cases:
    yield with_clear_eps(scattered(rng, 15, 2), 1, 0.5)
    yield placed(rng, 1.5 * rng.permutation(4), 1)
    yield placed(rng, 1.5 * rng.permutation(6), 2)
    yield placed(rng, rng.uniform(0, 0.9, 5), 6)
    yield placed(rng, rng.uniform(0, 0.9, 5), 5)


def equal_rows(rng: Rng, _ref: Reference) -> Cases:
    X = np.repeat([[0.0, 0], [1, 1], [9, 0], [0, 9], [9, 9]], [2, 1, 3, 2, 1], axis=0)
    yield rng.permutation(X) + rng.integers(-20, 20, 2), 1.5, 3


def ignoring_equal_rows(ref: Reference, X: Array, eps: float, min_samples: int) -> Array:
    distinct, places = np.unique(X, axis=0, return_inverse=True)
    return ref.dbscan(distinct, eps, min_samples)[places]


EXERCISE = Exercise(
    "dbscan",
    section="book/07-density.html#dbscan",
    ordinary=ordinary,
    edges=[
        Edge("a distance of exactly eps", exactly_eps, blame="strictly-within"),
        Edge("a border point between two clusters", shared_border),
        Edge("data that is all noise, or has none", all_or_no_noise),
        Edge("rows that are equal", equal_rows),
        Edge("integer data", lambda rng, ref: [with_clear_eps(whole(rng, 40, 3), 4, 0.4)]),
    ],
    examples=[
        (line(0, 2, 4, 9), 2.5, 3),
        (line(0, 1, 2, 9), 1.0, 3),
        (line(0, 2, 9), 2.5, 3),
        (line(0, 2, 4, 6, 8), 2.5, 3),
        (line(0, 1, 2, 4, 6), 2.5, 4),
        (line(-4, -3, -2, 0, 2, 3, 4), 2.5, 4),
        (line(0, 0, 0, 5), 1.0, 3),
        (line(0, 5), 1.0, 1),
        (np.array([[0, 0], [3, 4]]), 6.0, 2),
    ],
    compare=valid_clustering,
    canonical=with_noise_kept,
    mistakes=[
        Mistake(
            "self-not-counted",
            "You ask for one neighbour too many. A point counts as its own neighbour, and "
            "exactly min_samples neighbours are enough.",
            lambda ref, X, eps, min_samples: ref.dbscan(X, eps, min_samples + 1),
            # Shared border points go the other way.
            variants=[lambda ref, X, eps, least: ref.dbscan(X[::-1], eps, least + 1)[::-1]],
        ),
        Mistake(
            "self-counted-twice",
            "You ask for one neighbour too few. A point is at distance 0 from itself, so it is "
            "already among its neighbours: don't add it again.",
            lambda ref, X, eps, min_samples: ref.dbscan(X, eps, min_samples - 1),
        ),
        Mistake(
            "strictly-within",
            "A point at a distance of exactly eps is a neighbour. Compare with <=, not <.",
            lambda ref, X, eps, min_samples: ref.dbscan(X, eps * (1 - 1e-12), min_samples),
        ),
        Mistake(
            "early-noise-stays-noise",
            "Once you have called a point noise, you never look at it again. A point that isn't "
            "core must still join a cluster that reaches it later.",
            lambda ref, *arguments: flood(*arguments, noise_is_final=True),
        ),
        Mistake(
            "grows-through-borders",
            "Your clusters grow through border points. A border point joins the cluster, but "
            "only a core point passes it on to its neighbours.",
            lambda ref, *arguments: flood(*arguments, spreads="from all"),
        ),
        Mistake(
            "joined-by-a-border",
            "You merge two clusters that share a border point. Only a chain of core points "
            "joins clusters; the border point goes to one of them.",
            joined_by_borders,
        ),
        Mistake(
            "borders-are-noise",
            "You label only the core points. A point with a core neighbour joins its cluster.",
            cores_only,
        ),
        Mistake(
            "one-step-only",
            "Your clusters stop at the first point's neighbours. Keep going from every core "
            "point that you reach.",
            lambda ref, *arguments: flood(*arguments, spreads="never"),
        ),
        Mistake(
            "minimum-cluster-size",
            "You link all neighbours and drop the small groups. min_samples isn't a minimum "
            "cluster size: it decides which points are core.",
            small_clusters_dropped,
        ),
        Mistake(
            "noise-labelled-zero",
            "Your noise points share the label of the first cluster. Noise is -1.",
            noise_as_first_cluster,
        ),
        Mistake(
            "noise-not-minus-one",
            "Your groups are right, but noise has an ordinary label. Noise must be -1.",
            lambda ref, X, eps, min_samples: ref.dbscan(X, eps, min_samples) + 1,
        ),
        Mistake(
            "squared-distances",
            "You compare squared distances with eps. Take their roots, or square eps too.",
            lambda ref, *arguments: flood(*arguments, metric="sqeuclidean"),
        ),
        Mistake(
            "manhattan-distance",
            "You add up absolute differences, which is Manhattan distance. Use Euclidean.",
            lambda ref, *arguments: flood(*arguments, metric="cityblock"),
        ),
        Mistake(
            "equal-rows-count-once",
            "You count equal rows as one point. Each of them is a neighbour of the others.",
            ignoring_equal_rows,
        ),
    ],
)
