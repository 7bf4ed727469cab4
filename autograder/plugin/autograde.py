"""Puts this grader behind `nbgrader autograde` and Formgrader's button."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.grading.whole_class import grade_class
from autograder.notebooks.status import Status
from autograder.plugin.converter import InPlaceOfConverter, chosen_students
from autograder.reports.graded_folder import read_notebooks


class AutogradeExporter(InPlaceOfConverter):
    """Runs `course grade` for the students whom nbgrader was asked to grade."""

    def run(self, course: Course, assignment: str, converter: Autograde) -> None:
        is_wanted = chosen_students(converter.coursedir)
        if not (students := set(filter(is_wanted, course.submitters(assignment)))):
            return
        if not converter.create_student:
            with open_gradebook(course) as gradebook:
                if unknown := students - {student.id for student in gradebook.students}:
                    raise CourseError(f"Not in the gradebook: {', '.join(sorted(unknown))}.")
        run = grade_class(course, assignment, is_wanted=is_wanted, force=converter.force)
        for student in run.regraded:
            converter.set_permissions(assignment, student)
        converter.log.warning(run.summary())
        if any(result.status is Status.ERROR for result in run.results.values()):
            raise CourseError("The grader failed on a submission, for the cause given above.")


class GradeSubmission(NbGraderPreprocessor):
    """Stands for nbgrader's own clean-up and execution, should its loop run after all.

    It does for a configuration that was read before it named `AutogradeExporter`.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        student, assignment, name = (
            resources["nbgrader"][key] for key in ("student", "assignment", "notebook")
        )
        course = Course(Path.cwd())  # nbgrader converts from the root of the course
        run = grade_class(course, assignment, is_wanted=student.__eq__)
        if run.regraded:
            self.log.warning(run.summary())
        if name not in (result := run.results[student]).notebooks:
            raise CourseError(" ".join((result.message, *result.attention)))
        return read_notebooks(course.autograded(student, assignment), [name])[name], resources
