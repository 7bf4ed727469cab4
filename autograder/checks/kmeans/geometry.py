"""Properties of labels and centres that several of these checks share."""

from typing import Any

import numpy as np

from autograder.checks.compare import as_array, as_labels, as_parts, require
from autograder.checks.exercise import Array, Reference, Rng
from autograder.checks.inputs import exact

PRECISION = 1e-5  # of the largest coordinate: what float32 arithmetic may lose
NOT_NEAREST = "some points do not have the label of the nearest returned centre"


def offsets(X: Array, centers: Array) -> Array:
    """Each point less each centre: n x k x d, in floats."""
    return X[:, None].astype(float) - centers


def wrapped(X: Array, centers: Array) -> Array:
    """Squared distances, computed in the arguments' own types."""
    return ((X[:, None] - centers) ** 2).sum(axis=2)


def distances(X: Array, centers: Array) -> Array:
    return np.linalg.norm(offsets(X, centers), axis=2)


def slack(X: Array) -> float:
    return PRECISION * float(np.abs(X.astype(float)).max())


def are_nearest(labels: Array, X: Array, centers: Array) -> Array:
    table = distances(X, centers)
    return table[np.arange(len(X)), labels] <= table.min(axis=1) + slack(X)


def are_means(labels: Array, X: Array, centers: Array) -> bool:
    errors = (np.abs(X[labels == c].mean(axis=0) - centers[c]).max() for c in np.unique(labels))
    return max(errors) <= slack(X)


def as_clustering(value: Any, X: Array, k: int) -> tuple[Array, Array]:
    """`(labels, centers)`, in which each point has the label of its nearest centre."""
    first, second = as_parts(value, "labels", "centers")
    require(
        not (np.shape(_sized(second)) == (len(X),) and np.shape(_sized(first)) == (k, X.shape[1])),
        "the result is (centers, labels)",
        "results-swapped",
    )
    labels = as_labels(first, len(X), "`labels`", k=k)
    centers = as_array(second, (k, X.shape[1]), "`centers`")
    require(are_nearest(labels, X, centers), NOT_NEAREST)
    return labels, centers


def _sized(part: Any) -> Any:
    return part if isinstance(part, np.ndarray) else ()


def creeping(rng: Rng, rounds: int) -> Array:
    """Sorted points on a line, on which Lloyd's algorithm from the first two creeps to rest.

    Each point between the two ends lies midway between the boundaries of two successive rounds,
    so that exactly one changes sides in each round.
    """
    left = np.tri(rounds, rounds + 2)
    boundaries = np.mean([side / side.sum(axis=1)[:, None] for side in (left, 1 - left)], axis=0)
    system = np.eye(rounds + 2)
    system[1:-1] -= (np.vstack([system[0], boundaries[:-1]]) + boundaries) / 2
    places = np.linalg.solve(system, np.r_[-1, np.zeros(rounds), 1])
    return exact(places * rng.uniform(5, 9) + rng.uniform(-1, 1))[:, None]


def clear_rounds(ref: Reference, X: Array, centers: Array) -> int:
    """How many rounds Lloyd's algorithm takes; 0 if a near tie lets rounding change its course."""
    rounds, previous = 0, np.empty(0, dtype=int)
    while True:
        table = distances(X, centers)
        nearest = np.sort(table, axis=1)[:, :2]
        if np.diff(nearest, axis=1).min(initial=np.inf) < slack(X) / 2:
            return 0
        labels = table.argmin(axis=1)
        if np.array_equal(labels, previous):
            return rounds
        rounds, previous, centers = rounds + 1, labels, ref.update(X, labels, centers)
