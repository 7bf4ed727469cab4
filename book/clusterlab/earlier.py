"""Brings functions that a student wrote in one notebook into the next."""

import ast
import linecache
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat

from clusterlab.provenance import normalised_code

DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef


def answers_from(notebook: str, *names: str) -> list[Callable[..., Any]]:
    """The functions of those names, as last saved in `notebook`.

    Its tests are skipped, and of its experiments only imports, definitions and constants are run.
    """
    if not Path(notebook).is_file():
        raise FileNotFoundError(
            f"{notebook} is not in {Path.cwd()}. Keep both notebooks of the project in one "
            "folder, under the names that they came with."
        )
    namespace: dict[str, Any] = {"__name__": Path(notebook).stem}
    for number, cell in enumerate(nbformat.read(notebook, as_version=4).cells):
        if cell.cell_type != "code" or cell.metadata.get("nbgrader", {}).get("grade"):
            continue
        try:
            statements = ast.parse(normalised_code(cell.source)).body
        except SyntaxError:
            continue  # it never ran there either
        ours = "nbgrader" in cell.metadata and "experiment" not in cell.metadata.get("tags", [])
        kept = [statement for statement in statements if _is_kept(statement, ours)]
        source, filename = "\n".join(map(ast.unparse, kept)) + "\n", f"{notebook}, cell {number}"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        exec(compile(source, filename, "exec"), namespace)
    if missing := [name for name in names if name not in namespace]:
        raise NameError(f"{notebook} does not define {', '.join(missing)}. Is it saved?")
    return [namespace[name] for name in names]


def _is_kept(statement: ast.stmt, in_answer_cell: bool) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return in_answer_cell or isinstance(statement.value, ast.Constant)
    return isinstance(statement, DEFINITIONS)
