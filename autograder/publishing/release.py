"""Releases an assignment: proves its tests, then lets nbgrader write and publish it."""

import copy
import logging
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.apps.api import NbGraderAPI

from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.deadlines import extensions_set_aside
from autograder.gradebook.fingerprint import edition
from autograder.grading.jobs import Job
from autograder.grading.workers import run_jobs
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.roles import Role
from autograder.notebooks.status import Status


def release(
    course: Course, assignment: str, validate: bool = True, settings: RunSettings | None = None
) -> list[str]:
    """Returns warnings for the instructor."""
    masters = load_masters(course, assignment)
    warnings = _validate(course, masters, settings or RunSettings.of(course)) if validate else []
    config = copy.deepcopy(course.config)
    config.ExchangeReleaseAssignment.force = True
    if exchange := config.Exchange.get("root"):
        Path(exchange).mkdir(parents=True, exist_ok=True)
    nbgrader = NbGraderAPI(config=config, log_level=logging.ERROR)
    with extensions_set_aside(course, assignment):
        _require_same_cells(course, assignment, masters)
        _require_success(nbgrader.generate_assignment(assignment), assignment)
    _require_success(nbgrader.release_assignment(assignment), assignment)
    return warnings


def _require_success(outcome: dict[str, Any], assignment: str) -> None:
    if not outcome["success"]:
        cause = outcome["log"].strip() or outcome["error"]
        raise CourseError(f"nbgrader could not release {assignment}:\n{cause}")


def _require_same_cells(course: Course, assignment: str, masters: list[Master]) -> None:
    """nbgrader refuses too, but with a traceback, and after removing the students' copy."""
    with open_gradebook(course) as gradebook:
        graded = [a for a in gradebook.assignments if a.name == assignment and a.num_submissions]
        if not graded:
            return
        before = {(n.name, cell.name) for n in graded[0].notebooks for cell in n.source_cells}
    now = {(m.name, c.grade_id) for m in masters for c in m.cells if c.role is not Role.FREE}
    if differing := sorted({str(name) for _, name in before ^ now}):
        raise CourseError(
            f"Work on {assignment} is already graded, so its nbgrader cells can't be added, "
            f"removed or renamed: {', '.join(differing)}. Restore them, or release the new version "
            "under another name. To drop a question, set its points to 0."
        )


def _validate(course: Course, masters: list[Master], settings: RunSettings) -> list[str]:
    """The solutions must earn every automatic mark, through the real sandbox."""
    source = masters[0].path.parent
    tests = edition(course, source.name, settings)
    with tempfile.TemporaryDirectory() as blank:
        for master in masters:
            nbformat.write(master.released, Path(blank, master.path.name))
        jobs = [
            Job(course.root, source.name, settings, path, tests) for path in (source, Path(blank))
        ]
        results = {job: graded.result for job, graded in run_jobs(jobs)}
    solved, unsolved = (results[job] for job in jobs)
    if solved.status is not Status.GRADED:
        cause = " ".join(solved.attention) or solved.message
        raise CourseError(f"The solutions could not be graded. {cause}")
    if failing := [
        f"  {name}: {cell.message}"
        for name, cell in solved.tests.items()
        if cell.score != cell.max_score
    ]:
        raise CourseError("\n".join(("The solutions don't earn full marks:", *failing)))
    return [
        f"A blank notebook earns marks in {name}."
        for name, cell in unsolved.tests.items()
        if cell.score
    ]
