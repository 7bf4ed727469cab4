"""The check of `kmeans(X, k, n_init, rng)`."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.chance import follows_rng, fresh, seeding_mistakes, seeds_shown
from autograder.checks.compare import Wrong, require
from autograder.checks.engine.evaluation import Trial
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import cloud, in_all_units, in_integer_types
from autograder.checks.kmeans import own_seeding, restarts, section
from autograder.checks.kmeans.geometry import are_means, creeping, distances, slack
from clusterlab.selfcheck import show

Clustering = tuple[Array, Array]


def compare(actual: Any, expected: Any, X: Array, k: int, *_: Any) -> None:
    labels, centers = restarts.as_one_run(actual, X, k)
    on_rows = distances(centers, X).min(axis=1).max() <= slack(X)
    fault = "the centres are not the means of their clusters"
    require(are_means(labels, X, centers), fault, "lloyd-not-run" if on_rows else None)


def keeps_the_best(X: Array, series: list[list[restarts.Start]], trial: Trial) -> None:
    if not restarts.follows_scripts(trial, X, series):
        return own_seeding.improves_with_restarts(trial)
    slow = creeping(trial.rng, 22)
    result, _ = restarts.run_script(trial, slow, [restarts.Start(np.arange(2), 0, {})])
    compare(result, None, slow, 2)


def keeps_the_best_when_tiny(X: Array, series: list[list[restarts.Start]], trial: Trial) -> None:
    restarts.follows_scripts(trial, X, series[1:2], scale=2.0**-33)


def ordinary(rng: Rng, ref: Reference) -> Cases:
    yield cloud(rng, 90, 2), 4, 2, fresh(rng)
    yield partial(keeps_the_best, *restarts.scripts(rng, ref))
    yield follows_rng(cloud(rng, 18, 7), 5, 1)


def extremes(rng: Rng, ref: Reference) -> Cases:
    yield cloud(rng, 6, 3), 1, 2, fresh(rng)
    yield cloud(rng, 3, 1), 3, 2, fresh(rng)


def types_and_scales(rng: Rng, ref: Reference) -> Cases:
    X = cloud(rng, 12, 2)
    for (points,) in (next(in_integer_types(X)), *in_all_units(X)):
        yield points, 2, 1, fresh(rng)
    yield partial(keeps_the_best_when_tiny, *restarts.scripts(rng, ref))


def illustrate(trial: Trial) -> str:
    squares = np.arange(9.0)[:, None] ** 1.5 // 1
    return scripted_example(trial) or seeds_shown(trial, squares, 5, 2) or long_example(trial)


def scripted_example(trial: Trial) -> str:
    X = np.array([[0.0], [5], [7], [9], [10], [12]])
    good, poor = (restarts.start_at(trial.reference, X, np.array([0, row])) for row in (5, 2))
    for starts in ([poor, good, poor], [poor, poor, good], [good, poor, poor]):
        result, draws = restarts.run_script(trial, X, starts)
        if not draws:
            return ""
        expected = trial.reference.lloyd(X, X[good.rows])
        with contextlib.suppress(Wrong):
            cost = trial.reference.wcss(X, restarts.as_one_run(result, X, 2)[0])
            if len(set(draws)) == len(draws) == 3 and np.isclose(cost, good.cost):
                continue
        return (
            f"An example to work by hand:\n  X = {show(X)}\n  k = 2\n  n_init = 3\n"
            f"  Suppose that the starts drawn are {show([X[start.rows] for start in starts])}.\n"
            f"  expected: {show(expected)}, after 3 independent starts\n"
            f"  yours:    {show(result)}, after {len(set(draws))}"
        )
    return ""


def long_example(trial: Trial) -> str:
    X = np.array([[0.0], [0], [0], [4], [4], [4], [11]])
    worst = own_seeding.costs_by_seed(trial, X, 2, (40,), 12).max()
    return (
        f"An example to work by hand:\n  X = {show(X)}\n  k = 2\n  n_init = 40\n"
        f"  expected: the centres 2 and 11, with a WCSS of 24\n  yours:    a WCSS of {worst:g}"
    ) * bool(worst > 25)


def keeping(
    rank: Callable[..., Any] = lambda ref, X, run, start: ref.wcss(X, run[0]),
    count: Callable[[int], int] = lambda n_init: n_init,
) -> Callable[..., Clustering]:
    """Makes `count(n_init)` restarts, and keeps the last of those with the lowest `rank`."""

    def kmeans(ref: Reference, X: Array, k: int, n_init: int, rng: Rng) -> Clustering:
        starts = [ref.kmeans_plusplus(X, k, rng) for _ in range(count(n_init))]
        runs = [(ref.lloyd(X, start), start) for start in reversed(starts)]
        return min(runs, key=lambda pair: rank(ref, X, *pair))[0]

    return kmeans


def unrefined(ref: Reference, X: Array, k: int, n_init: int, rng: Rng) -> Clustering:
    return ref.lloyd(X, ref.kmeans_plusplus(X, k, rng), 0)


def mixed(ref: Reference, X: Array, k: int, n_init: int, rng: Rng) -> Clustering:
    runs = [ref.lloyd(X, ref.kmeans_plusplus(X, k, rng)) for _ in range(n_init)]
    return min(runs, key=lambda run: ref.wcss(X, run[0]))[0], runs[-1][1]


def lengths(X: Array, run: Clustering) -> Array:
    return np.linalg.norm(X - run[1][run[0]], axis=1)


PAIRS = np.array([[0.0], [2], [100], [104]])

EXERCISE = Exercise(
    "kmeans",
    section=section("restarts"),
    uses=["squared_distances", "assign", "update", "wcss", "lloyd", "kmeans_plusplus"],
    compare=compare,
    illustrate=illustrate,
    ordinary=ordinary,
    edges=[
        Edge("k = 1 or k = n", extremes),
        Edge("integer data, or very small or very large numbers", types_and_scales),
    ],
    examples=[
        (PAIRS, 2, 3, np.random.default_rng(0)),
        (PAIRS, 2, 1, np.random.default_rng(0)),
        (PAIRS * 1e9, 2, 3, np.random.default_rng(0)),
    ],
    mistakes=[
        Mistake(
            "last-restart-kept",
            "You return the last restart, not the best. Record the lowest cost so far together "
            "with its labels and centres, and replace them only for a lower one.",
            keeping(lambda *_: 0),
        ),
        Mistake(
            "worst-restart-kept",
            "You keep the restart with the highest WCSS. Lower is better.",
            keeping(lambda ref, X, run, start: -ref.wcss(X, run[0])),
        ),
        Mistake(
            "same-start",
            "Only your first start ever counts. Draw a new one inside the loop, from the same "
            "`rng` and without reseeding it, and compare the costs.",
            keeping(count=lambda n_init: 1),
        ),
        Mistake(
            "one-restart-short",
            "You make n_init - 1 restarts. With n_init=1 there should be exactly one.",
            keeping(count=lambda n_init: max(n_init - 1, 1)),
        ),
        Mistake(
            "one-restart-extra",
            "You make n_init + 1 restarts. With n_init=1 there should be exactly one.",
            keeping(count=lambda n_init: n_init + 1),
        ),
        Mistake(
            "unsquared-cost",
            "You rank the restarts by the sum of distances. Rank them by the sum of squares.",
            keeping(lambda ref, X, run, start: lengths(X, run).sum()),
        ),
        Mistake(
            "cost-of-the-start",
            "You rank the restarts by the cost of their starting centres. Rank them by the WCSS "
            "that Lloyd's algorithm ends with.",
            keeping(lambda ref, X, run, start: ref.squared_distances(X, start).min(axis=1).sum()),
        ),
        Mistake(
            "clusters-weighed-alike",
            "Your cost averages within each cluster. The WCSS adds over all the points.",
            keeping(
                lambda ref, X, run, _: (lengths(X, run) ** 2 / np.bincount(run[0])[run[0]]).sum()
            ),
        ),
        Mistake(
            "restarts-mixed",
            "Your labels and your centres come from different restarts. Save both whenever you "
            "find a lower cost, and return the saved pair.",
            mixed,
        ),
        Mistake(
            "lloyd-not-run",
            "You return the starting centres. Run Lloyd's algorithm from each start.",
            unrefined,
        ),
        Mistake(
            "results-swapped",
            "Return the labels first and the centres second.",
            lambda ref, *arguments: ref.kmeans(*arguments)[::-1],
        ),
        *seeding_mistakes("kmeans"),
    ],
)
