"""nbgrader's exchange: a folder in which students can leave whatever they like."""

import os
import shutil

from bs4 import BeautifulSoup
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.course import Course
from autograder.lms.exchange import run_exchange
from tests.term.helpers import QUIZ, answers, collect, configure, mark, run, submitted, words

EARLY, LATE = "2027-03-01 10:00:00.000000 UTC", "2027-03-02 10:00:00.000000 UTC"


def leave(course, student, time=EARLY, work="work"):
    folder = course.root / "exchange/course/inbound" / f"{student}+{QUIZ}+{time}+random"
    folder.mkdir()
    (folder / "quiz.ipynb").write_text(work)
    return folder


def leave_links(course):
    solutions = course.source(QUIZ)
    folder = leave(course, "links")
    (folder / "quiz.ipynb").unlink()
    (folder / "quiz.ipynb").symlink_to(solutions / "quiz.ipynb")
    (folder / "more").symlink_to(solutions)
    (folder / "submission_secret.txt").symlink_to(course.root / ".course-secret")
    os.mkfifo(folder / "endless.txt")
    (folder.parent / f"whole+{QUIZ}+{EARLY}+random").symlink_to(solutions)


def test_links_are_reported_and_never_followed(course):
    leave_links(course)
    output = run(course, "collect", QUIZ).output
    assert submitted(course) == {"links": {"timestamp.txt": b"2027-03-01 10:00:00 UTC"}}
    assert output.count("it is a link") == 4 and "Could not place whole+quiz" in output


def test_formgraders_collect_button_is_as_safe(course):
    leave_links(course)
    assert NbGraderAPI(config=course.config).collect(QUIZ)["success"]
    assert list(submitted(course)) == ["links"] and len(submitted(course)["links"]) == 1


def test_the_latest_attempt_is_taken_and_an_odd_folder_stops_no_one(course, tmp_path):
    leave(course, "s1")
    leave(course, "s2", "not a time")
    leave(course, "<b>s3")
    assert run(course, "collect", QUIZ).output.count("Could not place") == 2
    folder = leave(course, "s1", LATE, "second")
    (folder / "timestamp.txt").write_text(EARLY)
    (folder / "data").mkdir()
    (folder / "data/points.csv").write_text("1")
    (folder / str(tmp_path / "escaped").replace("/", "\\")).touch()
    output = run(course, "collect", QUIZ).output
    assert "1 replaced" in output and f"s1: It was handed in from {folder.owner()}'s" in output
    collected = course.submitted("s1", QUIZ)
    assert (collected / "quiz.ipynb").read_text() == "second"
    assert (collected / "timestamp.txt").read_text() == "2027-03-02 10:00:00 UTC"
    assert (collected / "data/points.csv").is_file() and not (tmp_path / "escaped").exists()


def test_a_round_trip_with_a_renamed_notebook(course, tmp_path):
    configure(course, f"c.Exchange.cache = {str(tmp_path / 'cache')!r}")
    course, home = Course(course.root), tmp_path / "home"

    def as_student(action):
        theirs = CourseDirectory(config=course.config, assignment_id=QUIZ, student_id="s1")
        run_exchange(course, action, QUIZ, coursedir=theirs, assignment_dir=str(home))

    shutil.copytree(course.released(QUIZ), home / QUIZ)
    (home / QUIZ / "quiz.ipynb").unlink()
    (home / QUIZ / "quiz (1).ipynb").write_bytes(answers(course))
    as_student("Submit")
    run(course, "collect", QUIZ)
    assert "quiz.ipynb" in submitted(course)["s1"]
    collect(course, {"s2/quiz.ipynb": answers(course)})
    run(course, "grade", QUIZ)
    mark(course, "s1", 1)
    assert "Released 1 of the 2" in run(course, "feedback", QUIZ, "--release").output
    as_student("FetchFeedback")
    (fetched,) = (home / QUIZ / "feedback").rglob("*.html")
    assert words(BeautifulSoup(fetched.read_text(), "html.parser").select_one(".total")) == "8 / 10"
