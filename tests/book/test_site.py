"""The built site, opened from disk in Chromium with every other request refused."""

import shutil
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.book.helpers import DECKS, PAGES, SITE, needs_site

CHROMIUM = shutil.which("chromium")
pytestmark = [
    pytest.mark.slow,
    needs_site,
    pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH"),
]
PHONE = {"width": 390, "height": 800}
PATIENCE = 120_000  # milliseconds
HEAVIEST = 3_000_000  # bytes of a page and its pictures

# Formulas that MathJax skipped or refused, and TeX that never became a formula.
UNRENDERED = r"""() => {
  const content = document.querySelector("article.bd-article, .reveal").cloneNode(true);
  const failed = [...content.querySelectorAll(".math:not(:has(mjx-container)), mjx-merror")];
  const found = failed.map((element) => element.textContent);
  content.querySelectorAll("mjx-container, pre, code, script, style").forEach((e) => e.remove());
  return [...found, ...(content.textContent.match(/(\$|\\[a-zA-Z([]).{0,30}/g) ?? [])];
}"""
NONE_CUT_OFF = """() => [...document.querySelectorAll(".bd-article mjx-math")].every(
  (formula) => formula.offsetWidth <= formula.parentElement.clientWidth + 1)"""
DRAWING = (
    """(plot) => [...plot.querySelectorAll("svg .cartesianlayer")].map((g) => g.innerHTML).join()"""
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test afterwards if the page logged an error or looked outside."""
    page, problems = browser.new_page(viewport=PHONE, offline=True), []
    page.set_default_timeout(PATIENCE)
    page.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: problems.append(f"could not load {request.url}"))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))

    def open_page(name):
        page.goto(f"{SITE.as_uri()}/{name}")
        page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        return page

    yield open_page
    page.close()
    assert problems == []


def file_of(url):
    return Path(unquote(urlparse(url).path))


@cache
def markup(path):
    return path.read_text("utf-8")


def leads_somewhere(url):
    path, fragment = file_of(url), unquote(urldefrag(url).fragment).removeprefix("/")  # #/: slides
    inside = path.is_relative_to(SITE) and path.is_file()
    return inside and (not fragment or f'id="{fragment}"' in markup(path))


def each(page, selector, value):
    return page.eval_on_selector_all(selector, f"(all) => all.map((e) => {value})")


def assert_whole(page):
    assert page.evaluate(UNRENDERED) == []
    links = {link for link in each(page, "a[href]", "e.href") if link.startswith("file:")}
    assert [link for link in links if not leads_somewhere(link)] == []
    pictures = each(page, ":is(article, .reveal) img", "[e.src, e.alt, e.naturalWidth]")
    assert [src for src, alt, width in pictures if not width or "_images" in alt or not alt] == []
    files = {file_of(page.url), *(file_of(src) for src, *_ in pictures if src.startswith("file:"))}
    assert sum(path.stat().st_size for path in files) <= HEAVIEST


def assert_slider_redraws(figure):
    plot, slider, label = map(figure.locator, (".plot", "input", "output"))
    plot.locator("svg").first.wait_for()
    expect(slider).to_be_visible()
    drawing, step = plot.evaluate(DRAWING), label.text_content()
    slider.press("End" if slider.input_value() == "0" else "Home")
    expect(label).not_to_have_text(step)
    figure.page.wait_for_function(
        f"([plot, before]) => ({DRAWING})(plot) !== before", arg=[plot.element_handle(), drawing]
    )


def assert_quiz_answers(quiz):
    for kind, verdict in ("wrong", "No."), ("right", "Right."):
        option = quiz.locator(f".option.{kind}").first
        expect(option.locator(".verdict")).to_be_hidden()
        option.locator("summary").click()
        expect(option.get_by_text(verdict, exact=True).last).to_be_visible()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_and_works_on_a_phone(visit, name):
    page = visit(name)
    assert_whole(page)
    for figure in page.locator(".interactive").all():
        assert_slider_redraws(figure)
    for quiz in page.locator(".quiz").all()[:1]:
        assert_quiz_answers(quiz)
    page.wait_for_function(NONE_CUT_OFF, timeout=PATIENCE / 6)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_has_its_chapters_figures_and_quizzes(visit, name):
    page = visit(name)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.wait_for_selector(".reveal.ready")
    assert_whole(page)
    chapter = markup(SITE / "book" / Path(name).name)
    assert page.locator("figure").count() == chapter.count("<figure")
    assert page.locator(".quiz").count() == chapter.count('class="quiz')

    page.keyboard.press("ArrowRight")
    expect(page.locator("section.present h2")).to_have_text("In this chapter you will learn to")
    for widget, check in (".interactive", assert_slider_redraws), (".quiz", assert_quiz_answers):
        number = each(page, ".slides > section", f"!!e.querySelector('{widget}')").index(True)
        page.evaluate(f"Reveal.slide({number})")
        check(page.locator(f"section.present {widget}"))


def test_the_dark_theme_puts_no_border_round_a_slider(visit):
    page = visit("book/index.html")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    expect(page.locator(".text_html:has(.interactive)")).to_have_css("padding", "0px")


def test_search_finds_a_section(visit):
    page = visit("search.html?q=gap+statistic")
    page.wait_for_selector("#search-results a[href*='04-choosing-k.html']")
