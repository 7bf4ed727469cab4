"""Grades as a table. A total that is not final is left empty, and its status says why."""

import re
from collections.abc import Iterable
from contextlib import suppress

import pandas as pd

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.assignments import released_assignment
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.grades import FINAL, StudentGrade, by_student, class_grades
from autograder.notebooks.master import load_masters
from autograder.notebooks.roles import is_bonus

COLUMNS = [
    *("assignment", "student_id", "last_name", "first_name", "email", "status"),
    *("duedate", "timestamp", "raw_score", "late_submission_penalty", "score", "max_score"),
    "note",
]
WHEN_USED = ["group", "adjustment"]
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
HARMLESS = re.compile(r"-|-?[\d.,]+")


def grade_table(course: Course, assignments: Iterable[str] = ()) -> pd.DataFrame:
    """A row for each student and assignment (by default, all with work handed in)."""
    rows = []
    with open_gradebook(course) as gradebook:
        released = {assignment.name: assignment for assignment in gradebook.assignments}
        handed_in = sorted(name for name in released if course.submitters(name))
        for name in list(assignments) or handed_in:
            assignment = released_assignment(gradebook, name)
            grades = by_student(class_grades(course, gradebook, name))
            shared = {
                "assignment": name,
                "duedate": assignment.duedate,
                "max_score": assignment.max_score - _bonus_points(course, name, grades),
            }
            rows += [shared | _row(grade) for grade in grades]
    used = dict.fromkeys(column for row in rows for column in row)
    columns = dict.fromkeys([*COLUMNS, *(column for column in WHEN_USED if column in used), *used])
    return pd.DataFrame(rows, columns=list(columns))


def _bonus_points(course: Course, assignment: str, grades: list[StudentGrade]) -> float:
    """The points outside the maximum, as graded, or as the notebooks stand if no one is."""
    for result in (grade.result for grade in grades if grade.result and grade.points):
        return result.bonus_points
    with suppress(CourseError):  # it has been dropped
        cells = (cell for master in load_masters(course, assignment) for cell in master.cells)
        return sum(cell.points or 0 for cell in cells if is_bonus(cell.full))
    return 0


def status_table(assignment: str, everyone: Iterable[StudentGrade]) -> pd.DataFrame:
    """The columns of `grade_table` that say whose work is unfinished or deserves a look."""
    return pd.DataFrame([_status(grade) for grade in by_student(everyone)]).assign(
        assignment=assignment
    )


def _status(grade: StudentGrade) -> dict[str, object]:
    note = " ".join(grade.concerns) or None
    return {"student_id": grade.student.id, "status": grade.status, "note": note}


def _row(grade: StudentGrade) -> dict[str, object]:
    student = grade.student
    row = _status(grade) | {
        "last_name": student.last_name,
        "first_name": student.first_name,
        "email": student.email,
        "timestamp": grade.timestamp,
    }
    if grade.is_extended:
        row["duedate"] = grade.due
    if grade.group:
        row["group"] = grade.group.last_name
    if grade.arrangement.adjustment:
        row["adjustment"] = grade.arrangement.adjustment
    if grade.status == FINAL:
        row["raw_score"], row["score"] = grade.earned, grade.score
        row["late_submission_penalty"] = grade.penalty
    several = len({notebook for notebook, _ in grade.marks}) > 1
    for (notebook, grade_id), mark in grade.marks.items():
        row[
            f"{notebook}/{grade_id}" if several or grade_id in (*COLUMNS, *WHEN_USED) else grade_id
        ] = mark
    return row


def as_csv(table: pd.DataFrame) -> str:
    return (
        table.map(_as_text)
        .rename(columns=_as_text)
        .to_csv(index=False, lineterminator="\r\n", date_format="%Y-%m-%d %H:%M:%S UTC")
    )


def _as_text(value: object) -> object:
    """A cell's value for CSV, with an apostrophe before text that would run as a formula."""
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{round(value, 4):.10g}"
    if isinstance(value, str) and FORMULA.match(value) and not HARMLESS.fullmatch(value):
        return f"'{value}"
    return value
