"""Grades as a table. A total that is not final is left empty, and its status says why."""

import re
from collections.abc import Iterable

import pandas as pd

from autograder.course import Course
from autograder.intake.deadlines import released_assignment
from autograder.recording import apply_late_penalties
from autograder.reports.standing import FINAL, Standing, standings

COLUMNS = [
    *("assignment", "student_id", "last_name", "first_name", "email", "status"),
    *("duedate", "timestamp", "raw_score", "late_submission_penalty", "score", "max_score"),
    "note",
]
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
HARMLESS = re.compile(r"-|-?[\d.,]+")


def grade_table(course: Course, assignments: Iterable[str] = ()) -> pd.DataFrame:
    """A row for each student and assignment (by default, all with work handed in)."""
    rows = []
    with course.gradebook() as gradebook:
        released = {assignment.name: assignment for assignment in gradebook.assignments}
        handed_in = sorted(name for name in released if course.submitters(name))
        for name in list(assignments) or handed_in:
            assignment = released_assignment(gradebook, name)
            apply_late_penalties(course, gradebook, name)
            shared = {
                "assignment": name,
                "duedate": assignment.duedate,
                "max_score": assignment.max_score,
            }
            rows += [shared | _row(standing) for standing in standings(course, gradebook, name)]
    columns = dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)])
    return pd.DataFrame(rows, columns=list(columns))


def status_table(assignment: str, everyone: Iterable[Standing]) -> pd.DataFrame:
    """The columns of `grade_table` that say whose work is unfinished or deserves a look."""
    return pd.DataFrame([_status(standing) for standing in everyone]).assign(assignment=assignment)


def _status(standing: Standing) -> dict[str, object]:
    note = " ".join(standing.concerns) or None
    return {"student_id": standing.student.id, "status": standing.status, "note": note}


def _row(standing: Standing) -> dict[str, object]:
    student = standing.student
    row = _status(standing) | {
        "last_name": student.last_name,
        "first_name": student.first_name,
        "email": student.email,
        "timestamp": standing.timestamp,
    }
    if standing.submission and standing.submission.extension:
        row["duedate"] = standing.submission.duedate
    if standing.status == FINAL:
        row["raw_score"], row["score"] = standing.earned, standing.score
        row["late_submission_penalty"] = standing.penalty
    several = len({notebook for notebook, _ in standing.marks}) > 1
    for (notebook, grade_id), mark in standing.marks.items():
        row[f"{notebook}/{grade_id}" if several or grade_id in COLUMNS else grade_id] = mark
    return row


def as_csv(table: pd.DataFrame) -> str:
    return (
        table.map(_as_text)
        .rename(columns=_as_text)
        .to_csv(index=False, lineterminator="\r\n", date_format="%Y-%m-%d %H:%M:%S UTC")
    )


def _as_text(value: object) -> object:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{round(value, 4):.10g}"
    if isinstance(value, str) and FORMULA.match(value) and not HARMLESS.fullmatch(value):
        return f"'{value}"
    return value
