"""Grades one repaired notebook: a run with the tests in the judge, then one for ordinary tests.

Hidden tests enter only the second runner, and no text of its own reaches the student.
"""

import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from nbformat import NotebookNode, from_dict

from autograder.course.settings import RunSettings
from autograder.gradebook.results import CellResult
from autograder.judge.connection import Clock, GraderFailure, TooSlow
from autograder.judge.namespace import Namespace
from autograder.judge.ordinary import Outcome, ordinary_tests, run_beside
from autograder.judge.reconciling import HELD, Baseline, Settled, reaching_names, settle
from autograder.judge.scoring import NOT_ANSWERED, run_test
from autograder.judge.verdict import Verdict
from autograder.judge.walk import Walk, Work, walking
from autograder.judge.workspace import as_in_a_kernel
from autograder.notebooks import outputs
from autograder.notebooks.master import Master, MasterCell
from autograder.notebooks.reading import Cell
from autograder.notebooks.repair import AlignedCell
from autograder.notebooks.statements import read_names

type Baselines = Mapping[MasterCell, Baseline]

MUST_FAIL = "assert 1 + 1 == 3"
MAX_HINT = 2000  # characters
ENVIRONMENT_FAILURES = {
    "ModuleNotFoundError": "An import failed here",
    "PermissionError": "The sandbox refused something",
}


@dataclass
class Judged:
    notebook: NotebookNode
    tests: dict[str, CellResult] = field(default_factory=dict)
    attention: list[str] = field(default_factory=list)


def judge_notebook(work: Work, baselines: Baselines, settings: RunSettings, clock: Clock) -> Judged:
    in_runner = {cell for cell, baseline in baselines.items() if not baseline.works_in_judge}
    with walking(work, settings, clock) as walk:
        verdicts = _run_in_judge(walk, in_runner, lambda _: True, settings.is_validation)
    outcomes, suspicions = _run_beside(work, settings, clock) if baselines else ({}, [])
    judged, reaching = Judged(walk.notebook), reaching_names(work) if baselines else frozenset()
    for cell, (place, verdict) in verdicts.items():
        settled = Settled(verdict)
        if baseline := baselines.get(cell):
            doubts = suspicions + [
                f"it uses `{name}`" for name in sorted(reaching - baseline.reaching)
            ]
            settling = partial(settle, baseline, outcomes[cell], verdict, doubts)
            settled = _unless_broken(settling, Settled, settings.is_validation)
            if not (settled.verdict.passed or baseline.works_in_judge) and baseline.outcome.failure:
                judged.attention.append(
                    f"The solutions fail {cell.grade_id} too, so check that test."
                )
        if settled.doubt:
            judged.attention.append(f"Mark {cell.grade_id} by hand, since {settled.doubt}.")
        result = _result(cell, settled, walk.cause(place, read_names(cell.full.source)))
        judged.tests[str(cell.grade_id)] = result
        walk.notebook.cells[place].outputs = _verdict_outputs(result)
    if any(test.score != test.max_score for test in judged.tests.values()):
        failures = {f for f in walk.failures.values() if f.name in ENVIRONMENT_FAILURES}
        judged.attention += sorted({f"{ENVIRONMENT_FAILURES[f.name]}: {f.text}." for f in failures})
    return judged


def find_baselines(master: Master, given: Mapping[str, bytes], settings: RunSettings) -> Baselines:
    """Runs the solutions, to see how each ordinary test goes beside them and in the judge."""
    if not (tests := ordinary_tests(master)):
        return {}
    cells = [AlignedCell(Cell(c.full.cell_type, c.full.source), c) for c in master.cells]
    work, settings = Work(cells, master, given, {}), replace(settings, run_experiments=False)
    limits, reaching = settings.confinement.limits, reaching_names(work)
    try:
        outcomes, _ = _run_beside(work, settings, Clock(limits))
        found = {
            cell: Baseline(test, outcomes[cell], reaching, True) for cell, test in tests.items()
        }
        while True:  # since a test that leaves the judge can take a later one with it
            in_runner = {cell for cell in found if not found[cell].works_in_judge}
            with walking(work, settings, Clock(limits)) as walk:
                verdicts = _run_in_judge(walk, in_runner, tests.__contains__, is_validation=True)
            failing = [
                cell
                for cell in found.keys() - in_runner
                if not _agrees(found[cell], verdicts[cell][1])
            ]
            if not failing:
                return found
            found |= {cell: replace(found[cell], works_in_judge=False) for cell in failing}
            if len(failing) + len(in_runner) == len(found):
                return found
    except TooSlow:
        raise GraderFailure("the solutions ran past the limit for a submission") from None


