"""Stores one graded submission: its record in the gradebook, and then the views of it."""

from datetime import datetime
from pathlib import Path

from autograder.course import Course
from autograder.course.times import UnclearTime, course_zone, parse_timestamp
from autograder.files import remove_folder, whole_folder
from autograder.gradebook.fingerprint import Fingerprint
from autograder.gradebook.recording import NewResult, Recorded, Recorder
from autograder.gradebook.results import SubmissionResult
from autograder.grading.jobs import Graded
from autograder.notebooks.master import Master
from autograder.notebooks.status import Status
from autograder.reports import graded_folder
from autograder.reports.feedback import remove_feedback, write_feedback
from autograder.reports.marker_notes import notes_on
from autograder.reports.rubric import add_rubrics
from autograder.reports.sanitising import sanitise_notebook


def store(
    course: Course,
    recorder: Recorder,
    masters: list[Master],
    student: str,
    graded: Graded,
    fingerprint: Fingerprint,
) -> None:
    """Records a result, and writes its graded notebooks and feedback.

    The old views go just before the commit and the new come after it. So no kill can leave a
    marker or a student looking at another result than the one on record.
    """
    source = masters[0].path.parent
    submitted = course.submitted(student, source.name)
    folder = course.autograded(student, source.name)
    try:
        timestamp = _timestamp(course, submitted)
    except UnclearTime as error:
        timestamp, cause = None, f"Its timestamp.txt needs correcting. {error.message}"
        graded = Graded(SubmissionResult(Status.UNREADABLE, cause))
    masters = [master for master in masters if master.name in graded.notebooks]
    for master in masters:
        sanitise_notebook(graded.notebooks[master.name], master.released_texts)
    new = NewResult(student, graded.result, fingerprint, graded.answers, timestamp)
    with whole_folder(folder) as draft:
        graded_folder.copy_served_files((submitted, source), draft)
        if timestamp:
            (draft / "timestamp.txt").write_bytes((submitted / "timestamp.txt").read_bytes())
        with recorder.recording(new, graded_folder.shown_bases(folder)) as recorded:
            for master in masters:
                notes = _notes(master.name, graded, recorded, submitted)
                add_rubrics(graded.notebooks[master.name], master.notebook, notes)
            graded_folder.write_notebooks(draft, graded.notebooks)
            graded_folder.write_result(draft, graded.result, fingerprint, recorded.bases)
            remove_feedback(course, source.name, recorded.grade)
            remove_folder(folder)
    write_feedback(course, source.name, recorded.grade, graded.notebooks)


def _notes(notebook: str, graded: Graded, recorded: Recorded, submitted: Path) -> dict[str, str]:
    """The notes for markers on each of a notebook's answers."""
    return {
        key: notes_on(
            answer, recorded.bases[notebook][key], recorded.earlier[notebook, key], submitted
        )
        for key, answer in graded.answers[notebook].items()
    }


def _timestamp(course: Course, submitted: Path) -> datetime | None:
    """When the work was handed in, if its folder says."""
    path = submitted / "timestamp.txt"
    return parse_timestamp(path.read_bytes(), course_zone(course)) if path.is_file() else None
