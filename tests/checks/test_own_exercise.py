"""Follows docs/writing-an-exercise.md, with the very cells and commands that it shows."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course import MATERIAL
from autograder.course.creation import create_course
from tests.grader.helpers import command, place_of
from tests.term.helpers import cell

PAGE = (MATERIAL / "docs" / "writing-an-exercise.md").read_text()
BLOCKS = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
STATEMENT, SOLUTION, TEST, CHECK, RELEASE, WRONG, TRY, FEEDBACK = BLOCKS
LOOPS = """import math
def medoid(X):
    return max(range(len(X)), key=lambda i: -sum(math.dist(X[i], x) for x in X))"""
WRAPS = "medoid = lambda X: np.linalg.norm(X[:, None] - X, axis=2).sum(axis=1).argmin()"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("own") / "course")
    path = course.source("01-kmeans") / "01-kmeans.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells += [
        new_markdown_cell(STATEMENT),
        cell(new_code_cell, "medoid", SOLUTION, solution=True),
        cell(new_code_cell, "test_medoid", TEST, grade=True, locked=True, points=2),
    ]
    nbformat.write(notebook, path)
    (course.root / "checks").mkdir()
    (course.root / "checks" / "medoid.py").write_text(CHECK)
    command(course, *RELEASE.split())
    return course


def answered(course, file, source):
    notebook = nbformat.read(course.released("01-kmeans") / "01-kmeans.ipynb", 4)
    notebook.cells[place_of(notebook, "medoid")].source = source
    nbformat.write(notebook, course.root / file)
    return file


def test_the_feedback_is_as_the_page_shows(course):
    answered(course, "try.ipynb", WRONG)
    assert FEEDBACK in command(course, *TRY.split()).stdout


def test_another_style_earns_full_marks_and_a_missed_special_case_half(course):
    files = answered(course, "loops.ipynb", LOOPS), answered(course, "wraps.ipynb", WRAPS)
    reports = json.loads(command(course, "course", "check", "--json", *files).stdout)
    cells = [report["cells"]["test_medoid"] for report in reports]
    assert [(c["score"], c["mistake"]) for c in cells] == [(2, None), (1, "uint8-wraps")]


def test_release_says_where_a_missing_check_belongs(course):
    hidden = shutil.move(course.root / "checks", course.root / "elsewhere")
    refused = command(course, *RELEASE.split(), check=False)
    shutil.move(hidden, course.root / "checks")
    assert refused.returncode
    assert "checks/medoid.py" in refused.stderr
