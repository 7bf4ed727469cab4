"""Disarm a graded notebook: Formgrader shows it unsanitised, in the marker's own session."""

import re
from html import escape
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode, from_dict

from autograder.notebooks.outputs import text_of
from autograder.reports.markup import as_markdown, render_markdown, sanitise

PICTURE_TYPES = ("image/png", "image/jpeg", "image/svg+xml")
# Formulas too, as Formgrader itself can draw them only with a script from the internet.
TAG_LINK_OR_FORMULA = re.compile(r"<|\]\(|\]:|\$")
PLAIN_WORD = re.compile(r"[\w-]+")


def sanitise_notebook(notebook: NotebookNode) -> None:
    """Keep the text, tables and pictures of every cell, and nothing that can run or load."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata = _known_metadata(cell.metadata)
        if cell.cell_type == "code":
            cell.execution_count = _count(cell.get("execution_count"))
            cell.outputs = [from_dict(_inert_output(output)) for output in cell.get("outputs", [])]
        elif cell.cell_type == "markdown":
            source = _with_pictures(cell.source, cell.pop("attachments", None) or {})
            if TAG_LINK_OR_FORMULA.search(source):
                cell.source = as_markdown(render_markdown(source))
        else:
            cell.pop("attachments", None)
            cell.cell_type = "markdown"
            cell.source = as_markdown(f"<pre>{escape(cell.source)}</pre>")


def _known_metadata(metadata: NotebookNode) -> NotebookNode:
    known = {key: metadata[key] for key in ("nbgrader", "deletable", "editable") if key in metadata}
    if isinstance(tags := metadata.get("tags"), list):
        known["tags"] = [tag for tag in tags if PLAIN_WORD.fullmatch(str(tag))]
    return from_dict(known)


def _with_pictures(source: str, attachments: dict[str, Any]) -> str:
    """Move pasted pictures into the text; the sanitiser then judges them like any other."""
    for name in sorted(attachments, key=len, reverse=True):
        for kind, content in attachments[name].items():
            address = f"data:{kind};base64,{''.join(text_of(content).split())}"
            for spelling in {name, quote(name)}:
                # Once only: many references to one large picture would multiply its size.
                source = source.replace(f"attachment:{spelling}", address, 1)
    return source


def _inert_output(output: NotebookNode) -> dict[str, Any]:
    kind = output.get("output_type")
    if kind == "stream":
        name = "stderr" if output.get("name") == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": text_of(output.get("text"))}
    if kind == "error":
        return {
            "output_type": kind,
            "ename": text_of(output.get("ename")),
            "evalue": text_of(output.get("evalue")),
            "traceback": [text_of(line) for line in output.get("traceback", [])],
        }
    shown = {"data": _inert_data(output.get("data", {})), "metadata": {}}
    if kind == "execute_result":
        count = _count(output.get("execution_count"))
        return {"output_type": kind, "execution_count": count, **shown}
    return {"output_type": "display_data", **shown}


def _inert_data(data: dict[str, Any]) -> dict[str, Any]:
    # nbconvert and our pages show SVG through <img>, where its scripts don't run.
    kept = {kind: text_of(data[kind]) for kind in ("text/plain", *PICTURE_TYPES) if kind in data}
    if "text/html" in data:
        html = sanitise(text_of(data["text/html"]))
    else:
        html = render_markdown(text_of(data.get("text/markdown") or data.get("text/latex")))
    if re.search(r"<img |(^|>)\s*[^<\s]", html):  # a scripted plot leaves only empty tags
        kept["text/html"] = html
    return kept or {"text/plain": "[interactive output removed]"}


def _count(value: object) -> int | None:
    return value if isinstance(value, int) else None
