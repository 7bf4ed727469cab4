"""What the three measures of tightness share: inputs, and ways to combine clusters wrongly."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from autograder.checks.choosing_k import labelled, section
from autograder.checks.compare import require_close
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import blobs

type Measure = Callable[[Array], Any]  # of one cluster's points
PLANE = np.array([[0.0, 0], [3, 0], [0, 4], [10, 0], [10, 2]])
EXAMPLES = [
    (PLANE, np.array([0, 0, 0, 1, 1])),
    (np.array([[0.0], [2], [9]]), np.array([0, 0, 1])),
    (np.array([[0.0], [2], [5], [9]]), np.array([-1, -1, 3, 3])),
    (np.array([[0.0], [0], [3]]), np.array([0, 0, 0])),
    (np.array([[0, 1], [1, 0], [2, 2]]), np.array([0, 0, 0])),
]


def compare(actual: Any, expected: float, X: Array, labels: Array) -> None:
    require_close(actual, expected, atol=1e-6 * np.abs(X).max())


def extremes(rng: Rng, ref: Reference) -> Cases:
    yield from labelled.singletons(rng, ref)
    yield blobs(rng, (7,), 3)


def over_clusters(
    measure: Measure,
    combine: Callable[[Array, Array], Any] = lambda values, sizes: values.mean(),
    visited: Callable[[Array], Any] = np.unique,
) -> Callable[..., float]:
    """`combine` the measures and the sizes of the `visited` clusters. Singletons measure 0."""

    def answer(ref: Reference, X: Array, labels: Array) -> float:
        clusters = [X[labels == c] for c in visited(labels)]
        values = [measure(points) if len(points) > 1 else 0.0 for points in clusters]
        return combine(np.array(values), np.array([len(points) for points in clusters]))

    return answer


def tightness(
    name: str, measure: Measure, mismeasures: Mapping[str, tuple[str, Measure]]
) -> Exercise:
    """An exercise that averages `measure` over the clusters.

    `mismeasures` has an explanation and a wrong measure of one cluster, by mistake.
    """
    miscombinations = [
        Mistake(
            "weighted-by-size",
            "You weigh each cluster by its number of points. Measure each cluster, and then take "
            "the plain mean of those.",
            over_clusters(measure, lambda values, sizes: values @ sizes / sizes.sum()),
        ),
        Mistake(
            "sum-for-mean",
            "You add up the clusters' measures. Divide by the number of clusters.",
            over_clusters(measure, lambda values, sizes: values.sum()),
        ),
        Mistake(
            "largest-cluster-only",
            "You return the largest of the clusters' measures. Return their mean.",
            over_clusters(measure, lambda values, sizes: values.max()),
        ),
        Mistake(
            "singleton-skipped",
            "You leave singletons out of the mean. A singleton measures 0, and counts.",
            over_clusters(measure, lambda values, sizes: values.sum() / max((sizes > 1).sum(), 1)),
        ),
        Mistake(
            "singleton-nan",
            "A singleton gives you NaN, the mean of nothing. It should measure 0.",
            over_clusters(
                measure, lambda values, sizes: np.where(sizes > 1, values, np.nan).mean()
            ),
        ),
        Mistake(
            "labels-as-positions",
            "You visit the labels 0, 1, 2 and so on. Visit those that occur: np.unique lists them.",
            over_clusters(measure, visited=lambda labels: range(labels.max() + 1)),
        ),
    ]
    return Exercise(
        name,
        section=section("tightness"),
        compare=compare,
        ordinary=labelled.ordinary,
        edges=[
            Edge("a singleton, or a single cluster", extremes),
            labelled.ANY_LABELS,
            labelled.REPEATS,
        ],
        examples=EXAMPLES,
        mistakes=[
            *(Mistake(key, why, over_clusters(wrong)) for key, (why, wrong) in mismeasures.items()),
            *miscombinations,
        ],
    )
