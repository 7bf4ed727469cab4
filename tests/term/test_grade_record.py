"""A total stands only while all that it was made from does, and the views can be deleted."""

import shutil
import sqlite3

import nbformat
import pytest

from autograder.course import SECRET_FILE
from autograder.gradebook import fingerprint
from autograder.gradebook.database import open_gradebook
from tests.term import mishaps
from tests.term.helpers import (
    LENIENT,
    QUIZ,
    answers,
    collect,
    configure,
    exported,
    formgrader,
    mark,
    nbgrader,
    page,
    resubmit,
    run,
    total,
    words,
    write_master,
)

SLOW = "(x and __import__('time').sleep(1.2)) or 2 * x"


@pytest.fixture
def marked(graded):
    for student in ("sample-01", "sample-02", "sample-03", "sample-05"):
        mark(graded, student, 3, f"A sample comment for {student}.")
    mark(graded, "sample-02", 4, question="test_halve")
    return graded


def grade(course, *options):
    return run(course, "grade", QUIZ, *options).output


def delete(pattern):
    def and_grade(course):
        for path in course.root.glob(pattern):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        assert total(course, "sample-01") == ("final", "10")
        grade(course)

    return and_grade


AGAIN = {
    "Formgrader's Autograde": lambda course: formgrader(course).autograde(QUIZ, "sample-02"),
    "nbgrader autograde": lambda course: nbgrader(course.root, "autograde", QUIZ, "--force"),
    "grade --force": lambda course: grade(course, "--force"),
    **{
        f"delete {pattern}": delete(pattern)
        for pattern in ("autograded", "autograded/*/*/*.ipynb", "feedback", "reports")
    },
}


@pytest.mark.parametrize("again", AGAIN.values(), ids=AGAIN)
def test_grading_again_changes_nothing(marked, again):
    run(marked, "feedback", QUIZ)
    before = exported(marked), page(marked, "sample-02")
    outcome = again(marked)
    assert not isinstance(outcome, dict) or outcome["success"]
    assert (exported(marked), page(marked, "sample-02")) == before
    assert (marked.autograded("sample-02", QUIZ) / "quiz.ipynb").is_file()
    assert (marked.root / "reports/quiz.html").is_file()


def test_feedback_needs_no_graded_notebook(marked):
    run(marked, "feedback", QUIZ)
    before = words(page(marked, "sample-02"))
    for view in ("autograded", "feedback"):
        shutil.rmtree(marked.root / view)
    run(marked, "feedback", QUIZ)
    assert words(page(marked, "sample-02")) == before


def write(name, text):
    def edit(course):
        (course.root / name).parent.mkdir(exist_ok=True)
        (course.root / name).write_text(text)

    return edit


EDITS = {
    "tests or solutions": lambda course: write_master(course, halve_test=LENIENT),
    "points": lambda course: write_master(course, double_points=1),
    "course's checks": write("checks/halve.py", "EXERCISE = None"),
    "secret": write(SECRET_FILE, "another"),
}


@pytest.mark.parametrize(
    ("what", "edit"), [*EDITS.items(), ("tests or solutions", write("solutions/quiz/x.csv", "1"))]
)
def test_an_instructors_change_withholds_totals_until_the_regrade(marked, what, edit):
    edit(marked)
    row = exported(marked)["sample-01"]
    assert (row["status"], row["score"]) == ("not-graded", "")
    assert row["note"] == f"Since it was graded, the {what} changed."
    assert "Run `course grade" in run(marked, "feedback", QUIZ, ok=False).output
    assert not list(marked.root.glob("feedback/*/*/*.html"))
    assert grade(marked).startswith("Graded 5;")
    assert total(marked, "sample-01") == ("final", "9" if what == "points" else "10")


def reword(course):
    notebook = nbformat.read(path := course.source(QUIZ) / "quiz.ipynb", 4)
    notebook.cells[-2].source = "Say why nothing changes when zero is added to a number."
    notebook.cells[-1].source = notebook.cells[-1].source.replace("RUBRIC", "NEW-RUBRIC")
    nbformat.write(notebook, path)


