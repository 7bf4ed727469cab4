"""Runs one of our commands in place of the loop in one of nbgrader's converters.

That loop deletes its output before it starts, and again on any error. A converter can't be
replaced in the configuration, but it makes its exporter just before the loop, and that can be.
"""

from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.coursedir import CourseDirectory

from autograder.course import Course
from autograder.errors import CourseError, file_errors_explained


class InPlaceOfConverter(Exporter):
    """Does its work as it is made, and leaves the converter nothing to convert."""

    def __init__(self, parent: BaseConverter, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course = Course(Path(parent.coursedir.root))
        found, parent.assignments = parent.assignments, {}
        parent.notebooks = sorted(path for paths in found.values() for path in paths)
        pattern = parent.coursedir.assignment_id
        try:
            with file_errors_explained():
                parent.run_pre_convert_hook()
                matching = [name for name in course.assignments if fnmatchcase(name, pattern)]
                for assignment in matching or [course.source(pattern).name]:
                    self.run(course, assignment, parent)
                parent.run_post_convert_hook()
        except CourseError as error:
            parent.log.error(error.message)
            raise NbGraderException(error.message) from None

    def run(self, course: Course, assignment: str, converter: Any) -> None:
        raise NotImplementedError


def chosen_students(directory: CourseDirectory) -> Callable[[str], bool]:
    """A test of whether nbgrader's options select a student."""
    pattern, excluded = directory.student_id or "*", directory.student_id_exclude.split(",")
    return lambda name: (name == pattern or fnmatchcase(name, pattern)) and name not in excluded
