"""Whether an answer to `kmeans` makes `n_init` restarts and keeps the best.

Its `kmeans_plusplus` is replaced by one that hands out starts whose outcomes are known.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from autograder.checks.chance import fresh
from autograder.checks.compare import Wrong, as_array, require
from autograder.checks.engine.evaluation import CallFailed, Trial
from autograder.checks.exercise import Array, Reference, Rng
from autograder.checks.inputs import exact
from autograder.checks.kmeans.geometry import (
    NOT_NEAREST,
    are_means,
    as_clustering,
    clear_rounds,
    distances,
)

NOT_BEST = "the result is not the restart with the lowest WCSS"


@dataclass(frozen=True)
class Start:
    rows: Array
    cost: float
    other_costs: dict[str, float]  # by the mistake that would rank restarts that way


class ScriptedSeeding:
    """Stands in for `kmeans_plusplus`, noting a number from each generator that it is given.

    A start's rows are counted in sorted order, since an answer may shuffle or centre the points.
    """

    def __init__(self, starts: list[Start]) -> None:
        self._starts = cycle(starts)
        self.draws: list[float] = []

    def __call__(self, X: Array, k: int, rng: Rng) -> Array:
        self.draws.append(rng.random())
        return np.unique(X, axis=0)[next(self._starts).rows]


def start_at(ref: Reference, X: Array, rows: Array) -> Start:
    labels, centers = ref.lloyd(X, X[rows])
    lengths = np.linalg.norm(X - centers[labels], axis=1)
    others = {
        "unsquared-cost": lengths.sum(),
        "cost-of-the-start": (distances(X, X[rows]).min(axis=1) ** 2).sum(),
        "clusters-weighed-alike": sum((lengths[labels == c] ** 2).mean() for c in set(labels)),
    }
    return Start(rows, (lengths**2).sum(), others)


def scripts(rng: Rng, ref: Reference) -> tuple[Array, list[list[Start]]]:
    """Data, and series of starts on which every rule for keeping one gives its own results."""
    while True:
        X = np.unique(exact(rng.standard_t(3, (14, 2))), axis=0)
        choices = (rng.choice(len(X), 3, replace=False) for _ in range(12))
        starts = [start_at(ref, X, rows) for rows in choices if clear_rounds(ref, X, X[rows])]
        for _ in range(200 if len({round(start.cost, 6) for start in starts}) > 3 else 0):
            # In the first three series the best comes first, in the middle and last.
            series = [_ranked(rng, starts, ranks) for ranks in ((0, 2, 1), (2, 0, 1), (1, 2, 0))]
            if _tells_rules_apart(series):
                return X, [*series, starts[:1]]


def _ranked(rng: Rng, starts: list[Start], ranks: tuple[int, ...]) -> list[Start]:
    drawn = [starts[place] for place in rng.permutation(len(starts))[: len(ranks)]]
    return [sorted(drawn, key=lambda start: start.cost)[rank] for rank in ranks]


def _tells_rules_apart(series: list[list[Start]]) -> bool:
    for starts in series:
        low, middle, high = sorted(start.cost for start in starts)
        if middle < 1.01 * low or high < 1.01 * middle:
            return False
    rules = _rules(series[0][0]).values()
    return len({tuple(rule(starts).cost for starts in series) for rule in rules}) == len(rules)


def as_one_run(result: Any, X: Array, k: int) -> tuple[Array, Array]:
    """As `as_clustering`, but recognises centres that are at rest with other labels."""
    try:
        return as_clustering(result, X, k)
    except Wrong as wrong:
        if str(wrong) != NOT_NEAREST:
            raise
        centers = as_array(result[1], (k, X.shape[1]))
        at_rest = are_means(distances(X, centers).argmin(axis=1), X, centers)
        raise Wrong(NOT_NEAREST, "restarts-mixed" if at_rest else None) from None


def run_script(trial: Trial, X: Array, starts: list[Start]) -> tuple[Any, list[float]]:
    """The answer's result, and a number from the generator of each restart."""
    seeding = ScriptedSeeding(starts)
    call = X, len(starts[0].rows), len(starts), fresh(trial.rng)
    [result] = trial.run(call, stand_ins={"kmeans_plusplus": seeding})
    return result, seeding.draws


def follows_scripts(trial: Trial, X: Array, series: list[list[Start]], scale: float = 1) -> bool:
    """Checks the answer on scripted starts. False if it takes none from `kmeans_plusplus`."""
    costs: list[float] = []
    first_draws = set()
    for starts in series:
        try:
            result, draws = run_script(trial, X * scale, starts)
        except CallFailed:
            if costs:
                raise
            return False  # perhaps it gives its own `kmeans_plusplus` further arguments
        if not draws and not costs:
            return False
        _require_fresh_starts(draws, len(starts))
        first_draws.add(draws[0])
        labels = as_one_run(result, X * scale, len(starts[0].rows))[0]
        costs.append(trial.reference.wcss(X, labels))
    require(len(first_draws) > 1 or len(series) == 1, "every call is the same", "constant-seed")
    for mistake, rule in _rules(series[0][0]).items():
        if np.allclose(costs, [rule(starts).cost for starts in series], rtol=1e-6, atol=0):
            require(mistake is None, NOT_BEST, mistake if len(series) > 1 else None)
            return True
    raise Wrong(NOT_BEST)


def _require_fresh_starts(draws: list[float], n_init: int) -> None:
    varied = n_init == 1 or len(set(draws)) > 1
    require(varied, "all the restarts begin from one start", "same-start")
    named = {-1: "one-restart-short", 1: "one-restart-extra"}.get(len(draws) - n_init)
    require(len(draws) == n_init, "it does not make n_init restarts", named)


def _rules(sample: Start) -> dict[str | None, Callable[[list[Start]], Start]]:
    """Which restart is kept by a correct answer, and by each mistake."""

    def lowest(name: str, starts: list[Start]) -> Start:
        return min(starts, key=lambda start: start.other_costs[name])

    return {
        None: lambda starts: min(starts, key=lambda start: start.cost),
        "last-restart-kept": lambda starts: starts[-1],
        "worst-restart-kept": lambda starts: max(starts, key=lambda start: start.cost),
        "same-start": lambda starts: starts[0],
        **{name: partial(lowest, name) for name in sample.other_costs},
    }
