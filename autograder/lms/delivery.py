"""Hands feedback pages back, through an LMS or nbgrader's exchange."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import whole_file
from autograder.gradebook.ledger import Ledger
from autograder.lms.attempts import EXCHANGE_SECRET, TIMESTAMP
from autograder.lms.exchange import run_exchange

# nbgrader's exchange needs these beside the page to deliver it.
EXCHANGE_FILES = (TIMESTAMP, EXCHANGE_SECRET)


def zip_feedback(course: Course, assignment: str, pages: dict[str, Path], archive: Path) -> None:
    """Zips the pages, each named as the student's LMS needs for a bulk upload."""
    receipts = Ledger.load(course, assignment).receipts
    with whole_file(archive) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for student, page in pages.items():
            prefix = receipts[student].return_prefix if student in receipts else ""
            zipped.write(page, f"{prefix or student + '_'}{assignment}-feedback.html")


def release_feedback(course: Course, assignment: str, pages: dict[str, Path]) -> list[str]:
    """Send pages to the exchange. Returns the students reached: those who submitted by it."""
    reached = [student for student, page in pages.items() if came_by_exchange(page.parent)]
    if not reached:
        raise CourseError(
            f"No graded work on {assignment} came through the exchange, so none can go back "
            "that way. Use --zip FILE, and hand the pages back through your LMS."
        )
    run_exchange(course, "ReleaseFeedback", assignment, pages=[pages[name] for name in reached])
    return reached


def came_by_exchange(folder: Path) -> bool:
    return all((folder / name).is_file() for name in EXCHANGE_FILES)
