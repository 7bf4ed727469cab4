"""An essay gets 0 with no marker only if nothing that was handed in could be it."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from tests.term.helpers import (
    QUIZ,
    answers,
    collect,
    copy_of,
    exported,
    for_markers,
    mark,
    resubmit,
    run,
    total,
    words,
)

ESSAY = "Zero is the identity of addition, so nothing <changes> here."
STUB = "YOUR ANSWER HERE"


def edit(place, text):
    return lambda cells: cells[place].update(source=text.format(cells[place].source))


def insert(place, cell):
    return lambda cells: cells.insert(place, cell)


PLACES = {
    "below the question": edit(-2, "{}\n\n" + ESSAY),
    "above the question": edit(-2, ESSAY + "\n\n{}"),
    "over the question": edit(-2, ESSAY),
    "within the question": edit(-2, f"Why does $x + 0$ {ESSAY} equal $x$?"),
    "a code cell below": insert(99, new_code_cell(ESSAY)),
    "a comment above": insert(-1, new_code_cell(f"# {ESSAY}")),
    "printed": insert(-2, new_code_cell(f"print({ESSAY!r})")),
    "a raw cell above": insert(-1, new_raw_cell(ESSAY)),
    "a comment in locked code": edit(-3, "{}\n# " + ESSAY),
    "a string at the top": insert(0, new_code_cell(repr(ESSAY))),
    "text at the top": insert(0, new_markdown_cell(ESSAY)),
}
FILES = {
    "answers.pdf": b"%PDF-1.7",
    "Answers.DOCX": b"PK",
    "photo of page 1.jpg": b"JFIF",
    "answers.txt": ESSAY.encode(),
    "answers.html": b"<script>window.ran = 1</script>",
    "essays.ipynb": nbformat.writes(new_notebook(cells=[new_markdown_cell(ESSAY)])),
}
NO_ESSAY = {
    "untouched": (lambda cells: None, {}),
    "emptied": (edit(-1, " "), {}),
    "empty cells": (insert(99, new_code_cell("")), {}),
    "far code": (insert(0, new_code_cell("import math")), {}),
    "data": (lambda cells: None, {"points.csv": "1,2", "helper.py": "pass"}),
}


def student(name):
    return name.replace(" ", "-").lower()


@pytest.fixture(scope="module")
def misplaced(released_once, tmp_path_factory):
    course, files = copy_of(released_once, tmp_path_factory.mktemp("essays") / "course"), {}
    cases = {name: (change, {}) for name, change in PLACES.items()} | NO_ESSAY
    cases |= {f"in {name}": (lambda cells: None, {name: FILES[name]}) for name in FILES}
    for name, (change, beside) in cases.items():
        notebook = nbformat.reads(answers(course, essay=STUB).decode(), 4)
        change(notebook.cells)
        for file, content in {"quiz.ipynb": nbformat.writes(notebook), **beside}.items():
            files[f"{student(name)}/{file}"] = content
    collect(course, files)
    run(course, "grade", QUIZ)
    return course, exported(course)


@pytest.mark.parametrize("place", PLACES)
def test_an_essay_in_another_cell_is_shown_to_a_marker(misplaced, place):
    course, rows = misplaced
    assert rows[student(place)]["status"] == "awaiting-marks"
    assert ESSAY in words(for_markers(course, student(place)))


@pytest.mark.parametrize("file", FILES)
def test_an_essay_in_another_file_is_named_to_a_marker(misplaced, file):
    course, rows = misplaced
    name = student(f"in {file}")
    notes = for_markers(course, name)
    assert rows[name]["status"] == "awaiting-marks" and file in words(notes)
    is_copied = (course.autograded(name, QUIZ) / file).exists()
    assert is_copied == bool(notes.find("a", string=file)) == (file in list(FILES)[:3])
    assert (ESSAY in words(notes)) == (file == "answers.txt")


@pytest.mark.parametrize("case", NO_ESSAY)
def test_no_essay_needs_no_marker(misplaced, case):
    row = misplaced[1][student(case)]
    assert (row["status"], row["score"]) == ("final", "7")


def test_a_new_document_is_marked_again(course):
    resubmit(course, "s", {"answers.pdf": b"%PDF first"}, essay="See the PDF.")
    mark(course, "s", 3)
    resubmit(course, "s", {"answers.pdf": b"%PDF first"}, essay="See the PDF.", double="x + x")
    assert total(course, "s") == ("final", "10")
    resubmit(course, "s", {"answers.pdf": b"%PDF second"}, essay="See the PDF.")
    assert total(course, "s") == ("awaiting-marks", "")
