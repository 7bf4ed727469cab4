"""The check of `gap_statistic(X, ks, n_refs, rng)`.

The answer's `kmeans_cost` is replaced by one that notes what it is asked. That shows every
reference sample, so the result can be checked exactly however the samples were drawn.
"""

import copy
import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.chance import SURPRISE, fresh, seeding_mistakes
from autograder.checks.choosing_k import gap, section
from autograder.checks.choosing_k.boxes import lopsided, require_uniform
from autograder.checks.compare import Wrong, as_array, require
from autograder.checks.engine.evaluation import Trial
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import exact
from clusterlab.selfcheck import show

MAX_ASKED = 200


def quick_cost(points: Array, k: int) -> float:
    """A cheap cost that, like a WCSS, depends on every value and on k but not on row order."""
    return float((np.abs(points - points.mean(axis=0)) ** (1 + 1 / k)).sum() / k)


class GapCall:
    """One call of the answer, and the points that it had clustered for each k."""

    def __init__(self, trial: Trial, X: Array, ks: Array, n_refs: int, rng: Rng) -> None:
        self.X, self.ks, self.n_refs, self._reference = X, ks, n_refs, trial.reference
        self.asked: list[tuple[Array, int]] = []
        stand_ins = {"kmeans_cost": self._kmeans_cost}
        [self.result] = trial.run((X, ks, n_refs, rng), stand_ins=stand_ins)

    def _kmeans_cost(self, X: Any, k: int) -> float:
        points = np.array(X, float)
        if len(self.asked) == MAX_ASKED or points.size > 10 * self.X.size:
            raise ValueError("kmeans_cost is given far too much to do")
        if k < 1:
            raise ValueError(f"kmeans_cost needs k of at least 1, not {k}")
        self.asked.append((points, int(k)))
        return quick_cost(points, k)

    def samples(self) -> list[list[Array]]:
        """For each k, the different reference samples."""
        require(len(self.asked), "it never calls `kmeans_cost`")
        by_k: dict[int, dict[bytes, Array]] = defaultdict(dict)
        for points, k in self.asked:
            require(points.shape == self.X.shape, "a reference sample has the wrong shape")
            by_k[k][exact(points).tobytes()] = points
        counted = set(by_k) == set(range(1, len(self.ks) + 1))
        fault = "it clusters with values of k other than those in `ks`"
        require(set(by_k) >= set(self.ks), fault, "index-for-k" if counted else None)
        for samples in by_k.values():
            samples.pop(exact(self.X).tobytes(), None)
        count = min(len(by_k[k]) for k in self.ks)
        named = {self.n_refs - 1: "one-sample-short", 0: "data-as-reference"}
        if self.n_refs > 2:
            named[1] = "one-sample-reused"
        elif self.n_refs == 1:
            named = {}
        right = all(len(by_k[k]) == self.n_refs for k in self.ks)
        require(right, "it does not cluster n_refs different reference samples", named.get(count))
        return [list(by_k[k].values()) for k in self.ks]

    def costs(self) -> tuple[Array, Array]:
        """The costs of the data and of the samples, as `(w, w_ref)`."""
        columns = zip(self.ks, self.samples(), strict=True)
        table = np.array([[quick_cost(p, k) for p in (self.X, *each)] for k, each in columns]).T
        return table[0], table[1:]

    def require_right(self) -> None:
        w, w_ref = self.costs()
        try:
            gap.EXERCISE.compare(self.result, self._reference.gap(w, w_ref))
        except Wrong as wrong:
            raise Wrong(str(wrong), self._misformula(w, w_ref)) from None

    def _misformula(self, w: Array, w_ref: Array) -> str | None:
        for mistake in gap.EXERCISE.mistakes:
            try:
                gap.EXERCISE.compare(self.result, mistake.run(self._reference, w, w_ref))
            except Wrong:
                continue
            return mistake.id
        return None


def is_right_for(X: Array, ks: Array, n_refs: int, trial: Trial) -> None:
    run = GapCall(trial, X, ks, n_refs, fresh(trial.rng))
    run.require_right()
    try:
        require_uniform(np.vstack(run.samples()[-1]), X)
    except Wrong as wrong:
        raise Wrong(f"in the reference samples, {wrong}", "not-uniform") from None
    # Independent samples shrink at both ends of d features with a chance below (B!)^(-2d).
    if 2 * X.shape[1] * math.lgamma(n_refs + 1) > SURPRISE:
        ends = np.array([[-points.min(axis=0), points.max(axis=0)] for points in run.samples()[-1]])
        fault = "each reference sample lies in the box of the one before"
        require((np.diff(ends, axis=0) > 0).any(), fault, "not-uniform")


def seeded_samples(trial: Trial, X: Array) -> list[Array]:
    """The answer's reference sample from one seed twice, and then from another."""
    first = fresh(trial.rng)
    generators = first, copy.deepcopy(first), fresh(trial.rng)
    return [GapCall(trial, X, np.array([1]), 1, rng).samples()[0][0] for rng in generators]


