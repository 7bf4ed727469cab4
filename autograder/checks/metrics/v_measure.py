from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.exercise import Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.metrics.tables import (
    INDEPENDENT,
    ONE_CELL,
    ONE_CLASS,
    SMALL,
    WITH_ZERO,
    nan_on_zeros,
    of_all_sizes,
    same_score,
    unsplit,
    with_zeros,
)


def both_zero(rng: Rng, _ref: Reference) -> Cases:
    """Shares of a half or a quarter are exact, so no mark hangs on rounding."""
    for side, count in (2, 2), (2, 2 ** rng.integers(2, 6)), (4, 1):
        yield (np.full((side, side), count),)


def combined(rule: Callable[[Any, Any], Any]) -> Callable[..., float]:
    return lambda ref, table: rule(np.float64(ref.homogeneity(table)), ref.completeness(table))


EXERCISE = Exercise(
    "v_measure",
    section="book/05-metrics.html#v-measure",
    ordinary=of_all_sizes,
    edges=[
        Edge("a table with zeros", with_zeros),
        Edge("homogeneity and completeness both 0", both_zero, blame="both-zero-unguarded"),
        Edge("a single class or a single cluster", unsplit),
    ],
    examples=[(WITH_ZERO,), (INDEPENDENT,), (ONE_CELL,), (ONE_CLASS,), (SMALL,)],
    compare=same_score,
    uses=["partition_entropy", "shared_information", "homogeneity", "completeness"],
    mistakes=[
        Mistake(
            "arithmetic-mean",
            "You return (h + c) / 2. V is the harmonic mean, which stays low if either is low.",
            combined(lambda h, c: (h + c) / 2),
        ),
        Mistake(
            "geometric-mean",
            "You return the square root of h c. V is the harmonic mean, 2 h c / (h + c).",
            combined(lambda h, c: np.sqrt(h * c)),
        ),
        Mistake(
            "factor-two-missing",
            "The factor 2 is missing, so a perfect clustering scores only 0.5.",
            lambda ref, table: ref.v_measure(table) / 2,
        ),
        Mistake(
            "brackets-missing",
            "`2 * h * c / h + c` divides by h alone. Put h + c in brackets.",
            combined(lambda h, c: 3 * c),
        ),
        Mistake(
            "both-zero-unguarded",
            "When h and c are both 0 the formula is 0/0. Test for that case, and return 0.",
            combined(lambda h, c: 2 * h * c / (h + c) if h + c > 1e-12 else np.nan),
        ),
        Mistake(
            "both-zero-scores-one",
            "When h and c are both 0 you return 1. Such clusters are useless, so return 0.",
            combined(lambda h, c: 2 * h * c / (h + c) if h + c > 1e-12 else 1.0),
        ),
        nan_on_zeros("v_measure"),
    ],
)
