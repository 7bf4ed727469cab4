"""How long a feedback page takes to open in Chromium: python -m tests.benchmarks.feedback_page

One page is for 01-kmeans with its figures saved, and the other has ten times its output.
"""

import base64
import copy
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright
from tabulate import tabulate

from autograder.cli.sample_term import ASSIGNMENT
from autograder.course.creation import create_course
from autograder.grading.whole_class import grade_class
from autograder.notebooks import samples
from autograder.publishing.release import release
from tests.benchmarks.sample_class import hand_in_class
from tests.grader.helpers import master_of

DRAWN = "Promise.all([...document.images].map(image => image.decode())).then(all => all.length)"


def distinct(output, number):
    """A byte after a PNG's end changes no pixel, and stops the browser reusing another's work."""
    output = copy.deepcopy(output)
    if picture := output.get("data", {}).get("image/png"):
        marked = base64.b64decode(picture) + bytes([number])
        output.data["image/png"] = base64.b64encode(marked).decode()
    return output


def pages(course):
    release(course, ASSIGNMENT, validate=False)
    hand_in_class(course, ASSIGNMENT, 1)
    master, (usual,) = master_of(course, ASSIGNMENT), course.submitters(ASSIGNMENT)
    notebook = nbformat.read(course.submitted(usual, ASSIGNMENT) / master.path.name, 4)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = [distinct(output, n) for n in range(10) for output in cell.outputs]
    samples.hand_in(course, "tenfold", master, notebook)
    grade_class(course, ASSIGNMENT)
    for label, student in ("usual", usual), ("ten times the output", "tenfold"):
        yield label, next(course.feedback(student, ASSIGNMENT).glob("*.html"))


def opened(browser, path):
    """The number of figures, and the seconds until the page is loaded and they are decoded."""
    with browser.new_page() as page:
        began = time.perf_counter()
        page.goto(path.as_uri())
        return page.evaluate(DRAWN), time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        paths, rows = dict(pages(create_course(Path(folder, "course")))), []
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            for label, path in paths.items():
                figures, times = zip(*(opened(browser, path) for _ in range(5)), strict=True)
                rows.append(
                    (label, figures[0], path.stat().st_size / 1e6, statistics.median(times))
                )
    print(tabulate(rows, ("page", "figures", "MB", "seconds, median of 5"), floatfmt=".2f"))
