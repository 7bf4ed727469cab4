"""The check of `kmeans_plusplus(X, k, rng)`."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from autograder.checks.chance import (
    SURPRISE,
    follows_rng,
    fresh,
    seeding_mistakes,
    seeds_shown,
    surprise,
)
from autograder.checks.compare import Wrong, as_array, require
from autograder.checks.engine.evaluation import Trial
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import cloud, exact, in_all_units
from autograder.checks.kmeans import ARITHMETIC, section
from autograder.checks.kmeans.geometry import distances, offsets, slack, wrapped
from autograder.checks.kmeans.seeding import LikelihoodRatios, is_backwards
from clusterlab.selfcheck import show

NOT_UNIFORM = "the first centre is not equally likely to be any row"
MISDRAWN = "the centres after the first are not drawn with the right probabilities"
BATCH, MAX_BATCHES = 14, 40  # calls
SMALL_DATA = (
    np.array([[0.0], [2], [3], [7]]),
    np.array([[0], [3], [16], [50]], np.uint8),
    np.array([[0.0, 0, 0], [0, 0, 0], [0, 0, 0], [2, 2, 1], [-3, 0, 0]]),
)


def rows_chosen(results: list[Any], X: Array, k: int) -> Array:
    """For each result, the indices of its centres in X."""
    centers = np.concatenate([as_array(result, (k, X.shape[1])) for result in results])
    table = distances(centers, X)
    if (table.min(axis=1) > slack(X) / 10).any():
        central = np.allclose(centers[0], X.mean(axis=0), atol=slack(X))
        raise Wrong("some centres are not rows of X", "starts-at-the-mean" if central else None)
    return table.argmin(axis=1).reshape(-1, k)


def compare(actual: Any, expected: Array, X: Array, k: int, rng: Rng) -> None:
    [rows] = rows_chosen([actual], X, k)
    require(len(set(rows)) == k, "the same point is chosen twice")


def star(rng: Rng, n: int, d: int) -> Array:
    """Points at many scales of distance, which makes every draw informative.

    Half lie on an axis and half on a diagonal, where other metrics differ most from Euclid's.
    """
    directions = rng.choice([-1, 1], (n, d)) / np.sqrt(d)
    directions[::2] = rng.permutation(np.eye(d))[: n // 2]
    return exact(rng.permutation(1.4 ** np.arange(n)[:, None] * directions) / 20)


def rule_behind(X: Array, picks: Array, draw: Callable[[int], Array]) -> str | None:
    """The wrong rule that fits best, drawing more calls while similar rules can't be told apart."""
    for calls in 2 * BATCH, 4 * BATCH, 8 * BATCH, 16 * BATCH:
        picks = np.vstack([picks, draw(calls)])
        if (evidence := LikelihoodRatios(X, picks)).has_a_clear_leader:
            break
    return evidence.best_fit


