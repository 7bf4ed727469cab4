"""What is published is enough to take the course, and gives none of it away."""

import html
import os
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from autograder.course import Course
from autograder.course.creation import create_course
from autograder.publishing.staging import stage_book
from tests.term.helpers import PRIVATE, QUIZ, answers, run

REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)\b(.*?)END \1", re.S)
TEXT = {".html", ".ipynb", ".md", ".py", ".js", ".json", ".txt", ".toml", ".css", ""}


def squeezed(text):
    """Letters and digits only, so that a passage is found through any markup or wrapping."""
    return re.sub(r"[\W_]+", "", text)


def readable(path):
    text = path.read_text(errors="replace")
    if path.suffix == ".ipynb":
        return text + "".join(cell.source for cell in nbformat.reads(text, 4).cells)
    return html.unescape(re.sub(r"<[^<>]*>", "", text)) + text if path.suffix == ".html" else text


def private_passages(course):
    """The secret, each hidden region, and each long paragraph of a model answer or rubric."""
    passages = {course.secret, "autograder.checks import", "BEGIN HIDDEN TESTS", "BEGIN SOLUTION"}
    for path in course.solutions.glob("*/*.ipynb"):
        for cell in nbformat.read(path, 4).cells:
            for _, region in REGION.findall(cell.source):
                parts = region.split("\n\n") if cell.cell_type == "markdown" else [region]
                passages |= {part for part in parts if len(squeezed(part)) > 25}
    return passages


def found_in(folder, passages):
    files = [p for p in folder.rglob("*") if p.is_file() and p.suffix in TEXT]
    text = "|".join(squeezed(readable(path)) for path in files)
    return {passage for passage in passages if squeezed(passage) in text}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("publish")
    course = create_course(folder / "course")
    run(course, "publish", folder / "public")
    return course, folder / "public"


@pytest.mark.slow
def test_nothing_private_is_in_the_site_or_the_bundle(published, tmp_path):
    course, public = published
    passages = private_passages(course)
    assert len(passages) > 100
    assert found_in(course.solutions, passages) == passages - {course.secret}
    zipfile.ZipFile(public / "site" / "clustering-course.zip").extractall(tmp_path)
    assert found_in(public, passages) | found_in(tmp_path, passages) == set()
    for name in (".nojekyll", "index.html", "exercises/01-kmeans/01-kmeans.html"):
        assert (public / "site" / name).is_file()
    assert "../clustering-course.zip" in (public / "site/book/for-students.html").read_text()


@pytest.mark.slow
def test_the_bundle_installs_alone_and_its_self_checks_work(published, tmp_path):
    course, public = published
    zipfile.ZipFile(public / "site" / "clustering-course.zip").extractall(tmp_path)
    bundle, python = tmp_path / "clustering-course", tmp_path / "venv" / "bin" / "python"
    uv = [sys.executable, "-m", "uv"]
    subprocess.run([*uv, "venv", "--python", sys.executable, tmp_path / "venv"], check=True)
    subprocess.run([*uv, "pip", "install", "--quiet", "--python", python, bundle], check=True)
    shutil.rmtree(bundle / "src")

    def run_cells(cells):
        script = "\n".join(cell.source for cell in cells)
        (tmp_path / "work.py").write_text(script)
        environment = {"PATH": os.defpath, "HOME": str(tmp_path), "MPLBACKEND": "agg"}
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        return subprocess.run([python, "work.py"], **options)

    master = nbformat.read(course.source("01-kmeans") / "01-kmeans.ipynb", 4)
    solved = {cell.id: cell for cell in master.cells if cell.metadata.nbgrader.get("solution")}
    cells = nbformat.read(bundle / "exercises/01-kmeans/01-kmeans.ipynb", 4).cells
    cells = [cell for cell in cells if cell.cell_type == "code"]
    assert run_cells(cells).returncode != 0
    worked = run_cells([solved.get(cell.id, cell) for cell in cells])
    assert worked.returncode == 0, worked.stderr
    wrong = nbformat.v4.new_code_cell("def assign(X, centers):\n    return np.zeros(len(X), int)")
    failed = run_cells([wrong if c.id == "assign" else solved.get(c.id, c) for c in cells])
    assert failed.returncode != 0 and "selfcheck" in failed.stderr

    modules = [path.stem for path in (public / "bundle/src/clusterlab").glob("[a-z]*.py")]
    imports = "".join(f"import clusterlab.{name}\n" for name in modules if name != "networks")
    alone = (
        "import importlib.util as u\nassert not any(map(u.find_spec, ['autograder', 'nbgrader']))"
    )
    imported = run_cells([nbformat.v4.new_code_cell(imports + alone)])
    assert imported.returncode == 0, imported.stderr


@pytest.mark.slow
def test_the_instructors_edition_shows_the_solutions(course, tmp_path):
    (course.root / "_toc.yml").write_text(
        "format: jb-book\nroot: book/index\nchapters:\n- glob: exercises/*/*\n"
    )
    run(course, "publish", "--solutions", tmp_path / "private")
    page = tmp_path / "private/site/exercises/quiz/quiz.html"
    assert all(squeezed(text) in squeezed(readable(page)) for text in PRIVATE)
    assert "Keep it private" in page.read_text()
    assert "folder of its own" in run(course, "publish", tmp_path / "private", ok=False).output


def test_only_the_course_as_it_stands_is_staged(course, tmp_path):
    worked_in = course.released(QUIZ) / "quiz.ipynb"
    work = answers(course, double="x + x")
    worked_in.unlink()
    worked_in.write_bytes(work)
    stage = tmp_path / "stage"
    stage_book(Course(course.root), stage, solutions=False)
    assert {path.name for path in stage.iterdir()} == {
        "_config.yml",
        "_toc.yml",
        "book",
        "exercises",
    }
    assert [path.name for path in (stage / "exercises").rglob("*")] == [QUIZ, "quiz.ipynb"]
    staged = (stage / "exercises/quiz/quiz.ipynb").read_text()
    assert not [text for text in PRIVATE if text in staged]
    assert not any("](../exercises/" in page.read_text() for page in stage.glob("book/*.md"))
    assert 'href="../clustering-course.zip"' in (stage / "book/for-students.md").read_text()


def test_a_folder_with_other_files_is_left_alone(course):
    assert "new or empty folder" in run(course, "publish", ".", ok=False).output
