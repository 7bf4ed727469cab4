"""Takes one repaired notebook through the runner and the judge, cell by cell."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode, from_dict

from autograder.course.settings import RunSettings
from autograder.gradebook.results import CellResult
from autograder.judge import context
from autograder.judge.connection import Clock, RunnerLost
from autograder.judge.namespace import Namespace
from autograder.judge.ownership import ownership
from autograder.judge.plan import Plan
from autograder.judge.remote import CannotCross
from autograder.judge.scoring import run_test
from autograder.judge.session import Session
from autograder.judge.verdict import Verdict
from autograder.notebooks import outputs
from autograder.notebooks.master import Master, MasterCell
from autograder.notebooks.repair import AlignedCell, as_notebook
from autograder.notebooks.roles import Role
from autograder.notebooks.statements import Statement, bound_names, read_names, statements
from autograder.runner.failure import MAX_TEXT, Failure
from autograder.runner.limits import MAX_OUTPUTS

MAX_NOTEBOOK_OUTPUT = 20_000_000  # characters, over all rerun cells


@dataclass
class Judged:
    notebook: NotebookNode
    tests: dict[str, CellResult] = field(default_factory=dict)
    attention: list[str] = field(default_factory=list)


def judge_notebook(
    cells: list[AlignedCell],
    master: Master,
    files: Mapping[str, bytes],
    settings: RunSettings,
    clock: Clock,
) -> Judged:
    """Runs the student's cells in a runner that holds `files`, and each test at its place."""
    session = Session(settings.confinement, clock, files, ownership(master).attributes)
    notebook = as_notebook(cells, master)
    token = context.current.set(context.Context(master.path, settings.secret, notebook))
    try:
        with closing(session):
            return _NotebookJudge(cells, master, notebook, session, settings).finish()
    finally:
        context.current.reset(token)


class _NotebookJudge:
    def __init__(
        self,
        cells: list[AlignedCell],
        master: Master,
        notebook: NotebookNode,
        session: Session,
        settings: RunSettings,
    ) -> None:
        self.cells = cells
        self.session = session
        self.judged = Judged(notebook)
        self.owners = ownership(master)
        self.plan = Plan(cells, self.owners.graded, settings.run_experiments)
        self.namespace = Namespace(session, self.owners, self.plan.reads)
        self.failures: dict[int, Failure] = {}
        self.room = MAX_NOTEBOOK_OUTPUT

    def finish(self) -> Judged:
        for place, one in enumerate(self.cells):
            if one.master and one.role is Role.TEST:
                self.test(place, one.master)
            elif place in self.plan.skipped:
                self.define(self.plan.kept(place))
            elif one.cell.kind == "code":
                self.execute(place)
        if any(test.score != test.max_score for test in self.judged.tests.values()):
            missing = (f.text for f in self.failures.values() if f.name == "ModuleNotFoundError")
            self.judged.attention += [
                f"An import failed here: {text}." for text in sorted(set(missing))
            ]
        return self.judged

    def run(self, source: str) -> tuple[list[NotebookNode], Failure | None]:
        """Runs a cell, and gives its outputs and any failure. A hang or a crash is undone."""
        self.session.begin()
        try:
            reply = self.session.change("execute", source)
        except RunnerLost as lost:
            return [], lost.failure
        except (CannotCross, Exception) as error:
            if isinstance(error, Exception) and not hasattr(error, "student_failure"):
                raise
            return [], Failure("exception", text="its output could not be read")
        match reply:
            case (list() as shown, None):
                return _text_only(shown), None
            case (list() as shown, (str(), str() as name, str() as text, str() as line)):
                parts = (outputs.text_of(part[:MAX_TEXT]) for part in (name, text, line))
                return _text_only(shown), Failure("exception", *parts)
        return [], Failure("exception", text="its output could not be read")

    def define(self, definitions: list[Statement]) -> None:
        for source in (*self.plan.placeholders(definitions), *(s.source for s in definitions)):
            self.run(source)

    def execute(self, place: int) -> None:
        node, source = self.judged.notebook.cells[place], self.plan.source(place)
        for placeholder in self.plan.placeholders(self.plan.kept(place)):
            self.run(placeholder)
        shown, failure = self.run(source) if source.strip() else ([], None)
        if failure:
            self.failures[place] = failure
            shown.append(outputs.error(failure.name or "Stopped", str(failure)))
            self.define(self.plan.salvage(place, failure))
            if failure.name == "NameError" and self.plan.skipped and node.outputs:
                return  # it builds on an experiment, so its saved outputs are the real ones
        self.room -= len(str(shown))
        node.outputs = shown if self.room > 0 else [outputs.stream(outputs.CUT)]

    def test(self, place: int, cell: MasterCell) -> None:
        names = read_names(cell.full.source)
        self.define(self.plan.early(place, names))
        # The student's cells may use what the visible part of a test imports or defines.
        shown = statements(cell.released.source)
        self.define([s for s in shown if s.is_definition and s.binds & self.plan.reads])
        verdict = run_test(cell, self.namespace, self.session)
        points = cell.points or 0
        if verdict.score < points and (cause := self.cause(place, names)):
            verdict = replace(verdict, message=f"{verdict.message}\n{cause}")
        message = outputs.text_of(verdict.message)
        score = min(float(verdict.score), points)
        result = CellResult(score, points, message, verdict.mistake, verdict.section)
        self.judged.tests[str(cell.grade_id)] = result
        self.judged.notebook.cells[place].outputs = _verdict_outputs(result)

    def cause(self, test_place: int, names: frozenset[str]) -> str:
        """Why the cell that should define what a test uses did not finish."""
        for place, failure in reversed(self.failures.items()):
            one = self.cells[place]
            expected = bound_names(one.master.full.source) if one.master else frozenset()
            defines = (expected | bound_names(one.cell.source)) & self.owners.students
            if place < test_place and defines & names and failure.name != "NotImplementedError":
                return f"The cell with your answer did not finish: {failure}."
        return ""


def _text_only(shown: list[object]) -> list[NotebookNode]:
    """The well-formed outputs of a runner, less any of their data that is not text."""
    kept = [o for o in shown[: MAX_OUTPUTS * 2] if isinstance(o, dict)]
    for output in kept:
        data = output.get("data")
        items = data.items() if isinstance(data, dict) else ()
        output["data"] = {kind: value for kind, value in items if isinstance(value, str)}
    return outputs.clean_outputs([o for o in kept if isinstance(o.get("output_type"), str)])


def _verdict_outputs(result: CellResult) -> list[NotebookNode]:
    """A test cell's outputs, from which nbgrader's own reading gives the same score."""
    if result.score == 0 and result.max_score > 0:
        return [outputs.error("Failed", result.message)]
    data = {"text/plain": repr(Verdict(result.score or 0))}
    score = {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}
    return [outputs.stream(f"{result.message}\n"), from_dict(score)]
