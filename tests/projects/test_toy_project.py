"""Records from the student's kernel to the verdict, then audit and reproduce, on a toy project."""

import json
import shutil

import nbformat
import pytest

from autograder.course import Course
from clusterlab.records import MEDIA_TYPE
from tests.grader.helpers import PS1, Desk, command, hand_in, place_of, totals, with_cell
from tests.projects.toy_project import GROUP, RUN, Laptop, edited, toy_course
from tests.term.helpers import copy_of, run

pytestmark = pytest.mark.usefixtures("own_cache")

NOISY = """def group(k, rng=np.random.default_rng(0)):
    return np.where(rng.random(len(X)) < 0.12, rng.integers(k, size=len(X)), classes % k)"""
ONE_STEP = "def group(k):\n    return KMeans(k, init=X[:k], max_iter=2).fit_predict(X)"
WEAK = "def group(k):\n    return KMeans(k, random_state=0).fit_predict(X[:, :24])"


@pytest.fixture(scope="module")
def toy(tmp_path_factory, own_cache):
    return toy_course(tmp_path_factory.mktemp("toy") / "course")


@pytest.fixture(scope="module")
def laptop(toy):
    return Laptop(toy)


@pytest.fixture
def verdict(toy):
    return lambda notebook: Desk(toy).grade(notebook).result.tests["test_toy"]


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {"group": GROUP.replace("seed=0", "seed=5")},
        {"run": f"%%time\n{RUN}"},
        {"run": f"%matplotlib inline\n{RUN}"},
        {"group": f"%%time\n{GROUP}"},
        {"group": f"if True:\n    {GROUP.replace('    ', '        ')}"},
        {"run": 'record("toy", sweep(lambda k: list(group(k)), k=np.array([10, 3, 8])), X)'},
    ],
)
def test_honest_runs_earn_full_marks(laptop, verdict, answers):
    assert verdict(laptop.ran(**answers)).score == 4


@pytest.mark.parametrize(
    ("answers", "score", "mistake", "words"),
    [
        ({"group": NOISY}, 0, "not-from-the-data", "follow the true classes but not the data"),
        ({"group": "def group(k):\n    return classes"}, 0, "not-from-the-data", "coherence 0.00"),
        ({"group": WEAK}, 0, "outside-band", "0.62 to 0.8. Cluster the pixels as they are."),
        ({"group": GROUP.replace("(k, n_", "(10, n_")}, 2, "cluster-count", "10 clusters, not 8"),
        ({"run": RUN.replace("8, ", "")}, 2, "missing-run", "k=8: it is not in the record"),
        ({"run": f"X = X[:900]\n{RUN}"}, 0, "wrong-size", "900 points, and the data has 1,797"),
        ({"run": "group(10)"}, 0, "missing-record", 'There is no record "toy"'),
        (
            {"run": f"from clusterlab.practice import *\npractice_mode(True)\n{RUN}"},
            *(0, "practice-record", "Turn practice mode off"),
        ),
    ],
)
def test_faulty_runs_are_told_why(laptop, verdict, answers, score, mistake, words):
    result = verdict(laptop.ran(**answers))
    assert (result.score, result.mistake) == (score, mistake)
    assert words in result.message


def test_k_means_stopped_early_is_not_a_fixed_point(laptop, verdict):
    assert "not where k-means stops" in verdict(laptop.ran(group=ONE_STEP)).message


def test_editing_the_code_makes_a_record_stale_but_tidying_it_does_not(laptop, verdict):
    tidied = GROUP.replace(":\n", ':\n    """Labels."""\n    # Three starts.\n\n')
    assert verdict(edited(laptop.ran(), group=tidied, run=RUN.replace('"', "'"))).score == 4
    changed = GROUP.replace("n_init=3", "n_init=4")
    for notebook, culprit in (
        (edited(laptop.ran(), group=changed), "`group`"),
        (edited(laptop.ran(), group=f"{GROUP}\n{changed}"), "`group`"),
        (edited(laptop.ran(), group=""), "`group`"),
        (with_cell(laptop.ran(), changed, before="run"), "`group`"),
        (edited(laptop.ran(), run=RUN.replace("10", "11")), "the cell that records it"),
        (edited(laptop.ran(run=f"%%time\n{RUN}"), group=changed), "`group`"),
    ):
        result = verdict(notebook)
        assert (result.score, result.mistake) == (0, "stale-record")
        assert culprit in result.message


def test_a_function_may_be_redefined_for_a_later_experiment(laptop, verdict):
    assert verdict(with_cell(laptop.ran(), "def group(k):\n    return k")).score == 4


def test_a_damaged_record_is_called_damaged(laptop, verdict):
    notebook = laptop.ran()
    data = notebook.cells[place_of(notebook, "run")].outputs[-1].data
    whole = data[MEDIA_TYPE]
    stored = json.loads(whole)
    changes = [
        *({key: None} for key in stored if key != "name"),
        {"shape": [1796, 64]},
        {"functions": {"group": 1}},
        {"runs": stored["runs"] * 200},
        {"runs": [{"settings": {}, "labels": stored["runs"][0]["labels"][:40]}]},
        {"runs": [{"settings": {}, "labels": "not base 64 \N{SNOWMAN}"}]},
    ]
    for text in whole[:500], *(json.dumps(stored | change) for change in changes):
        data[MEDIA_TYPE] = text
        result = verdict(notebook)
        assert (result.score, result.mistake) == (0, "damaged-record")


