"""An exercise's tests for one class: inputs drawn from the secret, and their expected results."""

import hashlib
import inspect
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks.engine.registry import find_exercise
from autograder.checks.engine.solutions import Solutions, load_solutions
from autograder.checks.exercise import Arguments, Cases, Edge, Mistake, Probe, Rng
from autograder.errors import CourseError
from autograder.judge.calls import CallResult, attempt


@dataclass(frozen=True, eq=False)
class Case:
    arguments: Arguments
    expected: Any
    mistaken: dict[Mistake, CallResult] = field(default_factory=dict)  # filled on demand


@dataclass(frozen=True, eq=False)
class Group:
    """Earns its share of the marks only if all its cases and probes pass."""

    name: str
    cases: list[Case]
    probes: list[Probe]
    blame: str | None = None


class Suite:
    def __init__(self, name: str, solutions: Solutions, secret: str) -> None:
        if name not in solutions.points or not hasattr(solutions.reference, name):
            raise CourseError(
                f"{solutions.path.name} needs a solution cell that defines {name}, "
                f'and a test cell with the line check("{name}", {name}).'
            )
        self.name, self._secret = name, secret
        self.points, self.reference = solutions.points[name], solutions.reference
        self.solution = getattr(self.reference, name)
        self.parameters = list(inspect.signature(self.solution).parameters)
        self.exercise = exercise = find_exercise(name, solutions.path.parents[2] / "checks")
        # An instructor may have dropped a helper's exercise.
        helpers = (h for h in exercise.uses if h != name and hasattr(self.reference, h))
        self.helpers = {helper: getattr(self.reference, helper) for helper in helpers}
        self.examples = self._solved(exercise.examples)
        self.ordinary = self._group(Edge("ordinary inputs", exercise.ordinary))
        self.edges = [self._group(edge) for edge in exercise.edges]

    def rng(self, purpose: str) -> Rng:
        """A generator seeded by the secret and `purpose`, so that new cases leave others alone."""
        digest = hashlib.sha256(f"{self._secret}/{self.name}/{purpose}".encode()).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def outcome_of(self, mistake: Mistake, case: Case) -> CallResult:
        if mistake not in case.mistaken:
            [case.mistaken[mistake]] = attempt(
                partial(mistake.run, self.reference), [case.arguments]
            )
        return case.mistaken[mistake]

    def _group(self, edge: Edge) -> Group:
        drawn: Cases = list(edge.draw(self.rng(edge.name), self.reference))
        cases = self._solved(case for case in drawn if isinstance(case, tuple))
        return Group(edge.name, cases, [case for case in drawn if callable(case)], edge.blame)

    def _solved(self, inputs: Iterable[Arguments]) -> list[Case]:
        calls = list(inputs)
        outcomes = attempt(self.solution, calls)
        if failure := next((outcome.failure for outcome in outcomes if outcome.failure), None):
            raise CourseError(f"The solution of {self.name} fails on a test input: {failure}")
        return [Case(call, outcome.value) for call, outcome in zip(calls, outcomes, strict=True)]


def suite_for(name: str, master: Path, secret: str) -> Suite:
    """The exercise's suite, made once for a class however many submissions are graded."""
    return _suite(name, load_solutions(master), secret)


_suite = lru_cache(maxsize=256)(Suite)
