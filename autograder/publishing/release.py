"""Releases an assignment: proves its tests, writes the students' copy and hands it out."""

import tempfile
from dataclasses import replace
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.gradebook.fingerprint import Fingerprints
from autograder.grading.jobs import Job
from autograder.grading.workers import run_jobs
from autograder.lms.exchange import NO_PLUS, fits_exchange, run_exchange
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.status import Status
from autograder.publishing.generation import generate


def release(
    course: Course, assignment: str, validate: bool = True, settings: RunSettings | None = None
) -> list[str]:
    """Writes the release folder, the gradebook's cells and the exchange. Returns any warnings."""
    masters = load_masters(course, assignment)
    warnings = _validate(course, masters, settings or RunSettings.of(course)) if validate else []
    named = {"assignment_id": assignment} if fits_exchange(assignment) else {}
    directory = CourseDirectory(config=course.config, student_id=".", **named)
    converter = GenerateAssignment(directory, config=course.config)
    converter.notebooks = [str(master.path) for master in masters]
    with course_lock(course):
        converter.run_pre_convert_hook()
        warnings += generate(course, assignment, converter)
        converter.run_post_convert_hook()
        if not fits_exchange(assignment):
            return [*warnings, NO_PLUS.format(assignment)]
        if exchange := course.config.Exchange.get("root"):
            Path(exchange).mkdir(parents=True, exist_ok=True)
        run_exchange(course, "ReleaseAssignment", assignment, force=True)
    return warnings


def _validate(course: Course, masters: list[Master], settings: RunSettings) -> list[str]:
    """Refuses unless the solutions earn every automatic mark. Warns of other odd tests."""
    settings = replace(settings.for_own_code(), is_validation=True)
    source = masters[0].path.parent
    tests = Fingerprints(course, source.name, settings).edition()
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
    failing = {name: cell for name, cell in solved.tests.items() if not cell.is_passed}
    if any(cell.max_score for cell in failing.values()):
        lines = (f"  {name}: {cell.message}" for name, cell in failing.items())
        raise CourseError("\n".join(("The solutions don't earn full marks:", *lines)))
    return [
        *(
            f"The solutions fail {name}, which is worth 0: {cell.message}"
            for name, cell in failing.items()
        ),
        *(
            f"A blank notebook {'earns marks in' if cell.score else 'passes'} {name}."
            for name, cell in unsolved.tests.items()
            if cell.score or cell.is_passed
        ),
    ]
