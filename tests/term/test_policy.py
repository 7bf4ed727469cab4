"""Due dates, extensions, late penalties, and mending an assignment after it is marked."""

import pytest

from autograder.gradebook.database import open_gradebook
from autograder.plugin.lateness import DailyPenalty
from autograder.publishing.release import release
from tests.term.helpers import QUIZ, answers, collect, exported, mark, run, write_master


@pytest.mark.parametrize(
    ("arguments", "utc"),
    [
        (["2027-03-01 17:00"], "2027-03-01 22:00"),
        (["2027-07-01 17:00"], "2027-07-01 21:00"),
        (["2027-03-01"], "2027-03-02 04:59"),
        (["2027-03-01 17:00", "--timezone", "Asia/Kolkata"], "2027-03-01 11:30"),
        (["2027-03-01T17:00+01:00"], "2027-03-01 16:00"),
    ],
)
def test_due_dates_are_stored_in_utc(course, arguments, utc):
    run(course, "due", QUIZ, *arguments)
    with open_gradebook(course) as gradebook:
        assert f"{gradebook.find_assignment(QUIZ).duedate:%Y-%m-%d %H:%M}" == utc


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["due", QUIZ, "01/02/2027"], "year first"),
        (["due", QUIZ, "2027-03-14 02:30"], "clocks change"),
        (["due", QUIZ, "2027-11-07 01:30"], "clocks change"),
        (["due", QUIZ, "2027-03-01", "--timezone", "Eastern"], "not a time zone"),
        (["extend", QUIZ, "sample-3", "--days", "1"], "Did you mean"),
        (["extend", QUIZ, "sample-03", "--until", "2027-02-01"], "before quiz is due"),
        (["extend", QUIZ, "sample-03"], "Say how long"),
    ],
)
def test_unclear_requests_are_refused(graded, arguments, message):
    assert message in run(graded, *arguments, ok=False).output


@pytest.mark.parametrize(
    ("minutes", "penalty"), [(5, None), (6, 3), (1445, 3), (1446, 6), (1e5, 10)]
)
def test_daily_penalty(minutes, penalty):
    plugin = DailyPenalty(percent_per_day=30, grace_minutes=5)
    assert plugin.late_submission_penalty("sample", 10, 60 * minutes) == pytest.approx(penalty)


def test_penalties_follow_manual_marks_and_extensions_with_no_regrade(graded):
    def score(student="sample-03"):
        return exported(graded)[student]["score"]

    mark(graded, "sample-01", 3)
    mark(graded, "sample-03", 3)
    assert (score("sample-01"), score()) == ("10", "8")  # on the stroke, and two days begun
    run(graded, "extend", QUIZ, "Late Sample", "--hours", 1)
    assert score() == "9"
    run(graded, "extend", QUIZ, "sample-03@example.org", "--until", "2027-03-02")
    assert score() == "10"
    run(graded, "due", QUIZ, "2027-02-28 17:00")
    assert (score("sample-01"), score()) == ("9", "10")
    run(graded, "extend", QUIZ, "sample-03", "--days", 0)
    assert score() == "7"
    run(graded, "due", QUIZ, "--clear")
    assert score() == "10"


def test_mending_a_test_and_its_points_loses_no_manual_mark_or_extension(graded):
    mark(graded, "sample-01", 2.5, "A sample comment.")
    mark(graded, "sample-02", 1)
    mark(graded, "sample-03", 3)
    mark(graded, "sample-03", 4, question="test_halve")
    run(graded, "extend", QUIZ, "sample-06", "--days", 30)
    assert exported(graded)["sample-06"]["status"] == "not-submitted"
    late = {"sample-06/quiz.ipynb": answers(graded), "sample-06/timestamp.txt": "2027-03-20 12:00"}
    collect(graded, late)

    write_master(graded, double_points=12, halve_test="assert halve(8) == 4")
    run(graded, "grade", QUIZ)
    mark(graded, "sample-06", 0)
    rows = exported(graded)
    assert {student: row["score"] for student, row in rows.items() if row["score"]} == {
        "sample-01": "19.5",
        "sample-02": "18",  # its floor division passes the mended test
        "sample-03": "15.2",  # 12 + 4 + 3, less 20%
        "sample-06": "17",
    }
    assert rows["sample-01"]["max_score"] == "20"
    assert "A sample comment." in (graded.feedback("sample-01", QUIZ) / "quiz.html").read_text()


def test_new_points_withdraw_the_totals_until_the_regrade(graded):
    mark(graded, "sample-01", 3)
    write_master(graded, double_points=12)
    release(graded, QUIZ, validate=False)
    row = exported(graded)["sample-01"]
    assert (row["status"], row["score"], row["max_score"]) == ("not-graded", "", "20")


@pytest.mark.parametrize("released_before", [False, True])
def test_an_early_extension_neither_blocks_a_release_nor_is_lost(course, released_before):
    if not released_before:
        (course.root / "gradebook.db").unlink()
    (course.root / "roster.csv").write_text("id\ns1\n")
    run(course, "roster", "roster.csv")
    run(course, "due", QUIZ, "2027-03-01 17:00")
    run(course, "extend", QUIZ, "s1", "--days", 2)
    write_master(course, essay=False)
    release(course, QUIZ, validate=False)
    row = exported(course, "-a", QUIZ)["s1"]
    assert (row["duedate"], row["max_score"]) == ("2027-03-03 22:00:00 UTC", "7")
    with open_gradebook(course) as gradebook:
        assert len(gradebook.find_submission_notebook(QUIZ, QUIZ, "s1").grades) == 2


def test_a_dropped_assignment_keeps_its_grades(graded):
    mark(graded, "sample-01", 3)
    graded.source(QUIZ).rename(graded.root / "dropped")
    assert exported(graded)["sample-01"]["score"] == "10"
    assert "no assignment 'quiz'" in run(graded, "grade", QUIZ, ok=False).output
