"""Code that hangs, crashes or uses everything up loses its own exercise and no other."""

import json
import os
import re
import subprocess
import sys
import textwrap

import pytest

from autograder.judge.server import dismiss_server
from tests.grader.helpers import Desk, small_course, with_cell

RUNAWAYS = {
    "loop": ("while True:\n try:\n  while True: pass\n except BaseException: pass", "time limit"),
    "sleep": ("import time; time.sleep(600)", "time limit"),
    "exit": ("exit()", "SystemExit"),
    "os._exit": ("import os; os._exit(0)", "ended the Python process"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
    "recursion": ("f = lambda: f(); f()", "RecursionError"),
    "memory": ("kept = []\nwhile True: kept.append(bytearray(2**25))", "[Mm]emory"),
    "disk": ("file = open('big', 'wb')\nwhile True: file.write(bytes(2**20))", "16 MB of disk"),
    "many files": (
        "for n in range(10**6):\n with open(str(n), 'wb') as file: file.write(bytes(2**20))",
        "16 MB of disk",
    ),
    "processes": (
        "import os, time\nwhile os.fork(): pass\ntime.sleep(600)",
        "32 processes",
    ),
}


def inside_centre(code):
    return "def centre(X):\n" + textwrap.indent(code, "    ")


@pytest.mark.parametrize(("code", "cause"), RUNAWAYS.values(), ids=RUNAWAYS)
@pytest.mark.parametrize("wrap", [inside_centre, str], ids=["in a function", "in a cell"])
def test_only_that_exercise_fails(desk, code, cause, wrap):
    tests = desk.grade(desk.solved(centre=wrap(code))).result.tests
    assert [test.score for test in tests.values()] == [2, 0, 5]
    assert re.search(cause, tests["test_centre"].message)


def test_what_was_defined_before_a_crash_is_there_after_it(desk):
    notebook = desk.solved(
        double="POWER = 2\ndef double(x):\n    return 2 * x",
        squares="def squares(n):\n    return [i**POWER for i in range(n)]",
    )
    assert desk.marks(with_cell(notebook, "import os; os._exit(1)", before="centre")) == [2, 3, 5]


@pytest.mark.parametrize("scratch", ["while True: pass", "import os; os._exit(1)", "1 / 0"])
def test_right_answers_survive_a_runaway_in_their_cell(desk, scratch):
    source = f"""def double(x):
    return 2 * x
{scratch}
ONE = 1
POWER = ONE + 1
def squares(n):
    return [i**POWER for i in range(n)]"""
    assert desk.marks(desk.solved(double=source, squares="")) == [2, 3, 5]


def test_what_ran_before_an_exception_is_not_run_again(desk):
    source = """def fail():
    return 1 / 0
FACTORS = []
FACTORS.append(2)
def double(x):
    return FACTORS[0] * x
fail()"""
    assert desk.marks(desk.solved(double=source)) == [2, 3, 5]


def test_output_is_capped(desk):
    graded = desk.grade(with_cell(desk.solved(), "print('x' * 20_000_000)"))
    assert [test.score for test in graded.result.tests.values()] == [2, 3, 5]
    assert len(json.dumps(graded.notebooks)) < 200_000


def test_a_reply_past_the_size_limit_is_refused(desk):
    tests = desk.grade(desk.solved(centre=inside_centre("return np.zeros(2**23)"))).result.tests
    assert [test.score for test in tests.values()] == [2, 0, 5]
    assert "limit of 32 MB" in tests["test_centre"].message


def test_a_submission_past_its_own_limit_gets_no_score(tmp_path):
    desk = Desk(small_course(tmp_path / "course", submission_seconds=0.5))
    result = desk.grade(with_cell(desk.solved(), "while True: pass")).result
    assert (result.status, result.cells) == ("too-slow", [])


@pytest.mark.slow
def test_waiting_for_a_core_is_not_charged(desk):
    """With eight rivals for its core, half a second of work takes four. The limit is one."""
    work = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    spin = [sys.executable, "-c", "while True: pass"]
    rivals = []
    try:
        dismiss_server()  # the next inherits the one core
        assert desk.marks(desk.solved()) == [2, 3, 5]
        rivals += [subprocess.Popen(spin, start_new_session=True) for _ in range(8)]
        assert desk.printed_by(f"{work}\nprint('finished')") == "finished\n"
    finally:
        os.sched_setaffinity(0, cores)
        dismiss_server()
        for rival in rivals:
            rival.kill()
            rival.wait()
