"""Due dates and extensions."""

from datetime import datetime, timedelta

from nbgrader.api import Gradebook

from autograder.errors import CourseError
from autograder.gradebook.assignments import (
    find_or_add_assignment,
    find_or_add_submission,
    released_assignment,
)
from autograder.gradebook.database import transaction
from autograder.gradebook.participants import Participants


def set_due_date(gradebook: Gradebook, name: str, due: datetime | None) -> None:
    """Sets or clears a due date. An extension keeps its end, unless the new date is past that."""
    with transaction(gradebook):
        assignment = find_or_add_assignment(gradebook, name)
        for submission in assignment.submissions:
            if submission.extension:
                until = submission.duedate
                submission.extension = until - due if due and until > due else None
        assignment.duedate = due
        grant_lms_extensions(gradebook, Participants(gradebook, name))


def grant_lms_extensions(gradebook: Gradebook, participants: Participants) -> None:
    """Enters the extensions that an LMS gave, once there is a due date. It shortens none."""
    if rows := [row for row in participants.rows.values() if row.extended_until]:
        assignment = find_or_add_assignment(gradebook, participants.assignment)
        for row in rows if assignment.duedate else ():
            if (extension := row.extended_until - assignment.duedate) > timedelta(0):
                submission = find_or_add_submission(gradebook.db, assignment, row.student_id)
                submission.extension = max(extension, submission.extension or extension)
            row.extended_until = None


def due_date(gradebook: Gradebook, name: str) -> datetime:
    if due := released_assignment(gradebook, name).duedate:
        return due
    raise CourseError(f"{name} has no due date to extend. Set one with `course due {name} WHEN`.")


def extend_until(gradebook: Gradebook, name: str, student: str, until: datetime) -> None:
    """Gives a student until then, even before they hand in. The due date itself cancels it."""
    with transaction(gradebook) as session:
        extension = until - due_date(gradebook, name)
        if extension < timedelta(0):
            raise CourseError(f"That is before {name} is due. See `course due {name}`.")
        assignment = released_assignment(gradebook, name)
        find_or_add_submission(session, assignment, student).extension = extension or None
