"""Reads when each upload was handed in, and refuses a download with a time that is unclear."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import tzinfo

from autograder.course.times import UnclearTime, parse_time, parse_timestamp
from autograder.errors import CourseError
from autograder.lms.archives import READ_ERRORS
from autograder.lms.attempts import TIMESTAMP
from autograder.lms.downloads.upload import PLAIN, Upload


def timed(uploads: list[Upload], layout: str, assignment: str, zone: tzinfo) -> list[Upload]:
    """One sender's uploads with their times, from their names or from a folder's timestamp.txt."""
    stamps = (TIMESTAMP, f"{assignment.lower()}/{TIMESTAMP}") if layout == PLAIN else ()
    for stamp in (upload for upload in uploads if upload.name.lower() in stamps):
        with _refusing(stamp):
            content = stamp.entry.read()
            time = parse_timestamp(content, zone)
        work = [upload for upload in uploads if upload.name.lower() not in stamps] or uploads
        return [replace(upload, time=time, written_time=repr(content[:100])) for upload in work]
    return [_with_time(upload, zone) if upload.written_time else upload for upload in uploads]


def _with_time(upload: Upload, zone: tzinfo) -> Upload:
    with _refusing(upload):
        return replace(upload, time=parse_time(upload.written_time, zone, "lms"))


@contextmanager
def _refusing(upload: Upload) -> Iterator[None]:
    try:
        yield
    except (UnclearTime, *READ_ERRORS) as error:
        raise CourseError(f"Nothing was collected. {upload.entry.path}: {error}") from None
