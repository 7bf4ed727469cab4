"""The folder in `autograded/` that Formgrader shows: a view of one student's record.

Its `result.json` says which record it shows, so that a stale or missing view is made again.
"""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4.rwbase import rejoin_lines

from autograder.gradebook.fingerprint import Fingerprint
from autograder.gradebook.grades import StudentGrade
from autograder.gradebook.results import RESULT_FILE, SubmissionResult
from autograder.gradebook.tables import Bases, read_bases
from autograder.notebooks.selection import PICTURES, files_in

# Formgrader serves these from the marker's own session, so nothing that a browser would run.
SERVED = (*PICTURES, ".pdf", ".doc", ".docx", ".odt")
LARGEST_SERVED = 20 * 2**20


def write_notebooks(folder: Path, notebooks: dict[str, NotebookNode]) -> None:
    for name, notebook in notebooks.items():
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook))


def write_result(
    folder: Path, result: SubmissionResult, fingerprint: Fingerprint, bases: Bases
) -> None:
    answers = {
        notebook: {key: asdict(replace(basis, text="")) for key, basis in found.items()}
        for notebook, found in bases.items()
    }
    stored = asdict(result) | {"fingerprint": asdict(fingerprint), "answers": answers}
    (folder / RESULT_FILE).write_text(json.dumps(stored, indent=1))


def copy_served_files(sources: Iterable[Path], folder: Path) -> None:
    """Copies the pictures and documents that markers may want to open. The last source wins."""
    for source in sources:
        for path in filter(is_served, files_in(source)):
            copy = folder / path.relative_to(source)
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def is_served(path: Path) -> bool:
    return path.suffix.lower() in SERVED and path.stat().st_size < LARGEST_SERVED


def shows(folder: Path, grade: StudentGrade) -> bool:
    """Whether the folder is whole, and shows the result that is on record."""
    if not (grade.result and grade.fingerprint):
        return False
    stored, notebooks = _stored(folder), (folder / f"{n}.ipynb" for n in grade.result.notebooks)
    return (
        stored.get("fingerprint") == vars(grade.fingerprint)
        and SubmissionResult.from_dict(stored) == grade.result
        and all(path.is_file() and path.stat().st_size for path in notebooks)
    )


def shown_bases(folder: Path) -> Bases:
    """The answers that a marker sees in this folder. Empty if it doesn't say."""
    return read_bases(_stored(folder).get("answers", {}))


def read_notebooks(folder: Path, names: Iterable[str]) -> dict[str, NotebookNode]:
    """Reads graded notebooks unvalidated, which would take longer than writing their page."""
    texts = {name: (folder / f"{name}.ipynb").read_bytes() for name in names}
    return {
        n: rejoin_lines(json.loads(text, object_hook=NotebookNode)) for n, text in texts.items()
    }


def _stored(folder: Path) -> dict[str, Any]:
    try:
        return json.loads((folder / RESULT_FILE).read_bytes())
    except FileNotFoundError, ValueError:  # a power cut can leave it empty
        return {}
