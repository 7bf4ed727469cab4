"""`course grade` against stock `nbgrader autograde`, on the same notebooks and checks.

    python -m tests.benchmarks.grading 01-kmeans 60 300 3000 --stock 60

Our time is the whole command: start-up, gradebook, feedback pages and class report. Stock's leaves
out its start-up and feedback, and it is told to skip the experiment cells, as we do.
"""

import contextlib
import gc
import io
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import click
import psutil
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from autograder.course import CONFIG_FILE
from autograder.course.creation import create_course
from autograder.notebooks.roles import Role
from autograder.notebooks.samples import solved
from autograder.publishing.release import release
from tests.benchmarks.sample_class import hand_in_class
from tests.grader.helpers import BIN, master_of, recorded

STOCK = """c.CourseDirectory.course_id = "course"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
"""
SKIP_EXPERIMENTS = 'c.Execute.skip_cells_with_tag = "experiment"\n'


def bytes_held(process):
    """The memory of a process and its descendants, with shared pages counted once."""
    held = 0
    for each in (process, *process.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            held += each.memory_full_info().pss
    return held


def measured(course, program, *arguments):
    """Seconds on the clock, and the most megabytes that all its processes held at once."""
    began, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([BIN / program, *arguments], cwd=course.root, **quiet)
    while True:
        with contextlib.suppress(psutil.TimeoutExpired):
            assert process.wait(2) == 0, f"{program} failed in {course.root}"
            return time.perf_counter() - began, peak / 2**20
        peak = max(peak, bytes_held(process))


def first(course, size, folder):
    """A copy of the course with only its first submissions, linked and not copied."""
    shutil.copytree(course.root, folder, ignore=shutil.ignore_patterns("submitted"))
    for student in sorted((course.root / "submitted").iterdir())[:size]:
        shutil.copytree(student, folder / "submitted" / student.name, copy_function=os.link)
    return type(course)(folder)


def stock_seconds(course, assignment, every_cell):
    (course.root / CONFIG_FILE).write_text(STOCK if every_cell else STOCK + SKIP_EXPERIMENTS)
    whole, _ = measured(course, "nbgrader", "autograde", assignment)
    start_up, _ = measured(course, "nbgrader", "autograde", assignment)  # nothing is left to do
    return (whole - start_up) / len(course.submitters(assignment))


def forked_seconds(course, assignment):
    """The floor: only the cells and tests, in a fork of a warm process, on one core."""
    master = master_of(course, assignment)

    def run(sources):
        names = {}
        for cell, source in zip(master.cells, sources, strict=False):
            if cell.is_code and not cell.is_experiment:
                with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
                    exec(cell.full.source if cell.role is Role.TEST else source, names)

    paths = sorted(course.root.glob("submitted/*/*/*.ipynb"))
    notebooks = [[c["source"] for c in json.loads(path.read_text())["cells"]] for path in paths]
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    with contextlib.chdir(course.root), threadpool_limits(1):
        run(cell.source for cell in solved(master).cells)
        gc.freeze()
        began = time.perf_counter()
        for sources in notebooks:
            if not (child := os.fork()):
                run(sources)
                os._exit(0)
            os.waitpid(child, 0)
    del os.environ["NBGRADER_EXECUTION"]
    return (time.perf_counter() - began) / len(notebooks)


@click.command(help=__doc__)
@click.argument("assignment")
@click.argument("sizes", nargs=-1, type=int, required=True)
@click.option("--stock", default=60, help="How many of the submissions stock nbgrader grades.")
@click.option("--seed", default=0, help="Chooses the class.")
@click.option("--every-cell", is_flag=True, help="Stock runs the experiments too, as by default.")
def main(assignment, sizes, stock, seed, every_cell):
    with tempfile.TemporaryDirectory() as scratch:
        course = create_course(Path(scratch, "course"))
        release(course, assignment, validate=False)
        hand_in_class(course, assignment, max(*sizes, stock), seed)
        sample = first(course, stock, Path(scratch, "stock"))
        theirs = stock_seconds(sample, assignment, every_cell)
        marks, rows = recorded(sample, assignment), []
        for size in sizes:
            part = first(course, size, Path(scratch, "ours"))
            seconds, megabytes = measured(part, "course", "grade", assignment)
            ours = recorded(part, assignment)
            both = ours.keys() & marks.keys()
            same = f"{sum(ours[student] == marks[student] for student in both)} of {len(both)}"
            again, _ = measured(part, "course", "grade", assignment)
            rows.append(
                (size, seconds, seconds / size, theirs * size / seconds, megabytes, again, same)
            )
            shutil.rmtree(part.root)
        floor = forked_seconds(sample, assignment)
    print(f"{assignment}: stock {theirs:.2f} s each over {stock}; forked floor {floor:.3f} s each")
    columns = "class", "seconds", "each", "times stock", "peak MB", "second run", "same marks"
    print(tabulate(rows, columns, floatfmt=("", ".1f", ".3f", ".1f", ".0f", ".1f", "")))


if __name__ == "__main__":
    main()
