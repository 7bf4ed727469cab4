"""Write students' attempts into the submitted folder, setting aside what they replace."""

import hashlib
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from autograder.course import Course
from autograder.files import whole_folder, write_whole
from autograder.gradebook.ledger import Ledger, Receipt
from autograder.lms.attempts import EXCHANGE_SECRET, TIMESTAMP, Attempt
from autograder.lms.downloads.upload import PLAIN

# The exchange returns feedback under the student's own name for the notebook.
HANDED_IN_AS = ".handed-in-as"


class Collection:
    """One run of collecting, and what there is to tell of it."""

    def __init__(self, course: Course, assignment: str, layout: str) -> None:
        self._course, self._assignment = course, assignment
        self._notebooks = [path.name for path in course.notebooks(assignment)]
        self.ledger = Ledger.load(course, assignment)
        self.layout = layout
        self.outcomes: Counter[str] = Counter()  # how many were new, replaced, ...
        self.remarks: dict[str, list[str]] = {}  # by student id
        self.unplaced: dict[str, str] = {}  # a path in the download, and why
        self.superseded = self.timed = self.untimed = 0

    def place(self, student: str, attempt: Attempt) -> None:
        """Put the attempt, whose time is in UTC, in place unless a later one is there."""
        folder = self._course.submitted(student, self._assignment)
        files = self._named_as_released(attempt.files)
        receipt = self.ledger.receipts.setdefault(student, Receipt(self.layout, attempt.sender))
        digest = _digest(attempt)
        if not folder.is_dir():
            outcome = "new"
        elif _held(folder) == files:
            outcome = "unchanged"
        elif digest in receipt.digests or self._is_older(attempt, folder, receipt):
            self.outcomes["kept"] += 1
            self.remarks[student] = ["What is on file is newer than this, and was kept."]
            return
        else:
            outcome = "replaced"
        stamp = {TIMESTAMP: f"{attempt.time} UTC".encode()} if attempt.time else {}
        if outcome != "unchanged":
            _write(folder, files | stamp, self.ledger.replaced(student))
        elif stamp:
            write_whole(folder / TIMESTAMP, stamp[TIMESTAMP])
        if self.layout != PLAIN:  # work that came by email still goes back through the LMS
            receipt.layout, receipt.sender = self.layout, attempt.sender
            receipt.order, receipt.return_prefix = attempt.order, attempt.return_prefix
        receipt.digests = sorted({*receipt.digests, digest})
        receipt.remarks = attempt.remarks
        self.outcomes[outcome] += 1
        self.superseded += attempt.superseded
        self.timed += attempt.time is not None
        self.untimed += not (folder / TIMESTAMP).exists()
        if attempt.remarks:
            self.remarks[student] = attempt.remarks

    def save(self) -> None:
        self.ledger.unplaced |= self.unplaced
        self.ledger.save()

    def _named_as_released(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Gives a lone notebook its released name, by which nbgrader's own commands look for it."""
        theirs = [name for name in files if name.lower().endswith(".ipynb")]
        if not len(theirs) == len(self._notebooks) == 1 or theirs == self._notebooks:
            return files
        if any(name.startswith(f"{self._notebooks[0]}/") for name in files):
            return files
        renamed = dict(files)
        renamed[self._notebooks[0]] = renamed.pop(theirs[0])
        if EXCHANGE_SECRET in files:
            renamed[HANDED_IN_AS] = Path(theirs[0]).name.encode()
        return renamed

    def _is_older(self, attempt: Attempt, folder: Path, receipt: Receipt) -> bool:
        if receipt.layout == self.layout and attempt.order < receipt.order:
            return True
        held_since = read_time(folder / TIMESTAMP)
        return bool(attempt.time and held_since and attempt.time < held_since)


def parse_time(stamp: bytes) -> datetime | None:
    """What a timestamp.txt says, in UTC."""
    from nbgrader.utils import parse_utc

    try:
        return parse_utc(stamp.decode().strip())
    except ValueError, OverflowError:
        return None


def read_time(path: Path) -> datetime | None:
    return parse_time(path.read_bytes()) if path.is_file() else None


def _digest(attempt: Attempt) -> str:
    files = sorted((name, hashlib.sha256(data).digest()) for name, data in attempt.files.items())
    return hashlib.sha256(ascii((attempt.time, attempt.order, files)).encode()).hexdigest()[:16]


def _held(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and path != folder / TIMESTAMP)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _write(folder: Path, files: dict[str, bytes], replaced: Path) -> None:
    """Makes `files` the content of `folder`, and moves what it held into `replaced`."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H-%M-%S.%f")
    with whole_folder(folder, keep_old_as=replaced / now) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
