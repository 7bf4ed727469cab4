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
from unittest.mock import patch

from autograder.course import Course
from autograder.intake.folder import Intake, files_in, is_notebook_name, take_in
from autograder.intake.recognise import Recogniser
from autograder.intake.repair import repair
from autograder.jobs import Graded, Job, failed
from autograder.judge.connection import Clock, GraderFailure, NoSandbox, TooSlow
from autograder.judge.notebook import as_notebook, judge_notebook
from autograder.master import Master, load_masters
from autograder.results import Result, Status
from autograder.runner.limits import MB
from autograder.settings import Setting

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
        seconds = job.setting.confinement.limits.submission_seconds
        return Graded(
            Result(Status.TOO_SLOW, f"It ran past {seconds:g} s, the limit for a submission.")
        )
    except GraderFailure as failure:
        return failed(str(failure))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return failed(f"{error!r} in {Path(place.filename).name}, line {place.lineno}")


class Grader:
    def __init__(self, course: Course, assignment: str, setting: Setting) -> None:
        self.masters = load_masters(course, assignment)
        self._setting = setting
        self._limits = setting.confinement.limits
        self._source = course.source(assignment)
        self._recogniser = Recogniser(course.solutions)
        self._given = _contents(self._source, files_in(self._source))
        for name in course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ()):
            self._given.pop(name, None)

    def take_in(self, files: list[Path]) -> Intake:
        return take_in(files, self.masters, self._recogniser, self._limits.notebook_mb)

    def grade(self, handed_in: Path) -> Graded:
        files = files_in(handed_in) if handed_in.is_dir() else [handed_in]
        intake = self.take_in(files)
        wanted = self.masters if handed_in.is_dir() else self._present(intake)
        if not intake.notebooks or (intake.problems and len(intake.notebooks) < len(wanted)):
            status = intake.problems[0][0] if intake.problems else Status.MISSING
            causes = " ".join(cause for _, cause in intake.problems)
            return Graded(Result(status, causes or "No notebook was handed in."))
        result = Result(Status.GRADED, attention=intake.attention + [c for _, c in intake.problems])
        graded = Graded(result)
        beside = self._students_files(handed_in, files, result) | self._given
        if self._setting.run_experiments:  # which may read the code of a project's other notebook
            beside |= {m.path.name: _code_only(intake, m) for m in self._present(intake)}
        clock = Clock(self._limits)
        for master in wanted:
            if not (repaired := intake.notebooks.get(master.name)):
                repaired = repair([], master)
                repaired.notes = [f"{master.path.name} was not handed in, and counts as blank."]
                result.attention += repaired.notes
            with _as_in_a_kernel(self._source):
                judged = judge_notebook(repaired.cells, master, beside, self._setting, clock)
            graded.notebooks[master.name] = judged.notebook
            result.notebooks[master.name] = judged.cells
            result.notes += repaired.notes
            result.attention += judged.attention
        if intake.doubtful and not any(cell.score for cell in result.cells):
            message = "The notebook has almost nothing in common with this assignment."
            return Graded(Result(Status.WRONG_ASSIGNMENT, message))
        return graded

    def _present(self, intake: Intake) -> list[Master]:
        return [master for master in self.masters if master.name in intake.notebooks]

    def _students_files(self, folder: Path, files: list[Path], result: Result) -> dict[str, bytes]:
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
    return _grader(job.root, job.assignment, job.setting, job.edition)


@lru_cache(maxsize=16)
def _grader(root: Path, assignment: str, setting: Setting, _edition: str) -> Grader:
    return Grader(Course(root), assignment, setting)


def _code_only(intake: Intake, master: Master) -> bytes:
    notebook = as_notebook(intake.notebooks[master.name].cells, master)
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
        patch.dict(os.environ, NBGRADER_EXECUTION="autograde"),
        patch.object(sys, "path", [str(folder), *sys.path]),
        patch.object(sys, "dont_write_bytecode", True),
    ):
        yield
