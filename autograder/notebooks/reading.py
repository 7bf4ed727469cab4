"""Reads a submitted file as a list of cells, forgiving everything that loses no work."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.notebooks.outputs import clean_outputs, mime_bundle, text_of
from autograder.runner.limits import MB

MAX_CELLS = 2000
ANY_SIZE = 1000  # megabytes, for a notebook that is the instructor's or was graded already
OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or a Word file",
    b"<": "a web page",
}
NOT_JSON = {
    rb"(?m)^<{7} ": "has an unresolved Git merge conflict in it, marked by <<<<<<<",
    rb"(?m)^(# %%|# In\[|(# )?jupyte(r|xt):|import \w|from [\w.]+ import |def \w+\()": (
        "is a Python script or a jupytext file, not a notebook. Save or convert it to .ipynb"
    ),
}


class Unreadable(Exception):
    """The message is the cause, worded to follow the file's name."""


@dataclass(eq=False)
class Cell:
    kind: str
    source: str
    grade_id: str = ""
    cell_id: str = ""
    outputs: list[NotebookNode] = field(default_factory=list)
    attachments: dict[str, NotebookNode] = field(default_factory=dict)


def read_cells(path: Path, max_mb: int) -> list[Cell]:
    try:
        if not path.is_file():
            raise Unreadable("is not a file")
        if path.stat().st_size > max_mb * MB:
            raise Unreadable(f"is larger than the limit of {max_mb} MB")
        return parse_cells(path.read_bytes())
    except OSError as error:
        raise Unreadable(f"can't be opened ({error.strerror})") from error


def parse_cells(data: bytes) -> list[Cell]:
    if not data.strip():
        raise Unreadable("is empty")
    for start, name in OTHER_FORMATS.items():
        if data.lstrip().startswith(start):
            raise Unreadable(f"is {name}, not a notebook")
    try:
        document = json.loads(data)
        if isinstance(document, dict) and "worksheets" in document:
            document = nbformat.reads(json.dumps(document), as_version=4)
        cells = document.get("cells") if isinstance(document, dict) else None
        if not isinstance(cells, list):
            raise Unreadable("is JSON, but not a notebook")
        if len(cells) > MAX_CELLS:
            raise Unreadable(f"has more than the limit of {MAX_CELLS} cells")
        return [_cell(cell) for cell in cells if isinstance(cell, dict)]
    except RecursionError:
        raise Unreadable("is nested too deeply to be a notebook") from None
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        cause = next((cause for sign, cause in NOT_JSON.items() if re.search(sign, data)), None)
        raise Unreadable(cause or f"is cut short, damaged or not a notebook ({error})") from error


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _cell(stored: dict[str, Any]) -> Cell:
    kind = stored.get("cell_type")
    attachments = stored.get("attachments")
    return Cell(
        kind=kind if kind in ("markdown", "raw") else "code",
        source=text_of(stored.get("source")).replace("\r\n", "\n"),
        grade_id=text_of(_field(stored, "metadata", "nbgrader", "grade_id")),
        cell_id=text_of(stored.get("id") or _field(stored, "metadata", "id")),
        outputs=clean_outputs(stored.get("outputs")),
        attachments={
            text_of(name): mime_bundle(bundle)
            for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
        },
    )