@pytest.mark.parametrize(
    ("edit", "regraded"),
    [
        (reword, 5),
        (write("checks/next_week.py", "EXERCISE = None"), 0),
        (write("solutions/quiz/._quiz.ipynb", "left by macOS"), 0),
        (lambda course: configure(course, "c.Grading.memory_mb = 3000"), 5),
        (lambda course: configure(course, "c.Grading.cell_seconds = 5"), 0),
    ],
)
def test_a_change_that_decides_no_mark_withholds_nothing(marked, edit, regraded):
    before = exported(marked)
    edit(marked)
    assert exported(marked) == before
    assert grade(marked).startswith(f"Graded {regraded};")
    assert exported(marked) == before


def test_upgrading_the_package_withholds_nothing(marked, monkeypatch):
    before = exported(marked)
    monkeypatch.setattr(fingerprint, "_grader_digest", lambda: "a later release")
    assert exported(marked) == before
    assert grade(marked).startswith("Graded 5;") and exported(marked) == before


def test_a_regrade_lists_every_total_that_moved_and_why(graded):
    mark(graded, "sample-02", 3)
    write_master(graded, halve_test=LENIENT)
    moved = "sample-02: 5 to 10, as the tests or solutions changed: test_halve 0 to 5."
    assert f"Totals that moved: 1.\n  {moved}\n" in grade(graded)
    assert "moved" not in grade(graded)


@pytest.mark.slow
def test_a_total_that_moved_in_a_killed_run_is_listed_by_the_next(course):
    resubmit(course, "sample", essay="")
    collect(course, {"sample/quiz.ipynb": answers(course, double="x", essay="")})
    for step in range(200):
        mishaps.run_with(mishaps.killed_at(step), course, "grade", QUIZ)
        if total(course, "sample") != ("not-graded", ""):
            break
    assert "sample: 7 to 5, as the work that was handed in changed" in grade(course)
    assert words(page(course, "sample").select_one(".total")) == "5 / 10"


def test_a_restored_gradebook_does_not_pass_for_up_to_date(marked):
    older = (marked.root / "gradebook.db").read_bytes()
    resubmit(marked, "sample-01", double="x")
    assert total(marked, "sample-01") == ("final", "8")
    (marked.root / "gradebook.db").write_bytes(older)
    assert total(marked, "sample-01") == ("not-graded", "")
    assert grade(marked).startswith("Graded 1;")
    assert total(marked, "sample-01") == ("final", "8")


def test_marks_written_by_another_grader_are_not_trusted(marked):
    with open_gradebook(marked) as gradebook:
        gradebook.find_grade("test_double", QUIZ, QUIZ, "sample-01").auto_score = 0
        gradebook.db.commit()
    assert total(marked, "sample-01") == ("not-graded", "")
    grade(marked)
    assert total(marked, "sample-01") == ("final", "10")


@pytest.mark.slow
def test_a_longer_timeout_holds_for_later_runs(course):
    configure(course, "c.Grading.cell_seconds = 0.3")
    collect(course, {"slow/quiz.ipynb": answers(course, double=SLOW, essay="")})
    assert "A second try did no better" in grade(course)
    assert total(course, "slow") == ("final", "5")
    assert "slow: 5 to 7, as a limit was raised" in grade(course, "--timeout", 10)
    assert grade(course).startswith("Graded 0;")
    assert formgrader(course).autograde(QUIZ, "slow")["success"]
    resubmit(course, "later", double=SLOW, essay="")
    assert total(course, "slow") == total(course, "later") == ("final", "7")


def test_a_gradebook_from_a_later_release_is_refused(graded):
    with sqlite3.connect(graded.root / "gradebook.db") as database:
        database.execute("UPDATE course_format SET version = 3")
    assert "Upgrade clustering-course" in run(graded, "export", ok=False).output
