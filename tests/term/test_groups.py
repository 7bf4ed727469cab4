"""A group is graded and marked once, and every member gets the total and the feedback."""

import zipfile

import pytest

from tests.term.helpers import (
    QUIZ,
    answers,
    collect,
    configure,
    exported,
    gradescope,
    listing,
    mark,
    page,
    run,
    students,
    submitted,
    words,
)

WORKSHEET = "Identifier,Full name,Email address,Group,Grade,Last modified (grade)\n" + "".join(
    f"Participant {number},Sample {name},{name}@example.org,{group},,-\n"
    for number, name, group in [(5, "s1", "Blue"), (6, "s2", "Blue"), (7, "s3", "Red")]
)
CANVAS_GROUPS = "name,canvas_user_id,user_id,login_id,sections,group_name\n" + "".join(
    f'"{name}, Sample",{number},,{name},A,{group}\n'
    for number, name, group in [(101, "s1", "team_1"), (102, "s2", "team_1"), (1, "s3", "")]
)
OWN = "id,group\ns1,Blue\ns2,blue\ns3,\n"
NOON = "2027-03-01 12:00:00.000000000 Z"


def scores(course):
    return {student: row["score"] for student, row in exported(course).items()}


def grade_and_mark(course, score=2):
    (group,) = submitted(course)
    assert "Graded 1;" in run(course, "grade", QUIZ).output
    mark(course, group, score, "Sample comment.")


@pytest.mark.parametrize(
    ("name", "roster"),
    [
        ("Blue_7_assignsubmission_file/quiz.ipynb", WORKSHEET),
        ("team_1_101_9001_quiz.ipynb", CANVAS_GROUPS),
        ("s2/quiz.ipynb", OWN),
        ("", "id\ns1\ns2\ns3"),
    ],
    ids=["Moodle", "Canvas", "roster", "Gradescope"],
)
def test_every_member_gets_the_total_and_the_feedback(course, name, roster):
    work = answers(course)
    collect(
        course,
        {name: work} if name else gradescope({1: (NOON, ["s2", "s1"], work)}),
        *listing(course, roster),
    )
    grade_and_mark(course)
    run(course, "feedback", QUIZ)
    assert scores(course) == {"s1": "9", "s2": "9", "s3": ""} and students(course) == [
        "s1",
        "s2",
        "s3",
    ]
    for member in ("s1", "s2"):
        assert "9 / 10" in words(page(course, member)) and "Sample comment." in words(
            page(course, member)
        )


def test_one_members_mark_or_extension_can_differ(course):
    configure(course, "c.DailyPenalty.percent_per_day = 10")
    run(course, "due", QUIZ, "2027-02-28")
    late = {"s1/quiz.ipynb": answers(course), "s1/timestamp.txt": "2027-03-01 12:00"}
    collect(course, late, *listing(course, OWN.replace("s3,", "s3,Blue")))
    grade_and_mark(course, 3)
    run(course, "extend", QUIZ, "s2", "--days", 1)
    run(course, "adjust", QUIZ, "s3", "--by", -2, "--reason", "Sample reason.")
    assert scores(course) == {"s1": "9", "s2": "10", "s3": "7"}
    run(course, "feedback", QUIZ, "--zip", "feedback.zip")
    with zipfile.ZipFile(course.root / "feedback.zip") as archive:
        told = {name[:2]: b"Sample reason." in archive.read(name) for name in archive.namelist()}
    assert told == {"s1": False, "s2": False, "s3": True}
    run(course, "extend", QUIZ, "Blue", "--days", 1)
    assert scores(course) == {"s1": "10", "s2": "10", "s3": "8"}


@pytest.mark.parametrize(
    ("name", "roster"),
    [("Blue_7_assignsubmission_file/quiz.ipynb", WORKSHEET), ("s2/quiz.ipynb", OWN)],
    ids=["Moodle", "roster"],
)
def test_groups_that_are_made_known_after_marking_keep_the_marks(course, name, roster):
    collect(course, {name: answers(course)})
    grade_and_mark(course)
    collect(course, {name: answers(course)}, *listing(course, roster))
    assert scores(course) == {"s1": "9", "s2": "9", "s3": ""} and students(course) == [
        "s1",
        "s2",
        "s3",
    ]


def test_changing_and_dissolving_groups(course):
    collect(course, {"s2/quiz.ipynb": answers(course)}, *listing(course, OWN))
    grade_and_mark(course)
    run(course, "feedback", QUIZ)
    run(course, "group", QUIZ, listing(course, "id,team\ns1,\ns3,Blue")[1])
    assert scores(course) == {"s1": "", "s2": "9", "s3": "9"}
    assert not list(course.feedback("s1", QUIZ).glob("*.html"))
    said = run(course, "group", QUIZ, listing(course, "id,team\ns2,Navy\ns3,Navy")[1]).output
    assert said == "Navy (group-navy): s2, s3\n" and scores(course) == {
        "s1": "",
        "s2": "9",
        "s3": "9",
    }
    run(course, "group", QUIZ, "--clear")
    assert not submitted(course) and len(list(course.root.glob("originals/**/quiz.ipynb"))) == 1


def test_of_several_members_work_the_latest_counts_and_is_pointed_out(course):
    files = {f"Quiz_s{n}_attempt_2027-03-0{3 - n}-10-00-00_quiz.ipynb": str(n) for n in (1, 2)}
    assert "Several members handed in different work" in collect(
        course, files, *listing(course, OWN)
    )
    assert submitted(course)["group-blue"]["quiz.ipynb"] == b"1"


@pytest.mark.parametrize(("size", "is_known"), [(2, False), (20, False), (20, True)])
def test_tutorial_groups_are_not_taken_for_group_work(course, size, is_known):
    roster = listing(course, "id,group\n" + "".join(f"s{n},Lab {n // size}\n" for n in range(20)))
    files = {f"s{n}/quiz.ipynb": str(n) for n in range(4)}
    if is_known:
        collect(course, {"s0/quiz.ipynb": "0"}, *roster)
    assert "--no-groups" in collect(course, files, *roster, ok=False)
    collect(course, files, *roster, "--no-groups")
    assert [*submitted(course)] == ["s0", "s1", "s2", "s3"]


def test_a_partner_added_in_gradescope_after_marking_shares_the_marks(course):
    collect(course, gradescope({1: (NOON, ["s1", "s2"], answers(course))}))
    grade_and_mark(course)
    collect(course, gradescope({1: (NOON, ["s1", "s2", "s3"], answers(course))}))
    assert scores(course) == {"s1": "9", "s2": "9", "s3": "9"}


def test_a_group_named_after_a_member_is_not_that_member(course):
    files = {"Sample s1_7_assignsubmission_file/quiz.ipynb": answers(course, essay="")}
    collect(course, files, *listing(course, "id,name\ns1,Sample s1"))
    collect(course, files, *listing(course, WORKSHEET.replace("Blue", "Sample s1")))
    run(course, "grade", QUIZ)
    assert scores(course) == {"s1": "7", "s2": "7", "s3": ""}
