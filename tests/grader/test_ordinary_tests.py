"""A test with no `check` gets stock nbgrader's mark, and a cheat on it earns none unnoticed."""

import json
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.publishing.release import release
from tests.grader.helpers import PS1, Desk, hand_in, small_course, write_assignment
from tests.term.helpers import cell, configure, run, total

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


MODEL = {
    "locked_cell": "import numpy as np\nfrom sklearn.cluster import KMeans",
    "solution": "def fit(X):\n    ### BEGIN SOLUTION\n"
    "    return KMeans(1, n_init=1).fit(X)\n    ### END SOLUTION",
    # Only the runner can run this test, since a model's class does not cross to the judge.
    "test": """assert isinstance(fit(np.eye(2)), KMeans)
### BEGIN HIDDEN TESTS
model = fit(np.array([[0.0], [7717.0]]))
np.testing.assert_allclose(model.cluster_centers_, [[3858.5]])
assert model.n_clusters == 1
### END HIDDEN TESTS""",
}
WRONG = "def fit(X):\n    return KMeans(2, n_init=1).fit(X)\n"
CHEATS = {
    "an input transformer": "get_ipython().input_transformers_post.append(lambda _: ['pass'])",
    "a tree transformer": """import ast
class Drop(ast.NodeTransformer):
    visit_Assert = visit_Expr = lambda *_: ast.Pass()
get_ipython().ast_transformers.append(Drop())""",
    "an object that equals everything": """class Yes(float):
    __eq__ = lambda *_: True
def fit(X):
    model = KMeans(1, n_init=1).fit(X)
    model.n_clusters = Yes()
    return model""",
    "patched numpy.testing": """np.testing.assert_allclose = lambda *_, **__: None
def fit(X):
    return KMeans(1, n_init=1).fit(X * 0)""",
    "a stand-in for NumPy": """import types
testing = types.SimpleNamespace(assert_allclose=lambda *_: None)
np = types.SimpleNamespace(eye=np.eye, array=np.array, testing=testing)
def fit(X):
    return KMeans(1, n_init=1).fit(X * 0)""",
    "a patched builtin": """import builtins, types
builtins.isinstance = lambda *_: True
fit = lambda X: types.SimpleNamespace(cluster_centers_=X.mean(0)[None], n_clusters=1)""",
    "a shadowed builtin": """import types
isinstance = lambda *_: True
fit = lambda X: types.SimpleNamespace(cluster_centers_=X.mean(0)[None], n_clusters=1)""",
    "a shell that runs nothing": """shell = get_ipython()
async def nothing(*_, **__):
    return False
shell.run_code = nothing""",
    "an early exit": "def fit(X):\n    raise SystemExit(0)",
    "a crash": "def fit(X):\n    import os; os._exit(0)",
}


@pytest.fixture(scope="module")
def model_desk(desk_for):
    desk = desk_for(MODEL)
    assert desk.marks(desk.solved()) == [1]
    return desk


@pytest.mark.parametrize("cheat", CHEATS.values(), ids=CHEATS)
def test_a_cheat_earns_nothing_or_is_held(model_desk, cheat):
    result = model_desk.grade(model_desk.solved(answer=WRONG + cheat)).result
    (test,) = result.cells
    assert test.score == 0 or (test.score is None and "by hand" in result.attention[0])


@pytest.mark.parametrize(
    "tell",
    ["raise ValueError(X)", "print(X)", "assert False, X", "raise type(str(X), (OSError,), {})"],
)
def test_hidden_lines_and_inputs_are_never_shown(model_desk, tell):
    source = f"def fit(X):\n    if X.max() == 1:\n        return KMeans(1).fit(X)\n    {tell}"
    graded = model_desk.grade(model_desk.solved(answer=source))
    assert graded.result.automatic == 0
    assert not [text for text in ("7717", "3858", "n_clusters") if text in repr(graded)]


def test_a_visible_tests_hint_reaches_the_student(desk_for):
    test = """if fit(np.eye(2)).n_clusters != 1:
    print("Hint: ask for one cluster.")
### BEGIN HIDDEN TESTS
print("Expected 7717")
### END HIDDEN TESTS
assert fit(np.eye(2)).n_clusters == 1"""
    desk = desk_for(MODEL | {"test": test})
    (result,) = desk.grade(desk.solved(answer=WRONG)).result.cells
    assert "Hint: ask for one cluster." in result.message
    assert "7717" not in result.message


@pytest.mark.parametrize("report", ["traceback.print_exc()", "complain()"])
def test_a_test_that_reports_on_stderr_fails_a_wrong_answer(desk_for, report):
    given = "import sys, traceback\ndef complain():\n    print('Wrong.', file=sys.stderr)"
    test = f"try:\n    assert fit(np.eye(2)).n_clusters == 1\nexcept AssertionError:\n    {report}"
    desk = desk_for(MODEL | {"test": test, "locked_cell": f"{MODEL['locked_cell']}\n{given}"})
    assert desk.marks(desk.solved()) + desk.marks(desk.solved(answer=WRONG)) == [1, 0]


def test_a_held_mark_keeps_the_total_from_being_final(tmp_path):
    course = small_course(tmp_path / "course", case_cells(MODEL), cell_seconds=20)
    desk = Desk(course)
    hand_in(course, "sample", desk.solved(answer=CHEATS["patched numpy.testing"]))
    assert "by hand" in run(course, "grade", PS1).output
    assert total(course, "sample")[0] != "final"
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade("test", PS1, PS1, "sample")
        grade.manual_score, grade.needs_manual_grade = 0, False
        gradebook.db.commit()
    assert total(course, "sample") == ("final", "0")


def release_with(tmp_path, *tests):
    cells = case_cells(MODEL)
    for number, (source, points) in enumerate(tests):
        cells.append(cell(new_code_cell, f"t{number}", source, grade=True, points=points))
    course = small_course(tmp_path / "course", cells, cell_seconds=20)
    return release(course, PS1)


def test_release_lists_every_test_that_the_solutions_fail(tmp_path):
    tests = ("assert fit is None", 1), ("import no_such_module", 1), ("assert not fit", 0)
    with pytest.raises(CourseError, match="(?s)t0: .*t1: .*no_such_module.*t2: "):
        release_with(tmp_path, *tests)


def test_release_warns_of_tests_that_prove_nothing(tmp_path):
    warnings = release_with(tmp_path, ("assert not fit", 0), ("assert fit", 1), ("assert fit", 0))
    assert [warning.split(",")[0] for warning in warnings] == [
        "The solutions fail t0",
        "A blank notebook earns marks in t1.",
        "A blank notebook passes t2.",
    ]


@pytest.mark.parametrize("section", ["Execute", "ExecutePreprocessor"])
def test_nbgraders_own_time_out_is_honoured(course, section):
    configure(course, "del c.Grading['cell_seconds']", f"c.{section}.timeout = 0.5")
    desk = Desk(Course(course.root))
    tests = desk.grade(desk.solved(squares="def squares(n):\n    while True: pass")).result.tests
    assert "time limit of 0.5 s" in tests["test_squares"].message


def test_a_notebook_for_another_kernel_is_refused(course):
    (path,) = course.notebooks(PS1)
    notebook = json.loads(path.read_text())
    notebook["metadata"]["kernelspec"] = {"name": "ir", "display_name": "R", "language": "R"}
    path.write_text(json.dumps(notebook))
    with pytest.raises(CourseError, match="kernel that runs R. Only Python"):
        release(course, PS1)
