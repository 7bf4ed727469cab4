"""Text that would take too long or grow too large is shown as it was typed."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_output

from autograder.reports import renderer
from autograder.reports.renderer import Renderer
from tests.term.helpers import PIXEL, QUIZ, answers, collect, exported, page, run, words


def table(columns, rows):
    return "|a" * columns + "|\n" + "|-" * columns + "|\n" + "x\n" * rows


PLAIN = "shown as plain text"
INTRICATE = {
    "wide table": table(2500, 5000),
    "small wide table": table(120, 240),
    "unclosed formulas": "$$ a\n\n" * 16_000,
    "nested tags": "<div>" * 19_000,
    "a few nested tags": "<b><i>" * 60 + "x",
    "repeated link": f"[a]: https://example.org/{'x' * 20_000}\n\n" + "[a] " * 10_000,
    "too long": "word " * 30_000,
}


@pytest.mark.parametrize("source", INTRICATE.values(), ids=INTRICATE)
def test_intricate_markdown_is_shown_as_typed(source):
    soup = BeautifulSoup(Renderer().markdown(source), "html.parser")
    assert soup.pre.text == source[: renderer.MAX_MARKDOWN] and PLAIN in soup.em.text


def test_a_long_honest_essay_is_formatted_even_after_one_that_was_not():
    Renderer().markdown(INTRICATE["wide table"])
    paragraph = "The **inertia** $\\sum_i \\|x_i - \\mu\\|^2$ falls.\n\n|k|V|\n|-|-|\n|2|0.5|\n\n"
    picture = f"![plot](data:image/png;base64,{PIXEL * 3000})"
    soup = BeautifulSoup(Renderer().markdown(paragraph * 100 + picture), "html.parser")
    assert [len(soup.select(tag)) for tag in ("strong", "math", "table", "img")] == [100] * 3 + [1]


def test_one_notebook_has_one_allowance():
    one = Renderer(["**A question.**"])
    for number in range(4):
        one.markdown(f"{number}\n\n{INTRICATE['unclosed formulas']}")
    assert PLAIN in one.markdown("**Short.**") and "<strong>" in one.markdown("**A question.**")


def test_no_submission_stops_its_class(course):
    nested = new_output("display_data", {"text/html": "<div>" * 200_000, "text/plain": "Plain."})
    files = {
        "table/quiz.ipynb": answers(course, essay=INTRICATE["wide table"]),
        "output/quiz.ipynb": answers(course, outputs=[nested]),
        "code/quiz.ipynb": answers(course, double="x" + "\n" * 200_000 + "pass"),
        "honest/quiz.ipynb": answers(course, essay="A *sample* essay."),
    }
    collect(course, files)
    run(course, "grade", QUIZ)
    assert {row["test_halve"] for row in exported(course).values()} == {"5"}
    assert PLAIN in words(page(course, "table")) and "Plain." in words(page(course, "output"))
    assert page(course, "honest").select_one(".prose em").text == "sample"
    assert max(p.stat().st_size for p in course.root.glob("[af]*/*/quiz/quiz.*")) < 1_000_000
