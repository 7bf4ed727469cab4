"""Grades one class on an idle machine and again beside busy processes, and compares the marks.

    python -m tests.benchmarks.busy_machine 100 --busy 16 --timeout 10

The class is the sample one for 04-hierarchy-density. Every fourth student has a right
`agglomerate` in plain loops, and half of those have a wrong `merge_height` under it.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from autograder.course.creation import create_course
from autograder.publishing.release import release
from tests.benchmarks.sample_class import hand_in_class
from tests.grader.helpers import command, recorded
from tests.term.helpers import copy_of

ASSIGNMENT = "04-hierarchy-density"
WRONG_HELPER = """def merge_height(A, B, linkage):
    return np.linalg.norm(A[:, None] - B, axis=2).min()"""
PLAIN_LOOPS = """def agglomerate(X, n_clusters, linkage):
    clusters = [[i] for i in range(len(X))]
    while len(clusters) > n_clusters:
        best = None
        for a in range(len(clusters)):
            for b in range(a + 1, len(clusters)):
                height = merge_height(X[clusters[a]], X[clusters[b]], linkage)
                if best is None or height < best[0]:
                    best = height, a, b
        clusters[best[1]] += clusters.pop(best[2])
    labels = np.zeros(len(X), int)
    for label, members in enumerate(clusters):
        labels[members] = label
    return labels"""


@contextmanager
def busy_processes(count):
    """Each ends by itself if this process dies."""
    spin = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
    with ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", spin]))
            stack.callback(process.kill)
        yield


def add_slow_answers(course):
    for number, path in enumerate(sorted(course.root.glob("submitted/*/*/*.ipynb"))[::4]):
        notebook = json.loads(path.read_text())
        sources = {"agglomerate": PLAIN_LOOPS} | (
            {"merge_height": WRONG_HELPER} if number % 2 else {}
        )
        for cell in notebook["cells"]:
            name = cell["metadata"].get("nbgrader", {}).get("grade_id")
            cell["source"] = sources.get(name, cell["source"])
        path.write_text(json.dumps(notebook))


@click.command(help=__doc__)
@click.argument("size", type=int)
@click.option("--busy", default=16, help="How many processes spin beside the second run.")
@click.option("--timeout", default=10, help="Seconds for each cell and each test.")
def main(size, busy, timeout):
    with tempfile.TemporaryDirectory() as scratch:
        course = create_course(Path(scratch, "course"))
        release(course, ASSIGNMENT, validate=False)
        hand_in_class(course, ASSIGNMENT, size)
        add_slow_answers(course)
        marks = []
        for count in (0, busy):
            copy, began = copy_of(course, Path(scratch, f"beside {count}")), time.perf_counter()
            with busy_processes(count):
                said = command(copy, "course", "grade", ASSIGNMENT, "--timeout", timeout).stdout
            seconds, stopped = time.perf_counter() - began, said.count("time limit")
            print(f"Beside {count}: {seconds:.0f} s, {stopped} listed for a time-out", flush=True)
            marks.append(recorded(copy, ASSIGNMENT))
    differing = [student for student in marks[0] if marks[0][student] != marks[1][student]]
    print(f"The same marks for {size - len(differing)} of {size}.", *differing)
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
