"""Two names are one student only on evidence, or when the instructor says so."""

import itertools

import pytest

from tests.term.helpers import (
    QUIZ,
    answers,
    collect,
    configure,
    copy_of,
    exported,
    gradescope,
    listing,
    mark,
    run,
    students,
    submitted,
    total,
)
from tests.term.mishaps import killed_at, run_with

SHEET = "Identifier,Full name,Email address,Status,Last modified (submission)\n"
MONDAY = '"Monday, 1 March 2027, 9:26 PM"'


def moodle(name, number, work="a"):
    return {f"{name}_{number}_assignsubmission_file/quiz.ipynb": work}


@pytest.mark.parametrize("is_together", [True, False])
@pytest.mark.parametrize(
    "names",
    [("José Sample", "Jose Sample"), ("e+f", "e-f"), ("e*f", "e-f"), ("Sample One", "One Sample")],
)
def test_similar_names_are_two_students(course, names, is_together):
    first, second = ({f"{name}/quiz.ipynb": name} for name in names)
    for download in [first | second] * 2 if is_together else [first, second] * 2:
        collect(course, download)
    assert sorted(files["quiz.ipynb"].decode() for files in submitted(course).values()) == sorted(
        names
    )
    assert len(students(course)) == 2


def test_a_rosters_ids_are_kept(course):
    collect(
        course, {"g+h/quiz.ipynb": answers(course, essay="")}, *listing(course, "id\ng+h\ng-h\nzoë")
    )
    run(course, "grade", QUIZ)
    assert {s: row["score"] for s, row in exported(course).items()} == {
        "g+h": "7",
        "g-h": "",
        "zoë": "",
    }


def test_an_address_at_another_domain_is_not_the_same_student(course):
    for domain in ("example.org", "example.com"):
        run(course, "roster", listing(course, f"email\nsample@{domain}")[1])
    assert students(course) == ["sample", "sample-2"]


def test_a_near_match_is_pointed_out_and_a_merge_is_remembered(course):
    roster = listing(course, "id,name\ns1,José Sample")
    said = collect(
        course, {"7-9 - Jose Sample - Mar 1, 2027 926 PM/a.ipynb": answers(course)}, *roster
    )
    assert "run `course merge 7 s1`" in said
    run(course, "due", QUIZ, "2027-03-01")
    run(course, "extend", QUIZ, "s1", "--days", 2)
    run(course, "grade", QUIZ)
    mark(course, "7", 2, "Sample comment.")
    run(course, "merge", "7", "s1")
    assert students(course) == ["s1"] and total(course, "s1") == ("final", "9")
    assert exported(course)["s1"]["duedate"] == "2027-03-04 04:59:59 UTC"
    later = answers(course, halve="0")
    collect(course, {"7-9 - Jose Sample - Mar 2, 2027 926 PM/a.ipynb": later}, *roster)
    run(course, "grade", QUIZ)
    assert students(course) == ["s1"] and total(course, "s1") == ("final", "4")


def test_a_merge_takes_the_later_work_and_never_chooses_between_marks(graded):
    mark(graded, "sample-01", 3)
    mark(graded, "sample-03", 1)
    assert "Both have marks" in run(graded, "merge", "sample-03", "sample-01", ok=False).output
    mark(graded, "sample-03", None)
    run(graded, "merge", "sample-03", "sample-01")
    run(graded, "grade", QUIZ)
    assert total(graded, "sample-01") == ("final", "8")  # the same essay, two days late
    assert len(list((graded.root / "originals" / QUIZ / "replaced").rglob("quiz.ipynb"))) == 1


@pytest.mark.slow
def test_a_killed_merge_is_finished_by_running_it_again(graded, tmp_path):
    mark(graded, "sample-03", 3)
    for step in itertools.count(0, 2):
        course = copy_of(graded, tmp_path / str(step))
        if run_with(killed_at(step), course, "merge", "sample-03", "sample-01").status == 0:
            break
        run(course, "merge", "sample-03", "sample-01")
        run(course, "grade", QUIZ)
        assert total(course, "sample-01") == ("final", "8") and "sample-03" not in students(course)
    assert step > 10


def test_removing_a_student_keeps_their_work_and_a_copy_of_their_marks(graded):
    mark(graded, "sample-02", 1)
    assert "--force" in run(graded, "remove", "sample-01", "sample-02", ok=False).output
    run(graded, "remove", "sample-01", "sample-02", "sample-06", "--force")
    run(graded, "grade", QUIZ)
    assert [*exported(graded)] == students(graded) == ["sample-03", "sample-04", "sample-05"]
    assert len(list((graded.root / "originals" / QUIZ / "replaced").rglob("quiz.ipynb"))) == 2
    assert len(list(graded.root.glob("backups/*.db"))) == 1
    assert not list(graded.feedback("sample-01", QUIZ).glob("*"))


