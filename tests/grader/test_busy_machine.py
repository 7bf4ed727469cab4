"""A mark is the same however busy the machine is."""

import traceback

import pytest

from autograder.course.creation import create_course
from autograder.judge.connection import Connection
from tests.benchmarks.busy_machine import ASSIGNMENT, PLAIN_LOOPS, WRONG_HELPER, busy_processes
from tests.grader.helpers import Desk, answer, hidden_test, small_course


@pytest.mark.slow
def test_waiting_for_the_judge_costs_nothing_but_sleeping_between_calls_does(tmp_path):
    header = "from time import sleep\ndef count(f, nap):"
    cells = [
        answer("count", header, "return sum((sleep(nap) if nap else 0) or f() for _ in range(15))"),
        # This sleeping function stands for a judge that is kept off the cores.
        hidden_test("waits", "import time", "assert count(lambda: time.sleep(0.1) or 1, 0)", 1),
        hidden_test("naps", "", "assert count(lambda: 1, 0.2)", 1),
    ]
    desk = Desk(small_course(tmp_path / "course", cells, cell_seconds=0.6))
    assert desk.marks(desk.solved()) == [1, 0]


def test_a_mark_that_hangs_on_a_time_out_is_tried_again_and_then_listed(desk, monkeypatch):
    endless = desk.solved(double="def double(x):\n    while True: pass")
    result = desk.grade(endless).result
    assert result.automatic == 8 and "A second try did no better" in result.attention[0]

    charge, stalls = Connection.charge, [2]  # one stall of the machine, in a test

    def stalling(connection, seconds):
        in_test = "<test>" in (frame.f_code.co_filename for frame, _ in traceback.walk_stack(None))
        charge(connection, stalls.pop() if stalls and in_test else seconds)

    monkeypatch.setattr(Connection, "charge", stalling)
    result = desk.grade(desk.solved()).result
    assert (result.automatic, result.attention, stalls) == (10, [], [])


@pytest.mark.slow
def test_right_loops_over_a_wrong_helper_keep_their_marks_beside_16_busy_processes(tmp_path):
    desk = Desk(create_course(tmp_path / "course"), ASSIGNMENT)
    desk.settings = desk.settings.with_timeout(10)
    notebook = desk.solved(merge_height=WRONG_HELPER, agglomerate=PLAIN_LOOPS)
    idle = desk.grade(notebook).result
    with busy_processes(16):
        assert desk.grade(notebook).result == idle
    loops = idle.tests["test_agglomerate"]
    assert loops.score == loops.max_score and idle.tests["test_merge_height"].score == 0
