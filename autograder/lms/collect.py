"""Bring a class's work into submitted/<student>/<assignment>/, losing nothing on the way."""

import hashlib
import shutil
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import whole_file
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.deadlines import to_utc
from autograder.lms.archives import open_download
from autograder.lms.attempts import TIMESTAMP, Attempt, latest_attempt
from autograder.lms.downloads.layouts import read_layout
from autograder.lms.downloads.upload import MOODLE, PLAIN, Download, Upload
from autograder.lms.exchange import run_exchange
from autograder.lms.matching import enrol_senders
from autograder.lms.mixup import other_assignment
from autograder.lms.placing import Collection, parse_time
from autograder.lms.roster import Roster

MOODLE_TIMES = (
    *("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M"),
    *("%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"),  # not 01/03/2027, which could be either date
)
LATE_IN_CANVAS = "Canvas marks it late but gives no time, so any penalty is left to Canvas."


def collect_from_exchange(course: Course, assignment: str) -> Collection:
    course.source(assignment)
    if (root := course.config.Exchange.get("root")) and not Path(root).is_dir():
        raise CourseError(
            f"There is no exchange at {root} until `course release {assignment}` makes it. "
            f"For work from an LMS, name its download: `course collect {assignment} FILE.zip`."
        )
    return run_exchange(course, "Collect", assignment, update=True).collection


def collect_download(
    course: Course, assignment: str, source: Path, roster: Roster | None, zone: tzinfo
) -> Collection:
    """Collect from an LMS's zip or from a folder. Doing it twice changes nothing."""
    own_names = {assignment, *(path.stem for path in course.notebooks(assignment))}
    download = _read_download(course, assignment, source, own_names)
    collection = Collection(course, assignment, download.layout)
    collection.unplaced = download.unplaced
    by_sender: dict[str, list[Upload]] = defaultdict(list)
    for upload in download.uploads:
        by_sender[upload.sender].append(upload)
    attempts = (latest_attempt(uploads, own_names) for uploads in by_sender.values())
    if other := other_assignment(course.solutions, assignment, attempts):
        raise CourseError(
            f"{source.name} holds work on {other}, not {assignment}, so nothing was collected."
        )
    senders = {sender: uploads[0].person for sender, uploads in by_sender.items()}
    students, strangers = enrol_senders(course, collection.ledger, download.layout, senders, roster)
    _keep_original(source, collection.ledger.folder)

    rows = {row.person.participant: row.cells for row in roster.rows} if roster else {}
    try:
        for sender, uploads in by_sender.items():
            stamps = [u for u in uploads if download.layout == PLAIN and u.name == TIMESTAMP]
            attempt = latest_attempt([u for u in uploads if u not in stamps] or uploads, own_names)
            if stamps:
                _read_timestamp(attempt, stamps[0])
            elif download.layout == MOODLE:
                _read_moodle_time(attempt, rows.get(sender, {}).get("lastmodifiedsubmission", ""))
            attempt.time = attempt.time and to_utc(attempt.time, zone)
            if any(upload.late and upload.order == attempt.order for upload in uploads):
                attempt.remarks.append(LATE_IN_CANVAS)
            if sender in strangers:
                attempt.remarks.append("Matches no one in the class list, so was added as new.")
            collection.place(students[sender], attempt)
    finally:
        collection.save()
    return collection


def _read_download(course: Course, assignment: str, source: Path, own_names: set[str]) -> Download:
    entries = open_download(source)
    with open_gradebook(course) as gradebook:
        download = read_layout(entries, own_names, {student.id for student in gradebook.students})
    if download.layout == PLAIN:
        _drop_other_assignments(download, assignment, set(course.assignments) - {assignment})
    if not download.uploads:
        examples = "".join(
            f"\n  {path}: {why}" for path, why in list(download.unplaced.items())[:5]
        )
        raise CourseError(
            f"Found no one's work in {source.name}. Give the zip as Canvas, Moodle, Blackboard or "
            f"Brightspace makes it, or a folder with a folder for each student.{examples}"
        )
    return download


def _drop_other_assignments(download: Download, assignment: str, others: set[str]) -> None:
    """Leaves out other assignments' files, in a tree that has them all under each student."""
    if not any(assignment in upload.entry.path.parts for upload in download.uploads):
        return
    uploads, download.uploads = download.uploads, []
    for upload in uploads:
        if elsewhere := others.intersection(upload.entry.path.parts[1:2]):
            download.unplaced[f"{upload.sender}/{elsewhere.pop()}"] = "it is another assignment"
        else:
            download.uploads.append(upload)


def _keep_original(source: Path, folder: Path) -> None:
    """Copies a zip into `folder`, unless a whole copy is there under any name."""
    if source.is_file():
        with source.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:8]
        folder.mkdir(parents=True, exist_ok=True)
        kept = next(folder.glob(f"{digest}-*"), folder / f"{digest}-{source.name}")
        if not kept.exists() or kept.stat().st_size != source.stat().st_size:
            with whole_file(kept) as draft:
                shutil.copyfile(source, draft)


def _read_timestamp(attempt: Attempt, stamp: Upload) -> None:
    if time := parse_time(attempt.read(stamp.entry, stamp.entry.path) or b""):
        attempt.time = time.replace(tzinfo=UTC)
    else:
        attempt.leave_out(stamp.entry.path, "it does not hold a time")


def _read_moodle_time(attempt: Attempt, text: str) -> None:
    for pattern in MOODLE_TIMES:
        with suppress(ValueError):
            attempt.time = datetime.strptime(" ".join(text.split()), pattern)
            return
    if text.strip("-"):
        attempt.remarks.append(f"Cannot read the worksheet's time {text!r}, so no penalty applies.")
