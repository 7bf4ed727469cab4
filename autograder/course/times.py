"""Reads and shows times. nbgrader stores them in UTC; people and LMSs write them locally."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from typing import Any, Literal
from zoneinfo import ZoneInfo

from dateutil import tz

from autograder.course.folder import Course
from autograder.course.settings import CourseSettings
from autograder.errors import CourseError

LONGEST = 100  # characters
SHARED_ABBREVIATIONS = ("AST", "BST", "CDT", "CST", "IST")  # each names several zones
ADVICE = 'Write it like "2027-03-01 17:00", year first.'


class UnclearTime(CourseError):
    """A time that can't be read, or can be read in two ways."""


def course_zone(course: Course, name: str | None = None) -> tzinfo:
    """The zone named, or else the course's, or else this machine's."""
    name = name or CourseSettings(course.config).timezone
    return _named_zone(name) if name else tz.tzlocal()


def _named_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
        raise UnclearTime(
            f"{name!r} is not a time zone. Use a name like Europe/London or America/Chicago."
        ) from None


def to_utc(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def local_time(utc: datetime, zone: tzinfo) -> str:
    moment = utc.replace(tzinfo=UTC).astimezone(zone)
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}"


def parse_time(
    text: str, zone: tzinfo, kind: Literal["typed", "deadline", "lms"] = "typed"
) -> datetime:
    """The instant, in UTC, that a text names. It is in `zone` unless it gives its own.

    A deadline may be a date alone, for the end of that day. An LMS can't be asked which of a
    repeated hour it meant, so its time is the first, which favours the student.
    """
    text = " ".join(text.split())
    if named := re.fullmatch(r"(.+) ([A-Z][A-Za-z]+/\S+)", text[: 2 * LONGEST]):  # as nbgrader may
        text, zone = named[1], _named_zone(named[2])
    moment, has_clock = _read(text)
    if not has_clock:
        if kind != "deadline":
            raise UnclearTime(f"{text!r} has no time of day. {ADVICE}")
        moment = moment.replace(hour=23, minute=59, second=59)
    local = moment.replace(tzinfo=zone)
    if moment.tzname() in SHARED_ABBREVIATIONS:
        if moment.tzname() != local.tzname():
            raise UnclearTime(f"In {text!r}, the zone is ambiguous. Give an offset, like +01:00.")
        moment = local
    is_unclear = not tz.datetime_exists(local) or tz.datetime_ambiguous(local)
    if is_unclear and not moment.tzinfo and kind != "lms":
        raise UnclearTime(
            f"The clocks change at {text}, so that time is skipped or happens twice. "
            f'Choose another, or add the offset from UTC, like "{moment:%Y-%m-%d %H:%M}+01:00".'
        )
    return to_utc(moment, zone)


def parse_timestamp(content: bytes, zone: tzinfo) -> datetime:
    """The instant in a timestamp.txt, in whatever encoding an editor saved it."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content[:1000], user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return parse_time(text or "", zone)


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[datetime, bool]:
    """The time as written, and whether it has a time of day."""
    readings = set()
    if len(text) <= LONGEST and re.search(r"(?<![\d+-])(19|20)\d\d|-20\d\d\b", text):
        with suppress(ValueError):  # the form that we store, without loading every language
            return datetime.fromisoformat(re.sub(" UTC$", "Z", text)), len(text) > 10
        is_numeric = re.search(r"\b\d\d?[-./ ]+\d\d?[-./ ]+\d{4}", text)
        for order in ("DMY", "MDY") if is_numeric else ("MDY",):
            found = _parser(order).get_date_data(text)
            readings |= {(found.date_obj, found.period == "time")} if found.date_obj else set()
    if len(readings) > 1:
        raise UnclearTime(f"{text!r} is ambiguous: the day or the month could be first. {ADVICE}")
    month = re.match(r"\d{4}[-./](\d+)", text)  # the library would swap an impossible one
    if not readings or (month and int(month[1]) > 12):
        raise UnclearTime(f"Cannot read {text[:LONGEST]!r} as a time. {ADVICE}")
    return readings.pop()


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser

    settings = {"STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True}
    return DateDataParser(settings=settings | {"DATE_ORDER": order, "PARSERS": ["absolute-time"]})
