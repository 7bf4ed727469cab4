"""Brightspace: `<id>-<id> - <First Last> - <time>/<file>`."""

import re
from datetime import datetime

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import Fields, Upload
from autograder.lms.people import Person, split_name

PATTERN = r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<time>[^/-]*\d{4}[^/-]*)(/| - )(?P<file>.+)"


def read_upload(entry: Entry, name: str, fields: Fields) -> Upload:
    person = Person((), fields["id"], **split_name(fields["name"]))
    return Upload(entry, name, fields["id"], person, _parse_time(fields["time"]))


def _parse_time(text: str) -> datetime:
    """Reads a time like 'Mar 1, 2027 126 PM', which strptime alone would take for 12:06."""
    spaced = re.sub(r"(\d{1,2})[:_]?(\d\d) ?([AP]M)$", r"\1:\2 \3", text.strip())
    return datetime.strptime(spaced, "%b %d, %Y %I:%M %p")
