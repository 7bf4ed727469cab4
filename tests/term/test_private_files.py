"""Nothing beside a solution gives it away, by any road that leads to students."""

import io
import json
import tarfile

import nbformat
import pytest

from autograder.course import Course
from autograder.errors import CourseError
from autograder.publishing.release import release
from autograder.publishing.staging import stage_book
from tests.term.helpers import (
    QUIZ,
    configure,
    formgrader,
    resubmit,
    run,
    total,
    write_master,
    zipped,
)

PUBLIC = {"data/points.csv": b"1,2", "quiz.json": b"[1]", "quiz.py": b"def helper(x): return x"}
HIDDEN_TEST = "assert all(halve(number) == number / 2 for number in (8819, 6007))"


def tarred(name, content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def private_files(course):
    notebook = (course.source(QUIZ) / "quiz.ipynb").read_bytes()
    script = "\n# %%\n".join(cell.source for cell in nbformat.reads(notebook.decode(), 4).cells)
    return {
        **{f"quiz.ipynb{end}": notebook for end in (".bak", ".orig", ".json", "~", ".txt")},
        **{name: notebook for name in ("quiz.bak", "old/quiz.ipynb", "copy.json", ".hidden")},
        "paired.py": script.encode(),
        "paired.md": script.encode("utf-16"),
        "notes.txt": f"Remember:\r\n   {HIDDEN_TEST}".encode(),
        "fragment.json": json.dumps([HIDDEN_TEST]).encode(),
        "quiz.pdf": b"%PDF-1.7, compressed",
        "Quiz-solutions.html": b"<html>",
        "seed.txt": course.secret.encode(),
        "all.zip": zipped({"x": notebook}),
        "all.tar.gz": tarred("x", notebook),
    }


@pytest.fixture
def cluttered(course):
    write_master(course, halve_test=HIDDEN_TEST)
    for name, content in (private_files(course) | PUBLIC).items():
        (course.source(QUIZ) / name).parent.mkdir(exist_ok=True)
        (course.source(QUIZ) / name).write_bytes(content)
    (course.source(QUIZ) / "link.db").symlink_to(course.root / "gradebook.db")
    return course


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def handed_out(course, stage):
    stage.mkdir()
    stage_book(Course(course.root), stage, solutions=False)
    (exchange,) = course.root.glob("exchange/*/outbound/quiz")
    return [names_in(f) for f in (course.released(QUIZ), exchange, stage / "exercises" / QUIZ)]


def test_release_and_the_site_carry_only_what_is_public(cluttered, tmp_path):
    assert (
        "quiz/paired.py was left out: it holds a solution" in run(cluttered, "release", QUIZ).output
    )
    assert handed_out(cluttered, tmp_path / "stage") == [{"quiz.ipynb", *PUBLIC}] * 3


def test_formgraders_buttons_carry_only_what_is_public(cluttered, tmp_path):
    buttons = formgrader(cluttered)
    assert buttons.generate_assignment(QUIZ)["success"] and buttons.unrelease(QUIZ)["success"]
    (stale := cluttered.released(QUIZ) / "quiz.ipynb.bak").write_text("from an older release")
    assert buttons.release_assignment(QUIZ)["success"]
    stale.unlink()
    assert handed_out(cluttered, tmp_path / "stage") == [{"quiz.ipynb", *PUBLIC}] * 3


def test_nbgraders_include_and_ignore_hold_everywhere(cluttered, tmp_path):
    include, ignore = ["*.ipynb", "*.csv", "*.py", "*.bak"], ["data"]
    configure(
        cluttered, f"c.CourseDirectory.include = {include}", f"c.CourseDirectory.ignore = {ignore}"
    )
    run(cluttered, "release", QUIZ)
    assert handed_out(cluttered, tmp_path / "stage") == [{"quiz.ipynb", "quiz.py"}] * 3


def test_a_students_code_is_given_only_what_is_public(cluttered):
    seen = "{str(p) for p in __import__('pathlib').Path().rglob('[!.]*') if p.is_file()}"
    resubmit(cluttered, "s", double=f"2 * x if {seen} == {set(PUBLIC)} else 1", essay="")
    assert total(cluttered, "s") == ("final", "7")


def test_a_scratch_notebook_with_a_hidden_test_in_it_is_refused(cluttered):
    scratch = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(HIDDEN_TEST)])
    nbformat.write(scratch, cluttered.source(QUIZ) / "Untitled.ipynb")
    with pytest.raises(CourseError, match="Untitled.ipynb holds a solution"):
        release(cluttered, QUIZ, validate=False)


def test_tests_write_to_a_copy_of_their_folder_that_the_next_student_finds_fresh(course):
    (course.source(QUIZ) / "count.txt").write_text("0")
    writes = (
        "from pathlib import Path\n"
        "assert Path('count.txt').read_text() == '0' and not Path('expected.txt').exists()\n"
        "Path('count.txt').write_text('1'), Path('expected.txt').write_text('4409.5')\n"
        "assert halve(8819) == 4409.5"
    )
    write_master(course, halve_test=writes)
    run(course, "release", QUIZ)
    for student in ("s1", "s2"):
        resubmit(course, student, essay="")
    run(course, "grade", QUIZ, "--force", "--workers", 1)
    assert total(course, "s1") == total(course, "s2") == ("final", "7")
    assert (
        names_in(course.source(QUIZ))
        == names_in(course.released(QUIZ))
        == {"quiz.ipynb", "count.txt"}
    )
    assert (course.source(QUIZ) / "count.txt").read_text() == "0"
