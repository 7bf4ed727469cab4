"""Puts our release folder behind `nbgrader generate_assignment` and Formgrader's button."""

from nbgrader.converters import GenerateAssignment

from autograder.course import Course
from autograder.plugin.converter import InPlaceOfConverter
from autograder.publishing.generation import generate


class AssignmentExporter(InPlaceOfConverter):
    """Generates as `course release` does, with nothing private beside the notebooks."""

    def run(self, course: Course, assignment: str, converter: GenerateAssignment) -> None:
        if course.released(assignment).exists() and not converter.force:
            converter.log.info("Skipping %s, which exists. Add --force to replace it.", assignment)
            return
        for line in generate(course, assignment, converter):
            converter.log.warning(line)
