"""Whether an answer to `kmeans` that draws its own starts keeps the best of `n_init` of them."""

import numpy as np

from autograder.checks.chance import SURPRISE, fresh
from autograder.checks.compare import Wrong, require
from autograder.checks.engine.evaluation import Trial
from autograder.checks.exercise import Array
from autograder.checks.inputs import exact
from autograder.checks.kmeans.restarts import NOT_BEST, as_one_run

SAME = 1e-9  # costs are recomputed from labels, so only the order of summation differs


def costs_by_seed(trial: Trial, X: Array, k: int, n_inits: tuple[int, ...], seeds: int) -> Array:
    """A row for each seed, and a column for each number of restarts made from that same seed."""
    generators = [fresh(trial.rng) for _ in range(seeds)]
    results = trial.run(*((X, k, n_init, rng) for rng in generators for n_init in n_inits))
    costs = [trial.reference.wcss(X, as_one_run(result, X, k)[0]) for result in results]
    return np.reshape(costs, (seeds, -1))


def improves_with_restarts(trial: Trial) -> None:
    """Holds for any random seeding, on data with very many local optima."""
    X, k = exact(trial.rng.uniform(size=(18, 5))), 5
    costs = costs_by_seed(trial, X, k, (1, 2, 4), 12)
    require(np.ptp(costs[:, 0]) > SAME, "every call is the same", "constant-seed")
    steps = np.diff(costs) / costs[:, 1:]
    # A second restart wins at least a quarter of the time, however its draws are arranged.
    pairs = costs[:, :2]
    while (pairs[:, 1] > pairs[:, 0] * (1 - SAME)).all() and (steps < SAME).all():
        if len(pairs) >= 80:
            mistake = "one-restart-short" if (steps < -SAME).any() else "same-start"
            raise Wrong("a second restart never improves on the first", mistake)
        pairs = np.vstack([pairs, costs_by_seed(trial, X, k, (1, 2), 8)])
    # Most answers extend the same series of restarts as n_init grows, and so never get worse.
    if (steps > SAME).any():
        _beats_single_runs(trial, X, k, "worst" if (steps > -SAME).all() else "last")
    _resists_the_lure(trial)


def _beats_single_runs(trial: Trial, X: Array, k: int, kept: str) -> None:
    """A sequential test: one run beats the best of 12 others at most once in 13 times."""
    evidence = 0.0
    while evidence > -12:
        single, best = (costs_by_seed(trial, X, k, (n_init,), 4) for n_init in (1, 12))
        wins = single * (1 + SAME) < best
        evidence += np.sum(np.where(wins, np.log(0.35 * 13), np.log(0.65 * 13 / 12)))
        require(evidence < SURPRISE, NOT_BEST, f"{kept}-restart-kept")


def _resists_the_lure(trial: Trial) -> None:
    """Requires that a last point is isolated, which is best only by squared distances.

    Even uniform seeding finds that 2 times in 7, so 60 restarts miss it twice in 10^9 tries.
    """
    X = exact(np.array([0, 0, 0, 1, 1, 1, 2.7]) + trial.rng.uniform(0, 0.01, 7))[:, None]
    require(costs_by_seed(trial, X, 2, (60,), 1) < 1.8, NOT_BEST, "unsquared-cost")
