"""Due dates and extensions. nbgrader stores times in UTC; people give and read them locally."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from dateutil import tz

from autograder.course import Course
from autograder.course.settings import CourseSettings
from autograder.errors import CourseError
from autograder.gradebook.assignments import (
    find_or_add_assignment,
    find_or_add_submission,
    released_assignment,
)
from autograder.gradebook.database import transaction

if TYPE_CHECKING:
    from nbgrader.api import Gradebook


def course_zone(course: Course, name: str | None = None) -> tzinfo:
    """The zone named, or else the course's, or else this machine's."""
    name = name or CourseSettings(course.config).timezone
    if not name:
        return tz.tzlocal()
    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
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


def set_due_date(gradebook: Gradebook, name: str, due: datetime | None) -> None:
    """Sets or clears a due date. An extension keeps its end, unless the new date is past that."""
    with transaction(gradebook):
        assignment = find_or_add_assignment(gradebook, name)
        for submission in assignment.submissions:
            if submission.extension:
                until = submission.duedate
                submission.extension = until - due if due and until > due else None
        assignment.duedate = due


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
