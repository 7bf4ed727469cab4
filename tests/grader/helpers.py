"""A ten-point nbgrader assignment that uses nothing of ours, and ways to hand it in."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course import Course
from autograder.course.creation import create_course
from autograder.course.settings import RunSettings
from autograder.gradebook.database import open_gradebook
from autograder.grading.jobs import Job
from autograder.grading.submission import grade
from autograder.notebooks import samples
from autograder.notebooks.master import load_masters
from autograder.publishing.release import release
from tests.term.helpers import cell, configure

PS1 = "ps1"
HIDDEN = ("7717", "15434", "8819", "6007")
BIN = Path(sys.executable).parent
LIMITS = {"cell_seconds": 1, "memory_mb": 300, "disk_mb": 16, "notebook_mb": 2}
# What a machine must lack for the grader to choose each kind of sandbox.
REFUSED = {"namespaces": (), "landlock": ("namespaces",), "chroot": ("namespaces", "landlock")}
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def answer(name, header, body):
    region = f"    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return cell(new_code_cell, name, f"{header}\n{region}", solution=True)


def hidden_test(name, visible, hidden, points):
    source = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return cell(new_code_cell, f"test_{name}", source, grade=True, locked=True, points=points)


def ps1_cells():
    return [
        cell(new_markdown_cell, "title", "# Problem set", locked=True),
        cell(new_code_cell, "imports", "import numpy as np", locked=True),
        answer("double", "def double(x):", "return x + x"),
        hidden_test("double", "assert double(2) == 4", "assert double(7717) == 15434", 2),
        answer("centre", "def centre(X):", "return X - X.mean(axis=0)"),
        hidden_test(
            "centre",
            "np.testing.assert_allclose(centre(np.ones((2, 1))), [[0], [0]])",
            "np.testing.assert_allclose(centre(np.array([[0.0], [8819]])), [[-4409.5], [4409.5]])",
            3,
        ),
        answer("squares", "def squares(n):", "return [i * i for i in range(n)]"),
        hidden_test(
            "squares", "assert squares(2) == [0, 1]", "assert len(squares(6007)) == 6007", 5
        ),
    ]


def write_assignment(course, name, cells):
    (course.solutions / name).mkdir(exist_ok=True)
    notebook = new_notebook(cells=cells, metadata=KERNEL)
    nbformat.write(notebook, course.solutions / name / f"{name}.ipynb")


def small_course(folder, cells=None, **limits):
    course = create_course(folder)
    for assignment in course.assignments:
        shutil.rmtree(course.solutions / assignment)
    for unused in ("book", "exercises"):
        shutil.rmtree(course.root / unused)
    write_assignment(course, PS1, cells or ps1_cells())
    configure(course, *(f"c.Grading.{key} = {most}" for key, most in (LIMITS | limits).items()))
    course = Course(course.root)
    release(course, PS1, validate=False)
    return course


def master_of(course, assignment=PS1):
    return load_masters(course, assignment)[0]


def place_of(notebook, grade_id):
    return next(n for n, each in enumerate(notebook.cells) if each.id == grade_id)


def with_cell(notebook, source, before=None):
    """Adds a code cell of the student's own, by default at the end."""
    place = place_of(notebook, before) if before else len(notebook.cells)
    notebook.cells.insert(place, new_code_cell(source))
    return notebook


def hand_in(course, student, content, name=f"{PS1}.ipynb", assignment=PS1):
    folder = course.submitted(student, assignment)
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content if type(content) is bytes else json.dumps(content).encode())
    return folder


class Desk:
    """Grades one notebook at a time in the real sandbox, storing nothing."""

    def __init__(self, course, assignment=PS1):
        self.course, self.assignment = course, assignment
        self.master = master_of(course, assignment)
        self.settings = RunSettings.of(course)

    def blank(self):
        return samples.blank(self.master)

    def solved(self, **answers):
        return samples.solved(self.master, answers)

    def grade(self, content, name=None, beside=()):
        shutil.rmtree(self.course.submitted("sample", self.assignment), ignore_errors=True)
        for file, data in {name or self.master.path.name: content, **dict(beside)}.items():
            folder = hand_in(self.course, "sample", data, file, self.assignment)
        return self.grade_folder(folder)

    def grade_folder(self, folder):
        return grade(Job(self.course.root, self.assignment, self.settings, folder))

    def marks(self, content, **options):
        result = self.grade(content, **options).result
        assert result.status == "graded", result
        return [test.score for test in result.tests.values()]

    def printed_by(self, source):
        """What a cell of the student's prints or raises. The answers must keep their marks."""
        graded = self.grade(with_cell(self.solved(), source, before="double"))
        assert [test.score for test in graded.result.tests.values()] == [2, 3, 5]
        (node,) = (each for each in graded.notebooks[PS1].cells if each.source == source)
        return "".join(output.get("text") or output.get("evalue", "") for output in node.outputs)


def command(course, program, *arguments, check=True):
    done = subprocess.run(
        [BIN / program, *map(str, arguments)], cwd=course.root, capture_output=True, text=True
    )
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


def refusing(*features):
    """The start of a command line that runs the rest without these features of the kernel."""
    script = Path(__file__).with_name("refusing.py")
    return [sys.executable, script, ",".join(features)] if features else []


def recorded(course, assignment=PS1):
    """Every automatic mark in the gradebook, as {student: {cell: mark}}."""
    with open_gradebook(course) as gradebook:
        return {
            submission.student_id: {
                f"{notebook.name}/{mark.name}": mark.auto_score
                for notebook in submission.notebooks
                for mark in notebook.grades
            }
            for submission in gradebook.assignment_submissions(assignment)
        }


def totals(course, assignment=PS1):
    marks = recorded(course, assignment)
    return {student: sum(mark or 0 for mark in cells.values()) for student, cells in marks.items()}


def hand_in_class(course, size):
    """Distinct notebooks with every mix of right and wrong answers. Returns the marks due."""
    wrong = {
        "double": ("def double(x):\n    return x * x", 2),
        "centre": ("def centre(X):\n    return X - X.max()", 3),
        "squares": ("def squares(n):\n    return [0, 1]", 5),
    }
    master, due = master_of(course), {}
    for number in range(size):
        chosen = [name for bit, name in enumerate(wrong) if number >> bit & 1]
        notebook = samples.solved(master, {name: wrong[name][0] for name in chosen})
        notebook.cells.append(new_code_cell(f"number = {number}", id="own"))
        hand_in(course, f"sample-{number:03}", notebook)
        due[f"sample-{number:03}"] = 10 - sum(wrong[name][1] for name in chosen)
    return due
