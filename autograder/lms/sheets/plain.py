"""The full table of grades, for a spreadsheet."""

import pandas as pd

from autograder.course import Course
from autograder.gradebook.grades import NOT_SUBMITTED
from autograder.lms.enrolment import match_roster
from autograder.lms.people import new_id
from autograder.lms.roster import Roster
from autograder.lms.sheets.common import ImportFile, require_grades, unfinished


def plain_file(course: Course, assignments: list[str], roster: Roster | None) -> ImportFile:
    """The full table. A roster adds names, and rows for those who are unknown here."""
    grades = require_grades(course, assignments)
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
