"""Runs one answer on a suite, and records what was wrong with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.compare import Wrong
from autograder.checks.engine.suite import Case, Group, Suite
from autograder.checks.exercise import Arguments, Rng
from autograder.judge.calls import CallResult, attempt
from autograder.runner import wire
from autograder.runner.failure import Failure

type Fault = Wrong | Failure
type StandIns = Mapping[str, Callable[..., Any]]
ORDINARY_SHARE = 0.5
MAX_LOSSES = 3  # each may have taken the whole time limit
UNCHANGED = Group("leaving its arguments unchanged", [], [])


class CallFailed(Exception):
    """Ends a probe whose call gave no result."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Evaluation:
    """One function's results and faults on a suite.

    Edge cases are tried only after the ordinary ones pass, so a useless answer earns nothing.
    """

    def __init__(self, suite: Suite, function: Callable[..., Any], stand_ins: StandIns) -> None:
        self.suite, self._function, self._stand_ins = suite, function, stand_ins
        self.outcomes: dict[Case, CallResult] = {}
        self.case_faults: dict[Case, Fault] = {}
        self.faults: dict[Group, Fault] = {}
        self.passed: list[Group] = []
        self.losses: list[Failure] = []  # timeouts and crashes
        self.forbidden: Failure | None = None
        self.edges = [*suite.edges, *[UNCHANGED] * suite.exercise.keeps_arguments]
        # Examples go first: what they give is quoted, so it must not depend on hidden inputs.
        # One goes alone, so that an answer which never finishes is waited for only once.
        self._note(self._outcomes_of(suite.examples[:1]))
        if self.losses:
            self._record(suite.ordinary, self.losses[0])
        else:
            self._evaluate([suite.ordinary], suite.examples[1:])
        if self.passed:
            self._evaluate(suite.edges, [])
            if suite.exercise.keeps_arguments:
                changed = self.changes_arguments
                self._record(UNCHANGED, Wrong("the caller's array is changed") if changed else None)

    @property
    def share(self) -> float:
        """The fraction of the points earned."""
        if self.forbidden or not self.passed:
            return 0.0
        missed = len(self.edges) + 1 - len(self.passed)
        return 1 - (1 - ORDINARY_SHARE) * missed / len(self.edges) if missed else 1.0

    @property
    def sample(self) -> Any:
        """One of the answer's results, or None."""
        return next((o.value for o in self.outcomes.values() if not o.failure), None)

    @property
    def changes_arguments(self) -> bool:
        return any(alters(case, outcome) for case, outcome in self.outcomes.items())

    def attempt(
        self, calls: Sequence[Arguments], repeat: int = 1, stand_ins: StandIns | None = None
    ) -> list[CallResult]:
        if not calls:
            return []
        if len(self.losses) == MAX_LOSSES:
            return [CallResult(failure=self.losses[-1])] * len(calls) * repeat
        outcomes = attempt(
            self._function,
            calls,
            repeat=repeat,
            stand_ins={**self._stand_ins, **(stand_ins or {})},
            forbidden=self.suite.exercise.forbidden,
        )
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        self.losses += [f for f in failures if f.kind in ("timeout", "crash")][:1]
        self.forbidden = self.forbidden or next(
            (f for f in failures if f.kind == "forbidden"), None
        )
        return outcomes

    def _evaluate(self, groups: list[Group], examples: list[Case]) -> None:
        """Runs the cases in one batch, or group by group if a hang or a crash loses the batch."""
        if not self.losses:
            cases = [*examples, *(case for group in groups for case in group.cases)]
            outcomes = self._outcomes_of(cases)
            if not self.losses or (len(groups) == 1 and not examples):
                self._note(outcomes)
        for group in groups:
            self._note(self._outcomes_of([c for c in group.cases if c not in self.outcomes]))
            faults = (self.case_faults[case] for case in group.cases if case in self.case_faults)
            self._record(group, next(faults, None) or self._probe(group))

    def _outcomes_of(self, cases: list[Case]) -> dict[Case, CallResult]:
        return dict(zip(cases, self.attempt([case.arguments for case in cases]), strict=True))

    def _note(self, outcomes: dict[Case, CallResult]) -> None:
        self.outcomes |= outcomes
        for case, outcome in outcomes.items():
            if fault := fault_in(self.suite, case, outcome):
                self.case_faults[case] = fault

    def _probe(self, group: Group) -> Fault | None:
        try:
            for number, probe in enumerate(group.probes):
                probe(Trial(self, self.suite.rng(f"{group.name}/probe {number}")))
        except Wrong as wrong:
            return wrong
        except CallFailed as failed:
            return failed.failure
        return None

    def _record(self, group: Group, fault: Fault | None) -> None:
        if fault:
            self.faults[group] = fault
        else:
            self.passed.append(group)


@dataclass(frozen=True)
class Trial:
    """What a probe works with: the answer, the reference, and randomness from the secret."""

    _evaluation: Evaluation
    rng: Rng

    @property
    def reference(self) -> Any:
        return self._evaluation.suite.reference

    def run(
        self, *calls: Arguments, repeat: int = 1, stand_ins: StandIns | None = None
    ) -> list[Any]:
        """The result of each repeat of each call, in one round trip. Repeats share an rng."""
        outcomes = self._evaluation.attempt(calls, repeat, stand_ins)
        for outcome in outcomes:
            if outcome.failure:
                raise CallFailed(outcome.failure)
        return [outcome.value for outcome in outcomes]


def fault_in(suite: Suite, case: Case, outcome: CallResult) -> Fault | None:
    if outcome.failure:
        return outcome.failure
    try:
        with np.errstate(all="ignore"):
            suite.exercise.compare(outcome.value, case.expected, *case.arguments)
    except Wrong as wrong:
        return wrong
    return None


def alters(case: Case, outcome: CallResult) -> bool:
    """Whether the call changed an argument. Drawing from a generator is meant to."""
    afterwards = outcome.changed if type(outcome.changed) is tuple else ()
    return any(
        not isinstance(before, np.random.Generator) and wire.encode(before) != wire.encode(after)
        for before, after in zip(case.arguments, afterwards, strict=False)
    )
