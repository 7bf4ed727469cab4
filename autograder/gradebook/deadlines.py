"""Due dates and extensions. nbgrader stores times in UTC; people give and read them locally."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from dateutil import tz

from autograder.course import Course
from autograder.course.settings import CourseSettings
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook

if TYPE_CHECKING:
    from nbgrader.api import Assignment, Gradebook, SubmittedAssignment


def course_zone(course: Course, name: str | None = None) -> tzinfo:
    """The zone named, or else the course's, or else this machine's."""
    name = name or CourseSettings(course.config).timezone
    if not name:
        return tz.tzlocal()
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise CourseError(
            f"{name!r} is not a time zone. Use a name like Europe/London or America/Chicago."
        ) from None


def to_utc(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def local_time(utc: datetime, zone: tzinfo) -> str:
    moment = utc.replace(tzinfo=UTC).astimezone(zone)
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}"


def parse_deadline(text: str, zone: tzinfo) -> datetime:
    """An ISO date and time, as UTC. A date alone means the end of that day."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise CourseError(
            f'Cannot read {text!r} as a time. Write it like "2027-03-01 17:00", year first, '
            "and give a zone with --timezone."
        ) from None
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
        moment = moment.replace(hour=23, minute=59, second=59)
    local = moment.replace(tzinfo=zone)
    if not moment.tzinfo and (not tz.datetime_exists(local) or tz.datetime_ambiguous(local)):
        raise CourseError(
            f"The clocks change at {text}, so that time is skipped or happens twice. "
            f'Choose another, or add the offset from UTC, like "{moment:%Y-%m-%d %H:%M}+01:00".'
        )
    return to_utc(moment, zone)


def released_assignment(gradebook: Gradebook, name: str) -> Assignment:
    from nbgrader.api import MissingEntry

    try:
        return gradebook.find_assignment(name)
    except MissingEntry:
        released = ", ".join(sorted(assignment.name for assignment in gradebook.assignments))
        raise CourseError(
            f"{name!r} has not been released (so far: {released or 'nothing'}). "
            "Check the name, or run `course release` on it first."
        ) from None


def set_due_date(gradebook: Gradebook, name: str, due: datetime | None) -> None:
    """Extensions keep the moment at which they end; any that the new date passes is dropped."""
    assignment = gradebook.update_or_create_assignment(name)
    for submission in assignment.submissions:
        if submission.extension:
            until = submission.duedate
            submission.extension = until - due if due and until > due else None
    assignment.duedate = due
    gradebook.db.commit()


def due_date(gradebook: Gradebook, name: str) -> datetime:
    if due := released_assignment(gradebook, name).duedate:
        return due
    raise CourseError(f"{name} has no due date to extend. Set one with `course due {name} WHEN`.")


def extend_until(gradebook: Gradebook, name: str, student: str, until: datetime) -> None:
    """Works before the student has handed anything in. The due date itself ends an extension."""
    extension = until - due_date(gradebook, name)
    if extension < timedelta(0):
        raise CourseError(f"That is before {name} is due. See `course due {name}`.")
    _set_extension(gradebook, name, student, extension or None)


@contextmanager
def extensions_set_aside(course: Course, name: str) -> Iterator[None]:
    """Lets an assignment be released again while nobody is graded.

    An extension is stored as a submission, and nbgrader allows no change of cells once one exists.
    """
    with open_gradebook(course) as gradebook:
        extensions = {
            submission.student_id: submission.extension
            for assignment in gradebook.assignments
            if assignment.name == name
            for submission in assignment.submissions
            if _is_empty(submission) and not course.autograded(submission.student_id, name).exists()
        }
        for student in extensions:
            gradebook.remove_submission(name, student)
    try:
        yield
    finally:
        with open_gradebook(course) as gradebook:
            for student, extension in extensions.items():
                if extension:
                    _set_extension(gradebook, name, student, extension)


def _is_empty(submission: SubmittedAssignment) -> bool:
    grades = (grade for notebook in submission.notebooks for grade in notebook.grades)
    return all(grade.auto_score is None and grade.manual_score is None for grade in grades)


def _set_extension(gradebook: Gradebook, name: str, student: str, extra: timedelta | None) -> None:
    with gradebook.db.no_autoflush:  # or nbgrader's half-built submission draws warnings
        gradebook.update_or_create_submission(name, student, extension=extra)
