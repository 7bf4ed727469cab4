from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.metrics.tables import (
    INDEPENDENT,
    ONE_CELL,
    ONE_CLASS,
    full,
    huge,
    nearly_degenerate,
    pairs,
    same_score,
    shuffled,
    unsplit,
    with_zeros,
    worse_than_chance,
)

SUMS = (), 1, 0, None  # the axes that give the cells, the classes, the clusters and the total


def trivial(rng: Rng, ref: Reference) -> Cases:
    """Tables that are trivial on both sides, on one only, or in opposite ways."""
    yield from unsplit(rng, ref)
    alone = np.eye(int(rng.integers(4, 9)), dtype=int)
    grouped = np.eye(2, dtype=int)[np.arange(len(alone)) % 2]
    for table in alone, grouped, grouped.T, np.ones((1, len(alone)), dtype=int):
        yield (shuffled(rng, table),)


def from_pairs(rule: Callable[..., Any], kind: type = np.float64) -> Callable[..., float]:
    """An answer `rule(tp, A, B, N)`: of pairs that share both, a class, a cluster, and all."""

    def run(_ref: Reference, table: Array) -> float:
        return rule(*(kind(pairs(table.sum(axis=axis))) for axis in SUMS))

    return run


def formula(tp: Any, a: Any, b: Any, n: Any) -> float:
    return (tp - a * b / n) / ((a + b) / 2 - a * b / n)


def unless_trivial(value: float, kind: type = np.float64) -> Callable[..., float]:
    return from_pairs(
        lambda tp, a, b, n: value if a == b and a in (0, n) else formula(tp, a, b, n), kind
    )


def squares_for_pairs(_ref: Reference, table: Array) -> float:
    return formula(*(np.sum(table.sum(axis=axis) ** 2.0) for axis in SUMS))


EXERCISE = Exercise(
    "adjusted_rand",
    section="book/05-metrics.html#adjusted-rand",
    ordinary=lambda rng, ref: [
        *full(rng, ref),
        *with_zeros(rng, ref),
        *nearly_degenerate(rng, ref),
        (np.array([[rng.integers(20_000, 30_000), 1], [1, 1]]),),
    ],
    edges=[
        Edge("a clustering that is worse than chance", worse_than_chance),
        Edge("trivial partitions", trivial),
        Edge("a table of up to a million points", huge, blame="overflow"),
    ],
    examples=[
        (np.array([[2, 0], [1, 2]]),),
        (np.array([[2, 0, 0], [0, 1, 1]]),),
        (INDEPENDENT,),
        (ONE_CELL,),
        (ONE_CLASS,),
        (np.eye(2, dtype=int),),
        (np.array([[300_000, 100_000], [100_000, 300_000]]),),
    ],
    compare=same_score,
    uses=["pair_outcomes"],
    mistakes=[
        Mistake(
            "plain-rand",
            "You return the plain Rand index, the share of pairs that are right. Adjust it for "
            "chance, so that shuffled labels score 0.",
            from_pairs(lambda tp, a, b, n: (n + 2 * tp - a - b) / n),
        ),
        Mistake(
            "chance-left-in-denominator",
            "You subtract E in the numerator only. Subtract it in the denominator too, so that "
            "a perfect clustering scores 1.",
            from_pairs(lambda tp, a, b, n: (tp - a * b / n) / ((a + b) / 2)),
        ),
        Mistake(
            "sum-for-mean",
            "Your denominator has A + B. The best possible value is half of that.",
            from_pairs(lambda tp, a, b, n: (tp - a * b / n) / (a + b - a * b / n)),
        ),
        Mistake(
            "max-for-mean",
            "Your denominator has the larger of A and B. It should have their mean.",
            from_pairs(lambda tp, a, b, n: (tp - a * b / n) / (max(a, b) - a * b / n)),
        ),
        Mistake(
            "expectation-rounded",
            "You round E down with `//`. It is an average, and need not be a whole number.",
            from_pairs(lambda tp, a, b, n: (tp - a * b // n) / ((a + b) / 2 - a * b // n)),
        ),
        Mistake(
            "squares-for-pairs",
            "You count m squared pairs in a group of m. There are m (m - 1) / 2.",
            squares_for_pairs,
        ),
        Mistake(
            "clipped-at-zero",
            "You never return less than 0. A clustering that is worse than chance scores below 0.",
            lambda ref, table: max(ref.adjusted_rand(table), 0),
        ),
        Mistake(
            "trivial-unguarded",
            "For identical trivial partitions the formula is 0/0, and you don't catch it. "
            "Return 1 when the denominator is 0.",
            unless_trivial(np.nan),
        ),
        Mistake(
            "trivial-scores-zero",
            "You return 0 for identical trivial partitions. They agree on every pair, so return 1.",
            unless_trivial(0.0),
        ),
        Mistake(
            "unsplit-scores-one",
            "You return 1 if there is a single class or a single cluster. That needs both: "
            "otherwise the formula works, and gives 0.",
            lambda ref, table: 1.0 if 1 in table.shape else ref.adjusted_rand(table),
        ),
        Mistake(
            "singletons-unguarded",
            "You catch the 0/0 when all the points are together, but not when every point is "
            "alone in both partitions. Return 1 whenever the denominator is 0.",
            from_pairs(lambda tp, a, b, n: 1.0 if a == b == n else formula(tp, a, b, n)),
        ),
        Mistake(
            "overflow",
            "Products of pair counts overflow NumPy's integers once a table has about 100,000 "
            "points. Convert the counts to `float` or to Python's `int` before you multiply.",
            unless_trivial(1.0, np.int64),
        ),
    ],
)
