"""A test with no `check` gets stock nbgrader's mark, and a cheat on it earns none unnoticed."""

import json
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from tests.grader.helpers import Desk, small_course, write_assignment
from tests.term.helpers import cell

# Model-written, with the marks that nbgrader 0.9.6 gives them.
CASES = json.loads((Path(__file__).parent / "ordinary_tests.json").read_text())


def case_cells(case):
    plain = [new_code_cell(case["plain_cell"], id="plain")] if "plain_cell" in case else []
    locked = (
        [cell(new_code_cell, "given", case["locked_cell"], locked=True)]
        if "locked_cell" in case
        else []
    )
    answer = cell(new_code_cell, "answer", case["solution"], solution=True)
    test = cell(
        new_code_cell, "test", case["test"], grade=True, locked=True, points=case.get("points", 1)
    )
    return [*locked, *plain, answer, test]


@pytest.fixture(scope="module")
def desk_for(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("cases") / "course", cell_seconds=20)

    def make(case):
        name = f"case{len(course.assignments)}"
        write_assignment(course, name, case_cells(case))
        for file, text in case.get("files", {}).items():
            (course.solutions / name / file).parent.mkdir(exist_ok=True)
            (course.solutions / name / file).write_text(text)
        return Desk(course, name)

    return make


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_stocks_mark(desk_for, case):
    desk = desk_for(case)
    assert desk.marks(desk.solved()) == [case["stock_score"]]
    if "wrong_answer" in case:
        assert desk.marks(desk.solved(answer=case["wrong_answer"])) == [
            case["stock_score_of_wrong"]
        ]
