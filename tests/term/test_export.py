"""Grades on their way out: never a false 0, never a formula."""

import csv
import io

import pytest

from tests.term.helpers import QUIZ, answers, collect, exported, mark, nbgrader, run

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Current Score
    Points Possible,,,,,20.00,(read only)
"Sample, Right",501,900,sample-01,A,,
"King, Jr., =2+2",502,901,sample-02,A,,
"Sample, Unreadable",504,903,sample-04,B,11,
"Student, Test",599,,test-student,B,,
"""
WORKSHEET = """Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 31,Right Sample,sample-01@example.org,,10.00,-,"Two
lines"
Participant 32,=2+2 King,sample-02@example.org,,10.00,-,
Participant 34,Unreadable Sample,sample-04@example.org,,10.00,-,
"""  # noqa: E501


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_only_fully_marked_work_has_a_total(graded):
    mark(graded, "sample-02", 0)
    found = {
        student: [row[key] for key in ("status", "score", "test_double", "test_halve", "essay")]
        for student, row in exported(graded).items()
    }
    assert found == {
        "sample-01": ["awaiting-marks", "", "2", "5", ""],
        "sample-02": ["final", "2", "2", "0", "0"],
        "sample-03": ["awaiting-marks", "", "2", "5", ""],
        "sample-04": ["unreadable", "", "", "", ""],
        "sample-05": ["awaiting-marks", "", "2", "5", ""],
        "sample-06": ["not-submitted", "", "", "", ""],
    }
    assert "1 left empty (unreadable): sample-04" in run(graded, "export").stderr


def test_new_work_withdraws_the_old_total_however_it_arrives(graded):
    for student in ("sample-01", "sample-02"):
        mark(graded, student, 3)
    (graded.submitted("sample-01", QUIZ) / "quiz.ipynb").write_bytes(answers(graded, halve="0"))
    collect(graded, {"sample-02/quiz.ipynb": answers(graded)})
    for row in list(exported(graded).values())[:2]:
        assert (row["status"], row["score"], row["test_halve"]) == ("not-graded", "", "")


def test_a_total_that_deserves_a_look_is_pointed_out(graded):
    mark(graded, "sample-01", 4)
    assert "essay is more than its 3 points" in exported(graded)["sample-01"]["note"]
    assert "flagged in the class report: sample-01" in run(graded, "export").stderr


def test_feedback_lists_the_same_unfinished_work(graded):
    mark(graded, "sample-01", 4)
    run(graded, "extend", QUIZ, "sample-06", "--days", 1)
    listed = run(graded, "export").stderr.replace("left empty", "with no final mark")
    lines = set(listed.splitlines())
    assert len(lines) == 4 and lines < set(run(graded, "feedback", QUIZ).output.splitlines())


def test_names_stay_text_in_a_spreadsheet(graded):
    row = exported(graded)["sample-02"]
    assert (row["first_name"], row["last_name"]) == ("'=2+2", "King, Jr.")


def test_a_roster_adds_those_who_are_unknown_without_enrolling_them(graded):
    (graded.root / "more.csv").write_text("id,name\nsample-07,New Sample\n")
    rows = exported(graded, "--roster", "more.csv")
    assert (rows["sample-07"]["status"], rows["sample-07"]["score"]) == ("not-submitted", "")
    assert rows["sample-01"] == exported(graded)["sample-01"]
    assert "sample-07" not in exported(graded)


def test_canvas_file_updates_the_existing_column_on_its_scale(graded):
    for student in ("sample-01", "sample-03"):
        mark(graded, student, 2.5)
    (graded.root / "canvas.csv").write_text(CANVAS)
    result = run(graded, "export", "--format", "canvas", "--roster", "canvas.csv")
    assert rows_of(result.stdout) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (77)"],
        ["Points Possible", "", "", "", "", "20"],
        ["Sample, Right", "501", "900", "sample-01", "A", "19"],
    ]
    assert "scaled from 10 points to the LMS's 20" in result.stderr
    assert "no row or id in the LMS's list: sample-03" in result.stderr
    assert "no column of that name" not in result.stderr

    (graded.root / "canvas.csv").write_text(CANVAS.replace("Quiz (77)", "Week 1 (77)"))
    result = run(graded, "export", "--format", "canvas", "--roster", "canvas.csv")
    assert rows_of(result.stdout)[0][-1] == QUIZ and "no column of that name" in result.stderr


def test_moodle_worksheet_changes_only_in_its_grades(graded):
    mark(graded, "sample-01", 2.5)
    (graded.root / "sheet.csv").write_text(WORKSHEET)
    run(graded, "export", "--format", "moodle", "--roster", "sheet.csv", "-o", "out.csv")
    expected = [row[:-1] for row in rows_of(WORKSHEET)]  # Moodle would import the comments too
    expected[1][3], expected[2][1] = "9.5", "'=2+2 King"
    assert rows_of((graded.root / "out.csv").read_text()) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--format moodle", "grading worksheet"),
        ("--format moodle --roster roster.csv", "grading worksheet"),
        ("--format canvas", "No student has a Canvas ID"),
        ("--format canvas --roster roster.csv", "no Student and ID columns"),
        ("--roster roster.csv -o roster.csv", "would overwrite"),
        ("-o nowhere/grades.csv", "Cannot write"),
        ("-o grades.xlsx", "Use -o grades.csv"),
        ("-a quizz", "so far: quiz"),
    ],
)
def test_errors_say_what_to_do(graded, options, message):
    assert message in run(graded, "export", *options.split(), ok=False).output


def test_nbgraders_own_export_is_the_same_table(graded):
    mark(graded, "sample-03", 3)
    nbgrader(graded.root, "export", f"--assignment={QUIZ}")
    assert rows_of((graded.root / "grades.csv").read_text()) == rows_of(
        run(graded, "export").stdout
    )
