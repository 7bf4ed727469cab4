"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

For a group, the name is the group's and the user is one of its members.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import Fields, Known, Unplaced, Upload
from autograder.lms.people import Person, heading_key, loose_key

PATTERN = r"(?P<file>((LATE_)?anon_[^\W_]+|[^/]*?_\d+)_\d+_[^/]+)"
ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_(\d+)_(.+)")
NUMBERS = re.compile(r"(?=_(\d+)_(\d+)_(.+))")
LATE = "Canvas marks it late but gives no time, so any penalty is left to Canvas."


class Reading(NamedTuple):
    """One way to split a file's name."""

    name: str
    is_late: bool
    user: str
    attachment: str
    file: str


def read_upload(entry: Entry, fields: Fields, known: Known) -> Upload:
    whole = fields["file"]
    if anonymous := ANONYMOUS.fullmatch(whole):
        reading = Reading("", bool(anonymous[1]), *anonymous.group(2, 3, 4))
    else:
        reading = _reading(whole, known)
    user = reading.user
    if reading.name == "studenttest" and user not in known.last_names:
        raise Unplaced("it is from Canvas's Test Student")
    person = Person(lms_id=user) if user.isdigit() else Person(ids=(f"anon-{user}",))
    remarks = [LATE] * reading.is_late
    if reading.name and known.last_names.get(user) and not _is_named(reading, known):
        remarks.append(
            "It is not under this student's name. If it is a group's, see `course group`."
        )
    prefix = whole.removesuffix(reading.file)
    return Upload(
        entry, reading.file, user, (person,), "", int(reading.attachment), " ".join(remarks), prefix
    )


def _reading(whole: str, known: Known) -> Reading:
    """The one reading that the evidence leaves, where a group or a file has numbers in its name."""
    readings = []
    for match in NUMBERS.finditer(whole):
        head = whole[: match.start()]
        name = re.sub("_(LATE|late)$", "", head)
        readings.append(Reading(name, name != head, *match.group(1, 2, 3)))
    first = readings[0]
    evidence: list[Callable[[Reading], object]] = [
        lambda r: _is_named(r, known, exactly=True),
        lambda r: r is first and r.is_late,  # further on, it could be the student's own text
        lambda r: r.user in known.last_names,
        lambda r: re.fullmatch(r"(_\d+)*", r.name.removeprefix(first.name)),
        lambda r: not r.attachment.startswith("0") and int(r.attachment) > int(r.user),
    ]
    for holds in evidence if len(readings) > 1 else ():
        readings = list(filter(holds, readings)) or readings
    if len(readings) > 1:
        users = " or ".join(reading.user for reading in readings)
        raise Unplaced(f"it could be user {users}'s, so give Canvas's class list as --roster")
    return readings[0]


def _is_named(reading: Reading, known: Known, exactly: bool = False) -> bool:
    """Whether the name is a known group's, or begins with the user's last name."""
    name = heading_key(reading.name)
    last = heading_key(known.last_names.get(reading.user, ""))
    if last and loose_key(name).startswith(loose_key(last)):
        return not (exactly and "_" in reading.name)
    return name in known.group_keys
