"""Grading a whole class into nbgrader's gradebook, again and again."""

import json
import os
import random
import signal
import subprocess
import time

import psutil
import pytest

from autograder.course import CONFIG_FILE, Course
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.grading.whole_class import grade_class
from autograder.lms.sheets.table import grade_table
from autograder.notebooks.samples import solved
from autograder.publishing.release import release
from tests.grader.helpers import (
    BIN,
    HIDDEN,
    PS1,
    command,
    hand_in,
    hand_in_class,
    hidden_test,
    master_of,
    ps1_cells,
    recorded,
    small_course,
    totals,
    with_cell,
    write_assignment,
)
from tests.term.helpers import copy_of


def exported(course):
    return dict(grade_table(course).astype(object).fillna("")[["student_id", "score"]].values)


def test_a_second_run_grades_only_what_changed(course):
    expected = hand_in_class(course, 4)
    assert len(grade_class(course, PS1).regraded) == 4
    assert totals(course) == exported(course) == expected
    assert grade_class(course, PS1).regraded == []
    hand_in(course, "sample-001", solved(master_of(course)))
    assert grade_class(course, PS1).regraded == ["sample-001"]
    assert totals(course) == expected | {"sample-001": 10}


def test_a_result_that_a_power_cut_left_empty_is_made_again(course):
    hand_in_class(course, 2)
    grade_class(course, PS1)
    (course.autograded("sample-001", PS1) / "result.json").write_bytes(b"")
    assert grade_class(course, PS1).regraded == ["sample-001"]


@pytest.mark.parametrize("line", ["disk_mb = 0.5", "cell_seconds = 0", "cell_second = 1"])
def test_a_limit_that_cannot_be_applied_is_named(tmp_path, line):
    (tmp_path / CONFIG_FILE).write_text(f"c.Grading.{line}")
    with pytest.raises(CourseError, match=line):
        RunSettings.of(Course(tmp_path))


def test_new_evidence_for_a_check_regrades_everyone(course):
    hand_in_class(course, 1)
    grade_class(course, PS1)
    (course.root / "checks").mkdir()
    (course.root / "checks" / "digits.npz").write_bytes(b"sample")
    assert grade_class(course, PS1).regraded == ["sample-000"]


def test_a_mended_test_regrades_everyone_and_keeps_the_markers_work(course):
    expected = hand_in_class(course, 2)
    grade_class(course, PS1)
    with open_gradebook(course) as gradebook:
        gradebook.find_grade("test_double", PS1, PS1, "sample-001").manual_score = 1.5
        gradebook.find_comment("double", PS1, PS1, "sample-001").manual_comment = "Nearly."
        gradebook.db.commit()
    harder = hidden_test("squares", "", "assert squares(-1) is None", 5)
    write_assignment(course, PS1, [*ps1_cells()[:-1], harder])
    assert len(grade_class(course, PS1).regraded) == 2
    assert totals(course) == {student: total - 5 for student, total in expected.items()}
    with open_gradebook(course) as gradebook:
        assert gradebook.find_grade("test_double", PS1, PS1, "sample-001").score == 1.5
        assert gradebook.find_comment("double", PS1, PS1, "sample-001").comment == "Nearly."


def test_totals_are_withheld_from_a_change_of_points_until_the_regrade(course):
    hand_in_class(course, 1)
    grade_class(course, PS1)
    dearer = hidden_test("squares", "", "assert squares(1) == [0]", 15)
    write_assignment(course, PS1, [*ps1_cells()[:-1], dearer])
    release(course, PS1, validate=False)
    assert exported(course) == {"sample-000": ""}
    grade_class(course, PS1)
    assert exported(course) == {"sample-000": 20}


def test_a_graded_assignment_is_not_released_with_new_cells(course):
    hand_in_class(course, 1)
    grade_class(course, PS1)
    write_assignment(course, PS1, [*ps1_cells(), hidden_test("more", "", "assert True", 1)])
    with pytest.raises(CourseError, match="already graded.*: test_more. Restore"):
        release(course, PS1, validate=False)
    assert (course.released(PS1) / "ps1.ipynb").is_file()


