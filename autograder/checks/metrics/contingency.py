from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import Wrong, as_array, floats, require
from autograder.checks.exercise import (
    CLUSTERING_LIBRARIES,
    Arguments,
    Array,
    Cases,
    Edge,
    Exercise,
    Mistake,
    Reference,
    Rng,
)
from autograder.checks.metrics.tables import related

WORDS = np.array(["ant", "bee", "beetle", "cat", "dog", "eel", "fox", "gnu", "hen"])


def labelled(rng: Rng, class_names: Array, cluster_names: Array, scale: int = 1) -> Arguments:
    """The last class and cluster come first, so order of appearance is never sorted order."""
    table = related(rng, len(class_names), len(cluster_names), scale)
    if min(table.shape) > 2:
        table[0, 1] = table[1, 0] = 0
    cells = np.append(table.size - 1, rng.permutation(np.repeat(range(table.size), table.ravel())))
    rows, cols = np.unravel_index(cells, table.shape)
    return np.sort(class_names)[rows], np.sort(cluster_names)[cols]


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for rows, cols in (3, 5), (4, 4), (1, 3), (2, 1):
        yield labelled(rng, np.arange(rows), np.arange(cols))
    # Counts that the labels' own type can't hold.
    yield labelled(rng, np.arange(3, dtype=np.int8), np.arange(2, dtype=np.int8), 40)
    # More clusters than a byte can number.
    yield np.arange(260) % 2, rng.permutation(260)


def noise(rng: Rng, _ref: Reference) -> Cases:
    yield labelled(rng, np.arange(3), np.arange(-1, 3))
    yield labelled(rng, np.arange(2), np.arange(-1, 1))


def gaps(rng: Rng, _ref: Reference) -> Cases:
    yield labelled(rng, rng.integers([3, 10, 100], [9, 30, 130]), np.array([1, 2, 9, 16]))
    yield labelled(rng, np.array([-7, -1, 4]), np.array([-3, -1, 0, rng.integers(8, 40)]))


def strings(rng: Rng, _ref: Reference) -> Cases:
    yield labelled(rng, rng.permutation(WORDS)[:5], np.arange(3))
    yield labelled(rng, WORDS[:3], rng.permutation(WORDS)[:4])


def same_table(actual: Any, expected: Array, *_: Any) -> None:
    table = floats(actual)
    if table.ndim == 2:
        require(table.any(axis=0).all() and table.any(axis=1).all(), "a row or column is empty")
    table = as_array(actual, expected.shape)
    if not np.array_equal(table, expected):
        require(table.sum() == expected.sum(), "the counts don't add up to the number of points")
        is_shuffled = np.array_equal(np.sort(table, axis=None), np.sort(expected, axis=None))
        raise Wrong("the counts are out of order" if is_shuffled else "some counts are wrong")


def tally(classes: Array, clusters: Array, rows: Any, cols: Any) -> Array:
    return (classes == np.c_[rows]).astype(int) @ (clusters == np.c_[cols]).T


def in_order(arrange: Callable[[Array], Any]) -> Callable[..., Array]:
    return lambda _ref, a, b: tally(a, b, arrange(a), arrange(b))


def indexed(classes: Array, clusters: Array, size: Callable[[Array], int]) -> Array:
    table = np.zeros((size(classes), size(clusters)), dtype=int)
    np.add.at(table, (classes, clusters), 1)
    return table


EXERCISE = Exercise(
    "contingency",
    section="book/05-metrics.html#contingency-table",
    ordinary=ordinary,
    edges=[
        Edge("the noise label -1", noise),
        Edge("integer labels with gaps", gaps),
        Edge("labels that are strings", strings),
    ],
    examples=[
        (np.array([1, 0, 1, 1]), np.array([2, 0, 2, 1])),
        (np.array([0, 0, 1, 1]), np.array([-1, 0, 0, 0])),
        (np.array([3, 3, 11]), np.array([2, 10, 10])),
        (np.array(["dog", "cat", "dog"]), np.array([0, 1, 1])),
    ],
    compare=same_table,
    forbidden=(*CLUSTERING_LIBRARIES, "sklearn.metrics._classification.confusion_matrix"),
    mistakes=[
        Mistake(
            "transposed",
            "Your table has clusters as rows. Classes are the rows, and clusters the columns.",
            lambda ref, classes, clusters: ref.contingency(clusters, classes),
        ),
        Mistake(
            "repeated-index",
            "Every cell of your table is 0 or 1. `table[rows, cols] += 1` adds only once for an "
            "index pair that repeats; `np.add.at`, or a loop, adds every time.",
            lambda ref, classes, clusters: np.minimum(ref.contingency(classes, clusters), 1),
        ),
        Mistake(
            "order-of-appearance",
            "Your rows and columns are in the order in which the labels first appear. They "
            "should be in sorted order.",
            in_order(lambda labels: list(dict.fromkeys(labels))),
        ),
        Mistake(
            "shares-for-counts",
            "Your table is divided by the number of points. It should hold plain counts.",
            lambda ref, classes, clusters: ref.contingency(classes, clusters) / len(classes),
        ),
        Mistake(
            "square-table",
            "You use one set of labels for both rows and columns, as a confusion matrix does. "
            "Classes and clusters have separate labels, so the table need not be square.",
            lambda ref, a, b: tally(a, b, np.union1d(a, b), np.union1d(a, b)),
        ),
        Mistake(
            "noise-wraps-round",
            "The label -1 ends up last, as it does when it is used as an index. In sorted order "
            "it comes first. Map each label to its place among the sorted labels.",
            lambda ref, a, b: indexed(a, b, lambda labels: len(set(labels))),
        ),
        Mistake(
            "labels-as-indices",
            "You use the labels themselves as row and column numbers, so -1 is counted with the "
            "last label, and a gap leaves an empty line. Map each label to its place among the "
            "sorted labels.",
            lambda ref, a, b: indexed(a, b, lambda labels: labels.max() + 1),
        ),
        Mistake(
            "empty-lines-kept",
            "Your table has a line for every integer from the smallest label to the largest. "
            "Only labels that occur get a row or a column.",
            in_order(lambda labels: np.arange(labels.min(), labels.max() + 1)),
        ),
        Mistake(
            "noise-dropped",
            "You leave out the points labelled -1. Noise gets a column like any other label.",
            in_order(lambda labels: [name for name in np.unique(labels) if name != -1]),
            "book/05-metrics.html#noise-labels",
        ),
        Mistake(
            "sorted-as-text",
            "You sort integer labels as text, so 10 comes before 2. Sort them as they are.",
            in_order(lambda labels: sorted(set(labels), key=str)),
        ),
    ],
)
