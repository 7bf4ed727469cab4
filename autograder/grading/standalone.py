"""Grades notebooks that are not in any gradebook."""

import math
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import click

from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.gradebook.fingerprint import Fingerprints
from autograder.gradebook.results import SubmissionResult
from autograder.grading.jobs import Job, sandbox_note
from autograder.grading.workers import run_jobs
from autograder.notebooks.reading import Unreadable, read_cells
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.status import Status

Report = dict[str, Any]


def check_files(course: Course, files: list[str], settings: RunSettings) -> list[Report]:
    """A report for each file, in the order given."""
    recogniser = Recogniser(course.solutions)
    editions = cache(lambda assignment: Fingerprints(course, assignment, settings).edition())
    reports, jobs = {}, {}
    for file in dict.fromkeys(files):
        path = Path(file).absolute()
        try:
            cells = read_cells(path, settings.confinement.limits.notebook_mb)
        except Unreadable as cause:
            reports[file] = _report(
                file, None, SubmissionResult(Status.UNREADABLE, f"{path.name} {cause}.")
            )
            continue
        if match := recogniser.match(cells, path.name):
            assignment = match.master.parent.name
            jobs[file] = Job(course.root, assignment, settings, path, editions(assignment))
        else:
            message = f"{path.name} belongs to no assignment here."
            reports[file] = _report(file, None, SubmissionResult(Status.WRONG_ASSIGNMENT, message))
    results, sandboxes = {}, set()
    for job, graded in run_jobs(list(dict.fromkeys(jobs.values()))):
        results[job] = graded.result
        sandboxes.add(graded.sandbox)
    for line in sandbox_note(sandboxes):
        click.echo(line, err=True)
    reports |= {file: _report(file, job.assignment, results[job]) for file, job in jobs.items()}
    return [reports[file] for file in files]


def _report(file: str, assignment: str | None, result: SubmissionResult) -> Report:
    """One file's entry in `course check --json`. Its scores are the automatic marks alone."""
    cells = {name: cell for book in result.notebooks.values() for name, cell in book.items()}
    tests = result.tests
    possible = math.fsum(cell.max_score for cell in tests.values() if not cell.is_bonus)
    is_graded = result.status is Status.GRADED
    return {
        "file": file,
        "assignment": assignment,
        "status": result.status.value,
        "message": " ".join((result.message, *result.notes, *result.attention)).strip(),
        "score": round(result.automatic, 9) if is_graded else None,
        "max_score": possible if is_graded else None,
        "cells": {
            name: {key: value for key, value in asdict(cell).items() if not key.startswith("is_")}
            for name, cell in tests.items()
        },
        "written": {name: cell.max_score for name, cell in cells.items() if cell.is_written},
    }
