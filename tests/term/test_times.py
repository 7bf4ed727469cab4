"""A time means the instant that its writer meant, or is refused."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.times import UnclearTime, parse_time
from tests.term.helpers import QUIZ, answers, collect, exported, listing, run, submitted

NEW_YORK = ZoneInfo("America/New_York")
STAMPS = {
    b"2027-03-01 21:30:00 -0800": "2027-03-02 05:30:00 UTC",
    b"2027-03-01 21:30:00 PST": "2027-03-02 05:30:00 UTC",
    b"2027-03-01 21:30:00.948203 America/Los_Angeles\n": "2027-03-02 05:30:00 UTC",
    b"2027-03-01T21:30:00Z\r\n": "2027-03-01 21:30:00 UTC",
    b"2027-03-01 9:30 PM": "2027-03-02 02:30:00 UTC",
    b"2027-03-01 21:30": "2027-03-02 02:30:00 UTC",
    b"13/03/2027 21:30": "2027-03-14 02:30:00 UTC",
    "2027-03-01 21:30:00 UTC".encode("utf-8-sig"): "2027-03-01 21:30:00 UTC",
    "2027-03-01 21:30:00 UTC\r\n".encode("utf-16"): "2027-03-01 21:30:00 UTC",
}


def test_a_timestamp_means_the_same_collected_or_written_in_place(course):
    for number, stamp in enumerate(STAMPS):
        work = {f"s{number}/quiz.ipynb": answers(course), f"t{number}/quiz.ipynb": answers(course)}
        collect(course, work | {f"s{number}/timestamp.txt": stamp})
        (course.submitted(f"t{number}", QUIZ) / "timestamp.txt").write_bytes(stamp)
    run(course, "grade", QUIZ)
    assert [row["timestamp"] for row in exported(course).values()] == [*STAMPS.values()] * 2


def test_an_ambiguous_timestamp_is_refused_and_never_counts_as_on_time(course):
    work = {"s1/quiz.ipynb": answers(course, essay=""), "s2/quiz.ipynb": answers(course)}
    said = collect(course, work | {"s2/timestamp.txt": "02/03/2027 10:00"}, ok=False)
    assert "s2/timestamp.txt" in said and "is ambiguous" in said and not submitted(course)
    collect(course, work)
    (course.submitted("s1", QUIZ) / "timestamp.txt").write_text("02/03/2027")
    run(course, "grade", QUIZ)
    assert exported(course)["s1"]["score"] == "" and "ambiguous" in exported(course)["s1"]["note"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1.3.2027 10:00", "ambiguous"),
        ("2027-03-01 10:00 IST", "zone is ambiguous"),
        ("1 March 2027", "no time of day"),
        ("1 March 10:00", "Cannot read"),
        ("01/03/27 10:00", "Cannot read"),
        ("2027-03-01 25:00", "Cannot read"),
        ("2027-13-01 10:00", "Cannot read"),
        ("2027-11-07 01:30", "clocks change"),
        ("2027-03-01 10:00 America/Nowhere", "not a time zone"),
        ("", "Cannot read"),
    ],
)
def test_what_is_unclear_is_refused(text, why):
    with pytest.raises(UnclearTime, match=why):
        parse_time(text, NEW_YORK)


def test_a_shared_abbreviation_is_read_as_the_courses_own():
    for zone, hour in ("America/Chicago", 16), ("Asia/Shanghai", 2):
        assert parse_time("2027-03-01 10:00 CST", ZoneInfo(zone)) == datetime(2027, 3, 1, hour)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1)),
    st.sampled_from(["en_US", "en_GB", "en_AU", "en_CA", "fr_CA", "de", "nl", "es", "it", "sv"]),
    st.sampled_from(["long", "full"]),
    st.sampled_from(["%H:%M", "%I:%M %p"]),
)
def test_dates_as_each_region_writes_them(moment, region, length, clock):
    text = f"{format_date(moment, length, region)}, {moment:{clock}}"
    assert parse_time(text, ZoneInfo("UTC")) == moment.replace(second=0, microsecond=0)


@pytest.mark.parametrize(
    "written",
    [
        "13 September 2025 310 PM",
        "Sep 13, 2025 310 PM",
        "Sept. 13, 2025 3_10 p.m.",
        "13 September, 2025 1510",
        "13 septembre 2025 15 h 10",
        "2025-09-13 1510",
    ],
)
def test_brightspace_in_other_regions(course, written):
    files = {
        f"27236-46025 - Sample One-Two - {written}/x.ipynb": "late",
        "27236-46025 - Sample One-Two - 2 September 2025 1105 AM/x.ipynb": "early",
    }
    collect(course, files)
    expected = {"quiz.ipynb": b"late", "timestamp.txt": b"2025-09-13 19:10:00 UTC"}
    assert submitted(course) == {"27236": expected}


@pytest.mark.parametrize("written", ["02.03.2027 310 PM", "31 Brumaire 2027 310 PM", "soon"])
def test_a_known_layout_with_an_unreadable_time_is_refused(course, written):
    said = collect(course, {f"27236-46025 - Sample One - {written}/x.ipynb": "a"}, ok=False)
    assert "Nothing was collected" in said and written in said and not submitted(course)


def test_a_worksheet_with_an_unclear_time_is_refused(course):
    sheet = listing(course, "Identifier,Last modified (submission)\nParticipant 1,02/03/2027 10:00")
    said = collect(course, {"A Sample_1_assignsubmission_file/x.ipynb": "a"}, *sheet, ok=False)
    assert "class.csv, row 2" in said and "ambiguous" in said and not submitted(course)


@pytest.mark.parametrize("days", [(1, 5), (5, 1)])
def test_the_same_work_at_two_times_has_the_later_in_any_order(course, days):
    for day in days:
        collect(course, {"s1/quiz.ipynb": "a", "s1/timestamp.txt": f"2027-03-0{day} 10:00 UTC"})
    assert submitted(course)["s1"]["timestamp.txt"] == b"2027-03-05 10:00:00 UTC"


def test_collecting_again_corrects_the_zone_but_not_an_edit_by_hand(course):
    files = {"Quiz_s1_attempt_2027-03-01-10-00-00_quiz.ipynb": "a"}
    collect(course, files)
    collect(course, files, "--timezone", "UTC")
    assert submitted(course)["s1"]["timestamp.txt"] == b"2027-03-01 10:00:00 UTC"
    (course.submitted("s1", QUIZ) / "timestamp.txt").write_text("2027-02-01 10:00")
    collect(course, files, "--timezone", "UTC")
    assert submitted(course)["s1"]["timestamp.txt"] == b"2027-02-01 10:00"
