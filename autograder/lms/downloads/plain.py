"""No LMS: a folder for each student, or a notebook or zip named after each."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import PLAIN, WORK, Download, Upload
from autograder.lms.people import Person, folder_name, split_name


def read_plain(entries: list[Entry], own_names: Collection[str], ids: Collection[str]) -> Download:
    """Reads a folder for each student, or a notebook or zip named after each."""
    download = Download(PLAIN, [], {})
    for entry in entries:
        sender = entry.path.parts[0]
        if not entry.path.parent.name:
            sender = _without(own_names, entry.path.stem)
            sender = sender if entry.suffix in WORK or sender in ids else ""
        if folder_name(sender) and sender not in own_names:
            names = split_name(sender) if " " in sender else {}
            person = Person((sender,), **names)
            download.uploads.append(Upload(entry, entry.path.name, folder_name(sender), person))
        else:
            download.unplaced[str(entry.path)] = "its name does not say whose work it is"
    return download


def is_wrapped(entries: list[Entry], own_names: Collection[str], ids: Collection[str]) -> bool:
    """Whether the one top folder holds the class, and not a single student's work."""
    tops = {entry.path.parts[0] for entry in entries}
    if len(tops) != 1 or tops & set(ids):
        return False
    inside = {e.path.parts[1] for e in entries if e.suffix in WORK and len(e.path.parts) > 1}
    return len(inside) > 1 and all(_without(own_names, PurePosixPath(n).stem) for n in inside)


def _without(own_names: Collection[str], stem: str) -> str:
    """What is left of 'jdoe_01-kmeans (1)' to name a student."""
    for name in sorted(own_names, key=len, reverse=True):
        stem = stem.replace(name, "")
    return re.sub(r"\(\d+\)$", "", stem).strip(" _-")
