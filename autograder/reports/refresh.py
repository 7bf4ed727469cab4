"""Bring the feedback pages up to date with the gradebook, and hand them back."""

import json
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4.rwbase import rejoin_lines

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.deadlines import released_assignment
from autograder.gradebook.grades import StudentGrade, class_grades
from autograder.gradebook.recording import apply_late_penalties
from autograder.reports.class_report import write_class_report
from autograder.reports.feedback import write_feedback


@dataclass
class Refreshed:
    pages: dict[str, Path]  # of each student whose work on file has been graded
    report: Path
    everyone: list[StudentGrade]


def refresh(course: Course, assignment: str) -> Refreshed:
    """Rewrites the pages and the class report with the marks and penalties as they stand."""
    with open_gradebook(course) as gradebook:
        released_assignment(gradebook, assignment)
        apply_late_penalties(course, gradebook, assignment)
        everyone = class_grades(course, gradebook, assignment)
        if not (graded := [grade for grade in everyone if grade.result]):
            raise CourseError(f"No grading is up to date. Run `course grade {assignment}` first.")
        pages = {each.student.id: refresh_page(course, assignment, each) for each in graded}
        return Refreshed(pages, write_class_report(course, assignment, everyone), everyone)


def refresh_page(course: Course, assignment: str, grade: StudentGrade) -> Path:
    assert grade.result
    folder = course.autograded(grade.student.id, assignment)
    notebooks = {name: _read(folder / f"{name}.ipynb") for name in grade.result.notebooks}
    return write_feedback(course, assignment, grade, notebooks)


def _read(path: Path) -> NotebookNode:
    """nbformat.read would spend longer on validating and copying than we do on the page."""
    return rejoin_lines(json.loads(path.read_bytes(), object_hook=NotebookNode))
