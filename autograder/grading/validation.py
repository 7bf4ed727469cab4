"""Proves an assignment's tests on its solutions and on a blank notebook."""

import math
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import nbformat

from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.gradebook.fingerprint import Fingerprints
from autograder.grading.jobs import Job
from autograder.grading.workers import run_jobs
from autograder.notebooks.master import load_masters
from autograder.notebooks.status import Status


@dataclass(frozen=True)
class Validation:
    warnings: list[str]
    automatic: float  # the points, bonus aside, that tests give
    written: float  # and that people give


def validate(course: Course, assignment: str, settings: RunSettings) -> Validation:
    """Refuses unless the solutions earn every automatic mark. Warns of other odd tests."""
    settings = replace(settings, is_validation=True)
    tests = Fingerprints(course, assignment, settings).edition()
    with tempfile.TemporaryDirectory() as blank:
        for master in load_masters(course, assignment):
            nbformat.write(master.released, Path(blank, master.path.name))
        folders = course.source(assignment), Path(blank)
        jobs = [Job(course.root, assignment, settings, folder, tests) for folder in folders]
        results = {job: graded.result for job, graded in run_jobs(jobs)}
    solved, unsolved = (results[job] for job in jobs)
    if solved.status is not Status.GRADED:
        cause = " ".join(solved.attention) or solved.message
        raise CourseError(f"The solutions could not be graded. {cause}")
    failing = {name: cell for name, cell in solved.tests.items() if not cell.is_passed}
    if any(cell.max_score for cell in failing.values()):
        lines = (f"  {name}: {cell.message}" for name, cell in failing.items())
        raise CourseError("\n".join(("The solutions don't earn full marks:", *lines)))
    warnings = [
        f"The solutions fail {name}, which is worth 0: {cell.message}"
        for name, cell in failing.items()
    ]
    warnings += [
        f"A blank notebook {'earns marks in' if cell.score else 'passes'} {name}."
        for name, cell in unsolved.tests.items()
        if cell.score or cell.is_passed
    ]
    counted = [cell for cell in solved.cells if not cell.is_bonus]
    automatic, written = (
        math.fsum(cell.max_score for cell in counted if cell.is_written == is_written)
        for is_written in (False, True)
    )
    return Validation(warnings, automatic, written)
