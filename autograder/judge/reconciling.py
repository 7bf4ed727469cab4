"""Settles an ordinary test's mark from its run beside the student's code and its run in the judge.

The first gives the mark, and the student's code could fake it. The second can't be faked, but not
every test means the same there. What the solutions do in each tells which can be relied on.
"""

import re
from dataclasses import dataclass, replace

from autograder.judge.connection import GraderFailure
from autograder.judge.ordinary import OrdinaryTest, Outcome
from autograder.judge.scoring import NOT_ANSWERED, award
from autograder.judge.verdict import Verdict
from autograder.judge.walk import Work
from autograder.runner.failure import Failure
from autograder.runner.wire import BUILTIN_TYPES

BROKEN = ("ImportError", "ModuleNotFoundError", "SyntaxError", "IndentationError")
REACHING = re.compile(
    r"\b(?:\w*_transformers?(?:_\w+)?|_getframe|currentframe|f_back|tb_frame|inspect\.stack|linecache"
    r"|get_objects|get_referrers|ctypes|autograder|os\.write|settrace|setprofile|__watch__)\b"
)
HELD = "A person will give this mark, as the test's result could not be confirmed."


@dataclass(frozen=True)
class Baseline:
    """How a test goes with the solutions."""

    test: OrdinaryTest
    outcome: Outcome
    reaching: frozenset[str]
    works_in_judge: bool

    @property
    def is_for_judge_alone(self) -> bool:
        """Whether it needs what only the judge has, such as a private file."""
        return self.works_in_judge and bool(self.outcome.failure)

    def verdict(self, outcome: Outcome) -> Verdict:
        """The mark from a run beside the student's code, in words that give nothing away."""
        points, expected = self.test.cell.points or 0, self.outcome
        if outcome.failure:
            return Verdict(0, self._explanation(outcome.failure))
        if outcome.wrote_error > expected.wrote_error and self.test.reports_on_stderr:
            return Verdict(0, "The test reported an error.")
        return award(outcome.value if _is_mark(expected, points) else None, points)

    def _explanation(self, failure: Failure) -> str:
        if failure.kind != "exception":
            return f"Your code was stopped: {failure}."
        if failure.name == "NotImplementedError":
            return NOT_ANSWERED
        shown = {line.strip() for line in self.test.cell.released.source.splitlines()}
        where = (
            f"The test `{failure.line}`"
            if failure.line and failure.line in shown
            else "A hidden test"
        )
        if failure.text in self.test.messages:
            return f"{where} failed: {failure.text}"
        is_named = failure.name in BUILTIN_TYPES and failure.name != "AssertionError"
        return f"{where} failed: {failure.name}" if is_named else f"{where} failed."


def _is_mark(solutions: Outcome, points: float) -> bool:
    """Whether a test's last value is its mark. One that isn't for the solutions is only shown."""
    if solutions.value is None or isinstance(solutions.value, bool):
        return solutions.value is not False
    return solutions.value == points or (not solutions.is_numpy and 0 <= solutions.value <= points)


@dataclass(frozen=True)
class Settled:
    verdict: Verdict
    doubt: str = ""  # why a person must give the mark instead


def reaching_names(work: Work) -> frozenset[str]:
    """The names in a notebook's code, or its modules, by which it could reach into a test."""
    sources = [one.cell.source for one in work.cells if one.cell.kind == "code"]
    sources += [
        data.decode(errors="replace") for name, data in work.own.items() if name.endswith(".py")
    ]
    return frozenset(name for source in sources for name in REACHING.findall(source))


def settle(baseline: Baseline, outcome: Outcome, judged: Verdict, suspicions: list[str]) -> Settled:
    """`judged` is from the judge, or for the visible lines alone if the test can't run there."""
    expected, name = baseline.outcome, baseline.test.cell.grade_id
    if baseline.is_for_judge_alone:
        return Settled(judged)
    if expected.failure and expected.failure.name in BROKEN:
        raise GraderFailure(f"the test {name} broke: {expected.failure}")
    beside = baseline.verdict(outcome)
    if not (beside.score or beside.passed):
        message = beside.message if judged.passed else judged.message
        return Settled(replace(beside, message=message, hint=judged.hint))
    if baseline.works_in_judge and judged.score >= beside.score:
        return Settled(replace(beside, hint=judged.hint))
    tampering = sorted(outcome.doubts - expected.doubts) + [
        f"it changes what `{key}` means"
        for key, description in expected.descriptions.items()
        if outcome.descriptions.get(key) != description and not expected.failure
    ]
    if baseline.works_in_judge:
        return (
            Settled(judged)
            if tampering
            else Settled(beside, "it passes beside the student's code, and not from outside")
        )
    return Settled(replace(beside, hint=judged.hint), "; ".join([*tampering, *suspicions]))
