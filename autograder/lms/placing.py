"""Write students' attempts into the submitted folder, setting aside what they replace."""

import hashlib
import shutil
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from autograder.course import Course
from autograder.course.times import UnclearTime, course_zone, parse_timestamp
from autograder.files import whole_folder, write_whole
from autograder.gradebook.ledger import Ledger, Receipt
from autograder.lms.attempts import EXCHANGE_SECRET, NO_NOTEBOOK, TIMESTAMP, Attempt
from autograder.lms.downloads.upload import PLAIN
from autograder.notebooks.selection import files_in, is_notebook_name

# The exchange returns feedback under the student's own name for the notebook.
HANDED_IN_AS = ".handed-in-as"
DRAFT = "Moodle has this as a draft, not submitted for grading, so it was not collected."


class Version(NamedTuple):
    """What tells which of two pieces of one student's work counts."""

    has_notebook: bool
    time: datetime | None
    order: int  # 0 if unknown

    @classmethod
    def of(cls, attempt: Attempt) -> Version:
        return cls(attempt.has_notebook, attempt.time, attempt.order)

    @classmethod
    def on_file(cls, course: Course, folder: Path, order: int) -> Version:
        time = None
        with suppress(FileNotFoundError, UnclearTime):
            time = parse_timestamp((folder / TIMESTAMP).read_bytes(), course_zone(course))
        return cls(any(map(is_notebook_name, files_in(folder))), time, order)

    def beats(self, other: Version) -> bool:
        """Whether this is known to count before `other`: by having a notebook, or being later."""
        if self.has_notebook != other.has_notebook:
            return self.has_notebook
        if self.time and other.time and self.time != other.time:
            return self.time > other.time
        return self.order > other.order > 0


class Collection:
    """One run of collecting, and what there is to tell of it."""

    def __init__(self, course: Course, assignment: str, layout: str) -> None:
        self._course, self._assignment = course, assignment
        self._notebooks = [path.name for path in course.notebooks(assignment)]
        self.ledger = Ledger.load(course, assignment)
        self.layout = layout
        self.outcomes: Counter[str] = Counter()  # how many were new, replaced, ...
        self.remarks: dict[str, list[str]] = defaultdict(list)  # by student id
        self.unplaced: dict[str, str] = {}  # a path in the download, and why
        self.superseded = self.timed = self.untimed = self.groups = 0

    def place(self, student: str, attempt: Attempt) -> None:
        """Puts the attempt in place, unless what is there counts before it."""
        folder = self._course.submitted(student, self._assignment)
        files = self._named_as_released(attempt.files)
        receipt = self.ledger.receipts.setdefault(student, Receipt(self.layout, attempt.sender))
        held = Version.on_file(
            self._course, folder, receipt.order * (receipt.layout == self.layout)
        )
        is_same = folder.is_dir() and _held(folder) == files
        # Collected again in another zone, the same attempt has its time corrected.
        is_reread = is_same and attempt.time and attempt.written_time == receipt.written_time
        if folder.is_dir() and not is_reread and held.beats(Version.of(attempt)):
            return self._keep(student, attempt, held)
        if folder.is_dir() and not is_same and _digest(attempt) in receipt.digests:
            return self._keep(student, attempt, held)
        self.outcomes["unchanged" if is_same else "replaced" if folder.is_dir() else "new"] += 1
        stamp = {TIMESTAMP: f"{attempt.time} UTC".encode()} if attempt.time else {}
        if not is_same:
            _write(folder, files | stamp, self.ledger.replaced(student))
        elif stamp and not (held.time and receipt.time == str(attempt.time)):  # or it was edited
            write_whole(folder / TIMESTAMP, stamp[TIMESTAMP])
        self._note(receipt, attempt)
        self.untimed += not (folder / TIMESTAMP).exists()
        self.remarks[student] += attempt.remarks

    def withdraw(self, student: str, draft: Attempt) -> None:
        """Leaves a draft out, and sets it aside if it was collected before it was known as one."""
        folder = self._course.submitted(student, self._assignment)
        is_draft = _held(folder) == self._named_as_released(draft.files)
        if is_draft and not (folder / TIMESTAMP).exists():
            set_aside(folder, self.ledger.replaced(student))
        if not folder.exists():
            self.ledger.receipts[student] = Receipt(self.layout, draft.sender, remarks=[DRAFT])
        self.outcomes["left as a draft"] += 1
        self.remarks[student].append(DRAFT)

    def save(self) -> None:
        self.ledger.unplaced |= self.unplaced
        self.ledger.save()

    def _keep(self, student: str, attempt: Attempt, held: Version) -> None:
        self.outcomes["kept"] += 1
        is_later = Version.of(attempt).beats(held._replace(has_notebook=attempt.has_notebook))
        if is_later and held.has_notebook and not attempt.has_notebook:
            receipt = self.ledger.receipts[student]
            receipt.remarks = list(dict.fromkeys([*receipt.remarks, NO_NOTEBOOK]))
            self.remarks[student].append(NO_NOTEBOOK)
        else:
            self.remarks[student].append("What is on file is newer than this, and was kept.")

    def _note(self, receipt: Receipt, attempt: Attempt) -> None:
        if self.layout != PLAIN:  # work that came by email still goes back through the LMS
            receipt.layout, receipt.sender = self.layout, attempt.sender
            receipt.order, receipt.return_prefix = attempt.order, attempt.return_prefix
            receipt.return_suffix = attempt.return_suffix
        receipt.written_time, receipt.time = attempt.written_time, str(attempt.time)
        receipt.digests = sorted({*receipt.digests, _digest(attempt)})
        receipt.remarks = attempt.remarks
        self.superseded += attempt.superseded
        self.timed += attempt.time is not None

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


def set_aside(folder: Path, replaced: Path) -> None:
    """Moves a submission, if there is one, in among the student's replaced work."""
    if folder.exists():
        replaced.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, _next_in(replaced))


def _next_in(replaced: Path) -> Path:
    return replaced / datetime.now(UTC).strftime("%Y-%m-%dT%H-%M-%S.%f")


def _digest(attempt: Attempt) -> str:
    parts = attempt.time, attempt.order, attempt.digests
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _held(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and path != folder / TIMESTAMP)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _write(folder: Path, files: dict[str, bytes], replaced: Path) -> None:
    """Makes `files` the content of `folder`, and moves what it held into `replaced`."""
    with whole_folder(folder, keep_old_as=_next_in(replaced)) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
