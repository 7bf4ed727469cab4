"""What grading concludes: a result for each test cell and for each submission."""

import math
from dataclasses import dataclass, field
from typing import Any

from autograder.notebooks.status import Status

NO_RESPONSE = "No response."
RESULT_FILE = "result.json"  # a copy of the record, beside the graded notebooks

Question = tuple[str, str]  # notebook, grade_id


@dataclass(frozen=True)
class CellResult:
    """One question's result. `score` is None if it awaits a marker; `message` is plain text."""

    score: float | None
    max_score: float
    message: str = ""
    mistake: str | None = None
    section: str | None = None  # a page and anchor, relative to the root of the built book
    is_written: bool = False  # marked by a person
    is_bonus: bool = False  # its points are outside the maximum
    is_passed: bool = False  # for a test, even one worth nothing


@dataclass
class SubmissionResult:
    """What grading one submission found. Only GRADED work has a score."""

    status: Status
    message: str = ""
    notebooks: dict[str, dict[str, CellResult]] = field(default_factory=dict)  # name, grade_id
    notes: list[str] = field(default_factory=list)  # repairs made; the student may see these
    attention: list[str] = field(default_factory=list)  # why a person should look

    @property
    def cells(self) -> list[CellResult]:
        return [cell for cells in self.notebooks.values() for cell in cells.values()]

    @property
    def questions(self) -> dict[Question, CellResult]:
        return {
            (notebook, grade_id): cell
            for notebook, cells in self.notebooks.items()
            for grade_id, cell in cells.items()
        }

    @property
    def automatic(self) -> float:
        """The marks that the tests gave."""
        return math.fsum(test.score or 0 for test in self.tests.values())

    @property
    def bonus_points(self) -> float:
        return math.fsum(cell.max_score for cell in self.cells if cell.is_bonus)

    @property
    def tests(self) -> dict[str, CellResult]:
        """The test cells by grade id, led by the notebook's name if there are several."""
        return {
            grade_id if len(self.notebooks) == 1 else f"{name}/{grade_id}": cell
            for name, cells in self.notebooks.items()
            for grade_id, cell in cells.items()
            if not cell.is_written
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> SubmissionResult:
        """The inverse of `dataclasses.asdict`. Other keys are passed over."""
        notebooks = {
            name: {grade_id: CellResult(**cell) for grade_id, cell in cells.items()}
            for name, cells in stored["notebooks"].items()
        }
        status = Status(stored["status"])
        return cls(status, stored["message"], notebooks, stored["notes"], stored["attention"])
