"""Kills, full disks, locks and odd paths: the command works or says why not, and loses nothing."""

import itertools
import os
import signal
import subprocess
import sys

import pytest
from nbgrader.coursedir import CourseDirectory

from autograder.course import SECRET_FILE, Course
from autograder.lms.exchange import run_exchange
from tests.term.helpers import (
    QUIZ,
    answers,
    configure,
    copy_of,
    exported,
    formgrader,
    mark,
    nbgrader,
    run,
    submitted,
    total,
    write_master,
    zipped,
)
from tests.term.mishaps import (
    assert_one_message,
    bound_by_permissions,
    disk_full_after,
    killed_at,
    run_with,
    start,
)


def contents(course, pattern="**/*"):
    paths = (path for path in course.root.glob(pattern) if path.is_file())
    return {path: path.read_bytes() for path in paths if path.name != ".grading.lock"}


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
@pytest.mark.slow
def test_extensions_outlive_a_kill_at_any_step_of_a_release(course, number):
    (course.root / "roster.csv").write_text("id\ns1\n")
    for command in ("roster roster.csv", "due quiz 2027-03-01", "extend quiz s1 --days 2"):
        run(course, *command.split())
    due = run(course, "due", QUIZ).output
    write_master(course, essay=False)
    stride = 2 if number == signal.SIGKILL else 9
    for step in itertools.count(0, stride):
        ended = run_with(killed_at(step, number), course, "release", QUIZ)
        assert run(course, "due", QUIZ).output == due and "s1: Wed 3 Mar" in due
        if ended.status != -number:
            break
    assert ended.status == 0 and step > 15
    assert exported(course, "-a", QUIZ)["s1"]["max_score"] == "7"


def test_a_full_disk_keeps_no_truncated_original(graded):
    work = {"sample-01/quiz.ipynb": answers(graded), "sample-01/big.bin": os.urandom(600_000)}
    (archive := graded.root / "new.zip").write_bytes(zipped(work))
    before = contents(graded, "[os]*/**/*")
    ended = run_with(disk_full_after(500_000), graded, "collect", QUIZ, archive)
    assert_one_message(ended, "Free some space")
    assert contents(graded, "[os]*/**/*") == before
    run(graded, "collect", QUIZ, archive)
    assert archive.read_bytes() in contents(graded, "originals/*/*.zip").values()


def test_a_full_disk_keeps_the_work_that_was_on_file(graded):
    work = {"sample-01/quiz.ipynb": answers(graded), "sample-01/big.txt": "0" * 600_000}
    (archive := graded.root / "new.zip").write_bytes(zipped(work))
    before = contents(graded, "submitted/**/*")
    ended = run_with(disk_full_after(500_000), graded, "collect", QUIZ, archive)
    assert_one_message(ended, "Cannot write")
    assert contents(graded, "submitted/**/*") == before


@pytest.mark.parametrize(
    "command", ["export -o grades.csv", "feedback quiz --zip pages.zip", "grade quiz --force"]
)
def test_a_full_disk_leaves_every_old_file(graded, command):
    run(graded, *command.split())
    mark(graded, "sample-01", 3)
    before = contents(graded)
    ended = run_with(disk_full_after(200), graded, *command.split())
    assert_one_message(ended, "room" if "grade " in command else "Free some space")
    assert contents(graded) == before


def test_two_collects_at_once_collect_everyone_once(course):
    files = {f"s{number}/quiz.ipynb": answers(course) for number in range(40)}
    (course.root / "all.zip").write_bytes(zipped(files))
    runs = [start(course, "collect", QUIZ, "all.zip") for _ in range(2)]
    ended = [wait() for wait in runs]
    assert [each.status for each in ended] == [0, 0], ended
    assert sorted("40 new" in each.output for each in ended) == [False, True]
    assert len(submitted(course)) == len(exported(course)) == 40


COMMANDS = ["export", "grade quiz --force", "due quiz 2027-04-01", "release quiz"]
COMMANDS += ["extend quiz sample-01 --days 1", "collect quiz download.zip", "feedback quiz"]


def test_a_locked_gradebook_is_one_message(graded):
    hold = "d = sqlite3.connect('gradebook.db'); d.execute('BEGIN EXCLUSIVE')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    script = [sys.executable, "-uc", f"import sqlite3, sys; {hold}; print(); sys.stdin.read()"]
    with subprocess.Popen(script, cwd=graded.root, **pipes) as other:
        other.stdout.readline()
        configure(graded, 'c.CourseDirectory.db_url += "?timeout=0.05"')
        for command in COMMANDS:
            assert_one_message(run_with(lambda: None, graded, *command.split()), "is locked. Close")


