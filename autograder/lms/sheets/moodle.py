"""Moodle's grading worksheet, with the grades filled in."""

import pandas as pd

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.ledger import Ledger
from autograder.lms.downloads.upload import MOODLE
from autograder.lms.matching import match_roster
from autograder.lms.roster import Roster, heading_key
from autograder.lms.sheets.common import (
    ImportFile,
    parse_maximum,
    require_grades,
    scaled_scores,
)

MOODLE_COLUMNS = ("Identifier", "Grade", "Last modified (grade)")


def moodle_file(course: Course, assignments: list[str], worksheet: Roster | None) -> ImportFile:
    if not worksheet or not {*map(heading_key, MOODLE_COLUMNS)} <= set(worksheet.headings):
        raise CourseError(
            "Moodle imports grades from its own worksheet, with the columns "
            f"{', '.join(MOODLE_COLUMNS)}. Download the assignment's grading worksheet, and "
            "name it with --roster FILE."
        )
    grades = require_grades(course, assignments or _assignment_of(course, worksheet))
    if grades.assignment.nunique() != 1:
        raise CourseError("A Moodle worksheet is for one assignment. Name it with --assignment.")
    assignment = grades.assignment.iloc[0]
    if (owners := _assignment_of(course, worksheet)) and assignment not in owners:
        raise CourseError(
            f"{worksheet.path.name} is the worksheet of {owners[0]}, not {assignment}."
        )

    maxima = {row.cells.get("maximumgrade", "") for row in worksheet.rows} - {""}
    limits = {parse_maximum(maximum, worksheet) for maximum in maxima}
    if len(limits) > 1:
        raise CourseError(f"{worksheet.path.name} has several values of Maximum Grade.")
    out_of = limits.pop() if limits else grades.max_score.iloc[0]
    ids = match_roster(course, worksheet, [assignment])
    file = ImportFile(pd.DataFrame([row.cells for row in worksheet.rows])[list(worksheet.headings)])
    file.table["grade"] = scaled_scores(grades, ids, out_of, file.notes)
    file.table.columns = list(worksheet.headings.values())
    return file


def _assignment_of(course: Course, worksheet: Roster) -> list[str]:
    """The assignments that a worksheet fits, by participant numbers, which are new for each."""
    listed = {person.participant for person in worksheet.people}
    return [a for a in course.assignments if listed & set(Ledger.load(course, a).senders(MOODLE))]
