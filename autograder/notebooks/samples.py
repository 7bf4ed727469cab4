"""Sample submissions, made from an assignment's own solutions, for the demo and for tests."""

import copy
import json
import re
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from autograder.course import Course
from autograder.notebooks.master import Master
from autograder.notebooks.roles import Role

DELIMITER = re.compile(r"^.*### (BEGIN|END) SOLUTION.*\n?", re.M)
SAMPLE_ESSAY = "A sample answer, model-written, for a marker to read."


def blank(master: Master) -> NotebookNode:
    return copy.deepcopy(master.released)


def solved(master: Master, answers: Mapping[str, str] | None = None) -> NotebookNode:
    """The reference solutions, but for the cells that `answers` gives by grade id."""
    notebook, unused = blank(master), dict(answers or {})
    for node, cell in zip(notebook.cells, master.cells, strict=True):
        if cell.role is Role.ANSWER:
            node.source = (
                DELIMITER.sub("", cell.full.source).rstrip() if cell.is_code else SAMPLE_ESSAY
            )
        if cell.is_experiment and cell.is_code:
            node.outputs = copy.deepcopy(cell.full.outputs)
        node.source = unused.pop(str(cell.grade_id), node.source)
    if unused:
        raise KeyError(f"{master.name} has no cell {', '.join(unused)}")
    return notebook


def hand_in(course: Course, student: str, master: Master, notebook: NotebookNode) -> Path:
    """Puts the notebook where `course collect` would."""
    path = course.submitted(student, master.path.parent.name) / master.path.name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))
    return path
