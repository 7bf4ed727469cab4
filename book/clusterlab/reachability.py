"""The single-linkage tree of mutual reachability, which DBSCAN and HDBSCAN both cut.

It is Borůvka's method, in which every piece takes its shortest link to another. The neighbour
lists give most of the links, so few distances are computed, and none is kept.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from sklearn.utils import gen_batches

from clusterlab.cache import cached
from clusterlab.distances import BLOCK, SquaredDistances
from clusterlab.neighbours import nearest_neighbours


@cached
def reachability_tree(X: Any, min_samples: int) -> np.ndarray:
    """A linkage matrix, as SciPy's `linkage` returns one."""
    from hdbscan._hdbscan_linkage import label

    indices, distances = nearest_neighbours(X, min_samples, "euclidean")
    points, radii = np.arange(len(indices)), distances[:, -1].astype(float)
    # No link of a point is shorter than its radius, and one to a denser neighbour is just that.
    thinness = np.argsort(np.argsort(radii, kind="stable"))  # no ties, so that twins link too
    links = np.c_[points, indices[points, thinness[indices].argmin(axis=1)], radii]
    squared = SquaredDistances(X)
    while True:
        links = links[np.argsort(links[:, 2], kind="stable")]
        # Weighted by rank, since SciPy reads a length of 0 as no link.
        ranks, ends = np.arange(1.0, len(links) + 1), tuple(links[:, :2].T.astype(int))
        graph = sparse.csr_matrix((ranks, ends), (len(points), len(points)))
        count, pieces = connected_components(graph, directed=False)
        if count == 1:
            return label(links[np.sort(minimum_spanning_tree(graph).data).astype(int) - 1])
        links = np.r_[links, _ways_out(squared, radii, pieces)]


def _ways_out(squared: SquaredDistances, radii: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """The shortest link out of each piece but the largest, as rows of (from, to, length)."""
    outside = np.flatnonzero(pieces != np.bincount(pieces).argmax())
    targets, lengths, floors = np.empty_like(outside), np.empty(len(outside)), radii**2
    for batch in gen_batches(len(outside), BLOCK):
        block = squared(outside[batch])
        np.maximum(block, floors, out=block)
        np.putmask(block, pieces[outside[batch], None] == pieces, np.inf)
        targets[batch] = block.argmin(axis=1)
        lengths[batch] = np.sqrt(block[np.arange(len(block)), targets[batch]])
    lengths = np.max([lengths, radii[outside], radii[targets]], axis=0)
    order = np.argsort(lengths, kind="stable")
    shortest = order[np.unique(pieces[outside[order]], return_index=True)[1]]
    return np.c_[outside, targets, lengths][shortest]
