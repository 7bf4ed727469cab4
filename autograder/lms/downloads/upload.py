"""What a download holds, whichever system made it."""

from dataclasses import dataclass
from datetime import datetime

from autograder.lms.archives import Entry
from autograder.lms.people import Person

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
PLAIN = "plain"
WORK = (".ipynb", ".zip")

Fields = dict[str, str]  # the named parts of a path that fits a system's pattern


@dataclass(frozen=True)
class Upload:
    """One file of one student's."""

    entry: Entry
    name: str  # as the student called it
    sender: str  # the same for all of a student's files in this layout
    person: Person
    time: datetime | None = None  # on the LMS's clock; it tells attempts apart
    order: int = 0  # Canvas numbers attachments as they arrive
    late: bool = False
    return_prefix: str = ""


@dataclass
class Download:
    layout: str
    uploads: list[Upload]
    unplaced: dict[str, str]
