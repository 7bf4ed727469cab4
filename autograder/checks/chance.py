"""Tests of randomised answers, each of which fails a correct one less than once in 10^8 runs."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import floats, require
from autograder.checks.engine.evaluation import Trial
from autograder.checks.exercise import Array, Mistake, Probe, Rng
from clusterlab.selfcheck import show

FALSE_ALARM = 1e-8
SURPRISE = -np.log(FALSE_ALARM)
REPEATS = 5
TILTS = np.array([-8, -4, -2, -1, -0.5, 0.5, 1, 2, 4, 8])[:, None]


def fresh(rng: Rng) -> Rng:
    """A generator to hand to an answer, whose state does not reveal its parent's."""
    return np.random.default_rng(int(rng.integers(2**63)))


def surprise(happened: Array, chances: Array | float) -> float:
    """The evidence, in nats, that events did not have these chances, each given those before it.

    It is the log of an average of likelihood ratios. By Ville's inequality a correct answer takes
    it above SURPRISE with probability under FALSE_ALARM, however often one looks on the way.
    """
    ratios = (TILTS * happened - np.log1p(chances * np.expm1(TILTS))).sum(axis=1)
    return float(np.logaddexp.reduce(ratios) - np.log(len(TILTS)))


def is_uniform(values: Array) -> bool:
    """Whether values could be uniform on [0, 1], by the Dvoretzky-Kiefer-Wolfowitz bound."""
    n = len(values)
    distance = np.abs(np.sort(values) - (np.arange(n) + 0.5) / n).max() + 0.5 / n
    return bool(2 * n * distance**2 <= SURPRISE + np.log(2))


def follows_rng(*arguments: Any) -> Probe:
    """A probe that two equal generators, passed after `arguments`, give equal results."""

    def probe(trial: Trial) -> None:
        rng = fresh(trial.rng)
        first, second = trial.run((*arguments, rng), (*arguments, copy.deepcopy(rng)))
        fault = "two generators with the same seed give different results"
        require(np.array_equal(_flat(first), _flat(second)), fault, "rng-ignored")

    return probe


def _flat(value: Any) -> Array:
    parts = value if isinstance(value, tuple | list) else [value]
    return np.concatenate([[], *(floats(part).ravel() for part in parts)])


def seeding_mistakes(name: str) -> list[Mistake]:
    """The two ways to neglect `rng`, for a graded function that takes it last."""

    def drawing_from(make: Callable[[], Rng]) -> Callable[..., Any]:
        return lambda ref, *arguments: getattr(ref, name)(*arguments[:-1], make())

    return [
        Mistake(
            "constant-seed",
            "You make a generator of your own with a fixed seed, so every call draws the same "
            "numbers. Draw from the `rng` that you are given.",
            drawing_from(lambda: np.random.default_rng(0)),
        ),
        Mistake(
            "rng-ignored",
            "You draw from np.random or from a new generator, so a run can't be repeated. Draw "
            "from the `rng` that you are given.",
            drawing_from(np.random.default_rng),
        ),
    ]


def seeds_shown(trial: Trial, X: Array, *others: Any) -> str:
    """A counterexample if the answer neglects `rng`, on public data with many possible results."""
    # Seed 0 is repeated often, since two unseeded runs on data this small can agree by chance.
    seeds = [0] * REPEATS + [*range(1, 8)]
    first, *rest = trial.run(*((X, *others, np.random.default_rng(seed)) for seed in seeds))
    same = [np.array_equal(_flat(result), _flat(first)) for result in rest]
    if all(same):
        given, expected, yours = "0 to 7", "some variety", f"{show(first)} every time"
    elif (differing := same.index(False)) < REPEATS - 1:
        given, expected = "0, twice", "no change"
        yours = f"{show(first)} and then {show(rest[differing])}"
    else:
        return ""
    return (
        f"An example: X = {show(X)}, with rng seeded by {given}.\n  expected: {expected}\n"
        f"  yours:    {yours}"
    )
