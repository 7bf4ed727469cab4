"""Moodle's grading worksheet, with the grades filled in."""

import pandas as pd

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook, transaction
from autograder.gradebook.participants import Participants
from autograder.lms.enrolment import match_roster, moodle_numbers
from autograder.lms.people import heading_key
from autograder.lms.roster import KNOWN, Roster
from autograder.lms.sheets.changes import Column, Export
from autograder.lms.sheets.common import (
    ImportFile,
    note_on,
    parse_maximum,
    require_grades,
    scaled_scores,
)

MOODLE_COLUMNS = ("Identifier", "Grade", "Last modified (grade)")
KEPT_COLUMNS = {*map(heading_key, MOODLE_COLUMNS), *KNOWN, "status", "group", "maximumgrade"}


def moodle_file(
    course: Course, assignments: list[str], worksheet: Roster | None, overwrite: bool = False
) -> ImportFile:
    """The worksheet with our totals, less its feedback columns, which Moodle would import too."""
    if not worksheet or not {*map(heading_key, MOODLE_COLUMNS)} <= set(worksheet.headings):
        raise CourseError(
            "Moodle imports grades from its own worksheet, with the columns "
            f"{', '.join(MOODLE_COLUMNS)}. Download the assignment's grading worksheet, and "
            "name it with --roster FILE."
        )
    owners = _assignment_of(course, worksheet)
    grades = require_grades(course, assignments or owners)
    if grades.assignment.nunique() != 1:
        raise CourseError("A Moodle worksheet is for one assignment. Name it with --assignment.")
    assignment = grades.assignment.iloc[0]
    if owners and assignment not in owners:
        raise CourseError(
            f"{worksheet.path.name} is the worksheet of {owners[0]}, not {assignment}."
        )

    maxima = {row.cells.get("maximumgrade", "") for row in worksheet.rows} - {""}
    limits = {parse_maximum(maximum, worksheet) for maximum in maxima}
    if len(limits) > 1:
        raise CourseError(f"{worksheet.path.name} has several values of Maximum Grade.")
    out_of = limits.pop() if limits else grades.max_score.iloc[0]
    ids = match_roster(course, worksheet, [assignment])
    notes: list[str] = []
    scores = scaled_scores(grades, ids, out_of, notes)
    if over := [str(name) for name, score in zip(ids, scores, strict=True) if score > out_of]:
        notes.append(
            note_on(assignment, over, f"cut to {out_of:g}, as Moodle skips a higher grade")
        )
    scores = [out_of if score > out_of else score for score in scores]
    column = Column(assignment, ids, scores, [row.cells["grade"] for row in worksheet.rows])
    headings = {key: text for key, text in worksheet.headings.items() if key in KEPT_COLUMNS}
    table = pd.DataFrame([row.cells for row in worksheet.rows])[list(headings)]
    with open_gradebook(course) as gradebook, transaction(gradebook):
        export = Export(gradebook, worksheet, [assignment], overwrite)
        table["grade"] = export.scores_to_send(column)
    return ImportFile(table.rename(columns=headings), notes + export.notes)


def _assignment_of(course: Course, worksheet: Roster) -> list[str]:
    """The assignments that a worksheet fits, by participant numbers, which are new for each."""
    listed = {person.participant for person in worksheet.people}
    with open_gradebook(course) as gradebook:
        return [
            name
            for name in course.assignments
            if listed
            & moodle_numbers(course, Participants(gradebook, name), gradebook, worksheet).keys()
        ]
