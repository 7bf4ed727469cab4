"""Every notebook runs under nbval, in a real kernel. The projects run in practice mode."""

import os
import shutil
import subprocess

import nbformat
import pytest

from autograder.course import MATERIAL, Course
from tests.grader.helpers import BIN


def validate(folder, **environment):
    done = subprocess.run(
        [BIN / "pytest", "-q", "--nbval-lax", "--nbval-current-env", "--tb=short"],
        cwd=folder,
        env=os.environ | {"CLUSTERLAB_PRACTICE": "1", **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-5000:]


@pytest.mark.parametrize(
    "assignment",
    [
        pytest.param(name, marks=[pytest.mark.slow] * name.endswith("project"))
        for name in Course(MATERIAL).assignments
    ],
)
def test_the_solutions_run_and_pass_their_tests(assignment, tmp_path):
    folder = shutil.copytree(MATERIAL / "solutions" / assignment, tmp_path / assignment)
    validate(folder, CLUSTERLAB_CACHE=str(tmp_path / "cache"))


@pytest.mark.slow
def test_the_students_notebooks_run_before_any_answer_is_written(tmp_path):
    """All but the experiments, which need the answers. Self-checks stay quiet when autograding."""
    for path in MATERIAL.glob("exercises/*/*.ipynb"):
        notebook = nbformat.read(path, 4)
        notebook.cells = [
            c for c in notebook.cells if "experiment" not in c.metadata.get("tags", ())
        ]
        nbformat.write(notebook, tmp_path / path.name)
    validate(tmp_path, NBGRADER_EXECUTION="autograde")
