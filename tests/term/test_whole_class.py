"""From an LMS's zip to the file that it imports, with every score known beforehand."""

import json
import random

import nbformat
import pytest

from tests.term.helpers import QUIZ, answers, collect, exported, mark, run, zipped

DOUBLES = {"2 * x": 2, "x * 2.0": 2, "x * x": 0, "x +": 0}
HALVES = {"0.5 * x": 5, "x - x * 0.5": 5, "x // 2": 0, "undefined_name": 0}


def stripped(work):
    notebook = json.loads(work)
    for cell in notebook["cells"]:
        cell["metadata"] = {}
    return json.dumps(notebook)


def canvas_uploads(course, mess, name, user, work):
    """One student's files in the zip."""
    head, later = f"{name}_{user}_{user}0_", f"{name}_{user}_{user}5_"
    blank = (course.released(QUIZ) / "quiz.ipynb").read_bytes()
    wrong = answers(course, "0", "1")
    other = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("print('another course')")])
    return {
        "tidy": {head + "quiz.ipynb": work},
        "renamed": {head + "Kópia_2_final (1).ipynb": work},
        "late": {f"{name}_LATE_{user}_{user}0_quiz.ipynb": work},
        "second attempt": {later + "quiz-1.ipynb": work, head + "quiz.ipynb": wrong},
        "beside the blank": {head + "quiz (1).ipynb": work, later + "quiz.ipynb": blank},
        "with notes": {head + "quiz.ipynb": work, later + "notes.pdf": b"%PDF-1.7"},
        "no metadata": {head + "quiz.ipynb": stripped(work)},
        "zipped": {
            head + "work.zip": zipped(
                {
                    "work/quiz.ipynb": work,
                    "work/.ipynb_checkpoints/quiz-checkpoint.ipynb": blank,
                    "__MACOSX/work/._quiz.ipynb": b"\0\5\26\7",
                }
            )
        },
        "truncated": {head + "quiz.ipynb": work[:700]},
        "pdf": {head + "quiz.pdf": b"%PDF-1.7"},
        "wrong notebook": {head + "quiz.ipynb": nbformat.writes(other)},
        "absent": {},
        "unmarked": {head + "quiz.ipynb": work},
    }[mess]


GRADABLE = [
    *("tidy", "renamed", "late", "second attempt", "beside the blank", "with notes"),
    *("no metadata", "zipped"),
]
NO_TOTAL = ["truncated", "pdf", "wrong notebook", "absent", "unmarked"]


@pytest.mark.slow
def test_a_messy_class_of_300_from_canvas_and_back(course):
    rng = random.Random(0)
    messes = (GRADABLE * 3 + NO_TOTAL) * 11
    files = {"__MACOSX/._submissions": b"", "stray notes.txt": b""}
    roster = ["Student;ID;SIS User ID;SIS Login ID;Section", "    Points Possible;;;;"]
    essays, expected = {}, {}
    for number, mess in enumerate(messes[:300]):
        user, login = str(7000 + number), f"sample-{number:03}"
        surname = rng.choice(["Sample", "Échantillon", "Sample, Jr.", "=2+2"])
        roster.append(f"{surname}, Twin;{user};{number:06};{login};Section {number % 4}")
        double, halve = rng.choice(list(DOUBLES)), rng.choice(list(HALVES))
        work = answers(course, f"{double}  # {login}", halve)
        files |= canvas_uploads(course, mess, "échantillontwin", user, work)
        if mess in GRADABLE:
            essays[login] = rng.choice([0, 1.5, 3])
            expected[user] = f"{DOUBLES[double] + HALVES[halve] + essays[login]:g}"
    (course.root / "canvas.csv").write_bytes("\r\n".join(roster).encode("cp1252"))

    assert "Could not place stray notes.txt" in collect(course, files, "--roster", "canvas.csv")
    run(course, "grade", QUIZ)
    for login, score in essays.items():
        mark(course, login, score)
    for options in ([], ["--roster", "canvas.csv"]):
        rows = exported(course, "--format", "canvas", *options, key="ID")
        assert rows.pop("")[QUIZ] == "10"
        assert {user: row[QUIZ] for user, row in rows.items()} == expected
        assert not any(row["Student"].startswith("=") for row in rows.values())


@pytest.mark.slow
def test_moodle_blackboard_and_brightspace_through_to_grades(course):
    right, wrong = answers(course), answers(course, halve="x // 2")
    (course.root / "sheet.csv").write_text(
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n"
        + "".join(f"Participant {number},Sample Twin,,100.00,-\n" for number in (13, 12, 11))
    )
    moodle = {
        "Sample Twin_11_assignsubmission_file_/quiz.ipynb": right,
        "Sample Twin_12_assignsubmission_file_/quiz.ipynb": wrong,
    }
    blackboard = {
        "Quiz_s3_attempt_2027-03-01-10-00-00_quiz.ipynb": right,
        "Quiz_s3_attempt_2027-03-01-11-00-00_quiz.ipynb": wrong,
    }
    brightspace = {
        "4-9 - Sample Four - Mar 1, 2027 926 AM/quiz.ipynb": wrong,
        "4-9 - Sample Four - Mar 1, 2027 1026 AM/quiz.ipynb": right,
    }
    for download in (moodle, blackboard, brightspace):
        collect(course, download)
    run(course, "grade", QUIZ)
    for student in course.submitters(QUIZ):
        mark(course, student, 1)

    scores = {student: row["score"] for student, row in exported(course).items()}
    assert scores == {"sample-twin": "8", "sample-twin-2": "3", "s3": "3", "4": "8"}
    rows = exported(course, "--format", "moodle", "--roster", "sheet.csv", key="Identifier")
    assert [row["Grade"] for row in rows.values()] == ["", "30", "80"]
