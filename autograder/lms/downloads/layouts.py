"""Read from the names in a download whose file each one is, and from which attempt.

The four LMS patterns follow published source code and third parties' notes, not a live LMS.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from autograder.lms.archives import Entry
from autograder.lms.downloads import blackboard, brightspace, canvas, moodle
from autograder.lms.downloads.plain import is_wrapped, read_plain
from autograder.lms.downloads.upload import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, WORK, Download

SYSTEMS = {BLACKBOARD: blackboard, MOODLE: moodle, BRIGHTSPACE: brightspace, CANVAS: canvas}


def read_layout(entries: list[Entry], own_names: Collection[str], ids: Collection[str]) -> Download:
    """Recognises which system made a download, and reads its names.

    `own_names` are those of the assignment and its notebooks; `ids`, the students known.
    """
    wanted = sum(entry.suffix in WORK for entry in entries)
    for view in _unwrappings(entries):
        for layout in SYSTEMS:
            download = _read_lms(layout, view)
            placed = sum(upload.entry.suffix in WORK for upload in download.uploads)
            # Canvas's pattern is loose enough to fit the odd file in a plain folder.
            if download.uploads and (layout != CANVAS or 2 * placed > wanted or not wanted):
                return download
    for view in _unwrappings(entries):
        if not is_wrapped(view, own_names, ids):
            break
    return read_plain(view, own_names, ids)


def _unwrappings(entries: list[Entry]) -> list[list[Entry]]:
    """The entries, then again with each folder that holds them all taken off."""
    views = [entries]
    while len({e.path.parts[0] for e in entries}) == 1 and all(e.path.parent.name for e in entries):
        entries = [replace(e, path=PurePosixPath(*e.path.parts[1:])) for e in entries]
        views.append(entries)
    return views


def _read_lms(layout: str, entries: list[Entry]) -> Download:
    download = Download(layout, [], {})
    matches = []
    for entry in entries:
        path = str(entry.path)
        if match := re.fullmatch(SYSTEMS[layout].PATTERN, path):
            matches.append((entry, match.groupdict()))
        elif (layout, path) != (BRIGHTSPACE, "index.html"):
            download.unplaced[path] = f"its name does not fit {layout}'s pattern"
    read_upload = SYSTEMS[layout].read_upload
    if layout == BLACKBOARD:
        read_upload = partial(read_upload, title=blackboard.find_title(matches))
    for entry, fields in matches:
        try:
            if fields["file"]:  # otherwise Blackboard's receipt
                download.uploads.append(
                    read_upload(entry, PurePosixPath(fields["file"]).name, fields)
                )
        except ValueError:
            download.unplaced[str(entry.path)] = f"cannot read the date {fields['time']!r}"
    return download
