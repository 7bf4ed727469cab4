"""Reruns a reference project in a real kernel, as a student would."""

import copy
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbconvert.preprocessors import CellExecutionError, ExecutePreprocessor
from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from autograder.checks.records.comparison import Finding, compare, require_records
from autograder.checks.records.resources import fetch, rerun_environment
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import whole_file
from autograder.notebooks.master import load_masters
from autograder.notebooks.roles import Role, grade_id, role
from autograder.runner.substitution import replaced

WIDGET = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True)
class Reproduction:
    path: Path
    rerun: NotebookNode
    findings: list[Finding]
    short: list[str]  # test cells in which the rerun doesn't earn full marks
    reworded: list[str]  # cells whose text or tables differ from the stored ones

    def store(self) -> None:
        """Replaces the reference notebook's outputs with the rerun's."""
        with whole_file(self.path) as draft:
            nbformat.write(self.rerun, draft)


def reproduce_project(course: Course, assignment: str, cached: bool) -> Iterator[Reproduction]:
    require_records(course, assignment)
    masters = load_masters(course, assignment)
    fetch(masters)
    # Inside the course, so that the test cells find its checks.
    with tempfile.TemporaryDirectory(prefix=".rerun-", dir=course.root) as scratch:
        folder = Path(shutil.copytree(course.source(assignment), Path(scratch, assignment)))
        environment = rerun_environment(None if cached else Path(scratch, "cache"))
        for master in masters:
            stored = nbformat.read(master.path, as_version=4)
            with replaced(os.environ, environment):
                rerun = _executed(stored, folder, master.path.name)
            pairs = zip(stored.cells, rerun.cells, strict=True)
            yield Reproduction(
                master.path,
                rerun,
                compare(master.path, stored.cells, rerun.cells),
                [_name(cell) for cell in rerun.cells if _falls_short(cell)],
                [_name(new) for old, new in pairs if _text(old) != _text(new)],
            )


def _executed(stored: NotebookNode, folder: Path, name: str) -> NotebookNode:
    notebook = copy.deepcopy(stored)
    kernel = ExecutePreprocessor(
        timeout=None,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        allow_error_names=["NoMarks"],
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        kernel.preprocess(notebook, {"metadata": {"path": str(folder)}})
    except CellExecutionError as error:
        raise CourseError(f"{name} stopped with {error.ename}: {error.evalue}") from error
    notebook.metadata = stored.metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _is_result(output)]
    return notebook


def _is_result(output: NotebookNode) -> bool:
    """Whether to keep an output: not a warning, which quotes local paths, nor a progress bar."""
    return output.get("name") != "stderr" and WIDGET not in output.get("data", {})


def _name(cell: NotebookNode) -> str:
    return str(grade_id(cell) or cell.get("id"))


def _falls_short(cell: NotebookNode) -> bool:
    if role(cell) is not Role.TEST:
        return False
    score, points = determine_grade(cell)
    return score != points


def _text(cell: NotebookNode) -> list[str]:
    outputs = cell.get("outputs", ())
    return [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
