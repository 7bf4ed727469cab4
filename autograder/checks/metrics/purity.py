"""Homogeneity and completeness are mirror images, so one description serves both."""

import numpy as np

from autograder.checks.exercise import Array, Edge, Exercise, Mistake, Reference
from autograder.checks.metrics.tables import (
    ONE_CLASS,
    SMALL,
    WITH_ZERO,
    entropy,
    nan_on_zeros,
    of_all_sizes,
    same_score,
    unsplit,
    with_zeros,
)


def purity_exercise(name: str, other: str, uses: list[str], axis: int) -> Exercise:
    """Homogeneity or completeness. Sums over `axis` give the sizes in the denominator."""
    group, symbol, given = [("cluster", "Z", "Y"), ("class", "Y", "Z")][axis]

    def score(ref: Reference, table: Array) -> float:
        return getattr(ref, name)(table)

    def doubt(table: Array) -> float:
        return entropy(table.sum(axis=axis))

    def doubt_left(table: Array) -> float:
        return entropy(table) - entropy(table.sum(axis=1 - axis))

    def unweighted(_ref: Reference, table: Array) -> float:
        lines = table.T if axis else table
        return 1 - np.mean([entropy(line) for line in lines]).item() / doubt(table)

    return Exercise(
        name,
        section="book/05-metrics.html#homogeneity-completeness",
        ordinary=of_all_sizes,
        edges=[
            Edge("a table with zeros", with_zeros),
            Edge("a single class or a single cluster", unsplit),
        ],
        examples=[(SMALL,), (WITH_ZERO,), (ONE_CLASS,), (ONE_CLASS.T,)],
        compare=same_score,
        uses=uses,
        mistakes=[
            Mistake(
                "swapped",
                f"You have computed {other}. Classes are the rows, so H({symbol}) comes from "
                f"`table.sum(axis={axis})`.",
                lambda ref, table: score(ref, table.T),
            ),
            Mistake(
                "raw-entropy",
                f"You return the conditional entropy H({symbol} | {given}) itself. Divide it by "
                f"H({symbol}), and subtract that from 1.",
                lambda ref, table: doubt_left(table),
            ),
            Mistake(
                "not-normalised",
                f"You return the mutual information itself. Divide it by H({symbol}).",
                lambda ref, table: ref.shared_information(table),
            ),
            Mistake(
                "entropy-not-divided",
                f"You return 1 - H({symbol} | {given}). Divide the entropy by H({symbol}) first.",
                lambda ref, table: 1 - doubt_left(table),
            ),
            Mistake(
                "one-minus",
                "You return the share of the uncertainty that is left. The score is the share "
                "that is removed: 1 minus yours.",
                lambda ref, table: 1 - score(ref, table),
            ),
            Mistake(
                "wrong-condition",
                f"You use H({given} | {symbol}) where H({symbol} | {given}) belongs. Inside the "
                "logarithm, divide each count by the other of its two sums.",
                lambda ref, table: 1 - (entropy(table) - doubt(table)) / doubt(table),
            ),
            Mistake(
                "wrong-denominator",
                f"You divide H({symbol} | {given}) by H({given}). Divide it by H({symbol}), "
                f"which comes from `table.sum(axis={axis})`.",
                lambda ref, table: 1 - doubt_left(table) / doubt(table.T),
            ),
            Mistake(
                "unweighted-entropies",
                f"H({symbol} | {given}) is a weighted mean of entropies, but you weight every "
                "group equally. Weight each by its share of the points.",
                unweighted,
            ),
            Mistake(
                "mixed-log-bases",
                "One of your entropies is in bits and the other in nats. Use the same logarithm "
                "throughout.",
                lambda ref, table: 1 - doubt_left(table) / doubt(table) / np.log(2),
            ),
            Mistake(
                "majority-share",
                "You return the share of points that are in their group's majority, which is "
                "called purity. This score is defined by entropies.",
                lambda ref, table: table.max(axis=1 - axis).sum() / table.sum(),
            ),
            nan_on_zeros(name),
            Mistake(
                "zero-entropy-unguarded",
                f"With a single {group}, H({symbol}) is 0 and you divide by it. Return 1 then.",
                lambda ref, table: score(ref, table) if doubt(table) else np.nan,
            ),
            Mistake(
                "zero-entropy-scores-zero",
                f"With a single {group} you return 0. Nothing is left uncertain, so return 1.",
                lambda ref, table: score(ref, table) if doubt(table) else 0.0,
            ),
            Mistake(
                "unsplit-scores-one",
                "You return 1 if there is a single class or a single cluster. That is right only "
                f"for a single {group}: in the other case nothing is shared, and the score is 0.",
                lambda ref, table: 1.0 if 1 in table.shape else score(ref, table),
            ),
        ],
    )
