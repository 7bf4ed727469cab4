"""A two-run project on the digits, with its own checks, as an instructor might add one."""

from dataclasses import replace

from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.checks.records.registry import find_experiment
from tests.grader.helpers import PS1, Desk, answer, hidden_test, small_course
from tests.term.helpers import cell

IMPORTS = """import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from clusterlab.records import record
from clusterlab.sweeps import sweep"""
GROUP = "def group(k, seed=0):\n    return KMeans(k, n_init=3, random_state=seed).fit_predict(X)"
RUN = 'record("toy", sweep(group, k=[8, 10]), X)'
CHECKS = """
from pathlib import Path
from sklearn.datasets import load_digits
from autograder.checks.records.evidence import Evidence
from autograder.checks.records.experiment import Experiment

def check(run):
    run.follows_neighbours(0.3)
    run.has_clusters(run.settings["k"])
    run.within("V", 0.62, 0.8, "Cluster the pixels as they are.")
    run.is_fixed_point(0.97)

DIGITS = Evidence(Path(__file__).with_name("digits.npz"), lambda: load_digits(return_X_y=True), 40)
EXPERIMENTS = [Experiment("toy", evidence=DIGITS, check=check, runs=[{"k": 8}, {"k": 10}])]
"""


def experiment(name, source, **role):
    made = cell(new_code_cell, name, source, **role)
    made.metadata.tags = ["experiment"]
    return made


def toy_cells():
    test = 'from autograder.checks.records import check_record\ncheck_record("toy")'
    return [
        cell(new_markdown_cell, "title", "# Toy project", locked=True),
        cell(new_code_cell, "imports", IMPORTS, locked=True),
        experiment("load", "X, classes = load_digits(return_X_y=True)", locked=True),
        answer("group", *(line.strip() for line in GROUP.splitlines())),
        experiment("run", f"### BEGIN SOLUTION\n{RUN}\n### END SOLUTION", solution=True),
        hidden_test("toy", "# Marks the record.", test, 4),
    ]


def toy_course(folder, cells=None):
    course = small_course(folder, cells or toy_cells(), cell_seconds=30, memory_mb=1000)
    (course.root / "checks").mkdir(exist_ok=True)
    (course.root / "checks" / "experiments.py").write_text(CHECKS)
    find_experiment("toy", course.root).evidence.rebuild()
    return course


class Laptop(Desk):
    """Runs a student's notebook in full, and keeps the outputs as Jupyter would."""

    def __init__(self, course):
        super().__init__(course)
        self.settings = replace(self.settings, run_experiments=True)

    def ran(self, **answers):
        notebook = self.solved(**answers)
        for saved, run in zip(
            notebook.cells, self.grade(notebook).notebooks[PS1].cells, strict=True
        ):
            if saved.cell_type == "code":
                saved.outputs = run.outputs
        return notebook


def edited(notebook, **sources):
    for each in notebook.cells:
        each.source = sources.get(each.id, each.source)
    return notebook
