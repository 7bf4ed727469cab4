"""The file for Canvas's grade import."""

import re

import pandas as pd

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.lms.matching import match_roster
from autograder.lms.roster import Roster, heading_key
from autograder.lms.sheets.common import (
    ImportFile,
    note_on,
    parse_maximum,
    require_grades,
    scaled_scores,
)

CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
WOULD_CLEAR = "empty here but graded in Canvas (delete their rows to be sure of keeping that)"
NEW_COLUMN = (
    "Canvas has no column of that name, and will offer to add one. To fill one that it has, "
    "give it this name in Canvas and export the roster again."
)


def canvas_file(course: Course, assignments: list[str], roster: Roster | None) -> ImportFile:
    if roster and not roster.is_canvas:
        raise CourseError(
            f"{roster.path.name} has no Student and ID columns. Use the file from Canvas's "
            "Grades > Export, or leave out --roster."
        )
    grades = require_grades(course, assignments)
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
        scores = scaled_scores(part, ids, out_of, file.notes)
        file.table[heading] = [out_of, *scores]
        held = zip(roster.rows if roster else (), scores, strict=False)
        key = heading_key(heading)
        if cleared := [r.person.name for r, s in held if r.cells.get(key) and pd.isna(s)]:
            file.notes.append(note_on(str(name), cleared, WOULD_CLEAR))
    return file


def _canvas_rows(course: Course) -> tuple[list[str | None], list[dict[str, str]]]:
    with open_gradebook(course) as gradebook:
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
    """The heading and maximum to use. Canvas's own, '01-kmeans (5821)', updates its column."""
    for key, heading in roster.headings.items() if roster else ():
        if roster and heading_key(re.sub(r"\(\d+\)$", "", heading)) == heading_key(assignment):
            possible = roster.points_possible.get(key)
            return heading, parse_maximum(possible, roster) if possible else None
    return assignment, None
