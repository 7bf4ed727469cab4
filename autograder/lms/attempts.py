"""Choose, from all that one student uploaded, the files to grade."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from io import BytesIO
from itertools import groupby
from pathlib import PurePosixPath

from autograder.errors import CourseError
from autograder.lms.archives import MAX_FILE, MB, READ_ERRORS, Entry, open_zip
from autograder.lms.downloads.upload import Upload, is_work
from autograder.notebooks.selection import is_notebook_name

TIMESTAMP, EXCHANGE_SECRET = "timestamp.txt", "submission_secret.txt"
MAX_NAME = 50  # characters, so that any script fits a file system's 255 bytes
MAX_DEPTH = 8  # of folders
MAX_FILES = 500
ENVIRONMENTS = {"venv", "site-packages", "node_modules"}
NO_NOTEBOOK = "The last attempt holds no notebook, so an earlier one was taken."


@dataclass
class Attempt:
    sender: str  # the student, as the download knows them
    time: datetime | None = None  # in UTC
    written_time: str = ""
    order: int = 0  # higher is later; 0 where the layout doesn't say
    return_prefix: str = ""  # how to name a file that the LMS should hand back
    return_suffix: str = ""  # of the name that Canvas will give that file
    files: dict[str, bytes] = field(default_factory=dict)
    orders: dict[str, int] = field(default_factory=dict)  # of each file
    remarks: list[str] = field(default_factory=list)
    superseded: int = 0  # files of earlier attempts

    @property
    def has_notebook(self) -> bool:
        return any(is_notebook_name(PurePosixPath(name)) for name in self.files)

    @property
    def digests(self) -> list[tuple[str, bytes]]:
        return sorted((name, hashlib.sha256(data).digest()) for name, data in self.files.items())

    def leave_out(self, label: object, reason: str) -> None:
        self.remarks.append(f"Not collected: {label}: {reason.removesuffix('.')}.")

    def read(self, entry: Entry, label: object) -> bytes | None:
        """A file's content, or else None and a remark that says why."""
        if entry.size > MAX_FILE:
            self.leave_out(label, f"it is over the limit of {MAX_FILE // MB} MB")
            return None
        try:
            return entry.read()
        except READ_ERRORS as error:
            self.leave_out(label, f"it cannot be read ({error})")
            return None

    def within_limit(self, entries: list[Entry], label: object) -> list[Entry]:
        """The files, shallowest first, less any environment; only code if there are too many."""
        own = [entry for entry in entries if ENVIRONMENTS.isdisjoint(entry.path.parts[:-1])]
        if len(own) < len(entries):
            self.leave_out(label, "its installed packages are not needed")
        if len(own) > MAX_FILES:
            self.leave_out(label, f"it has over {MAX_FILES} files, so only code was taken")
            own = [entry for entry in own if is_work(entry) or entry.suffix == ".py"]
        return sorted(own, key=lambda entry: (len(entry.path.parts), not is_work(entry)))[
            :MAX_FILES
        ]


def latest_attempt(uploads: list[Upload], own_names: Collection[str]) -> Attempt:
    """The last attempt that holds a notebook, or else the very last."""
    uploads = sorted(uploads, key=lambda upload: (upload.time or datetime.min, upload.order))
    by_time = [list(same) for _, same in groupby(uploads, lambda upload: upload.time)]
    attempts = (_attempt(same, own_names) for same in reversed(by_time))
    attempt = next(attempts)
    if not attempt.has_notebook and (
        earlier := next((a for a in attempts if a.has_notebook), None)
    ):
        attempt = earlier
        attempt.remarks.append(NO_NOTEBOOK)
    attempt.superseded += sum(upload.time != attempt.time for upload in uploads)
    return attempt


def _attempt(uploads: list[Upload], own_names: Collection[str]) -> Attempt:
    last = ([upload for upload in uploads if is_work(upload.entry)] or uploads)[-1]
    attempt = Attempt(last.sender, last.time, last.written_time, last.order, last.return_prefix)
    attempt.return_suffix = ".ipynb" if is_notebook_name(last.entry.path) else last.entry.suffix
    attempt.remarks += filter(None, [last.remark])
    chosen = uploads
    if last.order:
        stems = {*own_names, *(PurePosixPath(upload.name).stem for upload in uploads)}
        chosen = list({_first_name(upload.name, stems): upload for upload in uploads}.values())
    attempt.superseded = len(uploads) - len(chosen)
    orders = {replace(u.entry, path=PurePosixPath(u.name)): u.order for u in chosen}
    taken = {TIMESTAMP, EXCHANGE_SECRET}  # nbgrader believes these, so no student may supply them
    for path, entry in _from_notebook(attempt.within_limit(list(orders), "the submission")):
        for name, content in _contents(attempt, path, entry):
            free = _free_name(name, taken)
            attempt.files[free], attempt.orders[free] = content, orders[entry]
    return attempt


def _first_name(name: str, stems: Collection[str]) -> str:
    """Canvas renames a second upload of quiz.ipynb to quiz-1.ipynb; part-1 and part-2 are two."""
    path = PurePosixPath(name)
    stem = re.sub(r"-\d{1,2}$", "", path.stem)
    return stem + path.suffix if stem in stems else name


def _from_notebook(entries: list[Entry]) -> list[tuple[PurePosixPath, Entry]]:
    """Each file's path as the first notebook would name it. Those outside its folder come last."""
    first = next(filter(is_work, entries), None)
    top = first.path.parent if first else PurePosixPath()
    inside = [(e.path.relative_to(top), e) for e in entries if e.path.is_relative_to(top)]
    return inside + [(e.path, e) for e in entries if not e.path.is_relative_to(top)]


def _contents(
    attempt: Attempt, path: PurePosixPath, entry: Entry
) -> list[tuple[PurePosixPath, bytes]]:
    """A file's path and content, or those of each file in it if it is a zip."""
    if (content := attempt.read(entry, entry.path)) is None:
        return []
    if entry.suffix != ".zip":
        return [(path, content)]
    try:
        inside = open_zip(BytesIO(content), path.name, len(content), MAX_FILE)
    except CourseError as error:  # one student's zip must not stop the class
        attempt.leave_out(entry.path, error.message)
        return []
    return [
        (name, data)
        for name, member in _from_notebook(attempt.within_limit(inside, entry.path))
        if (data := attempt.read(member, entry.path / member.path)) is not None
    ]


def _free_name(path: PurePosixPath, taken: set[str]) -> str:
    """A path that clashes with none in `taken`, to which it and its folders are added."""
    folder = ""
    for part in path.parts[:-1][:MAX_DEPTH]:
        folder += part.lstrip(". ")[:MAX_NAME] or "folder"
        while folder.casefold() in taken:
            folder += "_"
        folder += "/"
        taken.add(folder.casefold())
    path = PurePosixPath(path.name.lstrip(". ") or "file")
    stem, suffix = folder + path.stem[:MAX_NAME], path.suffix[:10]
    name, count = stem + suffix, 1
    while name.casefold() in taken or f"{name.casefold()}/" in taken:
        count += 1
        name = f"{stem} ({count}){suffix}"
    taken.add(name.casefold())
    return name
