"""Makes a graded notebook safe to show: Formgrader does not sanitise what markers open."""

import re
from collections.abc import Collection
from html import escape
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode, from_dict

from autograder.notebooks.outputs import text_of
from autograder.reports.markup import as_markdown
from autograder.reports.renderer import Renderer

PICTURE_TYPES = ("image/png", "image/jpeg", "image/svg+xml")
ATTACHMENT = re.compile(r"""attachment:((?:[^()"<>\n]|\(\w*\)){1,300})""")
PLAIN_WORD = re.compile(r"[\w-]+")


def sanitise_notebook(notebook: NotebookNode, instructors: Collection[str] = ()) -> None:
    """Keeps the text, tables and pictures of every cell, and nothing that can run or load.

    Every text cell becomes HTML, so that Formgrader has no Markdown left to render without
    limits. `instructors` holds the texts that are the instructor's own.
    """
    renderer = Renderer(instructors)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata = _known_metadata(cell.metadata)
        if cell.cell_type == "code":
            cell.execution_count = _count(cell.get("execution_count"))
            outputs = cell.get("outputs", [])
            cell.outputs = [from_dict(_inert_output(output, renderer)) for output in outputs]
        elif cell.cell_type == "markdown":
            source = _with_pictures(cell.source, cell.pop("attachments", None) or {})
            cell.source = as_markdown(renderer.markdown(source)) if source.strip() else ""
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
    """Moves pasted pictures into the text; the sanitiser then judges them like any other."""
    # Each is used once only: many references to one large picture would multiply its size.
    unused = dict(attachments)

    def embedded(reference: re.Match[str]) -> str:
        name = reference[1].rstrip()
        for kind, content in (unused.pop(name, None) or unused.pop(unquote(name), {})).items():
            data = "".join(text_of(content).split())
            return f"data:{kind};base64,{data}{reference[1][len(name) :]}"
        return reference[0]

    return ATTACHMENT.sub(embedded, source) if unused else source


def _inert_output(output: NotebookNode, renderer: Renderer) -> dict[str, Any]:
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
    shown = {"data": _inert_data(output.get("data", {}), renderer), "metadata": {}}
    if kind == "execute_result":
        count = _count(output.get("execution_count"))
        return {"output_type": kind, "execution_count": count, **shown}
    return {"output_type": "display_data", **shown}


def _inert_data(data: dict[str, Any], renderer: Renderer) -> dict[str, Any]:
    # nbconvert and our pages show SVG through <img>, where its scripts don't run.
    kept = {kind: text_of(data[kind]) for kind in ("text/plain", *PICTURE_TYPES) if kind in data}
    if "text/html" in data:
        html = renderer.html(text_of(data["text/html"]))
    else:
        source = text_of(data.get("text/markdown") or data.get("text/latex"))
        html = source and renderer.markdown(source)
    if re.search(r"<img |(^|>)\s*[^<\s]", html):  # a scripted plot leaves only empty tags
        kept["text/html"] = html
    return kept or {"text/plain": "[interactive output removed]"}


def _count(value: object) -> int | None:
    return value if isinstance(value, int) else None
