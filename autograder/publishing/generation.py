"""Makes the students' copy of an assignment with nbgrader's steps, and records its cells."""

import contextlib
import copy
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.errors import CourseError
from autograder.files import whole_folder
from autograder.gradebook.assignments import find_or_add_assignment, save_cells
from autograder.gradebook.database import open_gradebook, transaction
from autograder.notebooks.master import Master
from autograder.notebooks.private import PrivateFiles


def generate(course: Course, assignment: str, converter: GenerateAssignment) -> list[str]:
    """Writes the release folder as `converter` is configured to. Returns what was left out.

    nbgrader's own loop would copy every file beside the notebooks, and delete the old folder and
    the gradebook's cells before it has the new ones.
    """
    masters = [Master.load(course, path) for path in course.notebooks(assignment)]
    folder = Path(
        converter.coursedir.format_path(converter.coursedir.release_directory, ".", assignment)
    )
    with course_lock(course), whole_folder(folder) as draft:
        left_out = PrivateFiles(course, masters).copy_public(course.source(assignment), draft)
        saved = {m.name: _convert(course, converter, m.path, draft) for m in masters}
        if not converter.no_database:
            with open_gradebook(course) as gradebook, transaction(gradebook) as session:
                save_cells(session, find_or_add_assignment(gradebook, assignment), saved)
    converter.set_permissions(assignment, ".")
    return left_out


def _convert(
    course: Course, converter: GenerateAssignment, path: Path, folder: Path
) -> NotebookNode:
    """Writes the students' notebook. Returns it as nbgrader saves it, with its hidden tests."""
    saved = []

    def keep(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        saved.append(copy.deepcopy(notebook))
        return notebook, resources

    exporter = NotebookExporter(parent=converter)
    for step in converter.preprocessors:
        exporter.register_preprocessor(keep if _saves_cells(step) else step)
    exporter.register_preprocessor(keep)
    names = {"student": ".", "assignment": path.parent.name, "notebook": path.stem}
    resources = {"nbgrader": names | {"db_url": course.directory.db_url}}
    try:
        with contextlib.chdir(course.root):
            text, _ = exporter.from_filename(str(path), resources)
    except Exception as error:  # the steps' errors share no base class
        raise CourseError(f"nbgrader could not release {path}: {error}") from error
    (folder / path.name).write_text(str(text), "utf-8")
    return saved[0]


def _saves_cells(step: object) -> bool:
    return step is SaveCells or (isinstance(step, str) and step.endswith(".SaveCells"))
