"""The file for Canvas's grade import, which clears any grade whose cell is empty."""

import math
import re
from dataclasses import replace

import pandas as pd

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook, transaction
from autograder.gradebook.participants import Participants
from autograder.gradebook.students import enrolled
from autograder.lms.enrolment import match_roster
from autograder.lms.people import heading_key
from autograder.lms.roster import Roster
from autograder.lms.sheets.changes import Column, Export, is_same
from autograder.lms.sheets.common import ImportFile, parse_maximum, require_grades, scaled_scores

CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
NEW_COLUMN = (
    "Canvas has no column of that name, and will offer to add one. To fill one that it has, "
    "give it this name in Canvas and export the roster again."
)
REPEATED = (
    "Canvas clears an empty cell, so where there is no total the file repeats what {} has. "
    "Upload it before anything changes in Canvas, or export one assignment at a time with -a."
)


def canvas_file(
    course: Course, assignments: list[str], roster: Roster | None, overwrite: bool = False
) -> ImportFile:
    """A row for each student with a total to send, and a column for each assignment with news."""
    if roster and not roster.is_canvas:
        raise CourseError(
            f"{roster.path.name} has no Student and ID columns. Use the file from Canvas's "
            "Grades > Export, or leave out --roster."
        )
    grades, notes = require_grades(course, assignments), list[str]()
    names = sorted(set(grades.assignment))
    ids, rows = (
        _listed_rows(course, roster, assignments) if roster else _enrolled_rows(course, names)
    )
    columns, maxima = {}, {}
    for name in names:
        part, (heading, out_of) = grades[grades.assignment == name], _canvas_column(name, roster)
        maxima[heading] = out_of or part.max_score.iloc[0]
        scores = scaled_scores(part, ids, maxima[heading], notes)
        held = [row.cells.get(heading_key(heading), "") for row in roster.rows] if roster else []
        columns[heading] = Column(name, ids, scores, held or [""] * len(ids))
        if roster and heading not in roster.headings.values():
            notes.append(f"{name}: {NEW_COLUMN}")
    if not roster:
        cells = _cells(columns, None, notes)
    else:
        with open_gradebook(course) as gradebook, transaction(gradebook):
            export = Export(gradebook, roster, names, overwrite)
            columns = {h: replace(c, scores=export.scores_to_send(c)) for h, c in columns.items()}
            notes += export.notes
            cells = _cells(columns, None if export.may_be_stale else roster, notes)
    table = pd.DataFrame(rows).join(cells, how="inner")
    top = {"Student": "Points Possible"} | maxima
    table = pd.DataFrame([top, *table.to_dict("records")], columns=table.columns)
    return ImportFile(table.fillna(""), notes)


def _cells(columns: dict[str, Column], fresh: Roster | None, notes: list[str]) -> pd.DataFrame:
    """The totals to send. A gap among them is filled from a `fresh` export, or else refused."""
    columns = {
        heading: column for heading, column in columns.items() if _has_news(column)
    } or columns
    cells = pd.DataFrame({heading: column.scores for heading, column in columns.items()})
    cells = cells.dropna(how="all")
    if cells.isna().any(axis=None):
        if not fresh:
            raise CourseError(
                "Some students have a total for only some of these assignments, and Canvas would "
                "clear their other grades. Name one with -a, or give a new export as --roster."
            )
        notes.append(REPEATED.format(fresh.path.name))
    held = pd.DataFrame({heading: column.held for heading, column in columns.items()})
    return cells.astype(object).fillna(held)


def _has_news(column: Column) -> bool:
    pairs = zip(column.held, column.scores, strict=True)
    return any(not (math.isnan(score) or is_same(held, score)) for held, score in pairs)


def _listed_rows(
    course: Course, roster: Roster, assignments: list[str]
) -> tuple[list[str | None], list[dict[str, str]]]:
    has_sis = {"sisuserid", "sisloginid"} & set(roster.headings)
    columns = [column for column in CANVAS_COLUMNS if has_sis or "SIS" not in column]
    rows = []
    for row in roster.rows:
        name = row.cells.get("student", f"{row.person.last_name}, {row.person.first_name}")
        cells = {column: row.cells.get(heading_key(column), "") for column in columns}
        rows.append(cells | {"Student": name, "ID": row.person.lms_id})
    return match_roster(course, roster, assignments), rows


def _enrolled_rows(
    course: Course, assignments: list[str]
) -> tuple[list[str | None], list[dict[str, str]]]:
    with open_gradebook(course) as gradebook:
        for name in assignments:
            if any(row.exported is not None for row in Participants(gradebook, name).rows.values()):
                raise CourseError(
                    f"{name} has been exported before. Give a new export from Canvas as --roster, "
                    "so that its scale, and any grade changed there since, are kept."
                )
        students = [student for student in enrolled(gradebook) if student.lms_user_id]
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
    """The heading and maximum to use. Canvas's own, '01-kmeans (5821)', updates its column."""
    for key, heading in roster.headings.items() if roster else ():
        if roster and heading_key(re.sub(r"\(\d+\)$", "", heading)) == heading_key(assignment):
            possible = roster.points_possible.get(key)
            return heading, parse_maximum(possible, roster) if possible else None
    return assignment, None
