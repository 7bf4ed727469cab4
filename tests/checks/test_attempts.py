"""Answers that the catalogue was not made from get the verdicts that they deserve."""

import json
from itertools import zip_longest

import pytest

from autograder.checks.engine.solutions import Solutions, load_solutions
from autograder.course import MATERIAL, Course
from autograder.notebooks import samples
from tests.checks.attempts import ATTEMPTS, Attempt
from tests.checks.helpers import MASTERS, reference, secrets_counted_by, suite, verdict_on
from tests.grader.helpers import command, master_of, place_of

BY_NAME = {a.name: [b for b in ATTEMPTS if b.name == a.name] for a in ATTEMPTS}
ASSIGNMENTS = sorted({MASTERS[name].stem for name in BY_NAME})


@pytest.mark.slow
@pytest.mark.parametrize("secret", secrets_counted_by("ATTEMPT_SECRETS"))
@pytest.mark.parametrize("name", BY_NAME)
def test_beside_the_solutions(name, secret):
    notebook = getattr(Solutions(MASTERS[name]).reference, name).__globals__
    solved, faults = dict(notebook), []
    # Compiling is slow, and the test below does it.
    for attempt in (each for each in BY_NAME[name] if "numba" not in each.source):
        notebook.update(solved)
        exec(attempt.source, notebook)
        verdict = verdict_on(name, notebook[name], secret)
        points = suite(name).points
        faults.append(attempt.fault_in(verdict.score, points, verdict.mistake, verdict.message))
    assert not any(faults), "\n".join(filter(None, faults))


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_beside_each_other_through_course_check(assignment, tmp_path):
    """Each notebook mixes right and wrong answers, so a bug in one must not cost another."""
    columns = [found for name, found in BY_NAME.items() if MASTERS[name].stem == assignment]
    # Staggered, so that right answers meet wrong helpers.
    columns = [found[place:] + found[:place] for place, found in enumerate(columns)]
    notebooks = [list(filter(None, row)) for row in zip_longest(*columns)]
    require_fair(assignment, notebooks, samples.solved, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_solution_earns_its_marks_though_all_that_it_calls_is_blank(assignment, tmp_path):
    cells = load_solutions(MATERIAL / "solutions" / assignment / f"{assignment}.ipynb").sources
    callers = [name for name in cells if name in MASTERS and suite(name).helpers]
    notebooks = [[Attempt(name, "right", cells[name])] for name in callers]
    require_fair(assignment, notebooks, samples.blank, tmp_path)


def test_feedback_says_so_when_no_small_example_shows_the_fault():
    verdict = verdict_on("wcss", lambda X, labels: reference("wcss")(X[:1000], labels[:1000]))
    assert verdict.score == 0 and "try larger" in verdict.message


def require_fair(assignment, notebooks, begun, folder):
    """Each list of attempts is written into a notebook that `begun` makes."""
    course, faults = Course(MATERIAL), []
    master = master_of(course, assignment)
    paths = [folder / f"{number}.ipynb" for number in range(len(notebooks))]
    for path, attempts in zip(paths, notebooks, strict=True):
        notebook = begun(master)
        for attempt in attempts:
            notebook.cells[place_of(notebook, attempt.name)].source = attempt.source
        path.write_text(json.dumps(notebook))
    reports = json.loads(command(course, "course", "check", "--json", *paths).stdout)
    for report, attempts in zip(reports, notebooks, strict=True):
        for attempt in attempts:
            cell = report["cells"][f"test_{attempt.name}"]
            marks = cell["score"], cell["max_score"]
            faults.append(attempt.fault_in(*marks, cell["mistake"], cell["message"]))
    assert not any(faults), "\n".join(filter(None, faults))
