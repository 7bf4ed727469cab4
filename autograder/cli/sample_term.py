"""A term in miniature: a sample class hands in the first assignment, and gets it back."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from autograder.course import CONFIG_FILE, Course
from autograder.course.creation import create_course
from autograder.gradebook.database import open_gradebook
from autograder.lms.exchange import run_exchange
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.samples import blank, solved

ASSIGNMENT = "01-kmeans"
SHOWCASE = "sample-02"  # whose feedback page has most to show
UNMARKED = "sample-05"
SETTINGS = """
# The demo hands in everyone's work from one account, and is impatient with endless loops.
c.Exchange.cache = str(here / "students" / ".cache")
c.ExchangeCollect.check_owner = False
c.Grading.cell_seconds = 3
"""
MANHATTAN = """def assign(X, centers):
    gaps = np.abs(X.astype(float)[:, None] - centers)
    return gaps.sum(axis=2).argmin(axis=1)"""
LIBRARY = """from sklearn.cluster import kmeans_plusplus as seeds

def kmeans_plusplus(X, k, rng):
    return seeds(X, k, random_state=int(rng.integers(2**31)))[0]"""
ENDLESS = """def lloyd(X, centers, max_iter=300):
    while True:
        centers = centers + 0"""


def create_demo(folder: Path) -> Course:
    course = create_course(folder)
    with (course.root / CONFIG_FILE).open("a") as config:
        config.write(SETTINGS)
    return course


def submit_samples(course: Course) -> dict[str, str]:
    """Hands in each sample's notebook through the exchange. Returns what each one is."""
    (master,) = load_masters(course, ASSIGNMENT)
    stories = {}
    for number, (story, text) in enumerate(_samples(master), 1):
        student = f"sample-{number:02}"
        home = course.root / "students" / student
        shutil.copytree(course.released(ASSIGNMENT), home / ASSIGNMENT)
        (home / ASSIGNMENT / master.path.name).write_text(text)
        theirs = CourseDirectory(config=course.config, assignment_id=ASSIGNMENT, student_id=student)
        run_exchange(course, "Submit", ASSIGNMENT, coursedir=theirs, assignment_dir=str(home))
        stories[student] = story
    return stories


def mark_essays(course: Course) -> None:
    """Stands in for a marker in Formgrader, who has one submission still to do."""
    with open_gradebook(course) as gradebook:
        for submission in gradebook.assignment_submissions(ASSIGNMENT):
            if submission.student_id == UNMARKED or not submission.code_score:
                continue
            for grade in (grade for book in submission.notebooks for grade in book.grades):
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.db.commit()


def _samples(master: Master) -> Iterator[tuple[str, str]]:
    stripped = solved(master)
    for cell in stripped.cells:
        cell.metadata.clear()
    yield "all correct", json.dumps(solved(master))
    yield "Manhattan distance", json.dumps(solved(master, {"assign": MANHATTAN}))
    yield "calls scikit-learn", json.dumps(solved(master, {"kmeans_plusplus": LIBRARY}))
    yield "an endless loop", json.dumps(solved(master, {"lloyd": ENDLESS}))
    yield "metadata stripped", json.dumps(stripped)
    yield "left blank", json.dumps(blank(master))
    yield "file cut short", json.dumps(solved(master))[:5000]
