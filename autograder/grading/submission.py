"""Grades one student's files for one assignment. Every way of grading comes through here."""

import json
import threading
import traceback
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.gradebook.results import NO_RESPONSE, CellResult, SubmissionResult
from autograder.grading.jobs import Graded, Job, failed, masters_of
from autograder.judge.connection import Clock, GraderFailure, NoSandbox, TooSlow
from autograder.judge.notebook import Baselines, Judged, find_baselines, judge_notebook
from autograder.judge.walk import Work
from autograder.notebooks.answers import Answer, find_answers
from autograder.notebooks.master import Master
from autograder.notebooks.private import PrivateFiles
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.repair import as_notebook, repair
from autograder.notebooks.roles import Role, is_bonus
from autograder.notebooks.selection import Selection, files_in, is_notebook_name, select_notebooks
from autograder.notebooks.status import Status
from autograder.runner.limits import MB

# Test cells share the process's working directory and output streams.
ONE_AT_A_TIME = threading.Lock()


def grade(job: Job) -> Graded:
    """Grades a submission, and tries once more if it lost marks with a time-out among them."""
    graded, clock = grade_once(job)
    if not _hangs_on_time(graded, clock) or job.settings.run_experiments:
        return graded
    graded, clock = max((graded, clock), grade_once(job), key=lambda run: run[0].result.automatic)
    if _hangs_on_time(graded, clock):
        graded.result.attention.append(
            f"It lost marks, and ran past the time limit of {clock.limits.cell_seconds:g} s. A "
            "second try did no better. If the code is slow but right, grade with a longer "
            "--timeout."
        )
    return graded


def _hangs_on_time(graded: Graded, clock: Clock) -> bool:
    tests = graded.result.tests.values()
    return clock.timed_out and any(test.score != test.max_score for test in tests)


def grade_once(job: Job) -> tuple[Graded, Clock]:
    """Grades a job, and gives its clock too. Our own failure becomes a status with no score."""
    grader, clock = grader_for(job), Clock(job.settings.confinement.limits)
    try:
        with ONE_AT_A_TIME:
            graded = grader.grade(job.handed_in, clock)
    except NoSandbox:
        raise
    except TooSlow:
        message = f"It ran past {clock.limits.submission_seconds:g} s, the limit for a submission."
        graded = Graded(SubmissionResult(Status.TOO_SLOW, message))
    except GraderFailure as failure:
        graded = failed(str(failure))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        graded = failed(f"{error!r} in {Path(place.filename).name}, line {place.lineno}")
    graded.sandbox = clock.sandbox
    return graded, clock


class Grader:
    """Holds what all of a class's submissions to one assignment are graded with."""

    def __init__(self, course: Course, masters: list[Master], settings: RunSettings) -> None:
        self.masters, assignment = masters, masters[0].path.parent.name
        self._settings = settings
        self._limits = settings.confinement.limits
        self._source = course.source(assignment)
        self._recogniser = Recogniser(course.solutions)
        self._baselines: dict[Master, Baselines] = {}
        private = PrivateFiles(course, self.masters)
        given = [path for path in files_in(self._source) if not private.reason(path)]
        self._given = _contents(self._source, given)
        for name in course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ()):
            self._given.pop(name, None)

    def select_notebooks(self, files: list[Path]) -> Selection:
        return select_notebooks(files, self.masters, self._recogniser, self._limits.notebook_mb)

    def grade(self, handed_in: Path, clock: Clock) -> Graded:
        """Grades a student's folder, or one loose notebook."""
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
        folder = handed_in if handed_in.is_dir() else handed_in.parent
        graded = Graded(result, answers=find_answers(selection, wanted, folder))
        own = self._students_files(handed_in, files, result)
        if self._settings.run_experiments:  # which may read the code of a project's other notebook
            own |= {m.path.name: _code_only(selection, m) for m in self._present(selection)}
        for master in wanted:
            if not (repaired := selection.notebooks.get(master.name)):
                repaired = repair([], master)
                repaired.notes = [f"{master.path.name} was not handed in, and counts as blank."]
                result.attention += repaired.notes
            if master not in self._baselines:
                self._baselines[master] = find_baselines(master, self._given, self._settings)
            work = Work(repaired.cells, master, self._given, own)
            judged = judge_notebook(work, self._baselines[master], self._settings, clock)
            graded.notebooks[master.name] = judged.notebook
            result.notebooks[master.name] = _results(master, judged, graded.answers[master.name])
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
def _grader(root: Path, assignment: str, settings: RunSettings, edition: str) -> Grader:
    return Grader(Course(root), masters_of(root, assignment, edition), settings)


def _results(master: Master, judged: Judged, answers: dict[str, Answer]) -> dict[str, CellResult]:
    """Each question's result, in order. A written answer awaits a marker unless it is blank."""
    results = {}
    for cell in master.cells:
        name = str(cell.grade_id)
        if cell.role is Role.TEST:
            results[name] = judged.tests[name]
        elif cell.points is not None:
            score, message = (0.0, NO_RESPONSE) if answers[name].is_blank else (None, "")
            results[name] = CellResult(score, cell.points, message, is_written=True)
        if is_bonus(cell.full):
            results[name] = replace(results[name], is_bonus=True)
    return results


def _code_only(selection: Selection, master: Master) -> bytes:
    notebook = as_notebook(selection.notebooks[master.name].cells, master)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    return json.dumps(notebook).encode()


def _contents(folder: Path, files: list[Path]) -> dict[str, bytes]:
    others = (path for path in files if not is_notebook_name(path))
    return {str(path.relative_to(folder)): path.read_bytes() for path in others}
