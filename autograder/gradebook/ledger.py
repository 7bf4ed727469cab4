"""What was collected, kept with the downloads in originals/<assignment>/."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autograder.course import Course
from autograder.files import write_whole

LEDGER_FILE = "collected.json"


@dataclass
class Receipt:
    """What is remembered of a student's latest `Attempt`."""

    layout: str
    sender: str
    order: int = 0
    return_prefix: str = ""
    digests: list[str] = field(default_factory=list)  # of every attempt collected so far
    remarks: list[str] = field(default_factory=list)
    return_suffix: str = ".ipynb"
    written_time: str = ""  # as the download gave it
    time: str = ""  # and as that was read, in UTC


@dataclass
class Ledger:
    folder: Path
    receipts: dict[str, Receipt] = field(default_factory=dict)  # by student id
    unplaced: dict[str, str] = field(default_factory=dict)  # path in a download, and why

    @classmethod
    def load(cls, course: Course, assignment: str) -> Ledger:
        folder = course.root / "originals" / assignment
        if not (folder / LEDGER_FILE).is_file():
            return cls(folder)
        stored = json.loads((folder / LEDGER_FILE).read_text())
        receipts = {student: Receipt(**receipt) for student, receipt in stored["receipts"].items()}
        return cls(folder, receipts, stored["unplaced"])

    @property
    def assignment(self) -> str:
        return self.folder.name

    def save(self) -> None:
        receipts = {student: asdict(receipt) for student, receipt in self.receipts.items()}
        stored = {"receipts": receipts, "unplaced": self.unplaced}
        write_whole(self.folder / LEDGER_FILE, json.dumps(stored, indent=1).encode())

    def replaced(self, student: str) -> Path:
        """The folder that holds a folder for each version of the student's work but the latest."""
        return self.folder / "replaced" / student

    def senders(self, layout: str) -> dict[str, str]:
        """The student id behind each sender seen so far in this layout."""
        return {r.sender: student for student, r in self.receipts.items() if r.layout == layout}
