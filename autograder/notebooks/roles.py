"""What a cell is for and what it is worth, read from nbgrader's metadata.

This imports no nbgrader, since a hidden test needs it in a plain kernel too.
"""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

EXPERIMENT, BONUS = "experiment", "bonus"  # cell tags

Node = Mapping[str, Any]  # a cell as a notebook file holds it


class Role(Enum):
    FREE = auto()  # students may change it
    LOCKED = auto()
    ANSWER = auto()
    TEST = auto()


def role(cell: Node) -> Role:
    flags = _flags(cell)
    if flags.get("solution"):
        return Role.ANSWER
    if flags.get("grade") and cell["cell_type"] == "code":
        return Role.TEST
    return Role.LOCKED if any(map(flags.get, ("locked", "grade", "task"))) else Role.FREE


def grade_id(cell: Node) -> str:
    """The cell's nbgrader id, or an empty string."""
    return _flags(cell).get("grade_id", "")


def points(cell: Node) -> float | None:
    """What the cell is worth, or None if it carries no marks."""
    flags = _flags(cell)
    return float(flags["points"]) if flags.get("grade") or flags.get("task") else None


def is_bonus(cell: Node) -> bool:
    """Whether the cell's points count outside the assignment's maximum."""
    return BONUS in cell["metadata"].get("tags", ()) and points(cell) is not None


def is_task(cell: Node) -> bool:
    return bool(_flags(cell).get("task"))


def is_marked_by_hand(cell: Node) -> bool:
    return points(cell) is not None and role(cell) is not Role.TEST


def is_experiment(cell: Node) -> bool:
    """Whether grading takes the cell's saved outputs instead of running it."""
    return EXPERIMENT in cell["metadata"].get("tags", ()) and role(cell) is not Role.TEST


def _flags(cell: Node) -> Node:
    return cell["metadata"].get("nbgrader", {})
