"""A Gradescope zip's `run_autograder`, with no namespaces, on this machine's Python.

The fields are those of Gradescope's docs/specs.md (gradescope/autograder_samples, 6832253).
"""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from nbformat.v4 import new_markdown_cell

from autograder.course.creation import create_course
from autograder.notebooks import samples
from autograder.runner.limits import SANDBOXES
from tests.grader.helpers import PS1, command, master_of, ps1_cells, refusing, small_course
from tests.term.helpers import cell, configure, run


class Container:
    """The folder that Gradescope makes of a zip. The zip's own copy of the package runs in it."""

    def __init__(self, course, assignment, root, *options):
        self.root, self.master = root, master_of(course, assignment)
        self.zip = course.root / "autograder.zip"
        self.said = run(course, "gradescope", assignment, "-o", self.zip, *options).output
        shutil.unpack_archive(self.zip, root / "source")

    def upload(self, content, refused=("namespaces",), python=sys.executable):
        self.file = self.root / "submission" / "My work (1).ipynb"
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_text(content if type(content) is str else json.dumps(content))
        environment = os.environ | {
            "AUTOGRADER_ROOT": str(self.root),
            "AUTOGRADER_PYTHON": python,
            "PYTHONPATH": str(self.root / "source" / "package"),
        }
        script = [*refusing(*refused), "bash", self.root / "source" / "run_autograder"]
        self.log = subprocess.run(script, env=environment, capture_output=True, text=True)
        return json.loads((self.root / "results" / "results.json").read_text())


def scores(results):
    return {test["name"]: test.get("score") for test in results["tests"][1:]}


def has_no_score(results):
    return not any("score" in part for part in (results, *results["tests"]))


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    folder, cells = tmp_path_factory.mktemp("gradescope"), ps1_cells()
    cells[-1].metadata.tags = ["bonus"]
    cells.append(cell(new_markdown_cell, "essay", "Because.", grade=True, solution=True, points=4))
    course = small_course(folder / "course", cells, memory_mb=2048)
    configure(course, "c.Grading.sandbox = False")
    (course.root / "class.csv").write_text("id\nsample-student")
    return Container(course, PS1, folder / "autograder", "--after-deadline")


def test_the_zip_holds_two_scripts_and_nothing_of_the_class(container):
    with zipfile.ZipFile(container.zip) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            subprocess.run(["bash", "-n"], input=archive.read(script), check=True)
        assert {name for name in archive.namelist() if name.startswith("course/")} == {
            *("course/.course-secret", "course/nbgrader_config.py"),
            "course/solutions/ps1/ps1.ipynb",
        }
    assert container.zip.stat().st_mode & 0o077 == 0
    assert "points to 5." in container.said
    assert "written answers, worth 4." in container.said


def test_marks_wait_for_the_deadline_and_written_answers_for_a_person(container):
    wrong = {"double": "def double(x):\n    return x * x"}
    results = container.upload(samples.solved(container.master, wrong))
    assert scores(results) == {"double": 0, "centre": 3, "squares (bonus)": 5}
    assert results["score"] == 8
    received, *tests = results["tests"]
    assert [test["max_score"] for test in tests] == [2, 3, 0]
    assert {part["visibility"] for part in (results, *tests)} == {"after_due_date"}
    assert (received["visibility"], "score" in received) == ("visible", False)
    assert "Written answers, worth 4" in received["output"]
    assert results["output_format"] == results["test_output_format"] == "text"
    assert "7717" not in json.dumps(results)
    assert "Sandbox: landlock." in container.log.stdout


@pytest.mark.slow
def test_a_mark_lost_to_the_small_container_is_withheld(container):
    hungry = {"double": "def double(x):\n    bytearray(2**30)\n    return 2 * x"}
    results = container.upload(samples.solved(container.master, hungry))
    assert scores(results) == {"double": None, "centre": 3, "squares (bonus)": 5}
    assert "ran out of memory" in container.log.stdout


@pytest.mark.slow
def test_what_is_not_graded_has_a_cause_and_no_score(container):
    results = container.upload("%PDF-1.7")
    assert has_no_score(results)
    assert "a PDF" in results["output"]
    for trouble in ({"refused": SANDBOXES}, {"python": "false"}):
        results = container.upload(samples.solved(container.master), **trouble)
        assert has_no_score(results)
        assert "no mark against it" in results["output"]


@pytest.mark.slow
def test_a_shipped_assignment_gets_the_marks_and_mistakes_of_course_check(tmp_path):
    course = create_course(tmp_path / "course")
    configure(course, 'c.Course.book_url = "https://example.org/book/"')
    container = Container(course, "01-kmeans", tmp_path / "autograder")
    notebook = samples.solved(container.master)
    for each in notebook.cells:
        each.source = each.source.replace("argmin", "argmax")
    results = container.upload(notebook)
    (checked,) = json.loads(command(course, "course", "check", "--json", container.file).stdout)
    assert 0 < results["score"] == checked["score"] < checked["max_score"]
    for test, expected in zip(results["tests"][1:], checked["cells"].values(), strict=True):
        assert (test["score"], test["visibility"]) == (expected["score"], "visible")
        assert test["output"].startswith(expected["message"])
        assert (
            not expected["mistake"] or f"example.org/book/{expected['section']}" in test["output"]
        )
    assert any(expected["mistake"] for expected in checked["cells"].values())
