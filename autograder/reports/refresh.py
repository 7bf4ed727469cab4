"""Brings the feedback pages and the class report up to date with the gradebook."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.grades import StudentGrade, class_grades
from autograder.gradebook.recording import store_penalties
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.reading import ANY_SIZE
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.repair import as_notebook
from autograder.notebooks.selection import files_in, select_notebooks
from autograder.reports import graded_folder
from autograder.reports.class_report import write_class_report
from autograder.reports.feedback import remove_feedback, write_feedback
from autograder.reports.sanitising import sanitise_notebook


@dataclass
class Refreshed:
    pages: dict[str, Path]  # of each student or group whose work on file has been graded
    report: Path
    everyone: list[StudentGrade]


def refresh(
    course: Course, assignment: str, is_wanted: Callable[[str], bool] = lambda _: True
) -> Refreshed:
    """Rewrites the class report and the wanted students' pages, with the grades as they stand.

    A page whose grade no longer stands is removed, so that it can't be handed back.
    """
    with course_lock(course), open_gradebook(course) as gradebook:
        everyone = class_grades(course, gradebook, assignment)
        writer = PageWriter(course, assignment)
        pages = {}
        for grade in (grade for grade in everyone if is_wanted(grade.student.id)):
            if grade.result:
                pages[grade.student.id] = writer.write(grade)
            else:
                remove_feedback(course, assignment, grade)
        report = write_class_report(course, assignment, everyone)
        store_penalties(gradebook, (grade for grade in everyone if grade.student.id in pages))
        if not pages:
            raise CourseError(f"No grading is up to date. Run `course grade {assignment}` first.")
        return Refreshed(pages, report, everyone)


class PageWriter:
    """Writes feedback from the record, with no code run, whatever `autograded/` holds."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment

    def write(self, grade: StudentGrade) -> Path:
        return write_feedback(self._course, self._assignment, grade, self._notebooks(grade))

    def _notebooks(self, grade: StudentGrade) -> dict[str, NotebookNode]:
        assert grade.result
        folder = self._course.autograded(grade.student.id, self._assignment)
        if graded_folder.shows(folder, grade) or not grade.result.notebooks:
            with suppress(ValueError):
                return graded_folder.read_notebooks(folder, grade.result.notebooks)
        files = files_in(self._course.submitted(grade.student.id, self._assignment))
        selection = select_notebooks(files, self._masters, self._recogniser, ANY_SIZE)
        notebooks = {}
        for master in (master for master in self._masters if master.name in grade.result.notebooks):
            notebooks[master.name] = as_notebook(selection.cells_for(master), master)
            sanitise_notebook(notebooks[master.name], master.released_texts)
        return notebooks

    @cached_property
    def _masters(self) -> list[Master]:
        return load_masters(self._course, self._assignment)

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self._course.solutions)
