"""Three weeks through a model of each LMS, in the guide's order, with every grade known."""

import io
import zipfile
from datetime import datetime

import nbformat
import pytest

from autograder.course import Course
from autograder.publishing.release import release
from tests.term.canvas_model import Canvas
from tests.term.helpers import (
    QUIZ,
    answers,
    collect,
    configure,
    listing,
    mark,
    run,
    write_master,
    zipped,
)
from tests.term.moodle_model import Assignment

USERS = ["one", "two", "three", "four"]
TEAMS = {"one": "team_1", "two": "team_1", "three": "team_2", "four": "team_2"}
ON_TIME, LATE = datetime(2027, 3, 1, 16, 59), datetime(2027, 3, 2, 9)


@pytest.fixture
def term(course):
    """Week 1 is out of 10, week 2 is group work, and week 3 is out of 8 with a bonus of 2."""
    configure(course, "c.DailyPenalty.percent_per_day = 10")
    for name, bonus in ("week2", ()), ("week3", ["test_double"]):
        write_master(course, bonus=bonus, name=name)
        release(Course(course.root), name, validate=False)
    for name in (QUIZ, "week2", "week3"):
        run(course, "due", name, "2027-03-01 17:00")
    return course


def grade_and_export(course, name, essays, *export):
    """Grades, marks the essays, writes the feedback zip, and returns the export."""
    run(course, "grade", name)
    for owner, score in essays.items():
        mark(course, owner, score, name=name)
    run(course, "feedback", name, "--zip", "feedback.zip")
    return run(course, "export", *export).stdout


def test_a_term_in_canvas(term):
    canvas, right, wrong = Canvas(USERS), answers(term), answers(term, double="1")
    canvas.points = {QUIZ: 10, "week2": 20, "week3": 8}

    def week(name, essays, roster=None):
        collect(term, canvas.download(name), *listing(term, roster or canvas.export()), name=name)
        sheet = grade_and_export(
            term, name, essays, "--format", "canvas", *listing(term, canvas.export())
        )
        canvas.import_grades(sheet)
        canvas.import_feedback(name, term.root / "feedback.zip")

    canvas.submit(QUIZ, "one", "quiz.ipynb", right)
    canvas.submit(QUIZ, "two", "work.zip", zipped({"quiz.ipynb": wrong}))
    week(QUIZ, {"one": 3, "two": 1})
    canvas.grades[QUIZ] |= {"two": 6.5, "three": 0, "four": 0}  # by hand, in Canvas

    canvas.groups["week2"] = TEAMS
    canvas.submit("week2", "two", "quiz.ipynb", right)
    canvas.submit("week2", "three", "1_quiz.ipynb", wrong)
    run(term, "adjust", "week2", "four", "--by", -1)
    week("week2", {"group-team_1": 2, "group-team_2": 2}, canvas.group_list("week2"))

    canvas.submit(QUIZ, "three", "quiz.ipynb", right, is_late=True)
    collect(term, canvas.download(QUIZ))
    grade_and_export(term, QUIZ, {"three": 2})
    for user, work in ("one", right), ("two", wrong), ("three", right), ("four", right):
        canvas.submit("week3", user, "quiz.ipynb", work)
    canvas.grades["week3"]["four"] = "EX"
    week("week3", {"one": 3, "two": 3, "four": 3})

    assert canvas.grades == {
        QUIZ: {"one": 10, "two": 6.5, "three": 9, "four": 0},
        "week2": {"one": 18, "two": 18, "three": 14, "four": 12},
        "week3": {"one": 10, "two": 8, "four": "EX"},
    }
    assert [len(canvas.feedback[name]) for name in canvas.points] == [2, 4, 4]
    for name, content in (file for files in canvas.feedback.values() for file in files.values()):
        if name.endswith(".zip"):
            assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["quiz-feedback.html"]
        else:
            nbformat.validate(notebook := nbformat.reads(content.decode(), 4))
            assert "Your answer" in notebook.cells[0].source

    before = {name: dict(grades) for name, grades in canvas.grades.items()}
    assert "exported before" in run(term, "export", "--format", "canvas", ok=False).output
    canvas.import_grades(
        run(term, "export", "--format", "canvas", *listing(term, canvas.export())).stdout
    )
    assert canvas.grades == before
    forced = run(
        term,
        "export",
        "--format",
        "canvas",
        "--overwrite",
        "-a",
        QUIZ,
        *listing(term, canvas.export()),
    )
    canvas.import_grades(forced.stdout)
    assert canvas.grades[QUIZ] == before[QUIZ] | {"two": 6}


