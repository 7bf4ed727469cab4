"""Stores one graded submission: gradebook, graded notebooks, feedback and result.

The result is removed first and written last, so a run that is killed in between does the
submission again.
"""

import json
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import parse_utc

from autograder.course import Course
from autograder.gradebook.grades import standing_of
from autograder.gradebook.recording import Recorder
from autograder.gradebook.results import RESULT_FILE, SubmissionResult
from autograder.grading.jobs import Graded
from autograder.notebooks.master import Master
from autograder.notebooks.reading import Unreadable, read_cells
from autograder.notebooks.roles import Role, grade_id
from autograder.notebooks.selection import files_in
from autograder.reports.feedback import write_feedback
from autograder.reports.rubric import add_rubrics
from autograder.reports.sanitising import sanitise_notebook

PICTURES = (".png", ".jpg", ".jpeg", ".gif")
LARGEST_PICTURE = 10 * 2**20


def store(
    course: Course, recorder: Recorder, masters: list[Master], student: str, graded: Graded
) -> None:
    assignment = masters[0].path.parent.name
    submitted, folder = (
        course.submitted(student, assignment),
        course.autograded(student, assignment),
    )
    result = graded.result
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RESULT_FILE).unlink(missing_ok=True)
    unchanged, blank = {}, {}
    for master in (master for master in masters if master.name in graded.notebooks):
        notebook = graded.notebooks[master.name]
        blank[master.name] = _blank_answers(notebook.cells, master)
        sanitise_notebook(notebook)
        add_rubrics(notebook, master.notebook)
        unchanged[master.name] = _unchanged(notebook.cells, master, folder / master.path.name)
    timestamp = _timestamp(submitted, result)
    submission = recorder.record(student, result, timestamp, unchanged, blank)
    for master in masters:
        if master.name in graded.notebooks:
            _write(folder / master.path.name, json.dumps(graded.notebooks[master.name]).encode())
        else:
            (folder / master.path.name).unlink(missing_ok=True)
    if timestamp:
        _write(folder / "timestamp.txt", (submitted / "timestamp.txt").read_bytes())
    for source in (submitted, masters[0].path.parent):
        _copy_pictures(source, folder)
    write_feedback(course, assignment, standing_of(submission, result), graded.notebooks)
    _write(folder / RESULT_FILE, result.to_json().encode())


def _by_grade_id(cells: list[NotebookNode]) -> dict[str, str]:
    return {grade_id(cell): cell.source for cell in cells}


def _blank_answers(cells: list[NotebookNode], master: Master) -> set[str]:
    sources = _by_grade_id(cells)
    answers = (cell for cell in master.cells if cell.role is Role.ANSWER)
    return {str(c.grade_id) for c in answers if sources[str(c.grade_id)] == c.released.source}


def _unchanged(cells: list[NotebookNode], master: Master, previous: Path) -> set[str]:
    """The graded cells that hold what a marker last saw. Only answers are the student's."""
    before = {}
    with suppress(Unreadable):
        before = {cell.grade_id: cell.source for cell in read_cells(previous, max_mb=1000)}
    now = _by_grade_id(cells)
    return {
        name
        for cell in master.cells
        if (name := cell.grade_id)
        and (cell.role is not Role.ANSWER or before.get(name) == now[name])
    }


def _timestamp(submitted: Path, result: SubmissionResult) -> datetime | None:
    try:
        return parse_utc((submitted / "timestamp.txt").read_text().strip())
    except FileNotFoundError:
        return None
    except (ValueError, OverflowError, OSError):
        result.attention.append("Its timestamp.txt is not a date, so it counts as on time.")
        return None


def _copy_pictures(source: Path, folder: Path) -> None:
    """For Markdown that shows them in Formgrader."""
    for path in files_in(source):
        if path.suffix.lower() in PICTURES:
            with suppress(OSError):
                if path.stat().st_size < LARGEST_PICTURE:
                    _write(folder / path.relative_to(source), path.read_bytes())


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    draft.write_bytes(data)
    os.replace(draft, path)
