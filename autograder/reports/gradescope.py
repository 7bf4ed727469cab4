"""A submission's result as Gradescope's `results.json`. Every text in it is marked as plain."""

from typing import Any

from autograder.course import Course
from autograder.course.settings import CourseSettings
from autograder.gradebook.results import CellResult, SubmissionResult
from autograder.notebooks.status import Status
from autograder.reports.pages import question_title, section_title

type Entry = dict[str, Any]

PLAIN = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
ADVICE = {
    Status.ERROR: "Upload it again, and if this happens twice, tell your instructor.",
    Status.TOO_SLOW: "Look for a loop that never ends, and upload it again.",
}


def results(course: Course, result: SubmissionResult, after_deadline: bool) -> Entry:
    if result.status is not Status.GRADED:
        return without_score(result)
    visibility = "after_due_date" if after_deadline else "visible"
    tests = [
        _test(course, name, cell) | {"visibility": visibility}
        for name, cell in result.tests.items()
    ]
    has_score = any("score" in test for test in tests)
    received = {
        "name": "Your upload was read",
        "status": "passed",
        "output": "\n".join(_remarks(result, after_deadline)),
        "visibility": "visible",
    }
    total = {"score": round(result.automatic, 9)} if has_score else {}
    return PLAIN | total | {"visibility": visibility, "tests": [received, *tests]}


def without_score(result: SubmissionResult) -> Entry:
    """For work that could not be graded: the cause, which the student sees at once."""
    advice = ADVICE.get(result.status, "Upload this assignment's notebook, as an .ipynb file.")
    text = f"{result.message} {advice}"
    test = {"name": "Not graded", "status": "failed", "output": text, "visibility": "visible"}
    return PLAIN | {"output": text, "tests": [test]}


def _remarks(result: SubmissionResult, after_deadline: bool) -> list[str]:
    written = {name: cell for (_, name), cell in result.questions.items() if cell.is_written}
    points = sum(cell.max_score for cell in written.values())
    blank = [name for name, cell in written.items() if cell.score is not None]
    remarks = {
        "Your marks will show after the deadline.": after_deadline,
        f"Written answers, worth {points:g}, are marked by a person.": bool(written),
        f"No answer was found for: {', '.join(blank)}.": bool(blank),
    }
    return [*result.notes, *(text for text, applies in remarks.items() if applies)]


def _test(course: Course, name: str, cell: CellResult) -> Entry:
    test = {"name": question_title(name) + " (bonus)" * cell.is_bonus, "output": cell.message}
    if cell.section and not cell.is_passed:
        test["output"] += f"\n\nRead again: {_reading(course, cell.section)}"
    marks = {"score": cell.score, "max_score": 0 if cell.is_bonus else cell.max_score}
    status = {"status": "passed" if cell.is_passed else "failed"}
    return test | status | (marks if cell.score is not None else {})


def _reading(course: Course, section: str) -> str:
    book = CourseSettings(course.config).book_url
    title = section_title(course.root, section)
    return f"{title}, {book.rstrip('/')}/{section}" if book else title
