"""The real Formgrader, served on loopback and driven by Chromium."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from autograder.gradebook.database import open_gradebook
from tests.term.helpers import QUIZ, collect, exported, mark, resubmit, run, scripted_answers, total

CHROMIUM = shutil.which("chromium")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")]
PATIENCE = 120  # seconds
# Formgrader asks a CDN for MathJax; nothing here may leave the machine.
LOCAL = ("http://127.0.0.1:", "file:", "data:")


@pytest.fixture
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )
        page = browser.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.route(
            "**/*", lambda r: r.continue_() if r.request.url.startswith(LOCAL) else r.abort()
        )
        yield page
        browser.close()


@pytest.fixture
def formgrader(graded, tab, tmp_path):
    """The address of a Formgrader that `tab` is logged in to."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    options = ["--ip=127.0.0.1", f"--port={port}", "--port-retries=0", "--allow-root"]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyter_server", *options],
        cwd=graded.root,
        env={**os.environ, "JUPYTER_TOKEN": token, "JUPYTER_RUNTIME_DIR": str(tmp_path / "run")},
    )
    try:
        deadline = time.monotonic() + PATIENCE
        while not is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        address = f"http://127.0.0.1:{port}/formgrader"
        tab.goto(f"{address}?token={token}")
        yield address
    finally:
        server.terminate()
        server.wait()


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def script_ran(tab):
    tab.wait_for_load_state("networkidle")
    if tab.evaluate("window.ran === 1"):  # a click that leaves the page would wipe the trace
        return True
    for link in tab.get_by_text("follow me", exact=True).all():
        link.dispatch_event("click")
    tab.wait_for_timeout(200)
    return tab.evaluate("window.ran === 1")


def test_autograde_mark_and_export_with_no_script_running(graded, formgrader, tab):
    collect(graded, {"sample-06/quiz.ipynb": scripted_answers(graded)})
    tab.goto(f"{formgrader}/manage_submissions/{QUIZ}")
    tab.locator("tr", has_text="sample-06").locator(".autograde a").click()
    expect(tab.get_by_text("Successfully autograded")).to_be_visible(timeout=1000 * PATIENCE)
    assert not script_ran(tab)
    assert exported(graded)["sample-06"]["status"] == "awaiting-marks"

    for student in ("sample-05", "sample-06"):  # graded by `course grade`, and by the button
        with open_gradebook(graded) as gradebook:
            record = gradebook.find_submission_notebook(QUIZ, QUIZ, student).id
        tab.goto(f"{formgrader}/submissions/{record}/")
        assert not script_ran(tab)
        expect(tab.get_by_text("My sample essay.")).to_be_visible()
        expect(tab.get_by_text("RUBRIC-TEXT")).to_be_visible()
        assert tab.locator(".output_png img").first.evaluate("image => image.naturalWidth") == 1
        expect(tab.locator("input#test_halve")).to_have_attribute("placeholder", "5")

    for field, text, saved in [("essay", "2.5", "grade"), ("essay-comment", "Sample.", "comment")]:
        with tab.expect_response(f"**/api/{saved}/*") as reply:
            tab.locator(f"#{field}.tabbable").fill(text)
            tab.locator(f"#{field}.tabbable").blur()
        assert reply.value.ok
    row = exported(graded)["sample-06"]
    assert (row["status"], row["essay"], row["score"]) == ("final", "2.5", "9.5")

    run(graded, "feedback", QUIZ)
    pages = [graded.feedback(student, QUIZ) / "quiz.html" for student in ("sample-05", "sample-06")]
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    for path in [graded.root / "reports" / "quiz.html", *pages]:
        tab.goto(path.as_uri())
        assert not script_ran(tab)
    expect(tab.get_by_text("Sample.", exact=True)).to_be_visible()
    assert len([url for url in requests if not url.startswith("data:")]) == 3


def test_a_marker_sees_what_changed_and_confirms_the_earlier_mark(graded, formgrader, tab):
    mark(graded, "sample-02", 2.5, "Sample comment.")
    resubmit(graded, "sample-02", {"my answers.pdf": b"%PDF-1.7"}, essay="A new sample essay.")
    assert total(graded, "sample-02") == ("awaiting-marks", "")
    with open_gradebook(graded) as gradebook:
        record = gradebook.find_submission_notebook(QUIZ, QUIZ, "sample-02").id
    tab.goto(f"{formgrader}/submissions/{record}/")

    expect(tab.get_by_text("given 2.5 out of 3 and the comment “Sample comment.”")).to_be_visible()
    tab.get_by_text("Show that answer").click()
    expect(tab.get_by_text("A sample essay.", exact=True)).to_be_visible()
    document = tab.get_by_text("my answers.pdf").evaluate("link => link.href")
    assert tab.request.get(document).body() == b"%PDF-1.7"

    with tab.expect_response("**/api/grade/*"):
        tab.get_by_role("button", name="Resolve").click()
    assert total(graded, "sample-02") == ("final", "9.5")


def test_the_same_script_does_run_when_it_is_not_disarmed(graded, formgrader, tab):
    stored = graded.autograded("sample-05", QUIZ) / "quiz.ipynb"
    stored.unlink()
    stored.write_bytes(scripted_answers(graded))
    with open_gradebook(graded) as gradebook:
        record = gradebook.find_submission_notebook(QUIZ, QUIZ, "sample-05").id
    tab.goto(f"{formgrader}/submissions/{record}/")
    assert script_ran(tab)
