"""Reads records out of a notebook, trusting nothing in them, and tells whether they are stale."""

import ast
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from nbformat import NotebookNode

from autograder.notebooks.roles import Role, role
from clusterlab.provenance import normalised_code, parse
from clusterlab.records import MEDIA_TYPE, unpack
from clusterlab.sweeps import Run

MAX_RUNS = 300
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
RERUN = "Run the notebook from the top and save it before you hand it in."


class Unusable(Exception):
    """A record that can't be marked. The message is for the student."""

    def __init__(self, message: str, mistake: str) -> None:
        super().__init__(message)
        self.mistake = mistake

    @classmethod
    def missing(cls, name: str) -> Unusable:
        return cls(
            f'There is no record "{name}". The grader does not run experiments: it reads the '
            f'output that record("{name}", ...) leaves under the cell provided for it, so that '
            f"output must not be cleared. {RERUN}",
            "missing-record",
        )


@dataclass(frozen=True)
class Record:
    name: str
    practice: bool
    shape: tuple[int, ...]  # of the matrix that the experiment started from
    cell: str
    functions: dict[str, str]
    runs: list[Run]


def parse_record(text: str) -> Record:
    match _document(text):
        case {
            "name": str(name),
            "practice": bool(practice),
            "shape": [int(rows), *others],
            "cell": str(cell),
            "functions": dict(functions),
            "runs": list(runs),
        } if all(isinstance(n, int) for n in others) and all(
            isinstance(code, str) for code in functions.values()
        ):
            if len(runs) > MAX_RUNS:
                message = f"The record has {len(runs):,} runs, and the limit is {MAX_RUNS}."
                raise Unusable(message, "damaged-record")
            return Record(
                name, practice, (rows, *others), cell, functions, [_run(r, rows) for r in runs]
            )
    raise _damaged()


def _run(stored: Any, rows: int) -> Run:
    match stored:
        case {"settings": dict(settings), "labels": str(text)}:
            try:
                labels = unpack(text)
            except ValueError:
                raise _damaged() from None
            if len(labels) == rows > 0 and labels.min() >= -1:
                return Run(settings, labels)
    raise _damaged()


def _damaged() -> Unusable:
    return Unusable(f"The record is damaged and can't be read. {RERUN}", "damaged-record")


@lru_cache(maxsize=64)
def _document(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except ValueError, RecursionError:
        return {}
    return document if isinstance(document, dict) else {}


def _saved_texts(cells: Iterable[Any]) -> Iterator[tuple[int, Any, str]]:
    """For each record in the outputs: its cell's place, its name and its text."""
    for place, cell in enumerate(cells):
        for output in getattr(cell, "outputs", ()):
            if isinstance(text := output.get("data", {}).get(MEDIA_TYPE), str):
                yield place, _document(text).get("name"), text


def last_record(name: str, cells: Iterable[Any]) -> tuple[int, Record]:
    """The last record of that name, with the place of the cell that holds it."""
    saved = list(_saved_texts(cells))
    for place, found, text in reversed(saved):
        if found == name:
            return place, parse_record(text)
    if any(found is None and f'"name": "{name}"' in text for _, found, text in saved):
        raise _damaged()
    raise Unusable.missing(name)


def fresh_record(name: str, notebook: NotebookNode) -> Record:
    """The record, provided that the code which made it is still the notebook's code."""
    place, record = last_record(name, notebook.cells)
    cell = notebook.cells[place]
    changed = [
        f"`{function[:60]}`"
        for function, code in record.functions.items()
        if not _still_defined(function, code, notebook, place)
    ]
    if not _is_instructors(cell) and _normalised(record.cell) != _normalised(cell.source):
        changed.insert(0, "the cell that records it")
    if changed and not record.practice:
        raise Unusable(
            f"The record is stale: {' and '.join(changed[:4])} changed after the experiment ran, "
            f"so these labels did not come from the code that you handed in. {RERUN}",
            "stale-record",
        )
    return record


def _is_instructors(cell: NotebookNode) -> bool:
    """Whether a cell is locked, and so may have been mended since the student ran it."""
    return role(cell) in (Role.LOCKED, Role.TEST)


def _still_defined(name: str, code: str, notebook: NotebookNode, user: int) -> bool:
    """Whether `code` is the last definition above the cell at `user`, or the last of all."""
    cells = {n: cell for n, cell in enumerate(notebook.cells) if cell.cell_type == "code"}
    defining = [n for n, cell in cells.items() if name in _definitions(cell.source)]
    if not defining:  # or in syntax newer than this Python's
        return any(code.strip() in cell.source for cell in cells.values())
    above = [n for n in defining if n <= user]
    return any(
        _is_instructors(cells[n]) or _normalised(code) in _definitions(cells[n].source)[name]
        for n in (*above[-1:], defining[-1])
    )


@lru_cache(maxsize=512)
def _definitions(source: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    try:
        tree = parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node not in tree.body:
                found.setdefault(node.name, []).append(ast.unparse(node))
        # Of two at the top level, only the later one counts.
        for name, node in {n.name: n for n in tree.body if isinstance(n, ast.FunctionDef)}.items():
            found.setdefault(name, []).append(ast.unparse(node))
    except UNPARSABLE:
        return {}
    return found


def _normalised(source: str) -> str:
    try:
        return normalised_code(source)
    except UNPARSABLE:
        return source.strip()
