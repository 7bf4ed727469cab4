"""Grades laid out against a roster: for a spreadsheet, or for Canvas or Moodle to import."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import pandas as pd

from autograder.course import Course
from autograder.errors import CourseError
from autograder.intake.layouts import MOODLE
from autograder.intake.ledger import Ledger
from autograder.intake.matching import match_roster
from autograder.intake.people import new_id
from autograder.intake.roster import Roster, heading_key
from autograder.reports.export import grade_table
from autograder.reports.standing import FINAL, NOT_SUBMITTED

CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
MOODLE_COLUMNS = ("Identifier", "Grade", "Last modified (grade)")
FLAGGED = "with a total, but flagged in the class report"
WOULD_CLEAR = "empty here but graded in Canvas (delete their rows to be sure of keeping that)"
NEW_COLUMN = (
    "Canvas has no column of that name, and will offer to add one. To fill one that it has, "
    "give it this name in Canvas and export the roster again."
)
NOT_IN_FILE = "missing from the file, having no row or id in the LMS's list"


@dataclass
class ImportFile:
    table: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # for the instructor, before they upload it


def plain_file(course: Course, assignments: list[str], roster: Roster | None) -> ImportFile:
    """The full table. A roster adds names, and rows for those who are unknown here."""
    grades = _grades(course, assignments)
    if roster:
        ids = match_roster(course, roster, assignments)
        used = {student.casefold() for student in grades.student_id}
        listed = pd.DataFrame(
            [(p.last_name, p.first_name, p.email) for p in roster.people],
            index=[i or new_id(p, used) for p, i in zip(roster.people, ids, strict=True)],
            columns=["last_name", "first_name", "email"],
        ).replace("", None)
        parts = []
        for name, part in grades.groupby("assignment"):
            merged = listed.combine_first(part.set_index("student_id"))
            shared = {"assignment": name, "max_score": part.max_score.iloc[0]}
            parts.append(merged.fillna({"status": NOT_SUBMITTED}).assign(**shared))
        grades = pd.concat(parts).reset_index(names="student_id")[grades.columns]
    return ImportFile(grades, unfinished(grades))


def canvas_file(course: Course, assignments: list[str], roster: Roster | None) -> ImportFile:
    if roster and not roster.is_canvas:
        raise CourseError(
            f"{roster.path.name} has no Student and ID columns. Use the file from Canvas's "
            "Grades > Export, or leave out --roster."
        )
    grades = _grades(course, assignments)
    if roster:
        ids = match_roster(course, roster, assignments)
        has_sis = {"sisuserid", "sisloginid"} & set(roster.headings)
        columns = [column for column in CANVAS_COLUMNS if has_sis or "SIS" not in column]
        rows = [
            {c: row.cells.get(heading_key(c), "") for c in columns} | {"ID": row.person.lms_id}
            for row in roster.rows
        ]
    else:
        ids, rows = _canvas_rows(course)
    file = ImportFile(pd.DataFrame([{"Student": "Points Possible"}, *rows]).fillna(""))
    for name, part in grades.groupby("assignment"):
        heading, out_of = _canvas_column(str(name), roster)
        if roster and heading not in roster.headings.values():
            file.notes.append(f"{name}: {NEW_COLUMN}")
        out_of = out_of or part.max_score.iloc[0]
        scores = _scores(part, ids, out_of, file.notes)
        file.table[heading] = [out_of, *scores]
        held = zip(roster.rows if roster else (), scores, strict=False)
        key = heading_key(heading)
        if cleared := [r.person.name for r, s in held if r.cells.get(key) and pd.isna(s)]:
            file.notes.append(_note(str(name), cleared, WOULD_CLEAR))
    return file


def moodle_file(course: Course, assignments: list[str], worksheet: Roster | None) -> ImportFile:
    if not worksheet or not {*map(heading_key, MOODLE_COLUMNS)} <= set(worksheet.headings):
        raise CourseError(
            "Moodle imports grades from its own worksheet, with the columns "
            f"{', '.join(MOODLE_COLUMNS)}. Download the assignment's grading worksheet, and "
            "name it with --roster FILE."
        )
    grades = _grades(course, assignments or _assignment_of(course, worksheet))
    if grades.assignment.nunique() != 1:
        raise CourseError("A Moodle worksheet is for one assignment. Name it with --assignment.")
    assignment = grades.assignment.iloc[0]
    if (owners := _assignment_of(course, worksheet)) and assignment not in owners:
        raise CourseError(
            f"{worksheet.path.name} is the worksheet of {owners[0]}, not {assignment}."
        )

    maxima = {row.cells.get("maximumgrade", "") for row in worksheet.rows} - {""}
    limits = {_number(maximum, worksheet) for maximum in maxima}
    if len(limits) > 1:
        raise CourseError(f"{worksheet.path.name} has several values of Maximum Grade.")
    out_of = limits.pop() if limits else grades.max_score.iloc[0]
    ids = match_roster(course, worksheet, [assignment])
    file = ImportFile(pd.DataFrame([row.cells for row in worksheet.rows])[list(worksheet.headings)])
    file.table["grade"] = _scores(grades, ids, out_of, file.notes)
    file.table.columns = list(worksheet.headings.values())
    return file


def unfinished(grades: pd.DataFrame, what: str = "left empty") -> list[str]:
    """A line for each reason why some totals are empty, and for those that deserve a look."""
    students = defaultdict(list)
    for row in grades[(grades.status != FINAL) | grades.note.notna()].itertuples():
        reason = FLAGGED if row.status == FINAL else f"{what} ({row.status})"
        students[row.assignment, reason].append(row.student_id)
    return [_note(name, ids, reason) for (name, reason), ids in sorted(students.items())]


def _grades(course: Course, assignments: list[str]) -> pd.DataFrame:
    grades = grade_table(course, assignments)
    if grades.empty:
        raise CourseError("There are no grades yet. Run `course collect` and `course grade` first.")
    return grades


def _scores(
    grades: pd.DataFrame, ids: list[str | None], out_of: float, notes: list[str]
) -> list[float]:
    assignment, possible = grades.assignment.iloc[0], grades.max_score.iloc[0]
    scale = out_of / possible if possible else 1.0
    if scale != 1:
        notes.append(f"{assignment}: scaled from {possible:g} points to the LMS's {out_of:g}.")
    notes += unfinished(grades)
    scores = grades.set_index("student_id").score.astype(float)
    if stranded := sorted(set(scores.dropna().index) - set(ids)):
        notes.append(_note(assignment, stranded, NOT_IN_FILE))
    if unknown := ids.count(None):
        notes.append(f"{assignment}: {unknown} left empty, on the LMS's list but unknown here.")
    return (scores.reindex(ids) * scale).round(2).tolist()


def _note(assignment: str, students: list[str], what: str) -> str:
    more = f" and {len(students) - 10} more" if len(students) > 10 else ""
    return f"{assignment}: {len(students)} {what}: {', '.join(students[:10])}{more}."


def _canvas_rows(course: Course) -> tuple[list[str | None], list[dict[str, str]]]:
    with course.gradebook() as gradebook:
        students = [student for student in gradebook.students if student.lms_user_id]
        if not students:
            raise CourseError(
                "No student has a Canvas ID yet. Name the file from Canvas's Grades > Export "
                "with --roster FILE."
            )
        names = (", ".join(filter(None, (s.last_name, s.first_name))) or s.id for s in students)
        return [student.id for student in students], [
            {"Student": name, "ID": student.lms_user_id, "Section": ""}
            for name, student in zip(names, students, strict=True)
        ]


def _canvas_column(assignment: str, roster: Roster | None) -> tuple[str, float | None]:
    """Canvas's own heading, like '01-kmeans (5821)', updates its column instead of adding one."""
    for key, heading in roster.headings.items() if roster else ():
        if roster and heading_key(re.sub(r"\(\d+\)$", "", heading)) == heading_key(assignment):
            possible = roster.points_possible.get(key)
            return heading, _number(possible, roster) if possible else None
    return assignment, None


def _assignment_of(course: Course, worksheet: Roster) -> list[str]:
    """Moodle numbers participants afresh for each assignment, so they show which it is."""
    listed = {person.participant for person in worksheet.people}
    return [a for a in course.assignments if listed & set(Ledger.load(course, a).senders(MOODLE))]


def _number(text: str, roster: Roster) -> float:
    # Three digits after the mark could be thousands or decimals.
    if not re.fullmatch(r"\d+([.,](\d{1,2}|\d{4,}))?|\d([.,]\d+)?[Ee]\+\d+", text):
        raise CourseError(
            f"{roster.path.name} gives the highest grade as {text!r}. Write it like 100 or 12.5."
        )
    return float(text.replace(",", "."))
