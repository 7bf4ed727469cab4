"""The instructor's notebooks for an assignment, each beside the version that students get."""

import contextlib
import copy
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors

from autograder.course import Course
from autograder.errors import CourseError
from autograder.notebooks import roles
from autograder.notebooks.roles import Role

RELEASE_STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
)
AUTOTEST = re.compile(r"^\s*### *(HASHED +)?AUTOTEST", re.M)


@dataclass(frozen=True, eq=False)
class MasterCell:
    full: NotebookNode
    released: NotebookNode
    hidden_lines: frozenset[int]

    @cached_property
    def role(self) -> Role:
        return roles.role(self.full)

    @cached_property
    def grade_id(self) -> str | None:
        return roles.grade_id(self.full) or None

    @cached_property
    def points(self) -> float | None:
        """What the cell is worth, or None if it carries no marks."""
        return roles.points(self.full)

    @cached_property
    def is_code(self) -> bool:
        return self.full.cell_type == "code"

    @cached_property
    def is_experiment(self) -> bool:
        return roles.is_experiment(self.full)


@dataclass(frozen=True, eq=False)
class Master:
    path: Path
    notebook: NotebookNode
    released: NotebookNode
    cells: tuple[MasterCell, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def released_texts(self) -> frozenset[str]:
        """The source of every cell that students are given."""
        return frozenset(cell.source for cell in self.released.cells)

    @classmethod
    def load(cls, course: Course, path: Path) -> Master:
        config = course.config
        try:
            with contextlib.chdir(course.root):
                notebook = nbformat.read(path, as_version=4)
                notebook, _ = preprocessors.IncludeHeaderFooter(config=config)(notebook, {})
            preprocessors.CheckCellMetadata(config=config)(notebook, {})
            released = copy.deepcopy(notebook)
            for step in RELEASE_STEPS:
                released, _ = step(config=config)(released, {})
        except Exception as error:
            raise CourseError(f"{path} is not a valid nbgrader notebook: {error}") from error
        markers = preprocessors.ClearHiddenTests(config=config)
        cells = tuple(
            MasterCell(full, shown, _hidden_lines(full.source, markers))
            for full, shown in zip(notebook.cells, released.cells, strict=True)
        )
        return cls(path, notebook, released, cells)


def load_masters(course: Course, assignment: str) -> list[Master]:
    """An assignment's notebooks. Refuses one that can't be graded as it stands."""
    masters = [Master.load(course, path) for path in course.notebooks(assignment)]
    for master in masters:
        metadata = master.notebook.metadata
        language = metadata.get("kernelspec", {}).get("language")
        language = language or metadata.get("language_info", {}).get("name") or "python"
        if str(language).lower() != "python":
            raise CourseError(
                f"{master.path} is for a kernel that runs {language}. Only Python notebooks can be "
                "graded here, so use stock nbgrader for it, in a course of its own."
            )
        if any(c.role is Role.TEST and AUTOTEST.search(c.full.source) for c in master.cells):
            raise CourseError(
                f"{master.path} has AUTOTEST lines, which test nothing until they are expanded. "
                "Run `nbgrader generate_assignment --source_with_tests`, and use the notebook "
                "that it writes."
            )
    return masters


def _hidden_lines(source: str, markers: preprocessors.ClearHiddenTests) -> frozenset[int]:
    hidden, inside = set(), False
    for number, line in enumerate(source.split("\n")):
        inside = markers.begin_test_delimeter in line or inside
        if inside:
            hidden.add(number)
        inside = inside and markers.end_test_delimeter not in line
    return frozenset(hidden)
