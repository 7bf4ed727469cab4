"""Brightspace: `<id>-<id> - <First Last> - <time>/<file>`."""

import re

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import Fields, Known, Upload
from autograder.lms.people import Person, split_name

# The time is the first part with a digit, or failing that the last, to be refused by name.
PATTERN = (
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- "
    r"(?P<time>(?=[^/-]*\d)(?:(?! - )[^/])+|[^/-]+(?=/))(/| - )(?P<file>.+)"
)
# A folder's name can't hold a colon, so 1:26 PM is written '126 PM'.
CLOCK = re.compile(r"(?<= )(\d\d?)(?:[:_.]| ?h ?)?(\d\d) ?([ap]\.? ?m\.?)?$", re.I)


def read_upload(entry: Entry, fields: Fields, _known: Known) -> Upload:
    person = Person((), fields["id"], **split_name(fields["name"]))
    time = CLOCK.sub(r"\1:\2 \3", fields["time"].strip()).strip()
    return Upload(entry, fields["file"], fields["id"], (person,), time)
