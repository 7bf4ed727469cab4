"""A right function keeps its marks beside a wrong helper, however it got hold of that helper."""

import pytest

from autograder.cli import sample_term as demo
from autograder.course.creation import create_course
from tests.grader.helpers import Desk

BODY = "return palette[assign(image.reshape(-1, 3), palette)].reshape(image.shape)"
TAKES_IT = f"def painted(image, palette, assign):\n    {BODY}\n"
AS_A_DEFAULT = f"def quantize(image, palette, assign=assign):\n    {BODY}"
WAYS = {
    "default": AS_A_DEFAULT,
    "keyword default": f"def quantize(image, palette, *, assign=assign):\n    {BODY}",
    "alias": f"nearest = assign\n{TAKES_IT}quantize = lambda i, p: painted(i, p, nearest)",
    "closure": f"{TAKES_IT}quantize = (lambda f: lambda i, p: painted(i, p, f))(assign)",
    "partial": f"import functools\n{TAKES_IT}quantize = functools.partial(painted, assign=assign)",
    "method": f"class Painter:\n  def paint(self, image, palette, assign=assign): {BODY}\n"
    "quantize = Painter().paint",
}


@pytest.fixture(scope="module")
def kmeans(tmp_path_factory):
    return Desk(create_course(tmp_path_factory.mktemp("kmeans") / "course"), demo.ASSIGNMENT)


def lost(desk, **answers):
    """The functions that lose marks. The slow ones are left blank."""
    slow = dict.fromkeys(("lloyd", "kmeans_plusplus", "kmeans"), "")
    tests = desk.grade(desk.solved(**slow | answers)).result.tests
    failed = {name for name, test in tests.items() if test.score < test.max_score}
    return {name.removeprefix("test_") for name in failed} - (slow.keys() - answers.keys())


@pytest.mark.parametrize("source", WAYS.values(), ids=WAYS)
def test_a_copy_of_a_wrong_helper_is_replaced(kmeans, source):
    assert lost(kmeans, assign=demo.MANHATTAN, quantize=source) == {"assign"}


@pytest.mark.parametrize("helper", ["", "def assign(X, centers)", "raise NotImplementedError"])
def test_a_default_may_name_a_helper_that_was_never_defined(kmeans, helper):
    assert lost(kmeans, assign=helper, quantize=AS_A_DEFAULT) == {"assign"}


def test_a_fault_of_its_own_still_costs(kmeans):
    wrong = AS_A_DEFAULT.replace("palette[assign", "palette[::-1][assign")
    assert lost(kmeans, assign=demo.MANHATTAN, quantize=wrong) == {"assign", "quantize"}


def test_a_sound_helper_may_take_a_further_argument(kmeans):
    assign = """def assign(X, centers, table=None):
    return (squared_distances(X, centers) if table is None else table).argmin(axis=1)"""
    lloyd = """def lloyd(X, centers, max_iter=300):
    for _ in range(max_iter):
        labels = assign(X, centers, table=squared_distances(X, centers))
        old, centers = centers, update(X, labels, centers)
        if np.array_equal(old, centers):
            break
    return assign(X, centers), centers"""
    update = "def update(X, labels, centers):\n    return centers"
    assert lost(kmeans, assign=assign, update=update, lloyd=lloyd) == {"update"}


def test_a_shipped_helper_does_no_exercise_for_marks(kmeans):
    source = """from clusterlab.distances import SquaredDistances
def squared_distances(X, centers):
    return SquaredDistances(np.vstack([X, centers]))(slice(len(X)), len(X))"""
    test = kmeans.grade(kmeans.solved(squared_distances=source)).result.tests[
        "test_squared_distances"
    ]
    assert test.score == 0 and "would do the exercise for you" in test.message
