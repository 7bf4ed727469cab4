"""A course folder of format 1 opens whole. format_1/make.py says what is in the one used here."""

import csv
import itertools
import json
import os
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from autograder.course import CONFIG_FILE, Course
from autograder.gradebook import migration
from tests.grader.helpers import PS1, hand_in
from tests.term import mishaps
from tests.term.helpers import (
    LENIENT,
    QUIZ,
    answers,
    configure,
    copy_of,
    formgrader,
    nbgrader,
    page,
    run,
    total,
    words,
    write_master,
)

WAITING = ("resubmitted", "rewritten")  # handed in again, and not yet graded


@pytest.fixture
def old(tmp_path, monkeypatch):
    """The folder, in a process that seems to have the libraries that it was graded with."""
    with tarfile.open(Path(__file__).parent / "format_1" / "course.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    libraries = json.loads((tmp_path / "course" / "libraries.json").read_text())
    monkeypatch.setattr(migration, "version", libraries.get)
    return Course(tmp_path / "course")


def rows(text, leaving_out):
    return [
        row for row in csv.DictReader(text.splitlines()) if row["student_id"] not in leaving_out
    ]


def assert_same_table(course, leaving_out=()):
    before = rows((course.root / "before.csv").read_text(), leaving_out)
    assert rows(run(course, "export").stdout, leaving_out) == before
    scores = {
        (row["assignment"], row["student_id"]): row["score"] for row in before if row["score"]
    }
    assert scores == {
        **{(QUIZ, name): "9.5" for name in ("right", "extended", "slow")},
        **{(QUIZ, "overruled"): "8.5", (QUIZ, "late"): "7.6", (QUIZ, "blank-essay"): "7"},
        **{(PS1, "right"): "4", (PS1, "late"): "2"},
    }


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def test_the_table_is_the_same_and_the_gradebook_is_backed_up(old):
    before = dump(old.root / "gradebook.db")
    assert_same_table(old)
    (backup,) = old.root.glob("backups/*.db")
    assert dump(backup) == before and set(before) < set(dump(old.root / "gradebook.db"))
    shutil.rmtree(old.root / "autograded")
    assert_same_table(old)
    run(old, "feedback", QUIZ)
    assert "A sample comment for right." in words(page(old, "right"))
    shutil.copyfile(backup, old.root / "gradebook.db")
    assert total(old, "right") == ("not-graded", "")


@pytest.mark.parametrize("originals", ["kept", "deleted"])
@pytest.mark.slow
def test_a_regrade_keeps_marks_for_unchanged_answers_and_the_timeout(old, originals):
    if originals == "deleted":
        shutil.rmtree(old.root / "originals")
    for assignment in (QUIZ, PS1):
        run(old, "grade", assignment)
    assert_same_table(old, leaving_out=WAITING)
    assert total(old, "resubmitted") == ("final", "9.5")
    assert total(old, "rewritten") == ("awaiting-marks", "")


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--force"]])
def test_nbgrader_autograde_may_come_first_and_is_sandboxed(old, tmp_path, options):
    shutil.rmtree(old.submitted("unreadable", QUIZ))  # nbgrader's own loop would stop at it
    configure(old, "c.Grading.cell_seconds = 10")
    escape = f"__import__('pathlib').Path({str(tmp_path / 'escaped')!r}).touch() or 2 * x"
    hand_in(old, "new", answers(old, double=escape), "quiz.ipynb", QUIZ)
    nbgrader(old.root, "autograde", QUIZ, *options)
    assert_same_table(old, leaving_out=(*WAITING, "new", "unreadable"))
    assert total(old, "new") == ("awaiting-marks", "") and not (tmp_path / "escaped").exists()


def test_formgrader_may_come_first(old, monkeypatch):
    monkeypatch.chdir(old.root)
    assert formgrader(old).autograde(QUIZ, "overruled")["success"]
    assert_same_table(old)


@pytest.mark.slow
def test_a_kill_at_any_step_of_the_migration_loses_nothing(old, tmp_path):
    for step in itertools.count():
        course = copy_of(old, tmp_path / f"killed-{step}")
        ended = mishaps.run_with(mishaps.killed_at(step), course, "due", QUIZ)
        assert_same_table(course)
        assert (course.root / CONFIG_FILE).read_text().count("AutogradeExporter") == 1
        assert dump(min(course.root.glob("backups/*.db"))) == dump(old.root / "gradebook.db")
        if ended.status == 0:
            break
    assert step > 15


def test_the_settings_end_as_a_new_courses_but_for_the_instructors_own(old, released_once):
    with (old.root / CONFIG_FILE).open("a") as config:
        config.write('c.ExchangeFactory.release_feedback = "own.Release"')
    run(old, "export")
    ours, new = Course(old.root).config, released_once.config
    assert ours.ExchangeFactory == new.ExchangeFactory | {"release_feedback": "own.Release"}
    for section in ("Autograde", "GenerateAssignment", "GenerateFeedback", "ExportApp"):
        assert ours[section] == new[section]
    assert ours.DailyPenalty.percent_per_day == 10


def test_a_copy_with_new_dates_keeps_its_totals(old):
    os.utime(old.source(QUIZ) / "quiz.ipynb")
    assert_same_table(old)


def test_upgraded_libraries_keep_the_totals(old, monkeypatch):
    monkeypatch.setattr(migration, "version", lambda library: "a later one")
    assert_same_table(old)


@pytest.mark.slow
def test_a_test_edited_before_the_upgrade_withholds_its_totals(old):
    write_master(old, halve_test=LENIENT)
    assert total(old, "right") == ("not-graded", "")
    run(old, "grade", QUIZ)
    assert total(old, "right") == ("final", "9.5")


def test_a_gradebook_that_was_made_outside_its_folder_is_brought_in(old, tmp_path):
    course = Course(old.root.rename(tmp_path / "ML? #2"))
    (course.root / "gradebook.db").rename(tmp_path / "ML")
    assert_same_table(course)
    assert (course.root / "gradebook.db").is_file()