def test_missing_evidence_is_our_failure_and_not_a_zero(toy, laptop, tmp_path):
    course = copy_of(toy, tmp_path / "course")
    (course.root / "checks" / "digits.npz").unlink()
    result = Desk(course).grade(laptop.ran()).result
    assert result.status == "error"
    assert "digits.npz is missing. Rebuild it" in result.attention[0]


@pytest.fixture
def suspects(toy, laptop, tmp_path):
    """All but the last have full marks for their saved records."""
    course = copy_of(toy, tmp_path / "course")
    shutil.rmtree(course.root / "submitted", ignore_errors=True)
    weakened = with_cell(laptop.ran(), "X = X[:, :24]", before="run")
    failing = with_cell(laptop.ran(), "del X", before="run")
    notebooks = {"honest": laptop.ran(), "weakened": weakened, "failing": failing}
    for student, notebook in (notebooks | {"unrun": laptop.blank()}).items():
        hand_in(course, f"sample-{student}", notebook)
    return course


def findings(course):
    paths = course.root.glob(f"reports/{PS1}-audit/*.json")
    return {path.stem: json.loads(path.read_text())["findings"][0]["outcome"] for path in paths}


FINDINGS = {
    "sample-honest": "reproduced",
    "sample-weakened": "differs",
    "sample-failing": "not made again",
    "sample-unrun": "not recorded",
}


@pytest.mark.slow
def test_an_audit_finds_records_that_do_not_reproduce_and_resumes(suspects, laptop):
    output = run(suspects, "audit", PS1, "--workers", 1, ok=False).output
    assert findings(suspects) == FINDINGS
    assert "Audited 4; 2 to look into." in output
    assert "The run with k=8 was saved with" in output
    assert "name 'X' is not defined" in output

    honest = suspects.root / f"reports/{PS1}-audit/sample-honest.json"
    written = honest.stat().st_mtime_ns
    hand_in(suspects, "sample-failing", laptop.ran())
    assert "Audited 2; 0" in run(suspects, "audit", PS1, "sample-honest", "sample-failing").output
    assert honest.stat().st_mtime_ns == written
    assert "collected from sample-x" in run(suspects, "audit", PS1, "sample-x", ok=False).output

    hand_in(suspects, "sample-honest", b"%PDF")
    assert "not rerun. ps1.ipynb is a PDF" in run(suspects, "audit", PS1, ok=False).output


def test_an_assignment_without_records_is_refused(tmp_path):
    (tmp_path / "nbgrader_config.py").touch()
    (tmp_path / "solutions" / "plain").mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "solutions/plain/plain.ipynb")
    for name in "audit", "reproduce":
        assert "records no experiments" in run(Course(tmp_path), name, "plain", ok=False).output


@pytest.mark.slow
def test_an_audit_on_dask_finds_the_same(suspects):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        run(suspects, "audit", PS1, "--scheduler", cluster.scheduler_address, ok=False)
    assert findings(suspects) == FINDINGS


@pytest.mark.slow
def test_reproduce_stores_outputs_then_confirms_them_and_notices_a_change(toy, tmp_path):
    course = copy_of(toy, tmp_path / "course")
    path = course.source(PS1) / f"{PS1}.ipynb"
    assert "Stored the new outputs" in run(course, "reproduce", "--update").output
    assert "toy: reproduced. The clusters are identical." in run(course, "reproduce", PS1).output
    run(course, "release", PS1)
    assert MEDIA_TYPE not in (course.released(PS1) / path.name).read_text()

    nbformat.write(edited(nbformat.read(path, 4), group=WEAK), path)
    before = path.read_bytes()
    output = run(course, "reproduce", "--update", ok=False).output
    assert "toy: differs. 2 of 2 runs." in output
    assert "doesn't earn full marks in: test_toy" in output
    assert path.read_bytes() == before


@pytest.mark.slow
def test_stock_nbgrader_marks_the_records_that_it_makes_but_not_practice(toy, laptop, tmp_path):
    course = copy_of(toy, tmp_path / "course")
    shutil.rmtree(course.root / "submitted", ignore_errors=True)
    (course.root / "nbgrader_config.py").write_text(
        "c.CourseDirectory.source_directory = 'solutions'\n"
        f"c.CourseDirectory.course_id = {toy.directory.course_id!r}\n"
    )
    practice = f"from clusterlab.practice import *\npractice_mode(True)\n{RUN}"
    hand_in(course, "sample-real", laptop.solved())
    hand_in(course, "sample-practice", laptop.solved(run=practice))
    command(course, "nbgrader", "autograde", PS1)
    assert totals(course) == {"sample-real": 4, "sample-practice": 0}