def follows_rng(X: Array, trial: Trial) -> None:
    first, again, other = seeded_samples(trial, X)
    require(first == again, "the same seed gives different reference samples", "rng-ignored")
    require((first != other).any(), "every call draws the same samples", "constant-seed")


def ordinary(rng: Rng, ref: Reference) -> Cases:
    yield partial(is_right_for, lopsided(rng, 150, 3), np.arange(1, 4), 4)
    yield partial(follows_rng, lopsided(rng, 8, 3))


def uneven_ks(rng: Rng, ref: Reference) -> Cases:
    yield partial(is_right_for, lopsided(rng, 30, 3), np.array([2, 5 + rng.integers(4)]), 2)


def single_lines(rng: Rng, ref: Reference) -> Cases:
    yield partial(is_right_for, lopsided(rng, 30, 1).round().astype(int), np.array([1, 2]), 1)
    yield partial(is_right_for, lopsided(rng, 30, 1), np.array([1]), 2)


def illustrate(trial: Trial) -> str:
    X, ks = np.array([[10.0], [11], [18], [20]]), np.array([2, 3])
    heading = f"An example:\n  X = {show(X)}\n  ks = {show(ks)}\n  n_refs = 3\n"
    run = GapCall(trial, X, ks, 3, fresh(trial.rng))
    try:
        w, w_ref = run.costs()
        samples = np.vstack(run.samples()[0])
        require((samples >= 10) & (samples <= 20) & ~np.isin(samples, X), "not uniform")
    except Wrong:
        asked = [(points.round(1).ravel(), k) for points, k in run.asked]
        return (
            f"{heading}  expected: kmeans_cost of X and of 3 samples between 10 and 20, for each k"
            f"\n  yours:    kmeans_cost of {show(asked)}"
        )
    try:
        run.require_right()
    except Wrong:
        return (
            f"{heading}  Suppose that kmeans_cost gives w = {show(w)} and w_ref = {show(w_ref)}.\n"
            f"  expected: {show(trial.reference.gap(w, w_ref))}\n  yours:    {show(run.result)}"
        )
    first, again, other = (as_array(s, X.shape).ravel() for s in seeded_samples(trial, X))
    if np.array_equal(first, again) and not np.array_equal(first, other):
        return ""
    return (
        f"An example: the reference sample for X = {show(X)}, from one seed twice and then another."
        "\n  expected: two that are equal, and one that differs"
        f"\n  yours:    {show(first)}, {show(again)}, {show(other)}"
    )


def built(
    draw: Callable[[Reference, Array, int, Rng], list[Array]] = (
        lambda ref, X, n_refs, rng: [ref.reference_sample(X, rng) for _ in range(n_refs)]
    ),
    tried: Callable[[Array], Any] = lambda ks: ks,
    formula: Callable[..., Any] = lambda ref, w, w_ref: ref.gap(w, w_ref),
) -> Callable[..., Any]:
    def answer(ref: Reference, X: Array, ks: Array, n_refs: int, rng: Rng) -> Any:
        data_sets = [X, *draw(ref, X, n_refs, rng)]
        costs = np.array([[ref.kmeans_cost(points, k) for k in tried(ks)] for points in data_sets])
        return formula(ref, costs[0], costs[1:])

    return answer


EXERCISE = Exercise(
    "gap_statistic",
    section=section("gap-statistic"),
    uses=["reference_sample", "gap", "choose_k"],
    illustrate=illustrate,
    ordinary=ordinary,
    edges=[
        Edge("`ks` that do not go 1, 2, 3", uneven_ks),
        Edge("a single sample, k or feature", single_lines),
    ],
    mistakes=[
        Mistake(
            "one-sample-reused",
            "All your reference samples are the same one, so the errors are 0. Draw a new one "
            "inside the loop, from the same `rng` and without reseeding it.",
            built(lambda ref, X, n_refs, rng: [ref.reference_sample(X, rng)] * n_refs),
        ),
        Mistake(
            "one-sample-short",
            "You draw n_refs - 1 reference samples. The data itself is not one of them.",
            built(lambda ref, X, B, rng: [ref.reference_sample(X, rng) for _ in range(B - 1)]),
        ),
        Mistake(
            "data-as-reference",
            "You cluster X where you should cluster a reference sample, so every gap is 0.",
            built(lambda ref, X, n_refs, rng: [X] * n_refs),
        ),
        Mistake(
            "not-uniform",
            "Your reference samples are not uniform in the box that holds X. Draw each one with "
            "`reference_sample(X, rng)`, from X and not from the sample before.",
            built(lambda ref, X, n_refs, rng: list(rng.random((n_refs, *X.shape)))),
            section("gap-reference"),
        ),
        Mistake(
            "index-for-k",
            "You cluster with k = 1, 2, 3 and so on. Use the values in `ks`.",
            built(tried=lambda ks: range(1, len(ks) + 1)),
        ),
        *(Mistake(m.id, m.explanation, built(formula=m.run)) for m in gap.EXERCISE.mistakes),
        *seeding_mistakes("gap_statistic"),
    ],
)
