"""Blackboard: `<title>_<username>_attempt_<time>_<file>`, and a receipt for each attempt."""

import re

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import Fields, Known, Upload
from autograder.lms.people import Person

PATTERN = r"(?P<head>[^/]+)_attempt_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)"


def read_upload(entry: Entry, fields: Fields, _known: Known, title: str) -> Upload:
    head = fields["head"]
    user = head.removeprefix(title) if title and head.startswith(title) else head.split("_")[-1]
    time = "{}-{}-{} {}:{}:{}".format(*fields["time"].split("-"))
    return Upload(entry, fields["file"], user, (Person(ids=(user,)),), time)


def find_title(matches: list[tuple[Entry, Fields]]) -> str:
    """The title that starts each name. A receipt shows where, as both parts may hold `_`."""
    for entry, fields in matches:
        if not fields["file"] and entry.size < 100_000:
            user = re.search(r"^Name: .*\((.+)\)", entry.read().decode(errors="replace"), re.M)
            if user and fields["head"].endswith(f"_{user[1]}"):
                return fields["head"].removesuffix(user[1])
    shortest = min(
        (fields["head"] for _, fields in matches), key=lambda h: h.count("_"), default=""
    )
    return shortest[: shortest.rfind("_") + 1]