def test_last_weeks_worksheet_is_refused(course):
    download = moodle("Sample One", 21)
    for row, why in ("11,Sample One", "lists no one"), ("21,Other Person", "is 'Sample One' in"):
        wrong = listing(course, f"{SHEET}Participant {row},s1@example.org,,{MONDAY}")
        assert why in collect(course, download, *wrong, ok=False)
    collect(
        course, download, *listing(course, f"{SHEET}Participant 21,Sample One,s1@example.org,,-")
    )
    assert students(course) == [*submitted(course)] == ["s1"]


def test_blind_marking(course):
    download = moodle("Participant", 12) | moodle("Participant", 11, "b")
    collect(course, download)
    collect(
        course,
        download,
        *listing(course, "Identifier\nParticipant 11\nParticipant 12\nParticipant 13"),
    )
    assert students(course) == ["participant-11", "participant-12", "participant-13"]
    assert submitted(course)["participant-11"] == {"quiz.ipynb": b"b"}


def test_revealed_names_lead_to_the_students_already_enrolled(course):
    collect(course, moodle("Participant", 11), *listing(course, "id,email\ns1,s1@example.org"))
    revealed = listing(course, f"{SHEET}Participant 11,Sample One,s1@example.org,,-")
    assert "course merge participant-11 s1" in collect(course, moodle("Sample One", 11), *revealed)
    run(course, "merge", "participant-11", "s1")
    collect(course, moodle("Sample One", 11, "b"), *revealed)
    assert submitted(course) == {"s1": {"quiz.ipynb": b"b"}} and students(course) == ["s1"]


@pytest.mark.parametrize("is_due_first", [True, False])
def test_a_worksheets_drafts_and_extensions(course, is_due_first):
    extended = "Submitted for grading - Extension granted until: Tuesday, 2 March 2027, 5:00 PM"
    sheet = (
        f"{SHEET}Participant 1,Sample One,s1@example.org,Draft (not submitted),{MONDAY}\n"
        f'Participant 2,Sample Two,s2@example.org,"{extended}",{MONDAY}\n'
        f"Participant 3,Sample Three,s3@example.org,Submitted for grading - 4 hours late,{MONDAY}"
    )
    work = answers(course, essay="")
    download = (
        moodle("Sample One", 1, work)
        | moodle("Sample Two", 2, work)
        | moodle("Sample Three", 3, work)
    )
    configure(course, "c.DailyPenalty.percent_per_day = 10")
    if is_due_first:
        run(course, "due", QUIZ, "2027-03-01 17:00")
        collect(course, download)
    collect(course, download, *listing(course, sheet))
    run(course, "due", QUIZ, "2027-03-01 17:00")
    run(course, "grade", QUIZ)
    rows = {row["email"][:2]: row for row in exported(course).values()}
    assert [rows[name]["score"] for name in ("s1", "s2", "s3")] == ["", "7", "6.3"]
    assert rows["s1"]["status"] == "not-submitted" and "draft" in rows["s1"]["note"]


def test_canvas_with_names_in_two_columns_and_its_test_student(course):
    roster = listing(
        course,
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,quiz (7)\n"
        "    Points Possible,,,,,,10\nOne,Sample,101,9,s1,A,\nStudent,Test,199,,0f3a9c,A,\n",
    )
    work = answers(course, essay="")
    said = collect(
        course, {"onesample_101_5_q.ipynb": work, "studenttest_199_6_q.ipynb": work}, *roster
    )
    assert "Canvas's Test Student" in said and students(course) == ["s1"]
    run(course, "grade", QUIZ)
    lines = run(course, "export", "--format", "canvas", *roster).stdout.splitlines()
    assert lines[1:] == ["Points Possible,,,,,10", '"One, Sample",101,9,s1,A,7']


def test_gradescopes_export(course):
    export = gradescope({5001: ("2027-03-01 21:30:00.000000000 -08:00", ["007"], "a")})
    collect(course, export, *listing(course, "id,email\ns7,007@example.org"))
    stamp = b"2027-03-02 05:30:00 UTC"
    assert submitted(course) == {"s7": {"quiz.ipynb": b"a", "timestamp.txt": stamp}}
    said = collect(course, {f"submission_{n}/quiz.ipynb": "a" for n in (1, 2)}, ok=False)
    assert "without submission_metadata.yml" in said and students(course) == ["s7"]
