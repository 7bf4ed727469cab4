"""nbgrader's own commands, with our configuration and without it, give the same marks."""

import json
import shutil
from pathlib import Path

import nbgrader
import pytest
from nbgrader.api import Grade, Gradebook, get_alembic_version
from sqlalchemy import text

from autograder.cli import sample_term as demo
from autograder.course import CONFIG_FILE, Course
from autograder.course.creation import create_course
from autograder.gradebook.database import open_gradebook
from autograder.grading.whole_class import grade_class
from autograder.lms.sheets.table import grade_table
from autograder.notebooks.samples import blank, solved
from autograder.publishing.release import release
from tests.grader.helpers import command, hand_in, master_of, recorded, totals
from tests.term.helpers import copy_of

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
KMEANS = "01-kmeans"


def test_a_new_gradebook_has_the_schema_version_that_nbgrader_would_give_it(tmp_path):
    with open_gradebook(Course(tmp_path)) as gradebook:
        stamped = gradebook.db.scalar(text("SELECT version_num FROM alembic_version"))
    assert stamped == get_alembic_version()


def test_nbgrader_autograde_runs_our_grader(tmp_path):
    course = create_course(tmp_path / "course")
    release(course, KMEANS, validate=False)
    master = master_of(course, KMEANS)
    work = {
        "right": solved(master),
        "blank": blank(master),
        "wrong": solved(master, {"assign": demo.MANHATTAN}),
    }
    for student, notebook in work.items():
        hand_in(course, student, notebook, master.path.name, KMEANS)
    theirs = copy_of(course, tmp_path / "theirs")
    full = sum(
        test.max_score for test in grade_class(course, KMEANS).results["right"].tests.values()
    )
    command(theirs, "nbgrader", "autograde", KMEANS)
    assert recorded(theirs, KMEANS) == recorded(course, KMEANS)
    assert totals(course, KMEANS) == {"right": full, "blank": 0, "wrong": full - 1}
    result = json.loads((theirs.autograded("wrong", KMEANS) / "result.json").read_text())
    assert result["notebooks"][KMEANS]["test_assign"]["mistake"] == "manhattan-distance"


@pytest.mark.slow
def test_the_notebooks_grade_under_stock_nbgrader(tmp_path):
    shipped = Course.here_or_packaged()
    shutil.copytree(shipped.source(KMEANS), tmp_path / "source" / KMEANS)
    course, master = Course(tmp_path), master_of(shipped, KMEANS)
    command(course, "nbgrader", "generate_assignment", KMEANS)
    hand_in(course, "right", solved(master), master.path.name, KMEANS)
    hand_in(course, "blank", blank(master), master.path.name, KMEANS)
    command(course, "nbgrader", "autograde", KMEANS)
    full = sum(cell.points for cell in master.cells if cell.is_code and cell.points)
    assert totals(course, KMEANS) == {"right": full, "blank": 0}


@pytest.mark.slow
def test_nbgraders_example_course_gets_stock_nbgraders_marks(tmp_path):
    stock = Course(tmp_path / "stock")
    shutil.copytree(EXAMPLE / "source" / "ps1", stock.root / "source" / "ps1")
    shutil.copytree(EXAMPLE / "submitted", stock.root / "submitted")
    (stock.root / CONFIG_FILE).write_text("")
    command(stock, "nbgrader", "generate_assignment", "ps1")
    ours = copy_of(stock, tmp_path / "ours")
    command(stock, "nbgrader", "autograde", "ps1")
    command(ours, "course", "grade", "ps1")
    assert recorded(ours, "ps1") == recorded(stock, "ps1")
    assert len(set(totals(ours, "ps1").values())) == 2

    # A course that comes over from stock nbgrader keeps the marks given by hand there.
    with Gradebook(stock.directory.db_url) as gradebook:
        for grade in gradebook.db.query(Grade).filter_by(needs_manual_grade=True):
            grade.manual_score, grade.needs_manual_grade = 0.5, False
        gradebook.db.commit()
        theirs = {each.student_id: each.score for each in gradebook.assignment_submissions("ps1")}
    command(stock, "course", "grade", "ps1")
    assert dict(grade_table(stock)[["student_id", "score"]].values) == theirs
