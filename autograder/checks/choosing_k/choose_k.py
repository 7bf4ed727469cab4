"""The check of `choose_k(ks, gaps, s)`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.choosing_k import section
from autograder.checks.choosing_k.curves import position_mistakes, same_k, uneven
from autograder.checks.exercise import (
    Arguments,
    Array,
    Cases,
    Edge,
    Exercise,
    Mistake,
    Reference,
    Rng,
)

STEP = 2.0**-10  # every value is a multiple of this, so no way of comparing them can round
# How a gap compares with the one before, in steps above the rise that its error allows.
RISES = {"+": 1, "^": 900, "=": 0, "-": -1, "v": -900}


def case(rng: Rng, moves: str, ks: Array | None = None) -> Arguments:
    """Arguments with a gap curve that follows `moves`: a key of RISES for each k but the first."""
    count = len(moves) + 1
    errors = rng.integers(20, 60, count) + 100 * ((np.arange(count) + rng.integers(2)) % 2)
    rises = errors[1:] + np.array([RISES[move] for move in moves], int)
    gaps = np.cumsum([rng.integers(-600, 100), *rises])
    return np.arange(1, count + 1) if ks is None else ks, gaps * STEP, errors * STEP


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for moves in ("^++-^^v", "+++--^^-", "-^^v", "^v^^^", "v^^", "^^-", "++++-v", "^-^v-^"):
        yield case(rng, moves)
    yield case(rng, "^" * 30 + "v^")
    # A fall, but a smaller one than the error.
    yield (
        np.arange(1, 5),
        (np.array([0, 300, 290, 0]) + rng.integers(100)) * STEP,
        np.full(4, 0.125),
    )
    # The next k's error is the larger in one of these, and the smaller in the other.
    for errors in ([8, 8, 90, 8], [8, 90, 8, 8]):
        gaps = np.array([0, 300, 340, 100]) + rng.integers(100)
        yield np.arange(1, 5), gaps * STEP, np.array(errors) * STEP


def none_qualifies(rng: Rng, ref: Reference) -> Cases:
    yield from (case(rng, moves) for moves in ("+^++", "^", ""))


def uneven_ks(rng: Rng, ref: Reference) -> Cases:
    for moves in ("^+-^v", "-^", "+^+", ""):
        yield case(rng, moves, uneven(rng, len(moves) + 1))
    yield case(rng, "^v^", 100 * uneven(rng, 4))


def first(holds: Callable[[Array, Array], Array], otherwise: Any = -1) -> Callable[..., Any]:
    """The first k for which `holds(gaps, s)`, or else the k at the position `otherwise`."""

    def answer(ref: Reference, ks: Array, gaps: Array, s: Array) -> Any:
        fallback = None if otherwise is None else ks[otherwise]
        return next((ks[position] for position in np.flatnonzero(holds(gaps, s))), fallback)

    return answer


def qualifies(gaps: Array, s: Array) -> Array:
    return gaps[:-1] >= gaps[1:] - s[1:]


EXERCISE = Exercise(
    "choose_k",
    section=section("gap-rule"),
    compare=same_k,
    ordinary=ordinary,
    edges=[
        Edge("gaps for which no k qualifies", none_qualifies),
        Edge("equality in the rule", lambda rng, ref: [case(rng, "^=^v"), case(rng, "=^")]),
        Edge("`ks` that do not go 1, 2, 3", uneven_ks),
    ],
    examples=[
        (np.array(ks), np.array(gaps, float), np.array(s, float))
        for ks, gaps, s in [
            ([1, 2, 3, 4, 5], [0, 4, 5, 9, 8], [0.5, 0.5, 2, 0.5, 0.5]),
            ([1, 2, 3], [0, 2, 4], [1, 1, 1]),
            ([1, 2, 3], [1, 2, 9], [1, 1, 1]),
            ([2, 4, 8], [0, 5, 1], [1, 1, 1]),
        ]
    ],
    mistakes=[
        *position_mistakes("choose_k"),
        Mistake(
            "largest-gap",
            "You choose the largest gap. The rule stops sooner: at the first k that the next does "
            "not beat by more than its error.",
            lambda ref, ks, gaps, s: ks[gaps.argmax()],
        ),
        Mistake(
            "within-error-of-largest",
            "You compare each gap with the largest. Compare it with the next.",
            first(lambda gaps, s: gaps >= (gaps - s)[gaps.argmax()]),
        ),
        Mistake(
            "own-error",
            "You subtract this k's error. Subtract the next k's.",
            first(lambda gaps, s: gaps[:-1] >= gaps[1:] - s[:-1]),
        ),
        Mistake(
            "error-added",
            "You add the error to the next gap. Subtract it.",
            first(lambda gaps, s: gaps[:-1] >= gaps[1:] + s[1:]),
        ),
        Mistake(
            "error-ignored",
            "You stop at the first peak of the gaps, and leave `s` out. A rise smaller than the "
            "next k's error should stop you too.",
            first(lambda gaps, s: gaps[:-1] >= gaps[1:]),
        ),
        Mistake(
            "comparison-reversed",
            "You stop where the next gap is clearly larger. Stop where it is not.",
            first(lambda gaps, s: ~qualifies(gaps, s)),
        ),
        Mistake(
            "strict-comparison",
            "You compare with >. Equality counts, so use >=.",
            first(lambda gaps, s: gaps[:-1] > gaps[1:] - s[1:]),
        ),
        Mistake(
            "last-that-qualifies",
            "You return the last k that qualifies. Stop at the first.",
            lambda ref, ks, gaps, s: [ks[-1], *ks[:-1][qualifies(gaps, s)]][-1],
        ),
        Mistake(
            "no-fallback",
            "When no k qualifies you return nothing. Return the last k.",
            first(qualifies, None),
        ),
        Mistake(
            "falls-back-to-first",
            "If no k qualifies you return the first: np.argmax of all False is 0. Return the last.",
            first(qualifies, 0),
        ),
    ],
)
