"""What a download holds, whichever system made it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from autograder.lms.archives import Entry
from autograder.lms.people import Person, heading_key
from autograder.notebooks.selection import is_notebook_name

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
GRADESCOPE, PLAIN = "Gradescope", "plain"

Fields = dict[str, str]  # the named parts of a path that fits a system's pattern


class Unplaced(Exception):
    """Why a file that fits a system's pattern can't be given to anyone."""


@dataclass(frozen=True)
class Known:
    """What the course knows already, by which to read a download's names."""

    own_names: Collection[str]  # of the assignment and its notebooks
    ids: Collection[str] = ()
    last_names: Mapping[str, str] = field(default_factory=dict)  # by the LMS's user number
    groups: Collection[str] = ()  # their names

    @cached_property
    def group_keys(self) -> dict[str, list[str]]:
        """The groups' names by their letters and digits, which is all that a file name keeps."""
        found = defaultdict(list)
        for name in self.groups:
            found[heading_key(name)].append(name)
        return dict(found)


@dataclass(frozen=True)
class Upload:
    """One file of one student's, or one group's."""

    entry: Entry
    name: str  # as the student called it, with their folders
    sender: str  # the same for all of a student's files in this layout
    people: tuple[Person, ...]  # none if it is a named group's
    written_time: str = ""
    order: int = 0  # Canvas numbers attachments as they arrive
    remark: str = ""
    return_prefix: str = ""
    group: str = ""
    time: datetime | None = None  # in UTC, once it has been read; it tells attempts apart


@dataclass
class Download:
    layout: str
    uploads: list[Upload]
    unplaced: dict[str, str]


def is_work(entry: Entry) -> bool:
    """Whether a file is a notebook, or a zip that may hold one."""
    return entry.suffix == ".zip" or is_notebook_name(entry.path)
