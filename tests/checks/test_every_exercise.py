"""What must hold of every exercise. A new one is tested as soon as a notebook checks it."""

import re

import numpy as np
import pytest

from autograder.course import MATERIAL
from autograder.runner import wire
from clusterlab.selfcheck import SelfCheckFailed, selfcheck
from tests.checks.helpers import (
    MASTERS,
    SECRETS,
    correct_answers,
    reference,
    suite,
    verdict_on,
    wrong_answer,
)

pytestmark = pytest.mark.parametrize(
    "name", MASTERS, ids=[f"{path.stem}:{name}" for name, path in MASTERS.items()]
)
each_secret = pytest.mark.parametrize("secret", SECRETS)


@each_secret
def test_the_reference_and_three_other_correct_answers_earn_full_marks(name, secret):
    others = correct_answers(name)
    assert len(others) >= 3
    for label, function in {"reference": reference(name), **others}.items():
        verdict = verdict_on(name, function, secret)
        assert verdict.score == suite(name).points, f"{label}: {verdict.message}"


@each_secret
def test_every_mistake_is_caught_named_and_shown_on_an_example(name, secret):
    problems = []
    for mistake in suite(name).exercise.wrong_versions:
        verdict = verdict_on(name, wrong_answer(name, mistake), secret)
        if verdict.score == suite(name).points:
            problems.append(f"{mistake.id} earns full marks")
        elif verdict.mistake != mistake.id:
            problems.append(f"{mistake.id} is named {verdict.mistake}: {verdict.message}")
        elif "expected" not in verdict.message:
            problems.append(f"{mistake.id} has no counterexample")
    assert not problems, "\n".join(problems)


@each_secret
def test_useless_answers_earn_nothing(name, secret):
    solution, cases = reference(name), suite(name, secret).ordinary.cases

    def zeros(*arguments):
        result = solution(*arguments)
        parts = isinstance(result, tuple)
        return tuple(map(np.zeros_like, result)) if parts else np.zeros_like(result)

    useless = [zeros, *(lambda *a, place=place: a[place] for place in range(3))]
    constants = [None, 0, 1, np.nan, "text", [], {}, [[1], [2, 3]], (None, None), object()]
    constants += [case.expected for case in cases[:2]]
    useless += [lambda *_, constant=constant: constant for constant in constants]
    assert [verdict_on(name, function, secret).score for function in useless] == [0] * len(useless)


@each_secret
def test_no_example_is_a_graded_input(name, secret):
    drawn = suite(name, secret)
    graded = [case for group in (drawn.ordinary, *drawn.edges) for case in group.cases]
    public = {wire.encode(case.arguments) for case in drawn.examples}
    assert not public & {wire.encode(case.arguments) for case in graded}


def test_the_catalogue_is_well_formed_and_links_into_the_book(name):
    exercise = suite(name).exercise
    identifiers = [mistake.id for mistake in exercise.mistakes]
    assert len(set(identifiers)) == len(identifiers) > 0
    assert {edge.blame for edge in exercise.edges} <= {None, *identifiers}
    assert set(exercise.uses) == set(suite(name).helpers)
    for section in {exercise.section, *(m.section or exercise.section for m in exercise.mistakes)}:
        page, label = re.fullmatch(r"(.+)\.html#(.+)", section).groups()
        assert f"({label})=" in (MATERIAL / f"{page}.md").read_text()


def test_the_self_check_passes_correct_answers_and_stops_a_useless_one(name):
    for function in (reference(name), *correct_answers(name).values()):
        selfcheck(name, function)
    for useless in (lambda *_: None, lambda *_: 0, lambda first, *_: first):
        with pytest.raises(SelfCheckFailed):
            selfcheck(name, useless)
