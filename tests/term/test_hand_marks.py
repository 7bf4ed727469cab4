"""A mark or a comment belongs to the answer that it was given to."""

import nbformat
import pytest

from autograder.publishing.release import release
from tests.term.helpers import (
    LENIENT,
    QUIZ,
    answers,
    collect,
    exported,
    for_markers,
    mark,
    page,
    resubmit,
    run,
    total,
    words,
    write_master,
)

ONE, TWO = "sample-01", "sample-02"
AWAITING = ("awaiting-marks", "")


def regrade(course, **master):
    write_master(course, **master)
    return run(course, "grade", QUIZ).output


def test_a_changed_essay_is_marked_again_and_its_mark_returns_with_it(graded):
    mark(graded, ONE, 2.5, "On the first essay.")
    assert "9.5 to 7 so far" in resubmit(graded, ONE, essay="A second sample essay.")
    assert total(graded, ONE) == AWAITING and "mark it again" in exported(graded)[ONE]["note"]
    run(graded, "feedback", QUIZ)
    assert not {"2.5", "first"} & set(words(page(graded, ONE)).split())
    notes = words(for_markers(graded, ONE))
    assert "given 2.5 out of 3" in notes and "On the first essay." in notes
    assert "A sample essay." in notes

    mark(graded, ONE, 1, "On the second essay.")
    assert total(graded, ONE) == ("final", "8")
    resubmit(graded, ONE, double="x + x")
    assert total(graded, ONE) == ("final", "9.5")
    assert "On the first essay." in words(page(graded, ONE))
    assert "second" not in words(page(graded, ONE))


@pytest.mark.parametrize("halve", ["x / 2", "int(x / 2)"], ids=["mended", "still wrong"])
def test_an_override_does_not_outlive_its_function(graded, halve):
    mark(graded, TWO, 3)
    mark(graded, TWO, 4, "Only the rounding is off.", question="test_halve")
    resubmit(graded, TWO, halve=halve)
    assert total(graded, TWO) == AWAITING
    assert "rounding" not in words(page(graded, TWO))
    assert "to be marked / 5" in words(page(graded, TWO).select_one("#test_halve"))
    mark(graded, TWO, None, question="test_halve")
    assert total(graded, TWO) == ("final", "10" if halve == "x / 2" else "5")


@pytest.mark.parametrize("helper", ["in a cell", "in a module"])
def test_an_override_does_not_outlive_a_helper_of_its_function(course, helper):
    def hand_in(body):
        source = f"def part(x):\n    return {body}"
        notebook = nbformat.reads(answers(course, halve="part(x)", essay="").decode(), 4)
        own = source if helper == "in a cell" else "from own import part"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(own))
        module = {"s/own.py": source} if helper == "in a module" else {}
        collect(course, {"s/quiz.ipynb": nbformat.writes(notebook), **module})
        run(course, "grade", QUIZ)

    hand_in("x // 2")
    mark(course, "s", 4, question="test_halve")
    hand_in("0")
    assert total(course, "s") == AWAITING


def test_other_changes_leave_marks_and_comments_alone(graded):
    mark(graded, TWO, 3, "Good.")
    mark(graded, TWO, 4, "Nearly.", question="test_halve")
    collect(graded, {f"{TWO}/quiz.ipynb": b"{"})
    run(graded, "grade", QUIZ)
    assert total(graded, TWO) == ("unreadable", "")
    resubmit(graded, TWO, double="x", halve="x // 2", essay="A sample essay.  \n")
    assert total(graded, TWO) == ("final", "7")
    assert {"Good.", "Nearly."} <= set(page(graded, TWO).stripped_strings)


def test_an_override_is_asked_for_again_when_its_test_changes_its_mind(graded):
    mark(graded, TWO, 3)
    mark(graded, TWO, 4, question="test_halve")
    regrade(graded, halve_test=LENIENT)
    assert total(graded, TWO) == AWAITING
    regrade(graded)
    assert total(graded, TWO) == ("final", "9")


def test_marks_are_rescaled_with_the_points(graded):
    mark(graded, ONE, 3)
    mark(graded, TWO, 1)
    assert f"{ONE}: 10 to 9, as the points changed: essay 3 to 2." in regrade(
        graded, essay_points=2
    )
    assert (total(graded, ONE), total(graded, TWO)) == (("final", "9"), ("final", "2.6667"))
    regrade(graded, essay_points=0)
    assert (total(graded, ONE), total(graded, "sample-05")) == (("final", "7"),) * 2
    regrade(graded, essay_points=6)
    assert (total(graded, ONE), total(graded, TWO)) == (("final", "13"), ("final", "4"))
    assert total(graded, "sample-05") == AWAITING


def test_a_mark_given_while_the_points_were_changing_is_not_guessed_at(graded):
    mark(graded, TWO, 3)
    write_master(graded, essay_points=2)
    release(graded, QUIZ, validate=False)
    mark(graded, ONE, 2)  # the page says 3, and its Full credit button gives 2
    run(graded, "grade", QUIZ)
    assert (total(graded, ONE), total(graded, TWO)) == (AWAITING, ("final", "4"))


def test_a_mark_given_on_a_page_that_a_restored_gradebook_never_saw_is_asked_for_again(graded):
    older = (graded.root / "gradebook.db").read_bytes()
    resubmit(graded, ONE, essay="A second sample essay.")
    (graded.root / "gradebook.db").write_bytes(older)
    mark(graded, ONE, 1)
    resubmit(graded, ONE, double="x + x")
    assert total(graded, ONE) == AWAITING
