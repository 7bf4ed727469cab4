"""Hands feedback pages back through nbgrader's exchange, and withdraws stale ones."""

from collections.abc import Collection
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lms.attempts import EXCHANGE_SECRET, TIMESTAMP
from autograder.lms.exchange import run_exchange

# nbgrader's exchange needs these beside the page to deliver it.
EXCHANGE_FILES = (TIMESTAMP, EXCHANGE_SECRET)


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


def remove_pages(folder: Path, keep: Collection[str] = ()) -> None:
    """Removes a feedback folder's pages and stamps, and nothing that an instructor put there."""
    for path in folder.glob("*"):
        if (path.suffix == ".html" or path.name in EXCHANGE_FILES) and path.name not in keep:
            path.unlink()
