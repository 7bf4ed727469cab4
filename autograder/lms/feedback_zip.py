"""Zips feedback for an LMS's bulk upload, each file in a form that opens for its student."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course import Course
from autograder.files import whole_file
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.ledger import Ledger, Receipt
from autograder.gradebook.participants import Participants
from autograder.lms.downloads.upload import CANVAS, MOODLE
from autograder.lms.feedback_notebook import page_as_notebook

MOODLE_ORDER = (
    "In Moodle, upload the grades first: after this zip, it skips an older worksheet's rows."
)


def zip_feedback(
    course: Course, assignment: str, pages: dict[str, Path], archive: Path
) -> list[str]:
    """Writes the zip, and returns what the instructor should know before uploading it."""
    receipts = Ledger.load(course, assignment).receipts
    with open_gradebook(course) as gradebook:
        participants = Participants(gradebook, assignment)
    members, stem, by_hand = participants.members(), f"{assignment}-feedback", []
    with whole_file(archive) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for owner, page in pages.items():
            receipt = receipts.get(owner) or Receipt("", "")
            by_hand += [] if _can_be_placed(receipt) else [owner]
            if receipt.layout == CANVAS and _can_be_placed(receipt):
                content = _for_canvas(page, stem, receipt.return_suffix)
                zipped.writestr(f"{receipt.return_prefix}{stem}{receipt.return_suffix}", content)
                continue
            for student, prefix in _recipients(owner, receipt, members.get(owner), participants):
                own = course.feedback(student, assignment) / page.name
                zipped.write(own, f"{prefix}{stem}.html")
    notes = [MOODLE_ORDER] * any(receipt.layout == MOODLE for receipt in receipts.values())
    if by_hand:
        notes.append(
            f"The LMS can't place these, so hand them back yourself: {', '.join(by_hand)}."
        )
    return notes


def _can_be_placed(receipt: Receipt) -> bool:
    """False for work in Canvas with no notebook, and for Moodle's default group."""
    if receipt.layout == CANVAS:
        return receipt.return_suffix in (".ipynb", ".zip")
    return receipt.layout != MOODLE or receipt.sender.rpartition("_")[2].isdigit()


def _recipients(
    owner: str, receipt: Receipt, members: list[str] | None, participants: Participants
) -> Iterator[tuple[str, str]]:
    """Whose page to add, and the start of its name. Moodle gives a group's to every member."""
    is_moodle = receipt.layout == MOODLE
    if is_moodle and not (members and receipt.sender.isdigit()):
        yield owner, receipt.return_prefix
        return
    for student in members or [owner]:
        if number := is_moodle and participants.rows[student].number:
            yield student, f"{student.replace('_', ' ')}_{number}_assignsubmission_file_"
        else:
            yield student, f"{student}_"


def _for_canvas(page: Path, stem: str, suffix: str) -> bytes:
    """The page as a notebook or in a zip, since Canvas names it after the file handed in."""
    if suffix == ".zip":
        with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as inner:
            inner.write(page, f"{stem}.html")
        return buffer.getvalue()
    return page_as_notebook(page.read_text("utf-8"))
