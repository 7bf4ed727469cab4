"""Releases an assignment: proves its tests, writes the students' copy and hands it out."""

from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.course.settings import RunSettings
from autograder.grading import validation
from autograder.lms.exchange import NO_PLUS, fits_exchange, run_exchange
from autograder.notebooks.master import load_masters
from autograder.publishing.generation import generate


def release(
    course: Course, assignment: str, validate: bool = True, settings: RunSettings | None = None
) -> list[str]:
    """Writes the release folder, the gradebook's cells and the exchange. Returns any warnings."""
    masters = load_masters(course, assignment)
    warnings = []
    if validate:
        settings = (settings or RunSettings.of(course)).for_own_code()
        warnings = validation.validate(course, assignment, settings).warnings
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