def test_an_unreadable_new_version_leaves_no_stale_score(course):
    hand_in_class(course, 1)
    grade_class(course, PS1)
    hand_in(course, "sample-000", b'{"cells": [')
    run = grade_class(course, PS1)
    assert exported(course) == {"sample-000": ""}
    assert set(recorded(course)["sample-000"].values()) == {None}
    assert "cut short" in run.report.read_text()


def test_a_broken_test_is_never_a_students_zero(tmp_path):
    broken = hidden_test("squares", "", "import a_module_that_is_not_installed", 5)
    course = small_course(tmp_path / "course", [*ps1_cells()[:-1], broken])
    hand_in_class(course, 1)
    assert grade_class(course, PS1).results["sample-000"].status == "error"
    assert exported(course) == {"sample-000": ""}


def test_feedback_shows_nothing_of_the_hidden_tests(course):
    keeps = "seen = []\ndef double(x):\n    seen.append(x)\n    return 4"
    notebook = solved(master_of(course), {"double": keeps, "centre": "centre = lambda X: X * 0"})
    hand_in(course, "sample", with_cell(notebook, "print(seen)"))
    grade_class(course, PS1)
    (page,) = course.feedback("sample", PS1).glob("*.html")
    assert "A hidden test failed" in page.read_text()
    assert not [secret for secret in HIDDEN if secret in page.read_text()]


def test_check_reports_each_file_in_order(course, tmp_path):
    hand_in_class(course, 2)
    files = [course.submitted(s, PS1) / "ps1.ipynb" for s in ("sample-001", "sample-000")]
    reports = json.loads(command(course, "course", "check", "--json", *files, "absent").stdout)
    assert [(r["status"], r["score"], r["max_score"]) for r in reports] == [
        ("graded", 8, 10),
        ("graded", 10, 10),
        ("unreadable", None, None),
    ]
    assert reports[0]["cells"]["test_double"]["message"] == "A hidden test failed."


def start(course, *options):
    arguments = [BIN / "course", "grade", PS1, *options]
    return subprocess.Popen(arguments, cwd=course.root, stdout=subprocess.PIPE, text=True)


def stored(course):
    """The marks, and every page and notebook that a run leaves."""
    pages = sorted(course.root.glob("feedback/*/*/*.html"))
    notebooks = {p.parts[-3]: p.read_text() for p in course.root.glob("autograded/*/*/*.ipynb")}
    return recorded(course), exported(course), [page.parts[-3] for page in pages], notebooks


@pytest.mark.slow
def test_twenty_kills_leave_the_gradebook_of_an_undisturbed_run(course, tmp_path):
    expected = hand_in_class(course, 160)
    calm = copy_of(course, tmp_path / "calm")
    command(calm, "course", "grade", PS1)
    assert exported(calm) == expected

    def finished():
        return len(list(course.root.glob("autograded/*/*/result.json")))

    moments = random.Random(0)
    for kill in range(20):
        before = finished()
        with start(course) as run:
            # Most kills wait for grading to be under way, so that they fall among the writes.
            while kill % 5 and finished() == before and run.poll() is None:
                time.sleep(0.01)
            time.sleep(moments.uniform(0, 0.05 if kill % 5 else 1))
            family = psutil.Process(run.pid).children(recursive=True)
            os.kill(run.pid, signal.SIGKILL)
        assert run.returncode == -signal.SIGKILL
        psutil.wait_procs(family, timeout=0.1)
    assert 0 < finished() < 160
    command(course, "course", "grade", PS1)
    assert stored(course) == stored(calm)
    assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.slow
def test_two_runs_together_grade_everyone_once(course):
    expected = hand_in_class(course, 12)
    runs = [start(course), start(course)]
    summaries = sorted(run.communicate()[0].splitlines()[0] for run in runs)
    assert summaries == ["Graded 0; 12 were up to date.", "Graded 12; 0 were up to date."]
    assert exported(course) == expected
