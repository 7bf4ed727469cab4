"""A roster means the same however it was saved, and people are never confused."""

import codecs

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.api import Student

from autograder.errors import CourseError
from autograder.lms.identity import identify
from autograder.lms.people import Person, new_id, split_name
from autograder.lms.roster import read_roster
from tests.term.helpers import collect, run, submitted

CLEAN = 'id,last name,first name\n007,"Sample, Jr.",Zoë\nNA,Échantillon,José\n'
PEOPLE = [
    Person(("007",), first_name="Zoë", last_name="Sample, Jr."),
    Person(("NA",), first_name="José", last_name="Échantillon"),
]
SEMICOLONS = "id;last name;first name\n007;Sample, Jr.;Zoë\nNA;Échantillon;José\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        f"sep=;\n{SEMICOLONS};;\n".encode(),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        f"Class list, spring\n\n{CLEAN}".encode(),
        CLEAN.replace("id,last name,first name", " Student ID ,Surname,Given_Name").encode(),
        CLEAN.replace("007", '"=""007"""').encode(),
    ],
)
def test_every_spelling_gives_the_same_people(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(content)
    assert read_roster(tmp_path / "roster.csv").people == PEOPLE


def test_a_workbook(tmp_path):
    rows = [(p.ids[0], p.last_name, p.first_name) for p in PEOPLE]
    pd.DataFrame(rows, columns=["ID", "Last", "First"]).to_excel(tmp_path / "r.xlsx", index=False)
    assert read_roster(tmp_path / "r.xlsx").people == PEOPLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1.23457E+11,A Sample\n", "row 2: a spreadsheet has rounded an id"),
        ("id,name\n1,A Sample\n1,B Sample\n", "rows 2 and 3 have the same id"),
        ("id,name\n1,Sample, A\n", "row 2, has more cells"),
        ("id,name\n,A Sample\n", "row 2: 'A Sample' has no id"),
        ('id,name\n1,"A Sample\n2,B Sample\n', "row 2, has a quotation mark that is never closed"),
        ("id,name\n1,A Sample\nPrinted in March\n", "row 3: 'Printed in March' is a note"),
        ("id,name\n", "no students"),
        ("1,A Sample\n", "no heading that identifies students"),
        ("", "no heading that identifies students"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, text, message):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(CourseError, match=message):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("Sample, First Middle", "First Middle", "Sample"),
        ("First Middle Sample", "First Middle", "Sample"),
        ("First Sample, Jr.", "First", "Sample, Jr."),
        ("Sample, Jr., First", "First", "Sample, Jr."),
        ("Sample", "", "Sample"),
    ],
)
def test_names(name, first, last):
    assert split_name(name) == {"first_name": first, "last_name": last}


def test_a_name_alone_never_decides_between_two_people():
    twins = [Student(id=name, first_name="Sample", last_name="Twin") for name in "ab"]
    twin = Person(first_name="Sample", last_name="Twin")
    assert identify([twin], twins, {}) == [None]
    assert identify([twin, twin], twins[:1], {}) == [None, None]
    assert identify([twin], twins[:1], {}) == ["a"]


def test_a_namesake_with_another_username_is_another_person(course):
    for username in ("s1", "s2"):
        (course.root / "roster.csv").write_text(f"username,name\n{username},Sample Twin\n")
        assert "1 of them new" in run(course, "roster", "roster.csv").output


def test_a_roster_given_late_names_the_students_already_collected(course):
    collect(course, {"sampleone_101_1_quiz.ipynb": "a"})
    (course.root / "canvas.csv").write_text(
        'Student,ID,SIS Login ID,Section\nPoints Possible,,,\n"One, Sample",101,s1,A\n'
    )
    assert "0 of them new" in run(course, "roster", "canvas.csv").output
    collect(course, {"sampleone_101_2_quiz.ipynb": "b"})
    assert submitted(course) == {"101": {"quiz.ipynb": b"b"}}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=80), max_size=4))
def test_any_names_make_distinct_harmless_folders(names):
    used = set()
    ids = [new_id(Person((name,)), used) for name in names * 2]
    assert len({name.casefold() for name in ids}) == len(ids)
    for name in ids:
        assert name and name[0] not in ".-+" and not set(name) & set("/\\*?[,<>\"' \0")
        assert len(name.encode()) < 255


def test_valid_utf_8_is_never_taken_for_another_encoding(tmp_path):
    name = "镑腹掇臂" * 4
    (tmp_path / "class.csv").write_text(f"id,name\nsample-01,{name}\nsample-02,Two", "utf-8")
    assert read_roster(tmp_path / "class.csv").people[0].name == name
