import shutil

import pytest

from autograder.course import Course
from autograder.course.creation import create_course
from autograder.publishing.release import release
from tests.term import helpers
from tests.term.helpers import QUIZ, answers

ROSTER = """id,last name,first name,email
sample-01,Sample,Right,sample-01@example.org
sample-02,"King, Jr.",=2+2,sample-02@example.org
sample-03,Sample,Late,sample-03@example.org
sample-04,Sample,Unreadable,sample-04@example.org
sample-05,<img src=x onerror=window.ran=1>,Scripted,sample-05@example.org
sample-06,Sample,Absent,sample-06@example.org
"""


@pytest.fixture(scope="session")
def released_once(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("term") / "course")
    for assignment in course.assignments:
        shutil.rmtree(course.solutions / assignment)
    helpers.write_master(course)
    helpers.configure(course, 'c.Course.timezone = "America/New_York"')
    course = Course(course.root)
    release(course, QUIZ, validate=False)
    return course


@pytest.fixture(scope="session")
def graded_once(released_once, tmp_path_factory):
    """Six samples: right, half wrong, 25 hours late, unreadable, scripted and absent."""
    course = helpers.copy_of(released_once, tmp_path_factory.mktemp("graded") / "course")
    helpers.configure(course, "c.DailyPenalty.percent_per_day = 10")
    (course.root / "roster.csv").write_text(ROSTER)
    helpers.run(course, "due", QUIZ, "2027-03-01 17:00")
    files = {
        "sample-01/quiz.ipynb": answers(course),
        "sample-01/timestamp.txt": "2027-03-01 22:00:00 UTC",
        "sample-02/quiz.ipynb": answers(course, halve="x // 2"),
        "sample-03/quiz.ipynb": answers(course),
        "sample-03/timestamp.txt": "2027-03-02 23:00:00 UTC",
        "sample-04/quiz.ipynb": answers(course)[:500],
        "sample-05/quiz.ipynb": helpers.scripted_answers(course),
        "<img src=x onerror=window.ran=1>.txt": "a file that names no one",
    }
    helpers.collect(course, files, "--roster", "roster.csv")
    helpers.run(course, "grade", QUIZ)
    return course


@pytest.fixture
def course(released_once, tmp_path):
    return helpers.copy_of(released_once, tmp_path / "course")


@pytest.fixture
def graded(graded_once, tmp_path):
    return helpers.copy_of(graded_once, tmp_path / "course")
