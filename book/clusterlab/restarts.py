"""scikit-learn's KMeans, with a faster way through many restarts on a large matrix.

The starts are the ones that scikit-learn would draw, and it makes the final run itself, so the
labels are its own unless rounding tips a near tie.
"""

from functools import partial
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from sklearn import cluster
from sklearn.utils import check_array, check_random_state, gen_batches
from sklearn.utils.extmath import safe_sparse_dot
from threadpoolctl import threadpool_info

from clusterlab.distances import SquaredDistances

LARGE = 1000  # rows; on fewer there is nothing to gain
TOGETHER = 10  # starts that share a matrix product


class KMeans(cluster.KMeans):
    """Takes the same settings as `sklearn.cluster.KMeans`, and has the same attributes."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        self._validate_params()
        points = check_array(X, accept_sparse="csr", dtype=[np.float64, np.float32], order="C")
        restarted = self.n_init not in ("auto", 1) and str(self.init) == "k-means++"
        large = points.shape[0] >= max(LARGE, self.n_clusters)
        if not (restarted and large and sample_weight is None):
            return super().fit(X, y, sample_weight)
        starts = _starts(points, self.n_clusters, self.n_init, self.random_state)
        if sparse.issparse(points):
            starts = _most_promising(points, starts, self.max_iter)
        settings = self.get_params()
        chosen = {"init": partial(_next_rows, iter(starts)), "n_init": len(starts)}
        fitted = cluster.KMeans(**settings | chosen).fit(X)
        self.__dict__.update(vars(fitted) | settings)
        return self


def _next_rows(starts: Any, X: Any, _k: int, random_state: Any) -> np.ndarray:
    rows = X[next(starts)]
    return rows.toarray() if sparse.issparse(rows) else rows


def _starts(X: Any, k: int, count: int, seed: Any) -> np.ndarray:
    """`count` lists of k row numbers, from scikit-learn's greedy seeding and random numbers."""
    n, trials, rng = X.shape[0], 2 + int(np.log(k)), check_random_state(seed)
    ones = np.ones(n, X.dtype)
    starts, draws = np.empty((count, k), int), np.empty((count, k - 1, trials))
    for start, numbers in zip(starts, draws, strict=True):
        start[0], numbers[:] = rng.choice(n, p=ones / n), rng.uniform(size=numbers.shape)
    squared = SquaredDistances(X if sparse.issparse(X) else X - X.mean(axis=0))
    for batch in gen_batches(count, TOGETHER):
        gaps = squared(starts[batch, 0]).astype(X.dtype)
        each = np.arange(len(gaps))
        for step in range(1, k):
            marks = draws[batch, step - 1] * (gaps @ ones)[:, None]
            tried = np.array(list(map(np.searchsorted, gaps.cumsum(axis=1), marks))).clip(0, n - 1)
            outcomes = squared(tried.ravel()).astype(X.dtype).reshape(-1, trials, n)
            best = (np.minimum(outcomes, gaps[:, None], out=outcomes) @ ones).argmin(axis=1)
            starts[batch, step], gaps = tried[each, best], outcomes[each, best]
    return starts


def _most_promising(X: Any, starts: np.ndarray, max_iter: int) -> np.ndarray:
    """The start that ends best, with any whose end could not be foreseen."""
    threads = min((pool["num_threads"] for pool in threadpool_info()), default=1)
    follow = delayed(partial(_explained, X, X.T.tocsr(), max_iter))
    ends = np.array(Parallel(threads, prefer="threads")(map(follow, starts)))
    unforeseen = np.isnan(ends)
    return starts[unforeseen | (np.arange(len(ends)) == np.nan_to_num(ends).argmax())]


def _explained(X: Any, columns: Any, max_iter: int, start: np.ndarray) -> float:
    """The sum of squares that the means account for at the end; NaN if a cluster empties.

    No centre is ever formed. `overlap` holds each cluster's total dotted with each row, and only
    the rows that change cluster change it, which after the first rounds are few.
    """
    k, rows = len(start), np.arange(X.shape[0])
    overlap = safe_sparse_dot(X[start], columns, dense_output=True)
    labels = (overlap - overlap[np.arange(k), start][:, None] / 2).argmax(axis=0)
    overlap, before = np.zeros_like(overlap), np.full_like(labels, k)  # in no cluster yet
    for _ in range(max_iter):
        if not len(moved := np.flatnonzero(labels != before)):
            break
        signs = np.repeat(np.array([1, -1], X.dtype), len(moved))
        places = np.r_[labels[moved], before[moved]], np.tile(moved, 2)
        moves = sparse.csr_array((signs, places), (k + 1, len(rows)))[:k]
        overlap += safe_sparse_dot(moves @ X, columns, dense_output=True)
        sizes = np.bincount(labels, minlength=k)
        if not sizes.all():
            return np.nan
        explained = np.bincount(labels, overlap[labels, rows], k) / sizes
        nearness = overlap - (explained / 2).astype(X.dtype)[:, None]
        nearness /= sizes.astype(X.dtype)[:, None]
        before, labels = labels, nearness.argmax(axis=0)
    return explained.sum()
