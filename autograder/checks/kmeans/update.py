"""The check of `update(X, labels, centers)`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import require_close
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import blobs, cloud, in_all_units, in_integer_types, with_copies
from autograder.checks.kmeans import section
from autograder.checks.kmeans.geometry import slack


def compare(actual: Any, expected: Array, X: Array, *_: Array) -> None:
    require_close(actual, expected, rtol=0, atol=slack(X))


def case(rng: Rng, sizes: tuple[int, ...], d: int) -> tuple[Array, Array, Array]:
    return *blobs(rng, sizes, d), cloud(rng, len(sizes), d)


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for sizes, d in (((9, 3, 14, 5), 3), ((4, 2, 3), 3), ((2,) * 12, 2), ((1030, 7), 5)):
        yield case(rng, sizes, d)
    yield *with_copies(*blobs(rng, (3, 4), 2)), cloud(rng, 2, 2)


def empty_clusters(rng: Rng, ref: Reference) -> Cases:
    for sizes in ((4, 0, 6), (0, 5, 3), (3, 4, 0), (0, 0, 7, 0, 2), (2, *[0] * 256, 3)):
        yield case(rng, sizes, 2)


def single_lines(rng: Rng, ref: Reference) -> Cases:
    yield from (case(rng, (5, 1, 3), 4), case(rng, (6,), 3), case(rng, (4, 3), 1))
    # A mean at the origin, or a cluster of row 0 alone, must not be taken for an empty cluster.
    X = cloud(rng, 2, 2)
    yield np.vstack([np.zeros(2), X, -X]), np.array([2, 0, 1, 0, 1]), cloud(rng, 3, 2)


def number_types(rng: Rng, ref: Reference) -> Cases:
    X, labels, centers = case(rng, (7, 3, 11), 4)
    yield from ((points, labels, start) for points, start in in_integer_types(X, centers))
    yield X.round().astype(int), labels, centers
    yield X, labels, centers.round().astype(int)
    yield X.astype(np.float32), labels, centers.astype(np.float32)


def scales(rng: Rng, ref: Reference) -> Cases:
    X, labels, centers = case(rng, (7, 3, 5), 2)
    yield from ((points, labels, start) for points, start in in_all_units(X, centers))


def each(
    centre: Callable[[Array, Array], Any], empty: Callable[[Array, Array], Any] | None = None
) -> Callable[..., Array]:
    """An update that moves each centre to `centre(members, X)`, or else to `empty(old, X)`."""

    def update(ref: Reference, X: Array, labels: Array, centers: Array) -> Array:
        moved = centers.astype(float)
        for c, old in enumerate(centers):
            if (labels == c).any():
                moved[c] = centre(X[labels == c], X)
            elif empty:
                moved[c] = empty(old, X)
        return moved

    return update


def mean(members: Array, X: Array) -> Array:
    return members.mean(axis=0)


def in_place(kind: type | None) -> Callable[..., Array]:
    def update(ref: Reference, X: Array, labels: Array, centers: Array) -> Array:
        moved = np.asarray(centers, kind)
        moved[:] = ref.update(X, labels, centers)
        return moved

    return update


EXERCISE = Exercise(
    "update",
    section=section("update-step"),
    compare=compare,
    keeps_arguments=True,
    ordinary=ordinary,
    edges=[
        Edge("an empty cluster, or hundreds of them", empty_clusters),
        Edge("data of other number types, such as integers", number_types),
        Edge("a single member, cluster or feature, or a mean of zero", single_lines),
        Edge("very small or very large numbers", scales),
    ],
    examples=[
        (np.array([[0.0, 0], [1, 2], [8, 4], [6, 7]]), np.array([0, 0, 0, 1]), np.ones((2, 2))),
        (np.array([[1.0], [3], [8]]), np.array([0, 0, 2]), np.array([[0.0], [5], [9]])),
        (np.array([[1.0], [3]]), np.array([0, 0]), np.array([[0.0], [5]])),
        (np.array([[200], [101]], np.uint8), np.array([0, 0]), np.array([[9]], np.uint8)),
        (np.array([[-1.0], [1]]), np.array([0, 0]), np.array([[5.0]])),
        (np.array([[1e-9], [2e-9]]), np.array([0, 0]), np.array([[0.0]])),
    ],
    mistakes=[
        Mistake(
            "empty-cluster-nan",
            "An empty cluster's centre becomes NaN, the mean of no points. Keep its old centre.",
            each(mean, lambda old, X: np.nan),
        ),
        Mistake(
            "empty-cluster-zero",
            "An empty cluster's centre moves to the origin. Keep its old centre.",
            each(mean, lambda old, X: 0),
        ),
        Mistake(
            "empty-cluster-moved",
            "An empty cluster's centre moves to the mean of all the data. Keep its old centre.",
            each(mean, lambda old, X: X.mean(axis=0)),
        ),
        Mistake(
            "empty-cluster-dropped",
            "You return centres only for the labels that occur, so an empty cluster vanishes and "
            "later rows shift. Take k from `centers`.",
            lambda ref, X, labels, centers: ref.update(X, labels, centers)[np.unique(labels)],
        ),
        Mistake(
            "k-from-largest-label",
            "You take k from the largest label, so the last cluster vanishes when it is empty. "
            "Take k from `centers`.",
            lambda ref, X, labels, centers: ref.update(X, labels, centers)[: labels.max() + 1],
        ),
        Mistake(
            "means-truncated",
            "Your means lose their fractions. A copy of an integer array holds only integers: make "
            "the new centres floats.",
            lambda ref, X, labels, centers: ref.update(X, labels, centers).astype(centers.dtype),
            variants=[lambda ref, X, *others: ref.update(X, *others).astype(X.dtype)],
        ),
        Mistake(
            "sum-wraps",
            "You add up points in their own integer type, where a large total wraps round. "
            "Convert to float first.",
            each(lambda members, X: members.sum(axis=0, dtype=X.dtype) / len(members)),
        ),
        Mistake(
            "no-axis",
            "You average all of a cluster's numbers into one. Use `axis=0`, to get a mean for "
            "each feature.",
            each(lambda members, X: members.mean()),
        ),
        Mistake(
            "argument-overwritten",
            "You write the new means into the caller's `centers`, so the caller can no longer "
            "compare old with new. Work on a copy; np.asarray does not make one.",
            in_place(float),
            variants=[in_place(None)],
        ),
        Mistake(
            "sum-for-mean",
            "You add up each cluster's points but do not divide by their number.",
            each(lambda members, X: members.sum(axis=0)),
        ),
        Mistake(
            "divided-by-n",
            "You divide by the number of all points. Divide by the size of the cluster.",
            each(lambda members, X: members.sum(axis=0) / len(X)),
        ),
        Mistake(
            "median-for-mean",
            "You take the median. It is the mean that minimises squared distances.",
            each(lambda members, X: np.median(members, axis=0)),
        ),
        Mistake(
            "repeated-index",
            "`sums[labels] += X` adds only one point to each cluster, because NumPy does not "
            "accumulate over a repeated index. Use np.add.at, or a loop over the clusters.",
            each(lambda members, X: members[-1] / len(members)),
        ),
    ],
)
