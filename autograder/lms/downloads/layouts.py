"""Read from the names in a download whose file each one is, and from which attempt."""

import re
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from autograder.lms.archives import Entry
from autograder.lms.downloads import blackboard, brightspace, canvas, gradescope, moodle
from autograder.lms.downloads.plain import is_wrapped, read_plain
from autograder.lms.downloads.upload import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    Download,
    Fields,
    Known,
    Unplaced,
    is_work,
)

SYSTEMS = {BLACKBOARD: blackboard, MOODLE: moodle, BRIGHTSPACE: brightspace, CANVAS: canvas}


def read_layout(entries: list[Entry], known: Known) -> Download:
    """Recognises which system made a download, and reads its names."""
    wanted, views = sum(map(is_work, entries)), _unwrappings(entries)
    for view in views:
        if gradescope.is_export(view):
            return gradescope.read_export(view)
        for layout, system in SYSTEMS.items():
            pattern = re.compile(system.PATTERN)
            matches = {e: m.groupdict() for e in view if (m := pattern.fullmatch(str(e.path)))}
            # Canvas's pattern is loose enough to fit the odd file in a plain folder.
            if matches and (
                layout != CANVAS or 2 * sum(map(is_work, matches)) > wanted or not wanted
            ):
                return _read_lms(layout, view, matches, known)
    return read_plain(
        next((view for view in views if not is_wrapped(view, known)), views[-1]), known
    )


def _unwrappings(entries: list[Entry]) -> list[list[Entry]]:
    """The entries, then again with each folder that holds them all taken off."""
    views = [entries]
    while len({e.path.parts[0] for e in entries}) == 1 and all(e.path.parent.name for e in entries):
        entries = [replace(e, path=PurePosixPath(*e.path.parts[1:])) for e in entries]
        views.append(entries)
    return views


def _read_lms(
    layout: str, entries: list[Entry], matches: dict[Entry, Fields], known: Known
) -> Download:
    download, read_upload = Download(layout, [], {}), SYSTEMS[layout].read_upload
    if layout == BLACKBOARD:
        read_upload = partial(read_upload, title=blackboard.find_title(list(matches.items())))
    for entry in entries:
        if entry not in matches:
            if (layout, str(entry.path)) != (BRIGHTSPACE, "index.html"):
                download.unplaced[str(entry.path)] = f"its name does not fit {layout}'s pattern"
        elif matches[entry]["file"]:  # otherwise Blackboard's receipt
            try:
                download.uploads.append(read_upload(entry, matches[entry], known))
            except Unplaced as reason:
                download.unplaced[str(entry.path)] = str(reason)
    return download