def test_a_term_in_moodle(term):
    right, wrong = answers(term), answers(term, double="1")
    first, second, third = (
        Assignment(USERS, 10, 11),
        Assignment(USERS, 20, 21, TEAMS),
        Assignment(USERS, 8, 31),
    )

    def week(name, moodle, essays):
        collect(term, moodle.download(), *listing(term, moodle.worksheet()), name=name)
        moodle.import_grades(
            grade_and_export(
                term, name, essays, "--format", "moodle", *listing(term, moodle.worksheet())
            )
        )
        moodle.import_feedback(term.root / "feedback.zip")

    first.submit("one", right, ON_TIME)
    first.submit("two", wrong, ON_TIME)
    first.submit("three", right, ON_TIME, "Draft (not submitted)")
    first.comments["one"] = "- good start"
    week(QUIZ, first, {"one": 3, "two": 1})
    first.grade("two", 6.5)
    first.grade("four", 0)

    second.submit("two", right, ON_TIME)
    second.submit("three", wrong, LATE)
    second.extensions["four"] = LATE
    week("week2", second, {"group-team_1": 2, "group-team_2": 3})

    first.submit("three", right, LATE)
    week(QUIZ, first, {"three": 3})
    for user, work in ("one", right), ("two", wrong), ("three", right):
        third.submit(user, work, ON_TIME)
    week("week3", third, {"one": 3, "two": 2})
    week("week3", third, {"three": 0})  # marked after the first feedback went back

    assert first.grades == {"one": 10, "two": 6.5, "three": 9, "four": 0}
    assert second.grades == {"one": 18, "two": 18, "three": 14.4, "four": 16}
    assert third.grades == {"one": 8, "two": 7, "three": 7}
    assert first.comments == {"one": "- good start"}
    assert [len(moodle.feedback) for moodle in (first, second, third)] == [3, 4, 3]
    assert (
        second.feedback["one"][0] == "week2-feedback.html"
        and b"9 <small>/ 10" in second.feedback["one"][1]
    )
    assert "1 cut to 8" in run(term, "export", "--format", "moodle", "--roster", "class.csv").stderr
    stale = listing(term, Assignment(USERS, 20, 21, TEAMS).worksheet())
    assert "worksheet of week2" in collect(term, second.download(), *stale, name="week3", ok=False)


def test_with_no_export_from_canvas_a_file_has_no_empty_cell(term):
    work = answers(term, essay="")
    collect(term, {"a_1_5_quiz.ipynb": work, "b_2_6_quiz.ipynb": work})
    collect(term, {"a_1_7_quiz.ipynb": work}, name="week2")
    for name in (QUIZ, "week2"):
        run(term, "grade", name)
    assert "Name one with -a" in run(term, "export", "--format", "canvas", ok=False).output
    sheet = run(term, "export", "--format", "canvas", "-a", "week2").stdout
    assert sheet.splitlines() == ["Student,ID,Section,week2", "Points Possible,,,10", "1,1,,7"]


def test_an_old_export_from_canvas_cannot_wipe_what_was_entered_since(term):
    canvas, work = Canvas(USERS), answers(term, essay="")
    canvas.points = {QUIZ: 10, "week2": 10}
    export = "export", "--format", "canvas", *listing(term, canvas.export())
    for name, user in (QUIZ, "one"), ("week2", "two"):
        canvas.submit(name, user, "quiz.ipynb", work)
        collect(term, canvas.download(name), *export[-2:], name=name)
        run(term, "grade", name)
        if name == QUIZ:
            canvas.import_grades(run(term, *export).stdout)
            canvas.grades[QUIZ]["two"] = 0
    for _ in range(2):
        assert "give a new export" in run(term, *export, ok=False).output
    listing(term, canvas.export())
    assert run(term, *export).stdout == run(term, *export).stdout
    canvas.import_grades(run(term, *export).stdout)
    assert canvas.grades == {QUIZ: {"one": 7, "two": 0}, "week2": {"two": 7}}
