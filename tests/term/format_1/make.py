"""Makes course.tar.gz beside this file: a term as the release of format 1 stored it.

Run it from a checkout of that release (commit 09902ea), whose package and test helpers it uses:

    PYTHONPATH=$PWD:$PWD/book python path/to/make.py

The students are samples, and their work and the marker's comments are model-written.
"""

import importlib
import json
import shutil
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

helpers = importlib.import_module("tests.term.helpers")
grader = importlib.import_module("tests.grader.helpers")
toy = importlib.import_module("tests.projects.toy_project")
QUIZ, PROJECT, answers, mark, run = (
    helpers.QUIZ,
    grader.PS1,
    helpers.answers,
    helpers.mark,
    helpers.run,
)
LATE = "2027-03-02 23:00:00 UTC"
SLOW = "(x and __import__('time').sleep(3)) or 2 * x"


def play(course):
    helpers.write_master(course)
    helpers.configure(course, "c.DailyPenalty.percent_per_day = 10", "c.Grading.cell_seconds = 2")
    run(course, "release", QUIZ)
    run(course, "due", QUIZ, "2027-03-01 22:00+00:00")
    work = {
        "right/quiz.ipynb": answers(course, essay="A sample essay on $x + 0$."),
        "overruled/quiz.ipynb": answers(course, halve="x // 2"),
        "late/quiz.ipynb": answers(course),
        "late/timestamp.txt": LATE,
        "extended/quiz.ipynb": answers(course),
        "extended/timestamp.txt": LATE,
        "unmarked/quiz.ipynb": answers(course),
        "blank-essay/quiz.ipynb": answers(course, essay=""),
        "slow/quiz.ipynb": answers(course, double=SLOW),
        "unreadable/quiz.ipynb": b"{",
        "resubmitted/quiz.ipynb": answers(course, double="x"),
        "rewritten/quiz.ipynb": answers(course),
    }
    helpers.collect(course, work)
    run(course, "extend", QUIZ, "extended", "--days", 2)
    run(course, "grade", QUIZ, "--timeout", 10)
    for student in ("right", "overruled", "late", "extended", "slow", "resubmitted", "rewritten"):
        mark(course, student, 2.5, f"A sample comment for {student}.")
    mark(course, "overruled", 4, question="test_halve")
    run(course, "feedback", QUIZ)
    later = {"resubmitted": answers(course), "rewritten": answers(course, essay="Another sample.")}
    helpers.collect(course, {f"{student}/quiz.ipynb": work for student, work in later.items()})


def make(folder):
    course = toy.toy_course(folder / "course")
    laptop = toy.Laptop(course)
    grader.hand_in(course, "right", laptop.ran())
    grader.hand_in(course, "late", laptop.ran(run=toy.RUN.replace("8, ", "")))
    shutil.rmtree(course.root / "submitted" / "sample")
    play(course)
    run(course, "grade", PROJECT, "--timeout", 30)
    run(course, "export", "-o", "before.csv")
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "pandas")}
    (course.root / "libraries.json").write_text(json.dumps(libraries))
    with tarfile.open(Path(__file__).with_name("course.tar.gz"), "w:gz") as archive:
        archive.add(course.root, "course")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
