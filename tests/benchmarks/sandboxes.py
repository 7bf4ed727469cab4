"""`course grade` under each kind of sandbox, on the same class. Run it as root, for the chroot.

python -m tests.benchmarks.sandboxes 01-kmeans 03-metrics --size 60
"""

import shutil
import tempfile
from pathlib import Path

import click
from tabulate import tabulate

from autograder.course.creation import create_course
from autograder.publishing.release import release
from autograder.runner.limits import SANDBOXES
from tests.benchmarks.grading import first, measured
from tests.benchmarks.sample_class import hand_in_class
from tests.grader.helpers import command, recorded
from tests.term.helpers import configure


@click.command(help=__doc__)
@click.argument("assignments", nargs=-1, required=True)
@click.option("--size", default=60)
@click.option("--rounds", default=3, help="The kinds take turns, and each one's best time counts.")
def main(assignments, size, rounds):
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        course = create_course(Path(scratch, "course"))
        command(course, "course", "sandbox", "--runners", 3)
        for assignment in assignments:
            release(course, assignment, validate=False)
            hand_in_class(course, assignment, size)
            seconds, marks = {kind: [] for kind in SANDBOXES}, []
            for kind in SANDBOXES * rounds:
                copy = first(course, size, Path(scratch, "copy"))
                configure(copy, f"c.Grading.sandbox = {kind!r}")
                seconds[kind].append(measured(copy, "course", "grade", assignment)[0])
                marks.append(recorded(copy, assignment))
                shutil.rmtree(copy.root)
            rows.append(
                (assignment, *map(min, seconds.values()), marks.count(marks[0]) == len(marks))
            )
    print(tabulate(rows, ("assignment", *SANDBOXES, "same marks"), floatfmt=".1f"))


if __name__ == "__main__":
    main()
