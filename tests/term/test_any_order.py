"""Downloads that carry times give the same class in any order, repeated, or killed and rerun."""

import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from autograder.gradebook.database import open_gradebook
from autograder.gradebook.participants import Participants
from tests.term.helpers import QUIZ, copy_of, gradescope, run, students, submitted, zipped
from tests.term.mishaps import killed_at, run_with

# In order of time: who handed in, which version, and whether it was only a PDF.
TERMS = st.lists(
    st.tuples(st.integers(1, 3), st.sampled_from("abc"), st.sampled_from([False] * 3 + [True])),
    min_size=2,
    max_size=6,
)


def download(system, events):
    """The files and the worksheet after these events. Students 1 and 2 are namesakes."""
    files, rows, exports = {}, {}, {}
    attempts = list(enumerate(events, 1))
    latest = {event[0]: (day, event) for day, event in attempts}.values()
    for day, (who, work, is_pdf) in attempts if system in ("Blackboard", "Brightspace") else latest:
        name, file = "Sample Twin" if who < 3 else "Sample Three", "a.pdf" if is_pdf else "a.ipynb"
        if system == "Blackboard":
            files[f"Quiz_s{who}_attempt_2027-03-0{day}-10-00-00_{file}"] = work
        elif system == "Brightspace":
            files[f"{who}-9 - {name} - {day} March 2027 1000 AM/{file}"] = work
        elif system == "Moodle":
            files[f"{name}_{who}_assignsubmission_file/{file}"] = work
            rows[who] = f'"{day} March 2027, 10:00 AM"'
        elif system == "Gradescope":
            partners = ["s3", "s4"] if who == 3 else [f"s{who}"]
            exports[day] = (f"2027-03-0{day} 10:00:00.000000000 Z", partners, work)
        else:
            files |= {f"s{who}/{file}": work, f"s{who}/timestamp.txt": f"2027-03-0{day} 10:00"}
    names = {1: "Sample Twin", 2: "Sample Twin", 3: "Sample Three"}
    listed = sorted(names, key=lambda who: rows.get(who, ""))
    sheet = "Identifier,Full name,Last modified (submission)\n" + "".join(
        f"Participant {who},{names[who]},{rows.get(who, '-')}\n" for who in listed
    )
    return gradescope(exports) if exports else files, sheet if rows else None


def collect(course, files, sheet, kill_at=None):
    (course.root / "download.zip").write_bytes(zipped(files))
    (course.root / "sheet.csv").write_text(sheet or "")
    command = ["collect", QUIZ, "download.zip", *["--roster", "sheet.csv"] * bool(sheet)]
    if kill_at is not None:
        assert run_with(killed_at(kill_at), course, *command).status in (0, -signal.SIGKILL)
    run(course, *command)


def state(course):
    with open_gradebook(course) as gradebook:
        return students(course), submitted(course), Participants(gradebook, QUIZ).members()


@pytest.mark.slow
@pytest.mark.parametrize("system", ["Moodle", "Blackboard", "Brightspace", "Gradescope", "plain"])
@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(events=TERMS, data=st.data())
def test_the_same_students_and_the_same_work(released_once, system, events, data):
    downloads = [download(system, events[: count + 1]) for count in range(len(events))]
    repeats = data.draw(st.lists(st.sampled_from(downloads), max_size=2))
    with tempfile.TemporaryDirectory() as scratch:
        tidy, messy = (copy_of(released_once, Path(scratch, name)) for name in ("tidy", "messy"))
        for each in downloads:
            collect(tidy, *each)
        for each in data.draw(st.permutations(downloads + repeats)):
            collect(messy, *each, data.draw(st.none() | st.integers(0, 30)))
        assert state(messy) == state(tidy)


def test_namesakes_stay_two_through_a_kill_at_any_step(released_once, tmp_path):
    files = {f"Sample Twin_{n}_assignsubmission_file/quiz.ipynb": str(n) for n in (1, 2)}
    for step in range(0, 24, 3):
        course = copy_of(released_once, tmp_path / str(step))
        collect(course, files, None, step)
        assert students(course) == [*submitted(course)] == ["sample-twin", "sample-twin-2"]
