"""A forbidden routine is noticed, and its neighbours are not."""

import json
import statistics
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.judge.calls import attempt
from autograder.runner.forbidden import EVENTS, TOOL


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
        (lambda: (sys.settrace(None), json.dumps(1)), "json", "json.dumps"),
        (lambda: sys.settrace(None), "json", None),
        (lambda: sys.monitoring.set_events(TOOL, 0), "json", "sys.monitoring"),
        (lambda: sys.monitoring.free_tool_id(TOOL), "json", "sys.monitoring"),
        (lambda: sys.monitoring.register_callback(TOOL, EVENTS[0], None), "json", "sys.monitoring"),
    ],
)
def test_every_call_is_watched(function, forbidden, noticed):
    outcomes = attempt(function, [(), ()], forbidden=[forbidden])
    assert [outcome.failure and outcome.failure.name for outcome in outcomes] == [noticed] * 2


def noticed_in(function, forbidden):
    [outcome] = attempt(function, [()], forbidden=[forbidden])
    return outcome.failure and outcome.failure.name


def test_what_one_exercise_allows_the_next_can_forbid():
    def answer():
        return textwrap.shorten("a b", 9)

    order = ["json", "textwrap.shorten", "json", "textwrap.shorten"]
    assert [noticed_in(answer, name) for name in order] == [None, "textwrap.shorten"] * 2


def test_a_thread_that_was_already_running_is_watched():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        assert noticed_in(lambda: pool.submit(json.dumps, 1).result(), "json") == "json.dumps"