def later_draws(X: Array, k: int, trial: Trial) -> None:
    def draw(calls: int) -> Array:
        return rows_chosen(trial.run((X, k, fresh(trial.rng)), repeat=calls), X, k)

    picks = draw(BATCH)
    evidence = LikelihoodRatios(X, picks)
    never_random = picks[0, 0] == 0 and evidence.best_fit == "always-farthest"
    if (picks == picks[0]).all() and not never_random:
        raise Wrong("every call gives the same centres", "constant-seed")
    require((np.diff(picks) < 0).any(), "the centres come in the order of X", "order-lost")
    for _ in range(MAX_BATCHES):
        if evidence.convicts:
            raise Wrong(MISDRAWN, rule_behind(X, picks, draw))
        if evidence.acquits:
            return require(not is_backwards(X, picks), "the centres come last first", "order-lost")
        picks = np.vstack([picks, draw(BATCH // 2)])
        evidence = LikelihoodRatios(X, picks)


def first_draw(X: Array, trial: Trial) -> None:
    """Requires a uniform first centre among three rows, where rounding would favour the middle."""
    picks = np.empty(0, int)
    for calls in (56, *[28] * MAX_BATCHES):
        results = trial.run((X, 1, fresh(trial.rng)), repeat=calls)
        picks = np.append(picks, rows_chosen(results, X, 1))
        if any(surprise(picks == row, 1 / 3) > SURPRISE for row in range(3)):
            named = {(0,): "first-row-always", (0, 1): "last-row-never"}
            mistake = named.get(tuple(np.unique(picks)))
            raise Wrong(NOT_UNIFORM, mistake)
        if np.log(np.where(picks == 1, 1.5, 0.75)).sum() < -6:
            return


def second_draw(X: Array, trial: Trial) -> None:
    """Requires the right odds for the second centre, among four rows about equally far apart."""
    first, second = rows_chosen(trial.run((X, 2, fresh(trial.rng)), repeat=80), X, 2).T
    uniform = all(surprise(first == row, 1 / 4) <= SURPRISE for row in (0, 3))
    require(uniform, NOT_UNIFORM)
    weights = distances(X, X)[first] ** 2
    chances, ranks = weights / weights.sum(axis=1, keepdims=True), weights.argsort().argsort()
    places = np.broadcast_to(np.arange(4), ranks.shape)
    for rows in ranks == 1, ranks == 3, places < 2, places == 1:
        happened = rows[np.arange(len(second)), second]
        require(surprise(happened, (chances * rows).sum(axis=1)) <= SURPRISE, MISDRAWN)


def one_from_each_clump(X: Array, mistake: str | None, trial: Trial) -> None:
    picks = rows_chosen(trial.run((X, 3, fresh(trial.rng)), repeat=8), X, 3)
    require(not LikelihoodRatios(X, picks).convicts, MISDRAWN, mistake)


def clumps(rng: Rng) -> Array:
    """Three tight clumps, 128 apart: a distance whose square is 0 in uint8."""
    square = np.indices((3, 3)).reshape(2, -1).T + rng.integers(5, 120, 2)
    return rng.permutation(np.vstack([square, square + [128, 0], square + [0, 128]]))


def ordinary(rng: Rng, ref: Reference) -> Cases:
    yield partial(later_draws, star(rng, 20, 12), 6)
    yield partial(first_draw, exact(rng.uniform(1, 2, (3, 4)) * [[1], [0.01], [9]]))
    # Row 1 is the origin, where an answer's centres may wait before they are chosen.
    corners = np.diag(rng.uniform(1, 1.05, 4))
    yield partial(second_draw, exact(corners - corners[1]))
    yield follows_rng(cloud(rng, 30, 5), 4)


def repeats_count(X: Array, trial: Trial) -> None:
    """All but the last few rows of X are equal."""
    picks = rows_chosen(trial.run((X, 1, fresh(trial.rng)), repeat=10), X, 1).ravel()
    typical = surprise(picks > 0, (X[0] != X).any(axis=1).mean()) <= SURPRISE
    require(typical, "a repeated row is no likelier than a single one", "repeats-dropped")


def repeated_rows(rng: Rng, ref: Reference) -> Cases:
    yield partial(repeats_count, np.repeat(cloud(rng, 9, 1), [1500, *[1] * 8], axis=0))
    yield cloud(rng, 5, 1), np.int64(5), fresh(rng)
    yield rng.permutation(np.repeat(cloud(rng, 4, 3), [14, 1, 6, 2], axis=0)), 4, fresh(rng)
    # The last row has to be chosen, however far down it is.
    yield np.repeat(cloud(rng, 1, 1) + [[0], [4]], [1100, 1], axis=0), 2, fresh(rng)


def scales(rng: Rng, ref: Reference) -> Cases:
    (tiny,), (huge,), _ = in_all_units(clumps(rng))
    yield from (partial(one_from_each_clump, tiny, None), (huge, 3, fresh(rng)))


def illustrate(trial: Trial) -> str:
    if seeds := seeds_shown(trial, np.arange(20.0)[:, None], 3):
        return seeds
    for calls, X in product((100, 1000), SMALL_DATA):
        if text := least_likely_event(
            X, rows_chosen(trial.run((X, 3, trial.rng), repeat=calls), X, 3)
        ):
            return text
    return ""


def least_likely_event(X: Array, picks: Array) -> str:
    """The choice whose frequency is most at odds with its probability, if any is far off."""
    worst, text = 8.0, ""
    first_of_its_kind = distances(X, X).argmin(axis=1)
    for start in sorted({tuple(row[:length]) for row in picks for length in range(3)}):
        following = picks[(picks[:, : len(start)] == start).all(axis=1), len(start)]
        weights = (distances(X, X[list(start)]) ** 2).min(axis=1) if start else np.ones(len(X))
        for row, chance in enumerate(np.bincount(first_of_its_kind, weights) / weights.sum()):
            if (odds := surprise(following == row, chance)) > worst:
                after = f"after {show(X[list(start)].tolist())}" if start else "first"
                worst = odds
                text = (
                    f"An example to work by hand:\n  X = {show(X)}\n"
                    f"  How often is {show(X[row].tolist())} chosen {after}?\n"
                    f"  expected: {chance:.1%} of the time\n"
                    f"  yours:    {(following == row).sum()} times in {len(following)}"
                )
    return text


def seeded(
    weigh: Callable[[Array], Array] = lambda table: table.min(axis=1),
    first: Callable[[Array, Rng], Array] = lambda X, rng: X[rng.integers(len(X))],
    measure: Callable[[Array, Array], Array] = lambda X, c: (offsets(X, c) ** 2).sum(axis=2),
) -> Callable[..., Array]:
    """Seeding by `weigh(table)`, of the squared distances from the points to the chosen centres."""

    def kmeans_plusplus(ref: Reference, X: Array, k: int, rng: Rng) -> Array:
        centers = [first(X, rng)]
        while len(centers) < k:
            weights = weigh(measure(X, np.array(centers)))
            centers.append(X[rng.choice(len(X), p=weights / weights.sum())])
        return np.array(centers)

    return kmeans_plusplus


def greedy(ref: Reference, X: Array, k: int, rng: Rng) -> Array:
    table, rows = distances(X, X) ** 2, [rng.integers(len(X))]
    while len(rows) < k:
        nearest = table[rows].min(axis=0)
        candidates = rng.choice(len(X), 2, p=nearest / nearest.sum())
        rows.append(min(candidates, key=lambda row: np.minimum(nearest, table[row]).sum()))
    return X[rows]


def with_one_number(ref: Reference, X: Array, k: int, rng: Rng) -> Array:
    rows, number = [rng.integers(len(X))], rng.random()
    while len(rows) < k:
        totals = ref.squared_distances(X, X[rows]).min(axis=1).cumsum()
        rows.append(np.searchsorted(totals, number * totals[-1]))
    return X[rows]


def in_the_order_of_x(ref: Reference, X: Array, k: int, rng: Rng) -> Array:
    return X[np.sort(ref.assign(ref.kmeans_plusplus(X, k, rng), X))]


NEAREST = "Weigh each point by its squared distance to the nearest of the chosen centres."

EXERCISE = Exercise(
    "kmeans_plusplus",
    section=section("kmeans-plus-plus"),
    uses=["squared_distances", "assign"],
    compare=compare,
    illustrate=illustrate,
    ordinary=ordinary,
    edges=[
        Edge("repeated rows, or k as large as it can be", repeated_rows),
        Edge(
            "integer data",
            lambda rng, ref: [
                partial(one_from_each_clump, clumps(rng).astype(np.uint8), "uint8-wraps")
            ],
        ),
        Edge("very small or very large numbers", scales),
    ],
    examples=[(np.array([[0.0, 0], [0, 0], [0, 0], [1, 0], [0, 5]]), 3, np.random.default_rng(0))],
    mistakes=[
        Mistake(
            "weights-unsquared",
            "Your chances are proportional to the distance D. They should be to its square.",
            seeded(lambda table: table.min(axis=1) ** 0.5),
        ),
        Mistake(
            "weights-cubed",
            "Your chances favour far points too much, much as the cube of the distance would. "
            "They should be proportional to its square.",
            seeded(lambda table: table.min(axis=1) ** 1.5),
        ),
        Mistake(
            "weights-fourth-power",
            "You square distances that are already squared, and so favour far points too much.",
            seeded(lambda table: table.min(axis=1) ** 2),
        ),
        Mistake(
            "always-farthest",
            "You always take the farthest point, so an outlier is sure to become a centre. Draw "
            "at random, with chances proportional to the squared distances.",
            seeded(lambda table: table.min(axis=1) == table.min(axis=1).max()),
        ),
        Mistake(
            "greedy-candidates",
            "You seem to draw several candidates and keep the best, as scikit-learn does. This "
            "exercise asks for the original rule: one draw for each centre.",
            greedy,
        ),
        Mistake(
            "one-number-reused",
            "You use the same random number for each centre of a call. Draw a new one every time.",
            with_one_number,
        ),
        Mistake(
            "uniform",
            "Near and far points are equally likely. Pass the weights to the draw, as `p=`.",
            seeded(lambda table: np.ones(len(table))),
        ),
        Mistake(
            "last-centre-only",
            f"You measure only from the latest centre. {NEAREST}",
            seeded(lambda table: table[:, -1]),
        ),
        Mistake(
            "first-centre-only",
            f"You measure only from the first centre, and never update the distances. {NEAREST}",
            seeded(lambda table: table[:, 0]),
        ),
        Mistake(
            "distances-summed",
            f"You add or average the squared distances to all the centres. {NEAREST}",
            seeded(lambda table: table.sum(axis=1)),
        ),
        Mistake(
            "farthest-centre",
            f"You measure from the farthest centre. {NEAREST}",
            seeded(lambda table: table.max(axis=1)),
        ),
        Mistake(
            "first-row-always",
            "Your first centre is always the first row. Draw it uniformly from all the rows.",
            seeded(first=lambda X, rng: X[0]),
        ),
        Mistake(
            "last-row-never",
            "The last row is never your first centre. rng.integers(n) already stops at n - 1.",
            seeded(first=lambda X, rng: X[rng.integers(len(X) - 1)]),
        ),
        Mistake(
            "starts-at-the-mean",
            "Your first centre is the mean of the data. It should be a row, drawn uniformly.",
            seeded(first=lambda X, rng: X.mean(axis=0)),
        ),
        Mistake(
            "manhattan-distance",
            "You seem to square the Manhattan distance. Add up the squared differences instead.",
            seeded(measure=lambda X, centers: np.abs(offsets(X, centers)).sum(axis=2) ** 2),
        ),
        Mistake(
            "order-lost",
            "You reorder the centres. Keep the order in which you drew them.",
            in_the_order_of_x,
        ),
        Mistake(
            "repeats-dropped",
            "You remove repeated rows first. A row that comes twice should be twice as likely.",
            lambda ref, X, k, rng: ref.kmeans_plusplus(np.unique(X, axis=0), k, rng),
        ),
        Mistake(
            "uint8-wraps",
            "You calculate distances in an integer type, where results wrap round. Convert to "
            "float before you subtract.",
            seeded(measure=wrapped),
            ARITHMETIC,
        ),
        *seeding_mistakes("kmeans_plusplus"),
    ],
)
