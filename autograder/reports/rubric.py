"""Puts each question's rubric, and any notes for its marker, under the student's answer."""

import re
from collections.abc import Mapping
from hashlib import sha256
from html import escape

from nbformat import NotebookNode

from autograder.notebooks.roles import Role, grade_id, is_marked_by_hand, role
from autograder.reports.markup import as_markdown
from autograder.reports.renderer import render_instructors

MARKERS_ONLY = "markers-only"  # a cell tag; feedback leaves these cells out
REGION = re.compile(r"BEGIN (SOLUTION|MARK SCHEME)[^\n]*\n(.*?)^[^\n]*END \1", re.S | re.M)
STYLE = "background:#fff8e1;border-left:4px solid #e69f00;padding:.6em 1em"


def add_rubrics(notebook: NotebookNode, master: NotebookNode, notes: Mapping[str, str]) -> None:
    """Adds cells for markers only. `notes` holds safe HTML, by grade id."""
    guides = {grade_id(cell): _guide(cell) for cell in master.cells if is_marked_by_hand(cell)}
    # Formgrader gives each score box its question's id, and the essays are a long scroll away.
    links = ", ".join(f'<a href="#{escape(name)}">{escape(name)}</a>' for name in guides)
    cells = [_markers_cell(f"<p>To mark by hand: {links}</p>", "contents")] if guides else []
    for cell in notebook.cells:
        if not is_for_markers(cell):
            cells.append(cell)
            name = grade_id(cell)
            if html := notes.get(name, "") + render_instructors(guides.pop(name, "")):
                cells.append(_markers_cell(html, f"rubric {name}"))
    notebook.cells = cells


def is_for_markers(cell: NotebookNode) -> bool:
    return MARKERS_ONLY in cell.metadata.get("tags", ())


def _guide(cell: NotebookNode) -> str:
    text = "\n\n".join(body for _, body in REGION.findall(cell.source))
    if not text and role(cell) is Role.ANSWER:
        text = cell.source  # with no delimiters, nbgrader takes the whole cell as the solution
    return f"```python\n{text}\n```" if cell.cell_type == "code" else text


def _markers_cell(html: str, name: str) -> NotebookNode:
    return NotebookNode(
        cell_type="markdown",
        id=sha256(name.encode()).hexdigest()[:16],
        metadata=NotebookNode(tags=[MARKERS_ONLY]),
        source=as_markdown(f"<p><strong>For markers only</strong></p>{html}", STYLE),
    )
