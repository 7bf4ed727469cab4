"""Takes one repaired notebook through a fresh runner, cell by cell, and stops at each test."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from autograder.course.settings import RunSettings
from autograder.judge import context
from autograder.judge.connection import Clock, RunnerLost
from autograder.judge.ownership import ownership
from autograder.judge.plan import Plan
from autograder.judge.remote import CannotCross
from autograder.judge.session import Session
from autograder.notebooks import outputs
from autograder.notebooks.master import Master, MasterCell
from autograder.notebooks.repair import AlignedCell, as_notebook
from autograder.notebooks.roles import Role
from autograder.notebooks.statements import Statement, bound_names, read_names, statements
from autograder.runner.failure import MAX_TEXT, Failure
from autograder.runner.limits import MAX_OUTPUTS

MAX_NOTEBOOK_OUTPUT = 20_000_000  # characters, over all rerun cells
UNREADABLE = Failure("exception", text="its output could not be read")


@dataclass(frozen=True)
class Work:
    """One notebook to grade, with the files that lie beside it."""

    cells: list[AlignedCell]
    master: Master
    given: Mapping[str, bytes]  # the instructor's
    own: Mapping[str, bytes]  # the student's, where the instructor has none of that name


@contextmanager
def walking(work: Work, settings: RunSettings, clock: Clock) -> Iterator[Walk]:
    files = {**work.own, **work.given}
    session = Session(settings.confinement, clock, files, ownership(work.master).attributes)
    walk = Walk(work, session, settings.run_experiments)
    grading = context.Context(work.master.path, settings.secret, walk.notebook)
    with closing(session), context.current.set(grading):
        yield walk


class Walk:
    def __init__(self, work: Work, session: Session, run_experiments: bool) -> None:
        self.cells, self.session = work.cells, session
        self.source = work.master.path.parent
        self.notebook = as_notebook(work.cells, work.master)
        self.owners = ownership(work.master)
        self.plan = Plan(work.cells, self.owners.graded, run_experiments)
        self.failures: dict[int, Failure] = {}
        self.room = MAX_NOTEBOOK_OUTPUT

    def tests(self) -> Iterator[tuple[int, MasterCell]]:
        """Runs the student's cells, and yields each test and its place once it can run."""
        for place, one in enumerate(self.cells):
            if one.master and one.role is Role.TEST:
                self.define(self.plan.early(place, read_names(one.master.full.source)))
                # The student's cells may use what the visible part of a test imports or defines.
                shown = statements(one.master.released.source)
                self.define([s for s in shown if s.is_definition and s.binds & self.plan.reads])
                yield place, one.master
            elif place in self.plan.skipped:
                self.define(self.plan.kept(place))
            elif one.cell.kind == "code":
                self.execute(place)

    def change(self, *request: Any) -> Any:
        """The runner's reply, or else the Failure of its cell. A hang or a crash is undone."""
        self.session.begin()
        try:
            return self.session.change(*request)
        except RunnerLost as lost:
            return lost.failure
        except (CannotCross, Exception) as error:
            if isinstance(error, Exception) and not hasattr(error, "student_failure"):
                raise
            return UNREADABLE

    def run(self, source: str) -> tuple[list[NotebookNode], Failure | None]:
        """Runs a cell, and gives its outputs and any failure."""
        match self.change("execute", source):
            case Failure() as failure:
                return [], failure
            case (list() as shown, reported):
                return _text_only(shown), reported_failure(reported)
        return [], UNREADABLE

    def define(self, definitions: list[Statement]) -> None:
        for source in (*self.plan.placeholders(definitions), *(s.source for s in definitions)):
            self.run(source)

    def execute(self, place: int) -> None:
        node, source = self.notebook.cells[place], self.plan.source(place)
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

    def cause(self, test_place: int, names: frozenset[str]) -> str:
        """Why the cell that should define what a test uses did not finish."""
        for place, failure in reversed(self.failures.items()):
            one = self.cells[place]
            expected = bound_names(one.master.full.source) if one.master else frozenset()
            defines = (expected | bound_names(one.cell.source)) & self.owners.students
            if place < test_place and defines & names and failure.name != "NotImplementedError":
                return f"The cell with your answer did not finish: {failure}."
        return ""


def reported_failure(reported: object) -> Failure | None:
    """The exception that a runner says a cell raised, cut to size."""
    match reported:
        case None:
            return None
        case (str(), str() as name, str() as text, str() as line):
            return Failure(
                "exception", *(outputs.text_of(p[:MAX_TEXT]) for p in (name, text, line))
            )
    return UNREADABLE


def _text_only(shown: list[object]) -> list[NotebookNode]:
    """The well-formed outputs of a runner, less any of their data that is not text."""
    kept = [o for o in shown[: MAX_OUTPUTS * 2] if isinstance(o, dict)]
    for output in kept:
        data = output.get("data")
        items = data.items() if isinstance(data, dict) else ()
        output["data"] = {kind: value for kind, value in items if isinstance(value, str)}
    return outputs.clean_outputs([o for o in kept if isinstance(o.get("output_type"), str)])
