"""Grades notebooks that are not in any gradebook."""

import math
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.fingerprint import edition
from autograder.intake.reading import Unreadable, read_cells
from autograder.intake.recognise import Recogniser
from autograder.jobs import Job
from autograder.results import Result, Status
from autograder.settings import Setting
from autograder.workers import run_jobs

Report = dict[str, Any]


def check_files(course: Course, files: list[str], setting: Setting) -> list[Report]:
    """A report for each file, in the order given."""
    recogniser = Recogniser(course.solutions)
    editions = cache(lambda assignment: edition(course, assignment, setting))
    reports, jobs = {}, {}
    for file in dict.fromkeys(files):
        path = Path(file).absolute()
        try:
            cells = read_cells(path, setting.confinement.limits.notebook_mb)
        except Unreadable as cause:
            reports[file] = _report(file, None, Result(Status.UNREADABLE, f"{path.name} {cause}."))
            continue
        if match := recogniser.match(cells, path.name):
            assignment = match.master.parent.name
            jobs[file] = Job(course.root, assignment, setting, path, editions(assignment))
        else:
            message = f"{path.name} belongs to no assignment here."
            reports[file] = _report(file, None, Result(Status.WRONG_ASSIGNMENT, message))
    results = {job: graded.result for job, graded in run_jobs(list(dict.fromkeys(jobs.values())))}
    reports |= {file: _report(file, job.assignment, results[job]) for file, job in jobs.items()}
    return [reports[file] for file in files]


def _report(file: str, assignment: str | None, result: Result) -> Report:
    """`cells` and the scores cover the automatic marks; written answers are listed apart."""
    cells = {name: cell for book in result.notebooks.values() for name, cell in book.items()}
    tests = result.tests
    is_graded = result.status is Status.GRADED
    return {
        "file": file,
        "assignment": assignment,
        "status": result.status.value,
        "message": " ".join((result.message, *result.notes, *result.attention)).strip(),
        "score": round(math.fsum(cell.score or 0 for cell in tests.values()), 9)
        if is_graded
        else None,
        "max_score": math.fsum(cell.max_score for cell in tests.values()) if is_graded else None,
        "cells": {
            name: {key: value for key, value in asdict(cell).items() if key != "is_written"}
            for name, cell in tests.items()
        },
        "written": {name: cell.max_score for name, cell in cells.items() if cell.is_written},
    }
