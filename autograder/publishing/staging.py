"""Copy into an empty folder just what the book is built from, so that nothing else can leak."""

import copy
import re
import shutil
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode

from autograder.course import MATERIAL, Course
from autograder.notebooks.master import load_masters
from autograder.notebooks.private import PrivateFiles

BUNDLE_ZIP = "clustering-course.zip"
CLUTTER = shutil.ignore_patterns(".*", "__pycache__")
DELIMITER = re.compile(r"^(###|===) (BEGIN|END) (SOLUTION|MARK SCHEME).*$", re.M)
ASSIGNMENT_LINK = re.compile(r"\[([^\[\]]*)\]\(\.\./(exercises/[^)#]+)[^)]*\)")
BANNER = "Instructors' edition: it holds the solutions, hidden tests and rubrics. Keep it private."
BUNDLE_LINK = f'<a href="../{BUNDLE_ZIP}" download>{BUNDLE_ZIP}</a>'


def stage_book(course: Course, stage: Path, *, solutions: bool) -> list[str]:
    """Fills `stage` with the book's sources. Returns a line for each file that was held back."""
    shutil.copytree(_own_or_packaged(course, "book"), stage / "book", ignore=CLUTTER)
    shutil.copyfile(_own_or_packaged(course, "_toc.yml"), stage / "_toc.yml")
    _stage_configuration(course, stage, solutions)
    left_out = []
    for name in course.assignments:
        left_out += _stage_assignment(course, name, stage / "exercises" / name, solutions)
    for page in (stage / "book").glob("*.md"):
        text = ASSIGNMENT_LINK.sub(  # a link to a dropped assignment becomes plain text
            lambda link: link[0] if (stage / link[2]).exists() else link[1], page.read_text("utf-8")
        )
        if not solutions:  # only the students' edition has a bundle to link to
            text = text.replace(f"`{BUNDLE_ZIP}`", BUNDLE_LINK)
        page.write_text(text, "utf-8")
    return left_out


def _own_or_packaged(course: Course, name: str) -> Path:
    return course.root / name if (course.root / name).exists() else MATERIAL / name


def _stage_configuration(course: Course, stage: Path, solutions: bool) -> None:
    config = yaml.safe_load(_own_or_packaged(course, "_config.yml").read_text("utf-8"))
    sphinx = config.setdefault("sphinx", {}).setdefault("config", {})
    sphinx["nb_execution_raise_on_error"] = True  # or the site would show a traceback
    if solutions:
        sphinx.setdefault("html_theme_options", {})["announcement"] = BANNER
    (stage / "_config.yml").write_text(yaml.safe_dump(config))


def _stage_assignment(course: Course, assignment: str, folder: Path, solutions: bool) -> list[str]:
    """Makes the notebooks afresh, since a copy in the release folder may be stale, or worked in."""
    masters = load_masters(course, assignment)
    folder.mkdir(parents=True)
    left_out = PrivateFiles(course, masters).copy_public(course.source(assignment), folder)
    for master in masters:
        notebook = _worked(master.notebook) if solutions else master.released
        nbformat.write(notebook, folder / master.path.name)
    return left_out


def _worked(master: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(master)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # where a delimiter would become a heading
            cell.source = DELIMITER.sub("", cell.source)
    return notebook
