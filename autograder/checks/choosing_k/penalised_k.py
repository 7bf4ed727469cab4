"""The check of `penalised_k(ks, costs, penalty)`."""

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


def best_at(rng: Rng, ks: Array, *places: int) -> Arguments:
    """The totals are lowest at `places`, only just. Quarters keep the arithmetic exact."""
    penalty = rng.integers(20, 40) + 0.75
    totals = np.abs(np.arange(len(ks)) - places[0]) * rng.integers(1, 3) / 4
    totals[list(places)] = 0
    return ks, totals + penalty * (ks[-1] + 1 - ks), float(penalty)


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for count, place in ((6, 2), (8, 5), (5, 0), (4, 3), (40, 33)):
        yield best_at(rng, np.arange(1, count + 1), place)


def uneven_ks(rng: Rng, ref: Reference) -> Cases:
    for count, place in ((6, 1), (7, 4), (1, 0)):
        yield best_at(rng, uneven(rng, count), place)
    yield best_at(rng, 100 * uneven(rng, 5), 3)


def ties(rng: Rng, ref: Reference) -> Cases:
    yield best_at(rng, np.arange(1, 7), 2, 3)
    yield best_at(rng, np.arange(1, 8), 1, 5)


def rough_costs(rng: Rng, ref: Reference) -> Cases:
    ks, costs, penalty = best_at(rng, np.arange(1, 9), 5)
    costs[2] += 3 * penalty
    yield from ((ks, costs, penalty), (ks, costs * 2.0**-20, penalty * 2.0**-20))
    yield ks, costs * 2.0**30, penalty * 2.0**30
    yield ks[:4], costs[:4] + [0, 0, 0, 2 * penalty], 0.0
    yield ks[:4], np.array([9, 4, 3, 3]) + rng.integers(1, 50), 0.75


def first_dip(ref: Reference, ks: Array, costs: Array, penalty: float) -> int:
    return ks[np.argmax(np.diff(costs + penalty * ks, append=np.inf) >= 0)]


EXERCISE = Exercise(
    "penalised_k",
    section=section("cluster-penalty"),
    compare=same_k,
    ordinary=ordinary,
    edges=[
        Edge("`ks` that do not go 1, 2, 3", uneven_ks),
        Edge("a tie", ties),
        Edge("costs that rise again, or are integers or of another size; no penalty", rough_costs),
    ],
    examples=[
        (np.array([1, 2, 3, 4]), np.array([30.0, 12, 9, 8]), 5.0),
        (np.array([1, 2, 3]), np.array([30.0, 12, 9]), 5.0),
        (np.array([2, 3, 9]), np.array([30.0, 12, 2]), 3.0),
        (np.array([1, 2]), np.array([10.0, 7]), 3.0),
        (np.array([1, 2, 3]), np.array([20.0, 19, 2]), 3.0),
    ],
    mistakes=[
        *position_mistakes("penalised_k"),
        Mistake(
            "penalty-paid-once",
            "You choose the lowest cost, so the penalty is ignored. Add it once for each cluster.",
            lambda ref, ks, costs, penalty: ks[np.argmin(costs)],
        ),
        Mistake(
            "highest-total",
            "You choose the highest total. The total is a cost, so the lowest is best.",
            lambda ref, ks, costs, penalty: ks[np.argmax(costs + penalty * ks)],
        ),
        Mistake(
            "total-returned",
            "You return the lowest total. Return the k that has it.",
            lambda ref, ks, costs, penalty: np.min(costs + penalty * ks),
        ),
        Mistake(
            "penalty-by-position",
            "You multiply the penalty by the position in `ks`. Multiply it by k itself.",
            lambda ref, ks, costs, penalty: ks[np.argmin(costs + penalty * np.arange(len(ks)))],
        ),
        Mistake(
            "tie-goes-to-largest",
            "On a tie you take the largest k. Take the smallest: replace the best only with <.",
            lambda ref, ks, costs, penalty: ks[::-1][np.argmin((costs + penalty * ks)[::-1])],
        ),
        Mistake(
            "first-dip",
            "You stop as soon as the total rises, but it may fall lower later. Look at every k.",
            first_dip,
        ),
    ],
)
