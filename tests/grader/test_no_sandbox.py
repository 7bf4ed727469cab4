"""Where no sandbox can be set up, only the instructor's own code runs, unless told otherwise."""

import json
import subprocess

import pytest

from autograder.runner.limits import SANDBOXES
from tests.grader.helpers import BIN, PS1, hand_in_class, refusing


def run(course, *arguments):
    command = [*refusing(*SANDBOXES), BIN / "course", *arguments]
    return subprocess.run(command, cwd=course.root, capture_output=True, text=True)


@pytest.mark.slow
def test_grading_refuses_and_names_the_ways_forward(course):
    hand_in_class(course, 1)
    refused = run(course, "grade", PS1)
    assert refused.returncode == 1
    assert all(word in refused.stderr for word in (*SANDBOXES, "container", "--no-sandbox"))
    assert "Traceback" not in refused.stderr
    assert not list(course.root.glob("autograded/*"))
    assert run(course, "sandbox").returncode == 1
    notebook = "submitted/sample-000/ps1/ps1.ipynb"
    assert run(course, "check", notebook).returncode == 1
    chosen = run(course, "check", "--no-sandbox", "--json", notebook)
    assert json.loads(chosen.stdout)[0]["score"] == 10
    assert "Sandbox: none." in chosen.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", [("release", PS1), ("gradescope", PS1, "-o", "a.zip"), ("demo", "../demo")]
)
def test_the_instructors_own_code_needs_none(course, arguments):
    done = run(course, *arguments)
    assert done.returncode == 0, done.stderr
