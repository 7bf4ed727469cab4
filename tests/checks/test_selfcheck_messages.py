"""What a beginner reads when a self-check fails."""

import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from clusterlab.selfcheck import SelfCheckFailed, selfcheck


def blank_helper():
    raise NotImplementedError()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("wcss", lambda *_: "10", "made of real numbers"),
        ("wcss", lambda *_: 10 + 5j, "made of real numbers"),
        ("lloyd", lambda *_: np.array(3.0), "a tuple of 2 things"),
        ("assign", lambda *_: blank_helper(), "^blank_helper has not been written.*run that cell"),
        ("assign", lambda *_: [0, 2], r"(?s)its shape is \(2,\).*expected: \[0, 1, 0\]"),
    ],
)
def test_the_message_names_the_fault(name, answer, message):
    with pytest.raises(SelfCheckFailed, match=message):
        selfcheck(name, answer)


def test_a_notebook_shows_the_students_line_and_none_of_ours(tmp_path):
    source = """from clusterlab.selfcheck import selfcheck
def assign(X, centers):
    return X - centers
selfcheck("assign", assign)"""
    notebook = new_notebook(cells=[new_code_cell(source)])
    NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    [error] = notebook.cells[0].outputs
    shown = "\n".join(error.traceback)
    assert error.ename == "SelfCheckFailed"
    assert "return X - centers" in shown and "assign([[0.0, 0.0], [3.0, 4.0]" in shown
    assert "clusterlab" not in shown
