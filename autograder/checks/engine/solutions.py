"""The reference functions of an instructor's notebook, and the points of each checked exercise.

A hidden test needs these in a plain kernel too, so this reads the file without importing nbgrader.
"""

import ast
import json
import re
from functools import cached_property, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from autograder.course import MATERIAL, NOTEBOOKS, Course
from autograder.errors import CourseError
from autograder.notebooks import roles
from autograder.notebooks.statements import statements

CHECK_CALL = re.compile(r"""^\s*check\(\s*["'](\w+)["']""", re.MULTILINE)


class Solutions:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.points: dict[str, float] = {}
        self.sources: dict[str, str] = {}  # the cells that define things, by grade_id
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"]):
            source = "".join(cell["source"])
            if roles.role(cell) is roles.Role.TEST:
                self.points |= dict.fromkeys(CHECK_CALL.findall(source), roles.points(cell) or 0.0)
            elif cell["cell_type"] == "code" and not roles.is_experiment(cell):
                self.sources[roles.grade_id(cell) or str(number)] = source

    @cached_property
    def reference(self) -> SimpleNamespace:
        """What the cells' imports, definitions and assignments make; nothing else is run."""
        namespace: dict[str, Any] = {"__name__": "reference"}
        for name, source in self.sources.items():
            nodes = [
                statement.node
                for statement in statements(source)
                if statement.is_definition or isinstance(statement.node, ast.Assign | ast.AnnAssign)
            ]
            try:
                exec(compile(ast.Module(nodes, []), f"<reference {name}>", "exec"), namespace)
            except Exception as error:
                raise CourseError(
                    f"The cell {name} of {self.path.name} raises {error!r} when the checks load "
                    "the solutions. If they don't need that cell, tag it `experiment`."
                ) from error
        return SimpleNamespace(**namespace)


def load_solutions(path: Path) -> Solutions:
    return _load(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=32)
def _load(path: Path, _modified: int) -> Solutions:
    return Solutions(path)


def notebook_checking(name: str, course: Course) -> Path:
    """The solution notebook that checks `name`, trying the working folder's assignment first."""
    for folder in (course.solutions, MATERIAL / "solutions"):
        paths = sorted(folder.glob(NOTEBOOKS))
        for path in sorted(paths, key=lambda path: path.parent.name != Path.cwd().name):
            if name in load_solutions(path).points:
                return path
    raise CourseError(f"No notebook in {course.solutions} has a test cell that checks {name!r}.")
