"""What a student is told, what they are never told, and how it reaches them."""

import re
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html, strip_files_prefix
from nbformat.v4 import new_markdown_cell, new_notebook

from autograder.reports.sanitising import sanitise_notebook
from tests.grader.helpers import hand_in
from tests.term import helpers
from tests.term.helpers import PIXEL, PRIVATE, QUIZ, SCRIPTS, mark, nbgrader, page, run, words


def assert_inert(soup):
    assert not soup.select("script, iframe, svg, object, embed, form, link")
    for tag in soup.find_all():
        assert not [name for name in tag.attrs if name.startswith("on")]
        assert tag.get("src", "data:image/").startswith("data:image/")
        assert tag.get("href", "#").startswith(("#", "https://"))


def test_the_page_follows_the_marking(graded):
    before = words(page(graded, "sample-03"))
    assert "7 / 7 so far" in before and "not your final mark: 3 of the 10 points" in before
    mark(graded, "sample-03", 2, "Say <b>why</b>.")
    run(graded, "feedback", QUIZ)
    soup = page(graded, "sample-03")
    assert words(soup.select_one(".total")) == "7.2 / 10"
    assert "You earned 9, less a late penalty of 1.8" in words(soup)
    assert "due Mon 1 Mar 2027, 17:00 EST" in words(soup)
    assert "Say <b>why</b>." in words(soup) and "not your final mark" not in words(soup)
    assert "return 0.5 * x" in words(soup) and "A sample essay." in words(soup)
    assert soup.select_one("img")["src"].endswith(PIXEL)


def test_an_essay_that_is_worth_nothing_awaits_no_marker(course):
    master = nbformat.read(path := course.source(QUIZ) / "quiz.ipynb", 4)
    master.cells[-1].metadata.nbgrader.points = 0
    nbformat.write(master, path)
    hand_in(course, "sample", helpers.answers(course), "quiz.ipynb", QUIZ)
    run(course, "grade", QUIZ)
    assert words(page(course, "sample").select_one(".total")) == "7 / 7"


def test_unreadable_work_is_told_why_and_given_no_mark(graded_once):
    soup = page(graded_once, "sample-04")
    assert words(soup.select_one(".total")) == "Not graded"
    assert "quiz.ipynb is cut short, damaged or not a notebook" in soup.get_text()


def test_a_known_mistake_links_to_the_book_in_feedback_and_in_the_report(graded):
    section = "book/02-kmeans.html#update-step"
    message = "`halve` is wrong.\n\nIt rounds <down>.\n\nFor example:\n  x = 1\n  yours: 0"
    verdict = f"Verdict(5 * (halve(1) == 0.5), {message!r}, 'rounds-down', {section!r})"
    helpers.write_master(
        graded, halve_test=f"from autograder.judge.verdict import Verdict\n{verdict}"
    )
    run(graded, "grade", QUIZ)
    helpers.configure(graded, 'c.Course.book_url = "https://example.org/course/"')
    run(graded, "feedback", QUIZ)
    report = BeautifulSoup((graded.root / "reports/quiz.html").read_text(), "html.parser")
    for soup in (page(graded, "sample-02"), report):
        link = soup.find("a", href=f"https://example.org/course/{section}")
        assert link.text == "Chapter 2: The update step"
        assert "It rounds <down>." in words(soup)
    assert "halve: rounds down" in words(report)
    card = page(graded, "sample-02").select_one("#test_halve[open]")
    assert (card.code.text, card.pre.text) == ("halve", "x = 1\nyours: 0")


def test_code_that_keeps_the_hidden_inputs_cannot_show_them_to_its_author(graded_once):
    marked = (graded_once.autograded("sample-05", QUIZ) / "quiz.ipynb").read_text()
    assert "kept: [0, 7717]" in marked
    assert "7717" not in str(page(graded_once, "sample-05"))


def test_the_class_report(graded_once):
    soup = BeautifulSoup((graded_once.root / "reports/quiz.html").read_text(), "html.parser")
    assert "4 of 6students graded 7 / 7median 5.8 / 7mean" in words(soup)
    bars = {bar.span.text: bar.b.text for bar in soup.select(".histogram div")}
    assert bars == dict.fromkeys("01234567", "") | {"2": "1", "7": "3"}
    assert "halve 75% 5" in words(soup)
    assert re.search(
        "unreadable quiz.ipynb is cut short.* Unreadable Sample sample-04", words(soup)
    )
    assert "Nothing handed in (1) sample-06" in words(soup)
    assert_inert(soup)


def test_the_rubric_reaches_markers_and_never_students(graded):
    stored = nbformat.read(graded.autograded("sample-02", QUIZ) / "quiz.ipynb", 4)
    nbformat.validate(stored)
    assert stored.cells[-2].metadata.nbgrader.grade_id == "essay"
    assert "RUBRIC-TEXT" in stored.cells[-1].source and 'href="#essay"' in stored.cells[0].source

    ours = {student: page(graded, student) for student in graded.submitters(QUIZ)}
    nbgrader(graded.root, "generate_feedback", QUIZ, "--force")
    for student, soup in ours.items():
        assert page(graded, student) == soup
        assert not [text for text in PRIVATE if text in words(soup) or text in str(soup)]
        assert_inert(soup)


@pytest.mark.parametrize("source", SCRIPTS)
def test_markdown_is_inert_as_formgrader_renders_it(source):
    notebook = new_notebook(cells=[new_markdown_cell(source)])
    sanitise_notebook(notebook)
    html = strip_files_prefix(markdown2html(notebook.cells[0].source))
    assert_inert(BeautifulSoup(html, "html.parser"))


def test_an_honest_essay_survives_being_made_inert():
    source = (
        "So $a<b$ and `x < y`:\n\n```\nif a:\n\n    b\n```\n\n![plot](attachment:my%20plot.png)"
    )
    cell = new_markdown_cell(source, attachments={"my plot.png": {"image/png": PIXEL}})
    notebook = new_notebook(cells=[cell])
    sanitise_notebook(notebook)
    soup = BeautifulSoup(markdown2html(notebook.cells[0].source), "html.parser")
    assert (soup.math.text, soup.code.text, soup.pre.text) == ("a<b", "x < y", "if a:\n\n    b\n")
    assert soup.img["src"] == f"data:image/png;base64,{PIXEL}"


def test_a_zip_for_the_lms(graded):
    run(graded, "feedback", QUIZ, "--zip", "pages.zip")
    names = zipfile.ZipFile(graded.root / "pages.zip").namelist()
    assert names == [f"sample-0{number}_quiz-feedback.html" for number in range(1, 6)]
    assert "Use --zip" in run(graded, "feedback", QUIZ, "--release", ok=False).output
