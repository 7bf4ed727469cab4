"""Times `course collect` as a class grows, and as one student's folder does.

    python -m tests.benchmarks.collecting 300 3000

Each student hands in 16 small files, which is near the limit of 50,000 for a class of 3,000.
"""

import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import click
from tabulate import tabulate

from autograder.course.creation import create_course
from tests.grader.helpers import command
from tests.term.helpers import gradescope, write_master, zipped

NAMES = ["quiz.ipynb", *(f"part{number}.py" for number in range(15))]


def moment(number):
    return datetime(2027, 3, 1) + timedelta(minutes=number)


def canvas(size):
    rows = [f'"S{n}, Sample",{n},A' for n in range(1, size + 1)]
    files = [f"s{n}sample_{n}_{10**6 + n}_{name}" for n in range(1, size + 1) for name in NAMES]
    return dict.fromkeys(files, "work"), ["Student,ID,Section", *rows]


def moodle(size):
    rows = [
        f'Participant {n},Sample S{n},"{moment(n):%A, %d %B %Y, %I:%M %p}"' for n in range(size)
    ]
    files = [f"Sample S{n}_{n}_assignsubmission_file/{name}" for n in range(size) for name in NAMES]
    return dict.fromkeys(files, "work"), ["Identifier,Full name,Last modified (submission)", *rows]


def pairs_in_gradescope(size):
    pairs = {n: (f"{moment(n)} Z", [f"s{n}", f"t{n}"], "work") for n in range(size // 2)}
    files = gradescope(pairs)
    more = [path.replace(NAMES[0], name) for path in files for name in NAMES]
    return dict.fromkeys(more, "work") | files, ["id", "s0"]


def one_environment(size):
    files = [f"s1/venv/lib/{n}/{name}" for n in range(size) for name in NAMES]
    return dict.fromkeys(["s1/quiz.ipynb", *files], "work"), ["id", "s1"]


def seconds(files, roster):
    """For a first collect and a second."""
    with tempfile.TemporaryDirectory() as scratch:
        course = create_course(Path(scratch, "course"))
        write_master(course)
        (course.root / "work.zip").write_bytes(zipped(files))
        (course.root / "class.csv").write_text("\n".join(roster))
        for _ in range(2):
            began = time.perf_counter()
            command(course, "course", "collect", "quiz", "work.zip", "--roster", "class.csv")
            yield time.perf_counter() - began


@click.command(help=__doc__)
@click.argument("small", type=int)
@click.argument("large", type=int)
def main(small, large):
    rows = []
    for make in (canvas, moodle, pairs_in_gradescope, one_environment):
        (few, _), (many, again) = (seconds(*make(size)) for size in (small, large))
        rows.append((make.__name__, few, many, many / few, again))
    print(tabulate(rows, ("download", small, large, "ratio", "again"), floatfmt=".1f"))


if __name__ == "__main__":
    main()
