"""Choose, from all that one student uploaded, the files to grade."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from pathlib import PurePosixPath

from autograder.errors import CourseError
from autograder.lms.archives import MAX_FILE, MB, READ_ERRORS, Entry, open_zip
from autograder.lms.downloads.upload import WORK, Upload

TIMESTAMP, EXCHANGE_SECRET = "timestamp.txt", "submission_secret.txt"
MAX_NAME = 50  # characters, so that any script fits a file system's 255 bytes
MAX_FILES = 500


@dataclass
class Attempt:
    sender: str  # the student, as the download knows them
    time: datetime | None = None
    order: int = 0  # higher is later; 0 where the layout doesn't say
    return_prefix: str = ""  # how to name a file that the LMS should hand back
    files: dict[str, bytes] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    superseded: int = 0  # files of earlier attempts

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
        """The files, shallowest first; only the notebooks if there are too many."""
        if len(entries) > MAX_FILES:
            self.leave_out(label, f"it has over {MAX_FILES} files, so only notebooks were taken")
            entries = [entry for entry in entries if entry.suffix == ".ipynb"]
        return sorted(entries, key=lambda entry: len(entry.path.parts))[:MAX_FILES]


def latest_attempt(uploads: list[Upload], own_names: Collection[str]) -> Attempt:
    uploads = sorted(uploads, key=lambda upload: (upload.time or datetime.min, upload.order))
    last = ([upload for upload in uploads if upload.entry.suffix in WORK] or uploads)[-1]
    attempt = Attempt(last.sender, last.time, last.order, last.return_prefix)
    if last.time != uploads[-1].time:
        attempt.remarks.append("The last attempt holds no notebook, so an earlier one was taken.")
    chosen = [upload for upload in uploads if upload.time == last.time]
    if last.order:
        stems = {*own_names, *(PurePosixPath(upload.name).stem for upload in chosen)}
        chosen = list({_first_name(upload.name, stems): upload for upload in chosen}.values())
    attempt.superseded = len(uploads) - len(chosen)
    for upload in chosen:
        _add(attempt, upload.entry, upload.name)
    return attempt


def _first_name(name: str, stems: Collection[str]) -> str:
    """Canvas renames a second upload of quiz.ipynb to quiz-1.ipynb; part-1 and part-2 are two."""
    path = PurePosixPath(name)
    stem = re.sub(r"-\d{1,2}$", "", path.stem)
    return stem + path.suffix if stem in stems else name


def _add(attempt: Attempt, entry: Entry, name: str) -> None:
    if (content := attempt.read(entry, entry.path)) is None:
        return
    if entry.suffix != ".zip":
        attempt.files[_free_name(name, attempt.files)] = content
        return
    try:
        inside = open_zip(BytesIO(content), name, len(content), MAX_FILE)
    except CourseError as error:  # one student's zip must not stop the class
        attempt.leave_out(entry.path, error.message)
        return
    for member in attempt.within_limit(inside, entry.path):
        if (content := attempt.read(member, entry.path / member.path)) is not None:
            attempt.files[_free_name(member.path.name, attempt.files)] = content


def _free_name(name: str, files: Collection[str]) -> str:
    path = PurePosixPath(name.lstrip(". ") or "file")
    stem, suffix = path.stem[:MAX_NAME], path.suffix[:10]
    # nbgrader believes these two files, so a student must not be able to supply them.
    used = {other.casefold() for other in (*files, TIMESTAMP, EXCHANGE_SECRET)}
    name, count = stem + suffix, 1
    while name.casefold() in used:
        count += 1
        name = f"{stem} ({count}){suffix}"
    return name
