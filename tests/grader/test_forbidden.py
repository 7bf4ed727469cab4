"""A forbidden routine is noticed, and its neighbours are not."""

import json
import statistics
import sys

import pytest

from autograder.judge.calls import attempt


@pytest.mark.parametrize(
    ("function", "forbidden", "noticed"),
    [
        (lambda: json.dumps(1), "json", "json.dumps"),
        (lambda: json.dumps(1), "json.encoder", "json.encoder.JSONEncoder.encode"),
        (lambda: json.dumps(1), "json.enc", None),
        (lambda: statistics.mean([1]), "statistics.median", None),
        (
            lambda: (statistics.mean([1]), statistics.median([1])),
            "statistics.median",
            "statistics.median",
        ),
        (lambda: sys.settrace(None), "json", "sys.settrace"),
    ],
)
def test_every_call_is_watched(function, forbidden, noticed):
    outcomes = attempt(function, [(), ()], forbidden=[forbidden])
    assert [outcome.failure and outcome.failure.name for outcome in outcomes] == [noticed] * 2