def _agrees(baseline: Baseline, judged: Verdict) -> bool:
    if baseline.outcome.failure:
        return judged.passed
    beside = baseline.verdict(baseline.outcome)
    return (judged.score, judged.passed) == (beside.score, beside.passed)


def _run_in_judge(
    walk: Walk,
    in_runner: Collection[MasterCell],
    is_wanted: Callable[[MasterCell], bool],
    is_validation: bool,
) -> dict[MasterCell, tuple[int, Verdict]]:
    """Each test's place and verdict. Of those `in_runner`, only the visible lines run, there."""
    namespace, verdicts = Namespace(walk.session, walk.owners, walk.plan.reads), {}
    with as_in_a_kernel(walk.source):
        for place, cell in walk.tests():
            if cell in in_runner:
                verdicts[cell] = place, _visible_verdict(walk, cell)
            elif is_wanted(cell):
                running = partial(run_test, cell, namespace, walk.session)
                verdicts[cell] = place, _unless_broken(running, lambda same: same, is_validation)
    return verdicts


def _visible_verdict(walk: Walk, cell: MasterCell) -> Verdict:
    """What the student sees when they run their copy of a test."""
    shown, failure = walk.run(cell.released.source)
    hint = "".join(output.text for output in shown if output.output_type == "stream")
    if not failure:
        return Verdict(0, hint=hint, passed=True)
    if failure.kind != "exception":
        return Verdict(0, f"Your code was stopped: {failure}.")
    if failure.name == "NotImplementedError":
        return Verdict(0, NOT_ANSWERED)
    cause = ": ".join(
        filter(None, (failure.name.removesuffix("AssertionError"), failure.text.strip()))
    )
    return Verdict(
        0, f"The test `{failure.line}` failed{f': {cause}' if cause else '.'}", hint=hint
    )


def _run_beside(
    work: Work, settings: RunSettings, clock: Clock
) -> tuple[dict[MasterCell, Outcome], list[str]]:
    """Each ordinary test's outcome in a fresh runner, and any reason to doubt them all."""
    tests = ordinary_tests(work.master)
    with walking(work, replace(settings, run_experiments=False), clock) as walk:
        outcomes = {
            c: run_beside(walk, tests[c], work.given) for _, c in walk.tests() if c in tests
        }
        control = run_beside(walk, next(iter(tests.values())), work.given, MUST_FAIL)
    return outcomes, [] if control.failure else ["it passes a test that nothing can pass"]


def _unless_broken[T](
    work: Callable[[], T], wrap: Callable[[Verdict], T], is_validation: bool
) -> T:
    """The result of `work`. In validation a broken test fails, where otherwise it stops grading."""
    try:
        return work()
    except GraderFailure as failure:
        if not is_validation:
            raise
        return wrap(Verdict(0, f"Not run: {failure}."))


def _result(cell: MasterCell, settled: Settled, cause: str) -> CellResult:
    verdict, points = settled.verdict, cell.points or 0
    if settled.doubt:
        return CellResult(None, points, HELD)
    lines = [verdict.message]
    if not verdict.passed:
        hint = verdict.hint.strip()[:MAX_HINT]
        lines += [
            cause * (verdict.score < points),
            hint and f"The test printed:\n{textwrap.indent(hint, '  ')}",
        ]
    message = outputs.text_of("\n".join(filter(None, lines)))
    score = min(float(verdict.score), points)
    return CellResult(
        score, points, message, verdict.mistake, verdict.section, is_passed=verdict.passed
    )


def _verdict_outputs(result: CellResult) -> list[NotebookNode]:
    """A test cell's outputs, from which nbgrader's own reading gives the same score."""
    if result.score is None:
        return [outputs.stream(f"{result.message}\n")]
    if result.score == 0 and result.max_score > 0:
        return [outputs.error("Failed", result.message)]
    data = {"text/plain": repr(Verdict(result.score))}
    score = {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}
    return [outputs.stream(f"{result.message}\n"), from_dict(score)]
