"""What grading concludes: a result for each test cell and for each submission."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autograder.notebooks.status import Status

RESULT_FILE = "result.json"


@dataclass(frozen=True)
class CellResult:
    """`score` is None for an answer that awaits a marker. `message` is plain text."""

    score: float | None
    max_score: float
    message: str = ""
    mistake: str | None = None
    section: str | None = None  # a page and anchor, relative to the root of the built book
    is_written: bool = False  # marked by a person


@dataclass
class SubmissionResult:
    """Stored as `result.json` beside the graded notebooks. Only GRADED work has a score."""

    status: Status
    message: str = ""
    notebooks: dict[str, dict[str, CellResult]] = field(default_factory=dict)  # name, grade_id
    notes: list[str] = field(default_factory=list)  # repairs made; the student may see these
    attention: list[str] = field(default_factory=list)  # why a person should look
    fingerprint: str = ""  # of the submission, tests and limits that gave this result

    @property
    def cells(self) -> list[CellResult]:
        return [cell for cells in self.notebooks.values() for cell in cells.values()]

    @property
    def tests(self) -> dict[str, CellResult]:
        """The test cells by grade id, led by the notebook's name if there are several."""
        return {
            grade_id if len(self.notebooks) == 1 else f"{name}/{grade_id}": cell
            for name, cells in self.notebooks.items()
            for grade_id, cell in cells.items()
            if not cell.is_written
        }

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @classmethod
    def load(cls, folder: Path) -> SubmissionResult | None:
        """The result stored in an autograded folder, or None if there is none."""
        try:
            stored = json.loads((folder / RESULT_FILE).read_text())
        except (FileNotFoundError, ValueError):  # a power cut can leave it empty
            return None
        stored["status"] = Status(stored["status"])
        stored["notebooks"] = {
            name: {grade_id: CellResult(**cell) for grade_id, cell in cells.items()}
            for name, cells in stored["notebooks"].items()
        }
        return cls(**stored)
