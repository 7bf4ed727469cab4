"""Correct work keeps its marks, whatever an editor or a student did to the notebook."""

import copy
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.grader.helpers import place_of, with_cell

FULL = [2, 3, 5]
RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return x * x"


def test_the_solutions_earn_everything_and_a_blank_nothing(desk):
    assert desk.marks(desk.solved()) == FULL
    assert desk.marks(desk.blank()) == [0, 0, 0]


@pytest.mark.parametrize(("first", "last", "mark"), [(WRONG, RIGHT, 2), (RIGHT, WRONG, 0)])
def test_the_last_of_two_answer_cells_counts(desk, first, last, mark):
    notebook = desk.solved(double=last)
    place = place_of(notebook, "double")
    notebook.cells.insert(place, copy.deepcopy(notebook.cells[place]))
    notebook.cells[place].source = first
    assert desk.marks(notebook) == [mark, 3, 5]


def test_a_duplicated_test_cell_counts_once(desk):
    notebook = desk.solved()
    notebook.cells.append(copy.deepcopy(notebook.cells[-1]))
    assert desk.marks(notebook) == FULL


@pytest.mark.parametrize("junk", [{"schema_version": 99}, {"points": 500}, {"grade_id": ["x"]}])
def test_bad_metadata_is_ignored(desk, junk):
    notebook = desk.solved()
    for cell in notebook.cells:
        cell.metadata.nbgrader.update(junk)
    assert desk.marks(notebook) == FULL


@pytest.mark.parametrize(("source", "mark"), [(RIGHT, 2), (WRONG, 0)])
def test_deleted_tests_come_from_the_instructors_copy(desk, source, mark):
    notebook = desk.solved(double=source)
    notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith("test_")]
    graded = desk.grade(notebook)
    assert [test.score for test in graded.result.tests.values()] == [mark, 3, 5]
    assert "put back" in graded.result.notes[0]


def test_stripped_metadata(desk):
    notebook = desk.solved()
    notebook.metadata = {}
    for cell in notebook.cells:
        del cell["metadata"], cell["id"]
    assert desk.marks(notebook) == FULL


@pytest.mark.parametrize("before", ["imports", "double", "test_double", "centre", None])
def test_an_answer_in_a_new_cell_beats_the_leftover_stub(desk, before):
    stub = desk.blank().cells[2].source
    assert desk.marks(with_cell(desk.solved(double=stub), RIGHT, before)) == FULL


def test_an_answer_may_use_a_helper_written_further_down(desk):
    notebook = desk.solved(double="def double(x):\n    return times(x, TWO)")
    assert desk.marks(with_cell(notebook, "TWO = 2\ndef times(a, b):\n    return a * b")) == FULL


def test_a_default_argument_may_name_a_helper_written_further_down(desk):
    source = "def times(a, b):\n    return a * b\ndouble = lambda x, times=times: times(x, 2)"
    assert desk.marks(with_cell(desk.solved(double=""), source)) == FULL


def test_everything_in_one_cell_of_a_new_notebook(desk):
    answers = [
        cell.source for cell in desk.solved().cells if cell.id in ("double", "centre", "squares")
    ]
    assert desk.marks(new_notebook(cells=[new_code_cell("\n\n".join(answers))])) == FULL


def test_cells_in_reverse_order(desk):
    notebook = desk.solved()
    notebook.cells.reverse()
    assert desk.marks(notebook) == FULL


def test_a_function_whose_name_is_reused_later(desk):
    assert desk.marks(with_cell(desk.solved(), "double = double(4)")) == FULL


@pytest.mark.parametrize(
    "name", ["ps1 (1).ipynb", "PS1.IPYNB", "ps1.ipynb.txt", "Übung", "a/b.ipynb"]
)
def test_a_renamed_file_is_recognised(desk, name):
    assert desk.marks(desk.solved(), name=name) == FULL


def test_the_worked_copy_is_preferred_to_the_blank_original(desk):
    assert desk.marks(desk.blank(), beside={"ps1-Copy1.ipynb": desk.solved()}) == FULL


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings(desk, encoding):
    assert desk.marks(json.dumps(desk.solved(), indent=1).encode(encoding)) == FULL


def test_a_module_handed_in_beside_the_notebook(desk):
    notebook = desk.solved(double="from mine import double")
    assert desk.marks(notebook, beside={"mine.py": RIGHT.encode()}) == FULL


@pytest.mark.parametrize(
    "noise",
    [
        "import warnings; warnings.warn('careful')",
        "import sys; print('oh', file=sys.stderr)",
        "np.float64(1) / 0",
        "import matplotlib.pyplot as plt; plt.plot([x]); plt.close()",
    ],
)
def test_warnings_and_printing_cost_nothing(desk, noise):
    assert desk.marks(desk.solved(double=f"def double(x):\n    {noise}\n    return 2 * x")) == FULL


@pytest.mark.parametrize(
    "line", ["%%time", "%matplotlib inline", "!ls", "from google.colab import drive", "1 / 0"]
)
def test_a_line_above_the_answer_does_not_lose_it(desk, line):
    assert desk.marks(desk.solved(double=f"{line}\n{RIGHT}")) == FULL


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("def broken(:", "SyntaxError"),
        ("input()", "Error"),
        ("!pip install six", "not run"),
        ("%pip install six", "not run"),
        ("import google.colab", "No module named"),
    ],
)
def test_a_cell_that_cannot_run_leaves_the_rest_graded(desk, source, shown):
    assert shown in desk.printed_by(source)


def test_a_syntax_error_in_an_answer_is_named(desk):
    tests = desk.grade(desk.solved(double="def double(x)\n    return 2 * x")).result.tests
    assert [test.score for test in tests.values()] == [0, 3, 5]
    assert "SyntaxError" in tests["test_double"].message


def test_figures_are_kept_and_the_notebook_is_valid(desk):
    notebook = with_cell(desk.solved(), "import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    graded = desk.grade(notebook).notebooks["ps1"]
    nbformat.validate(json.loads(json.dumps(graded)))
    assert graded.cells[-1].outputs[0].data["image/png"].startswith("iVBOR")


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b'{"cells": [{"cell_type": "co', "unreadable", "cut short"),
        (b"%PDF-1.7\n", "unreadable", "a PDF"),
        (b"", "unreadable", "empty"),
        (b"[" * 100_000, "unreadable", "nested"),
        (b" " * 3_000_000, "unreadable", "limit of 2 MB"),
        ({"cells": [{}] * 2001}, "unreadable", "limit of 2000 cells"),
        (new_notebook(cells=[new_code_cell("def cube(x): ...")]), "wrong-assignment", "no assign"),
    ],
    ids=["truncated", "pdf", "empty", "nested", "huge", "many cells", "another assignment"],
)
def test_what_cannot_be_graded_gets_a_cause_and_no_score(desk, content, status, cause):
    result = desk.grade(content).result
    assert (result.status, result.cells) == (status, [])
    assert cause in result.message
