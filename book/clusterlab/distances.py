"""Euclidean distances between the rows of a matrix, dense or sparse, as matrix products."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms, safe_sparse_dot

BLOCK = 128  # rows at a time


class SquaredDistances:
    """From some rows to every row from `first` on. X is prepared once, in double precision."""

    def __init__(self, X: Any) -> None:
        X = X.astype(np.float64)
        lengths, ones = row_norms(X, squared=True)[:, None], np.ones((X.shape[0], 1))
        rows, columns = [-2 * X, lengths, ones], [X, ones, lengths]
        if sparse.issparse(X):
            self.rows, self.columns = sparse.hstack(rows).tocsr(), sparse.hstack(columns).T.tocsr()
        else:
            self.rows, self.columns = np.hstack(rows), np.hstack(columns).T.copy()

    def __call__(self, rows: np.ndarray | slice, first: int = 0) -> np.ndarray:
        columns = self.columns[:, first:] if first else self.columns
        block = safe_sparse_dot(self.rows[rows], columns, dense_output=True)
        return np.maximum(block, 0, out=block)


def pair_distances(X: Any) -> np.ndarray:
    """What SciPy's `pdist` returns."""
    n, squared = X.shape[0], SquaredDistances(X)
    pairs, filled = np.empty(n * (n - 1) // 2), 0
    for rows in gen_batches(n, BLOCK):
        for done, row in enumerate(squared(rows, rows.start), 1):
            np.sqrt(row[done:], out=pairs[filled : (filled := filled + len(row) - done)])
    return pairs
