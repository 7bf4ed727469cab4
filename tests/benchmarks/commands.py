"""Seconds on the clock for each command, by class size: python -m tests.benchmarks.commands 3 3000

The class hands in 01-kmeans, without figures, in a Canvas zip. Grading has its own benchmark, so
here one notebook's result is stored for everyone, with each student's code made distinct.
"""

import contextlib
import copy
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path

from tabulate import tabulate

from autograder.cli.sample_term import ASSIGNMENT, MANHATTAN
from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.fingerprint import Fingerprints
from autograder.gradebook.recording import Recorder
from autograder.grading.storing import store
from autograder.grading.whole_class import class_jobs
from autograder.grading.workers import run_jobs
from autograder.notebooks.master import load_masters
from autograder.notebooks.samples import solved
from tests.grader.helpers import BIN

BEFORE_GRADING = (
    "--help",
    "init ../another",
    "demo ../demo",
    f"release {ASSIGNMENT}",
    "roster class.csv",
    f"due {ASSIGNMENT} 2027-03-01",
    f"extend {ASSIGNMENT} sample-1 --days 2",
    f"collect {ASSIGNMENT} class.zip",
    "check one.ipynb",
)
AFTER_GRADING = (
    f"grade {ASSIGNMENT}",  # with nothing new
    f"feedback {ASSIGNMENT} --zip pages.zip",
    "export",
    "export --format canvas --roster class.csv",
)


def write_download(master, size):
    work = json.dumps(solved(master, {"assign": MANHATTAN}))
    Path("one.ipynb").write_text(work)
    roster = ["Student,ID,SIS Login ID,Section"]
    with zipfile.ZipFile("class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, size + 1):
            archive.writestr(f"sample_{number}_{number}_{master.path.name}", work)
            roster.append(f"Sample {number},{number},sample-{number},A")
    Path("class.csv").write_text("\n".join(roster))


def store_one_result_for_all(course, masters):
    settings = RunSettings.of(course)
    on_file = Fingerprints(course, ASSIGNMENT, settings)
    jobs = class_jobs(course, ASSIGNMENT, settings, on_file.edition())
    ((_, graded),) = run_jobs(list(jobs)[:1])
    with open_gradebook(course) as gradebook:
        recorder = Recorder(course, gradebook, ASSIGNMENT, masters)
        for student in jobs.values():
            own = copy.deepcopy(graded)
            for cell in own.notebooks[ASSIGNMENT].cells:
                if cell.metadata.nbgrader.solution:
                    cell.source += f"\n# {student}"
            store(course, recorder, masters, student, own, on_file.of(student))


def seconds(command):
    began = time.perf_counter()
    subprocess.run([BIN / "course", *command.split()], check=True, capture_output=True)
    return time.perf_counter() - began


def measure(size):
    with tempfile.TemporaryDirectory() as folder:
        course = Course(Path(folder, "course"))
        seconds(f"init {course.root}")
        with contextlib.chdir(course.root):
            masters = load_masters(course, ASSIGNMENT)
            write_download(masters[0], size)
            yield from ((command, seconds(command)) for command in BEFORE_GRADING)
            store_one_result_for_all(course, masters)
            yield from ((command, seconds(command)) for command in AFTER_GRADING)


if __name__ == "__main__":
    sizes, rows = [int(size) for size in sys.argv[1:] or [300]], defaultdict(list)
    for size in sizes:
        for command, taken in measure(size):
            rows[f"course {command}"].append(taken)
    print(tabulate([(name, *row) for name, row in rows.items()], ("", *sizes), floatfmt=".2f"))
