"""Bring a class's work into submitted/<student>/<assignment>/, losing nothing on the way."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, tzinfo
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import whole_file
from autograder.gradebook.database import open_gradebook, transaction
from autograder.gradebook.participants import Participants
from autograder.gradebook.students import enrolled
from autograder.lms.archives import open_download
from autograder.lms.attempts import Attempt, latest_attempt
from autograder.lms.downloads.layouts import read_layout
from autograder.lms.downloads.upload import MOODLE, PLAIN, Download, Known, Upload
from autograder.lms.exchange import run_exchange
from autograder.lms.groups import SEVERAL, settle_work
from autograder.lms.mixup import other_assignment
from autograder.lms.owners import Owners, senders_by_owner
from autograder.lms.placing import Collection
from autograder.lms.roster import Roster
from autograder.lms.timing import timed
from autograder.lms.versions import Versions
from autograder.lms.worksheet import Worksheet


def collect_from_exchange(course: Course, assignment: str) -> Collection:
    course.source(assignment)
    if (root := course.config.Exchange.get("root")) and not Path(root).is_dir():
        raise CourseError(
            f"There is no exchange at {root} until `course release {assignment}` makes it. "
            f"For work from an LMS, name its download: `course collect {assignment} FILE.zip`."
        )
    return run_exchange(course, "Collect", assignment, update=True).collection


def collect_download(
    course: Course,
    assignment: str,
    source: Path,
    roster: Roster | None,
    zone: tzinfo,
    groups: bool | None = None,
) -> Collection:
    """Collects from an LMS's zip or from a folder. Doing it twice changes nothing.

    `groups` says whether to use groups; by default, unless they look like tutorials.
    """
    with open_gradebook(course) as gradebook:
        known = _known(course, gradebook, assignment, roster, groups is not False)
        download = _read_download(course, assignment, source, known)
        worksheet = Worksheet(roster if download.layout == MOODLE else None, zone)
        uploads, drafts = _by_sender(download, assignment, worksheet, zone)
        firsts = {sender: own[0] for sender, own in uploads.items()}

        def attempt_of(sender: str) -> Attempt:
            return latest_attempt(uploads[sender], known.own_names)

        if other := other_assignment(course.solutions, assignment, map(attempt_of, uploads)):
            raise CourseError(
                f"{source.name} holds work on {other}, not {assignment}, so nothing was collected."
            )
        collection = Collection(course, assignment, download.layout)
        with transaction(gradebook):
            people = Owners(course, gradebook, collection.ledger, roster)
            if worksheet.by_number:
                worksheet.require_match(list(firsts.values()), people.numbers_elsewhere())
            if groups is False:
                people.dissolve_groups()
            if roster:
                people.enrol_roster(roster, groups is not False)
            people.grant_extensions(worksheet)
            owners = people.of(download.layout, firsts)
            if groups is None:
                people.refuse_tutorial_groups(owners, lambda s: tuple(attempt_of(s).digests))
            collection.groups = len(people.participants.members())
            _keep_original(source, collection.ledger.folder)
        for group in settle_work(course, gradebook, collection.ledger):
            collection.remarks[group].append(SEVERAL)

    collection.unplaced = download.unplaced
    attempts = (
        (owner, _latest([attempt_of(s) for s in [s for s in own if s not in drafts] or own]))
        for owner, own in senders_by_owner(owners).items()
    )
    _place(collection, attempts, drafts, people.enrolment.remarks, Versions(course, assignment))
    return collection


def _place(
    collection: Collection,
    attempts: Iterable[tuple[str, Attempt]],
    drafts: set[str],
    remarks: dict[str, list[str]],
    versions: Versions,
) -> None:
    """Puts each owner's attempt in place, with the remarks from enrolling them."""
    try:
        for owner, attempt in attempts:
            versions.drop_earlier(attempt)
            attempt.remarks += remarks.pop(owner, [])
            (collection.withdraw if attempt.sender in drafts else collection.place)(owner, attempt)
    finally:
        collection.save()
    for student, left in remarks.items():
        collection.remarks[student] += left


def _known(
    course: Course, gradebook: Gradebook, assignment: str, roster: Roster | None, use_groups: bool
) -> Known:
    own_names = {assignment, *(path.stem for path in course.notebooks(assignment))}
    listed = roster.people if roster else []
    last_names = {s.lms_user_id: s.last_name or "" for s in enrolled(gradebook) if s.lms_user_id}
    last_names |= {person.lms_id: person.last_name for person in listed if person.lms_id}
    participants = Participants(gradebook, assignment)
    names = [participants.groups[group] for group in participants.members() if use_groups]
    names += [person.group for person in listed if person.group and use_groups]
    groups = {name.casefold(): name for name in names}.values()
    return Known(
        own_names, {student.id for student in gradebook.students}, last_names, list(groups)
    )


def _by_sender(
    download: Download, assignment: str, worksheet: Worksheet, zone: tzinfo
) -> tuple[dict[str, list[Upload]], set[str]]:
    """Each sender's uploads with their times, and the senders whose work is only a draft."""
    uploads, drafts = defaultdict(list), set()
    for upload in download.uploads:
        uploads[upload.sender].append(upload)
    for sender, own in uploads.items():
        if download.layout == MOODLE and (row := worksheet.submission_of(own[0])):
            uploads[sender] = [
                replace(u, time=row.time, written_time=row.written_time) for u in own
            ]
            drafts |= {sender} if row.is_draft else set()
        else:
            uploads[sender] = timed(own, download.layout, assignment, zone)
    return uploads, drafts


def _latest(attempts: list[Attempt]) -> Attempt:
    """The attempt that counts, of those that a group's members each handed in."""
    latest = max(
        attempts, key=lambda a: (a.has_notebook, a.time or datetime.min, a.order, a.sender)
    )
    if len(attempts) > 1 and len({tuple(attempt.digests) for attempt in attempts}) > 1:
        latest.remarks.append(f"{SEVERAL} It came from {latest.sender}.")
    return latest


def _read_download(course: Course, assignment: str, source: Path, known: Known) -> Download:
    download = read_layout(open_download(source), known)
    if download.layout == PLAIN:
        _drop_other_assignments(download, assignment, set(course.assignments) - {assignment})
    if not download.uploads:
        examples = "".join(
            f"\n  {path}: {why}" for path, why in list(download.unplaced.items())[:5]
        )
        raise CourseError(
            f"Found no one's work in {source.name}. Give the zip as your LMS or Gradescope makes "
            f"it, or a folder with a folder for each student.{examples}"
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
