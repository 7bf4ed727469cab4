"""The check of `reference_sample(X, rng)`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.chance import follows_rng, fresh, seeding_mistakes, seeds_shown
from autograder.checks.choosing_k import section
from autograder.checks.choosing_k.boxes import (
    WRONG_BOXES,
    lopsided,
    require_inside,
    require_uniform,
)
from autograder.checks.compare import Wrong, as_array, require
from autograder.checks.engine.evaluation import Trial
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from clusterlab.selfcheck import show


def compare(actual: Any, expected: Array, X: Array, rng: Rng) -> None:
    require_inside(as_array(actual, X.shape), X)


def is_uniform_for(X: Array, trial: Trial) -> None:
    [result] = trial.run((X, fresh(trial.rng)))
    require_uniform(as_array(result, X.shape), X)


def varies_with_rng(X: Array, trial: Trial) -> None:
    results = trial.run((X, fresh(trial.rng)), (X, fresh(trial.rng)))
    first, second = (as_array(result, X.shape) for result in results)
    require((first != second).any(), "every call gives the same sample", "constant-seed")


def ordinary(rng: Rng, ref: Reference) -> Cases:
    yield partial(is_uniform_for, lopsided(rng, 2500, 3))
    yield partial(varies_with_rng, lopsided(rng, 6, 2))
    yield follows_rng(lopsided(rng, 5, 5))
    yield partial(stays_inside, [lopsided(rng, n, d) for n, d in ((4, 4), (3, 7), (9, 1))])


def stays_inside(data_sets: list[Array], trial: Trial) -> None:
    calls = [(X, fresh(trial.rng)) for X in data_sets]
    for result, call in zip(trial.run(*calls), calls, strict=True):
        compare(result, call[0], *call)


def constant_feature(rng: Rng, ref: Reference) -> Cases:
    X = lopsided(rng, 12, 3)
    X[:, 1] = X[0, 1]
    yield X, fresh(rng)


def integers_and_scales(rng: Rng, ref: Reference) -> Cases:
    yield partial(is_uniform_for, lopsided(rng, 200, 2).round().astype(int))
    yield partial(is_uniform_for, lopsided(rng, 200, 1) * 2.0**-14)


def illustrate(trial: Trial) -> str:
    if seeds := seeds_shown(trial, np.array([[0.0], [9]])):
        return seeds
    for kind in (float, int):
        X = np.array([[0, 10], [1, 50], [4, 20]], kind)
        results = trial.run((X, trial.rng), repeat=100)
        try:
            require_uniform(np.vstack([as_array(result, X.shape) for result in results]), X)
        except Wrong:
            return (
                f"An example:\n  X = {show(X)}\n"
                "  expected: rows scattered evenly over the box from 0 to 4 and from 10 to 50\n"
                f"  yours:    {show(results[0])}, and then {show(results[1])}"
            )
    return ""


def in_box(mistake: str) -> Callable[..., Array]:
    def answer(ref: Reference, X: Array, rng: Rng) -> Array:
        low, high = WRONG_BOXES[mistake](X)
        return low + (high - low) * rng.random(X.shape)

    return answer


def in_place(ref: Reference, X: Array, rng: Rng) -> Array:
    sample = np.asarray(X, float)
    sample[:] = ref.reference_sample(X, rng)
    return sample


OWN_RANGE = "Draw each feature between its own minimum and maximum."

EXERCISE = Exercise(
    "reference_sample",
    section=section("gap-reference"),
    compare=compare,
    illustrate=illustrate,
    keeps_arguments=True,
    ordinary=ordinary,
    edges=[
        Edge("a constant feature", constant_feature),
        Edge("integer data, or a narrow range", integers_and_scales),
    ],
    examples=[
        (np.array([[5.0, 100], [6, 104], [9, 101]]), np.random.default_rng(0)),
        (np.array([[0.0, 7], [4, 7]]), np.random.default_rng(0)),
    ],
    mistakes=[
        *(
            Mistake(mistake, f"{explanation} {OWN_RANGE}", in_box(mistake))
            for mistake, explanation in {
                "unit-cube": "You draw from 0 to 1, whatever the data.",
                "one-range-for-all": "You take one minimum and maximum for all of X: use `axis=0`.",
                "minimum-not-added": "Your ranges have the right width, but start at 0.",
                "maximum-as-width": "You multiply by the maximum, where the width belongs.",
                "starts-at-zero": "You draw from 0 up to the maximum.",
            }.items()
        ),
        Mistake(
            "the-data-again",
            "You reuse the data's own values. Shuffled or resampled, they keep their clumps; the "
            "reference must have none. Draw new values, uniformly.",
            lambda ref, X, rng: rng.permuted(X, axis=0),
        ),
        Mistake(
            "gaussian",
            f"You draw from a normal distribution, which is densest in the middle. {OWN_RANGE}",
            lambda ref, X, rng: rng.normal(X.mean(axis=0), X.std(axis=0), X.shape),
        ),
        Mistake(
            "one-draw-for-each-row",
            "You use one random number for all of a row's features, so your points lie on the "
            "box's diagonal. Draw one for every entry.",
            lambda ref, X, rng: X.min(axis=0) + np.ptp(X, axis=0) * rng.random((len(X), 1)),
        ),
        Mistake(
            "whole-numbers",
            "Your values lose their fractions. Draw floats, and don't store them in an array like "
            "an integer X.",
            lambda ref, X, rng: ref.reference_sample(X, rng).astype(X.dtype),
        ),
        Mistake(
            "argument-overwritten",
            "You write the sample into the caller's X, and so destroy the data. Fill a new array; "
            "np.asarray does not make one.",
            in_place,
        ),
        *seeding_mistakes("reference_sample"),
    ],
)
