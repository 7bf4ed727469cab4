"""What every grade sheet needs: the totals on its scale, and notes on those left empty."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import pandas as pd

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.grades import FINAL
from autograder.lms.roster import Roster
from autograder.lms.sheets.table import grade_table

FLAGGED = "with a total, but flagged in the class report"
NOT_IN_FILE = "missing from the file, having no row or id in the LMS's list"


@dataclass
class ImportFile:
    table: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # for the instructor, before they upload it


def unfinished(grades: pd.DataFrame, what: str = "left empty") -> list[str]:
    """A line for each reason why some totals are empty, and for those that deserve a look."""
    students = defaultdict(list)
    for row in grades[(grades.status != FINAL) | grades.note.notna()].itertuples():
        reason = FLAGGED if row.status == FINAL else f"{what} ({row.status})"
        students[row.assignment, reason].append(row.student_id)
    return [note_on(name, ids, reason) for (name, reason), ids in sorted(students.items())]


def require_grades(course: Course, assignments: list[str]) -> pd.DataFrame:
    grades = grade_table(course, assignments)
    if grades.empty:
        raise CourseError("There are no grades yet. Run `course collect` and `course grade` first.")
    return grades


def scaled_scores(
    grades: pd.DataFrame, ids: list[str | None], out_of: float, notes: list[str]
) -> list[float]:
    assignment, possible = grades.assignment.iloc[0], grades.max_score.iloc[0]
    scale = out_of / possible if possible else 1.0
    if scale != 1:
        notes.append(f"{assignment}: scaled from {possible:g} points to the LMS's {out_of:g}.")
    notes += unfinished(grades)
    scores = grades.set_index("student_id").score.astype(float)
    if stranded := sorted(set(scores.dropna().index) - set(ids)):
        notes.append(note_on(assignment, stranded, NOT_IN_FILE))
    if unknown := ids.count(None):
        notes.append(f"{assignment}: {unknown} left empty, on the LMS's list but unknown here.")
    return (scores.reindex(ids) * scale).round(2).tolist()


def note_on(assignment: str, students: list[str], what: str) -> str:
    more = f" and {len(students) - 10} more" if len(students) > 10 else ""
    return f"{assignment}: {len(students)} {what}: {', '.join(students[:10])}{more}."


def parse_maximum(text: str, roster: Roster) -> float:
    # Three digits after the mark could be thousands or decimals.
    if not re.fullmatch(r"\d+([.,](\d{1,2}|\d{4,}))?|\d([.,]\d+)?[Ee]\+\d+", text):
        raise CourseError(
            f"{roster.path.name} gives the highest grade as {text!r}. Write it like 100 or 12.5."
        )
    return float(text.replace(",", "."))
