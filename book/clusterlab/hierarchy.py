"""Ward, single linkage, DBSCAN and HDBSCAN for tens of thousands of rows, dense or sparse.

Each cuts a cached tree, so a second cut is nearly free. Distances are Euclidean and come from
matrix products, which is what makes hundreds or thousands of dimensions affordable. For n rows,
`agglomerative` takes 8 n^2 bytes: 2.8 GB for the 18,846 posts.
"""

from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from clusterlab.cache import cached
from clusterlab.distances import pair_distances
from clusterlab.neighbours import nearest_neighbours
from clusterlab.reachability import reachability_tree

MAX_ROWS = 30_000
LINKAGES = ("ward", "single", "complete", "average")


def agglomerative(X: Any, k: int, method: str = "ward") -> np.ndarray:
    """Labels for k clusters, by "ward", "single", "complete" or "average" linkage."""
    if method not in LINKAGES:
        raise ValueError(f"the linkage must be one of {LINKAGES}, not {method!r}")
    _require_count("k", k, X)
    tree = _tree(X, method)
    tree[:, 2] = np.arange(len(tree))  # equal heights must not stop the cut at exactly k
    return fcluster(tree, k, "maxclust") - 1


def neighbour_radius(X: Any, min_samples: int) -> np.ndarray:
    """For each point, the least eps that makes it a core point. A point counts itself."""
    return nearest_neighbours(X, min_samples, "euclidean").distances[:, -1]


@cached
def dbscan(X: Any, eps: float, min_samples: int) -> np.ndarray:
    """Labels, -1 for noise. A border point joins the cluster of its nearest core point."""
    if not eps >= 0:
        raise ValueError(f"eps must be a distance of 0 or more, not {eps}")
    _require_count("min_samples", min_samples, X)
    indices, distances = nearest_neighbours(X, min_samples, "euclidean")
    is_core = distances[:, -1] <= eps
    pieces = fcluster(reachability_tree(X, min_samples), eps, "distance")
    labels = np.full(len(pieces), -1)
    labels[is_core] = np.unique(pieces[is_core], return_inverse=True)[1]
    reaches = is_core[indices] & (distances <= eps)
    nearest = np.take_along_axis(indices, reaches.argmax(axis=1)[:, None], axis=1).ravel()
    return np.where(reaches.any(axis=1), labels[nearest], -1)


@cached
def hdbscan(
    X: Any,
    min_cluster_size: int,
    min_samples: int | None = None,
    selection: str = "eom",
    max_cluster_size: int | None = None,
) -> np.ndarray:
    """Labels, -1 for noise. `min_samples` defaults to the cluster size; a point counts itself.

    `selection` is "eom" for the most stable clusters, or "leaf" for the smallest. With "eom", a
    cluster above `max_cluster_size` gives way to the clusters inside it.
    """
    from hdbscan._hdbscan_tree import compute_stability, condense_tree, get_clusters

    if selection not in ("eom", "leaf"):
        raise ValueError(f'selection must be "eom" or "leaf", not {selection!r}')
    if min_cluster_size < 2:
        raise ValueError(f"min_cluster_size must be at least 2, not {min_cluster_size}")
    _require_count("min_samples", min_samples := min_samples or min_cluster_size, X)
    tree = condense_tree(reachability_tree(X, min_samples), min_cluster_size)
    largest = max_cluster_size or 0
    return get_clusters(tree, compute_stability(tree), selection, max_cluster_size=largest)[0]


def _require_count(name: str, count: int, X: Any) -> None:
    if not 1 <= count <= X.shape[0]:
        raise ValueError(f"{name} must be from 1 to the {X.shape[0]:,} rows of X, not {count}")


@cached
def _tree(X: Any, method: str) -> np.ndarray:
    if X.shape[0] > MAX_ROWS:
        raise ValueError(f"X has {X.shape[0]:,} rows; these trees are limited to {MAX_ROWS:,}")
    return linkage(pair_distances(X), method)
