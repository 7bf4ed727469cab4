"""No LMS: a folder for each student, or a notebook or zip named after each."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import PLAIN, Download, Known, Upload, is_work
from autograder.lms.people import Person, folder_name, split_name


def read_plain(entries: list[Entry], known: Known) -> Download:
    """Reads a folder for each student, or a notebook or zip named after each."""
    download = Download(PLAIN, [], {})
    for entry in entries:
        sender, _, name = str(entry.path).partition("/")
        if not name:
            name, sender = sender, _without(known.own_names, sender)
            sender = sender if is_work(entry) or sender in known.ids else ""
        if folder_name(sender) and sender not in known.own_names:
            names = split_name(sender) if " " in sender else {}
            download.uploads.append(Upload(entry, name, sender, (Person((sender,), **names),)))
        else:
            download.unplaced[str(entry.path)] = "its name does not say whose work it is"
    return download


def is_wrapped(entries: list[Entry], known: Known) -> bool:
    """Whether the one top folder holds the class, and not a single student's work."""
    tops = {entry.path.parts[0] for entry in entries}
    if len(tops) != 1 or tops & set(known.ids):
        return False
    inside = {e.path.parts[1] for e in entries if is_work(e) and len(e.path.parts) > 1}
    return len(inside) > 1 and all(_without(known.own_names, name) for name in inside)


def _without(own_names: Collection[str], file: str) -> str:
    """What is left of 'jdoe_01-kmeans (1).ipynb' to name a student."""
    stem = PurePosixPath(file).stem.removesuffix(".ipynb")
    for name in sorted(own_names, key=len, reverse=True):
        stem = stem.replace(name, "")
    return re.sub(r"\(\d+\)$", "", stem).strip(" _-")
