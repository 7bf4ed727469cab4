"""Bring the feedback pages up to date with the gradebook, and hand them back."""

import json
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from nbformat import NotebookNode
from nbformat.v4.rwbase import rejoin_lines

from autograder.course import Course
from autograder.errors import CourseError
from autograder.intake.deadlines import released_assignment
from autograder.intake.exchange import run_exchange
from autograder.intake.ledger import Ledger
from autograder.recording import apply_late_penalties
from autograder.reports.class_report import write_class_report
from autograder.reports.feedback import came_by_exchange, write_feedback
from autograder.reports.standing import Standing, standings


@dataclass
class Refreshed:
    pages: dict[str, Path]  # of each student whose work on file has been graded
    report: Path
    everyone: list[Standing]


def refresh(course: Course, assignment: str) -> Refreshed:
    """Rewrites the pages and the class report with the marks and penalties as they stand."""
    with course.gradebook() as gradebook:
        released_assignment(gradebook, assignment)
        apply_late_penalties(course, gradebook, assignment)
        everyone = standings(course, gradebook, assignment)
        if not (graded := [standing for standing in everyone if standing.result]):
            raise CourseError(f"No grading is up to date. Run `course grade {assignment}` first.")
        pages = {each.student.id: refresh_page(course, assignment, each) for each in graded}
        return Refreshed(pages, write_class_report(course, assignment, everyone), everyone)


def refresh_page(course: Course, assignment: str, standing: Standing) -> Path:
    assert standing.result
    folder = course.autograded(standing.student.id, assignment)
    notebooks = {name: _read(folder / f"{name}.ipynb") for name in standing.result.notebooks}
    return write_feedback(course, assignment, standing, notebooks)


def _read(path: Path) -> NotebookNode:
    """nbformat.read would spend longer on validating and copying than we do on the page."""
    return rejoin_lines(json.loads(path.read_bytes(), object_hook=NotebookNode))


def zip_feedback(course: Course, assignment: str, pages: dict[str, Path], archive: Path) -> None:
    """A page for each student, named as their LMS named their work where it can read that back."""
    receipts = Ledger.load(course, assignment).receipts
    try:
        with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
            for student, page in pages.items():
                prefix = receipts[student].return_prefix if student in receipts else ""
                zipped.write(page, f"{prefix or student + '_'}{assignment}-feedback.html")
    except OSError as error:
        raise CourseError(f"Cannot write {archive}: {error.strerror}.") from error


def release_feedback(course: Course, assignment: str, pages: dict[str, Path]) -> list[str]:
    """Send pages to the exchange. Returns the students reached: those who submitted by it."""
    reached = [student for student, page in pages.items() if came_by_exchange(page.parent)]
    if not reached:
        raise CourseError(
            f"No graded work on {assignment} came through the exchange, so none can go back "
            "that way. Use --zip FILE, and hand the pages back through your LMS."
        )
    others = set(course.submitters(assignment)) - set(reached)
    run_exchange(course, "ReleaseFeedback", assignment, exclude=others)
    return reached
