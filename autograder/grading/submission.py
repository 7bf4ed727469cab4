"""Grades one student's files for one assignment. Every way of grading comes through here."""

import contextlib
import json
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.gradebook.results import SubmissionResult
from autograder.grading.jobs import Graded, Job, failed
from autograder.judge.connection import Clock, GraderFailure, NoSandbox, TooSlow
from autograder.judge.notebook import as_notebook, judge_notebook
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.repair import repair
from autograder.notebooks.selection import Selection, files_in, is_notebook_name, select_notebooks
from autograder.notebooks.status import Status
from autograder.runner.limits import MB
from autograder.runner.substitution import replaced

# Test cells share the process's working directory and output streams.
ONE_AT_A_TIME = threading.Lock()


def grade(job: Job) -> Graded:
    """A failure of the grader's comes back as a status with no score."""
    grader = grader_for(job)
    try:
        with ONE_AT_A_TIME:
            return grader.grade(job.handed_in)
    except NoSandbox:
        raise
    except TooSlow:
        seconds = job.settings.confinement.limits.submission_seconds
        return Graded(
            SubmissionResult(
                Status.TOO_SLOW, f"It ran past {seconds:g} s, the limit for a submission."
            )
        )
    except GraderFailure as failure:
        return failed(str(failure))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return failed(f"{error!r} in {Path(place.filename).name}, line {place.lineno}")


class Grader:
    def __init__(self, course: Course, assignment: str, settings: RunSettings) -> None:
        self.masters = load_masters(course, assignment)
        self._settings = settings
        self._limits = settings.confinement.limits
        self._source = course.source(assignment)
        self._recogniser = Recogniser(course.solutions)
        self._given = _contents(self._source, files_in(self._source))
        for name in course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ()):
            self._given.pop(name, None)

    def select_notebooks(self, files: list[Path]) -> Selection:
        return select_notebooks(files, self.masters, self._recogniser, self._limits.notebook_mb)

    def grade(self, handed_in: Path) -> Graded:
        files = files_in(handed_in) if handed_in.is_dir() else [handed_in]
        selection = self.select_notebooks(files)
        wanted = self.masters if handed_in.is_dir() else self._present(selection)
        if not selection.notebooks or (
            selection.problems and len(selection.notebooks) < len(wanted)
        ):
            status = selection.problems[0][0] if selection.problems else Status.MISSING
            causes = " ".join(cause for _, cause in selection.problems)
            return Graded(SubmissionResult(status, causes or "No notebook was handed in."))
        result = SubmissionResult(
            Status.GRADED, attention=selection.attention + [c for _, c in selection.problems]
        )
        graded = Graded(result)
        beside = self._students_files(handed_in, files, result) | self._given
        if self._settings.run_experiments:  # which may read the code of a project's other notebook
            beside |= {m.path.name: _code_only(selection, m) for m in self._present(selection)}
        clock = Clock(self._limits)
        for master in wanted:
            if not (repaired := selection.notebooks.get(master.name)):
                repaired = repair([], master)
                repaired.notes = [f"{master.path.name} was not handed in, and counts as blank."]
                result.attention += repaired.notes
            with _as_in_a_kernel(self._source):
                judged = judge_notebook(repaired.cells, master, beside, self._settings, clock)
            graded.notebooks[master.name] = judged.notebook
            result.notebooks[master.name] = judged.cells
            result.notes += repaired.notes
            result.attention += judged.attention
        if selection.doubtful and not any(cell.score for cell in result.cells):
            message = "The notebook has almost nothing in common with this assignment."
            return Graded(SubmissionResult(Status.WRONG_ASSIGNMENT, message))
        return graded

    def _present(self, selection: Selection) -> list[Master]:
        return [master for master in self.masters if master.name in selection.notebooks]

    def _students_files(
        self, folder: Path, files: list[Path], result: SubmissionResult
    ) -> dict[str, bytes]:
        """Modules and data handed in beside the notebooks, the smallest first while they fit."""
        room, fitting = self._limits.notebook_mb * MB, []
        for path in sorted(files if folder.is_dir() else [], key=lambda p: p.stat().st_size):
            room -= 0 if is_notebook_name(path) else max(path.stat().st_size, 50_000)
            if room < 0:
                result.attention.append(f"Files from the size of {path.name} up were left out.")
                break
            fitting.append(path)
        return _contents(folder, fitting)


def grader_for(job: Job) -> Grader:
    return _grader(job.root, job.assignment, job.settings, job.edition)


@lru_cache(maxsize=16)
def _grader(root: Path, assignment: str, settings: RunSettings, _edition: str) -> Grader:
    return Grader(Course(root), assignment, settings)


def _code_only(selection: Selection, master: Master) -> bytes:
    notebook = as_notebook(selection.notebooks[master.name].cells, master)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    return json.dumps(notebook).encode()


def _contents(folder: Path, files: list[Path]) -> dict[str, bytes]:
    others = (path for path in files if not is_notebook_name(path))
    return {str(path.relative_to(folder)): path.read_bytes() for path in others}


@contextlib.contextmanager
def _as_in_a_kernel(folder: Path) -> Iterator[None]:
    """Tests may read the files and import the modules beside the notebook, leaving no bytecode."""
    with (
        contextlib.chdir(folder),
        replaced(os.environ, {"NBGRADER_EXECUTION": "autograde"}),
        replaced(vars(sys), {"path": [str(folder), *sys.path], "dont_write_bytecode": True}),
    ):
        yield
