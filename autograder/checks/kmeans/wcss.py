"""The check of `wcss(X, labels)`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import require_close
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import blobs, in_all_units, in_integer_types, with_copies
from autograder.checks.kmeans import section


def compare(actual: Any, expected: float, X: Array, labels: Array) -> None:
    require_close(actual, expected, atol=1e-6 * X.var(axis=0).sum() * len(X))


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for sizes, d in (((9, 3, 14, 5), 3), ((1030, 7), 5), ((2,) * 12, 2)):
        yield blobs(rng, sizes, d)
    yield with_copies(*blobs(rng, (3, 4), 2))


def gaps(rng: Rng, ref: Reference) -> Cases:
    for sizes in ((4, 0, 6, 0, 0, 3), (0, 5, 3), (2, *[0] * 255, 3)):
        yield blobs(rng, sizes, 2)


def single_lines(rng: Rng, ref: Reference) -> Cases:
    for sizes, d in (((5, 1, 3), 4), ((6,), 3), ((4, 3), 1), ((1, 1, 1, 1), 2)):
        yield blobs(rng, sizes, d)


def number_types(rng: Rng, ref: Reference) -> Cases:
    X, labels = blobs(rng, (7, 3, 11), 4)
    yield from ((points, labels) for (points,) in in_integer_types(X))
    yield from ((X.round().astype(int), labels), (X.astype(np.float32), labels))


def scales(rng: Rng, ref: Reference) -> Cases:
    X, labels = blobs(rng, (7, 3, 5), 2)
    yield from ((points, labels) for (points,) in in_all_units(X))


def total(
    cost: Callable[[Array], Any], visited: Callable[[Array], Any] = np.unique
) -> Callable[..., float]:
    """The sum of `cost(members)` over the labels that are `visited`."""
    return lambda ref, X, labels: sum(cost(X[labels == c]) for c in visited(labels))


def squares(members: Array) -> Array:
    return ((members - members.mean(axis=0)) ** 2).sum(axis=1)


EXERCISE = Exercise(
    "wcss",
    section=section("kmeans-objective"),
    uses=["squared_distances", "assign", "update"],
    compare=compare,
    ordinary=ordinary,
    edges=[
        Edge("labels that skip numbers", gaps),
        Edge("data of other number types, such as integers", number_types, "means-truncated"),
        Edge("a single member, cluster or feature", single_lines),
        Edge("very small or very large numbers", scales),
    ],
    examples=[
        (np.array([[0.0, 0], [4, 2], [9, 1], [9, 7]]), np.array([0, 0, 1, 1])),
        (np.array([[0.0], [1], [8], [6], [7]]), np.array([0, 0, 0, 1, 1])),
        (np.array([[0.0], [2], [5], [9]]), np.array([0, 0, 2, 2])),
        (np.array([[200], [101]], np.uint8), np.array([0, 0])),
        (np.array([[1e-9], [3e-9]]), np.array([0, 0])),
    ],
    mistakes=[
        Mistake(
            "unsquared",
            "You add up distances to the means. Add up their squares.",
            total(lambda members: np.sqrt(squares(members)).sum()),
        ),
        Mistake(
            "mean-for-sum",
            "You average the squared distances. The objective is their sum.",
            lambda ref, X, labels: ref.wcss(X, labels) / len(X),
            variants=[
                lambda ref, X, labels: ref.wcss(X, labels) / X.size,
                lambda ref, X, labels: ref.wcss(X, labels) / len(np.unique(labels)),
            ],
        ),
        Mistake(
            "mean-in-each-cluster",
            "You average within each cluster, so a large one counts no more than a small one. Add "
            "up the squared distances of all the points.",
            total(lambda members: squares(members).mean()),
            variants=[total(lambda members: squares(members).sum() / members.size)],
        ),
        Mistake(
            "overall-mean",
            "You measure from the mean of all the data. Measure each point from its own cluster's.",
            lambda ref, X, labels: squares(X).sum(),
        ),
        Mistake(
            "no-axis",
            "Your cluster mean is one number. Use `axis=0`, to get a mean for each feature.",
            total(lambda members: ((members - members.mean()) ** 2).sum()),
        ),
        Mistake(
            "root-of-total",
            "You take the square root of the total. The objective has no root.",
            lambda ref, X, labels: np.sqrt(ref.wcss(X, labels)),
        ),
        Mistake(
            "root-in-each-cluster",
            "The norm of a cluster's residuals is the root of their sum of squares. Square it.",
            total(lambda members: np.sqrt(squares(members).sum())),
        ),
        Mistake(
            "last-cluster-skipped",
            "You miss the cluster with the largest label: range(labels.max()) stops before it.",
            total(lambda members: squares(members).sum(), lambda labels: range(labels.max())),
        ),
        Mistake(
            "labels-assumed-consecutive",
            "You count the distinct labels and visit 0, 1, 2 and so on. When a number is skipped, "
            "you miss the last clusters. Visit the labels that occur.",
            total(lambda members: squares(members).sum(), lambda z: range(len(np.unique(z)))),
        ),
        Mistake(
            "empty-cluster-nan",
            "A label that no point has gives a NaN, which spoils the total. Visit only the labels "
            "that occur.",
            total(lambda m: len(m) * m.var(axis=0).sum(), lambda z: range(z.max() + 1)),
        ),
        Mistake(
            "means-truncated",
            "With integer data you keep means or squares in an integer type, where they lose their "
            "fractions or wrap round. Convert to float first.",
            total(lambda m: ((m.astype(float) - m.mean(axis=0).astype(m.dtype)) ** 2).sum()),
        ),
    ],
)
