"""A bonus question counts outside the maximum."""

import json

from tests.term.helpers import (
    QUIZ,
    answers,
    collect,
    exported,
    listing,
    mark,
    page,
    run,
    words,
    write_master,
)


def test_a_bonus_adds_to_a_total_and_not_to_the_maximum(course):
    write_master(course, bonus=["test_double"])
    files = {
        "one_1_1_quiz.ipynb": answers(course),
        "two_2_2_quiz.ipynb": answers(course, double="1"),
    }
    collect(course, files)
    assert exported(course)["1"]["max_score"] == "8"
    run(course, "grade", QUIZ)
    for student in "12":
        mark(course, student, 3)
    run(course, "feedback", QUIZ)
    assert [(row["score"], row["max_score"]) for row in exported(course).values()] == [
        ("10", "8"),
        ("8", "8"),
    ]
    assert "10 / 8" in words(page(course, "1")) and "Marks were lost" not in words(
        page(course, "2")
    )
    canvas = listing(
        course, "Student,ID,Section,quiz (7)\nPoints Possible,,,100\nOne,1,A,\nTwo,2,A,"
    )
    rows = exported(course, "--format", "canvas", *canvas, key="ID")
    assert [row["quiz (7)"] for row in rows.values()] == ["100", "125", "100"]
    (report,) = json.loads(
        run(course, "check", "--json", course.submitted("1", QUIZ) / "quiz.ipynb").stdout
    )
    assert (report["score"], report["max_score"]) == (7, 5)


def test_making_a_question_a_bonus_withholds_totals_and_keeps_its_marks(graded):
    mark(graded, "sample-01", 2)
    write_master(graded, bonus=["essay"])
    assert exported(graded)["sample-01"]["status"] == "not-graded"
    run(graded, "grade", QUIZ)
    assert [exported(graded)["sample-01"][key] for key in ("score", "max_score")] == ["9", "7"]