def test_a_read_only_folder_exports_and_refuses_the_rest(graded):
    table = run(graded, "export").stdout
    subprocess.run(["chmod", "-R", "a-w", graded.root], check=True)
    try:
        for command in COMMANDS[1:]:
            ended = run_with(bound_by_permissions, graded, *command.split())
            assert_one_message(ended, "Check its permissions")
        assert table in run_with(bound_by_permissions, graded, "export").output
    finally:
        subprocess.run(["chmod", "-R", "u+w", graded.root], check=True)


def test_a_damaged_gradebook_is_one_message(graded):
    (graded.root / "gradebook.db").write_text("not a gradebook, and long enough to tell")
    assert "Restore it from a backup" in run(graded, "export", ok=False).output


def test_formgraders_autograde_says_why_a_file_is_unreadable(graded):
    outcome = formgrader(graded).autograde(QUIZ, "sample-04")
    assert "no score (unreadable). quiz.ipynb is cut short" in outcome["log"]
    assert "Traceback" not in str(outcome)


def test_autograde_before_generate_says_to_release(graded):
    (graded.root / "gradebook.db").unlink()
    assert "Release the assignment first" in nbgrader(graded.root, "autograde", QUIZ, ok=False)
    assert formgrader(graded).generate_assignment(QUIZ)["success"]
    assert formgrader(graded).autograde(QUIZ, "sample-01")["success"]
    assert exported(graded)["sample-01"]["test_halve"] == "5"


def test_release_feedback_passes_over_work_with_no_time(graded):
    (graded.submitted("sample-01", QUIZ) / "submission_secret.txt").write_text("sample")
    run(graded, "grade", QUIZ)
    mark(graded, "sample-01", 3, "Given after the page was written.")
    outcome = formgrader(graded).release_feedback(QUIZ)
    assert outcome["success"] and "through the exchange: sample-02, sample-03," in outcome["log"]
    (released,) = graded.root.glob("exchange/*/feedback/*")
    assert "Given after the page was written." in released.read_text()


@pytest.mark.parametrize("left", [None, "\n"])
def test_a_course_without_its_secret_refuses_to_grade(graded, left):
    path = graded.root / SECRET_FILE
    path.write_text(left) if left else path.unlink()
    for command in ("grade quiz", "release quiz", "check submitted/sample-01/quiz/quiz.ipynb"):
        assert "Copy it from a backup" in run(graded, *command.split(), ok=False).output
    assert "is missing or empty" in formgrader(graded).autograde(QUIZ, "sample-01")["log"]


@pytest.mark.parametrize("name", ["ML? #2", "ML [2027]", "100%41 of (it)*"])
def test_a_term_in_a_folder_of_any_name(released_once, tmp_path, name):
    course = copy_of(released_once, tmp_path / "parent" / name)
    (course.root / "gradebook.db").unlink()
    configure(course, f"c.Exchange.cache = {str(tmp_path / 'cache')!r}")
    course = Course(course.root)
    run(course, "release", QUIZ)
    (home := tmp_path / "home" / QUIZ).mkdir(parents=True)
    (home / "quiz.ipynb").write_bytes(answers(course))
    theirs = CourseDirectory(config=course.config, assignment_id=QUIZ, student_id="s1")
    run_exchange(course, "Submit", QUIZ, coursedir=theirs, assignment_dir=str(home.parent))
    for command in ("collect", "grade"):
        run(course, command, QUIZ)
    with formgrader(course).gradebook as theirs:
        assert theirs.find_submission(QUIZ, "s1").score == 7
    mark(course, "s1", 1)
    assert "Released 1 of the 1" in run(course, "feedback", QUIZ, "--release").output
    assert len(list(course.root.glob("exchange/*/feedback/*.html"))) == 1
    assert total(course, "s1") == ("final", "8")
    assert os.listdir(course.root.parent) == [name]


@pytest.mark.parametrize("name", ["a+b", "week [1]", "ps (2)"])
def test_an_assignment_of_any_name(course, name):
    course.source(QUIZ).rename(course.solutions / name)
    assert ("use your LMS" in run(course, "release", name).output) == ("+" in name)
    assert (course.released(name) / "quiz.ipynb").is_file()
    (course.root / "work.zip").write_bytes(zipped({"s1/quiz.ipynb": answers(course, essay="")}))
    for command in (("collect", name, "work.zip"), ("grade", name), ("feedback", name)):
        run(course, *command)
    assert total(course, "s1") == ("final", "7")
