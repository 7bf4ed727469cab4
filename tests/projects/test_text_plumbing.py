"""The cache, sweeps, borrowed answers and the loader of posts."""

import io
import runpy
import tarfile

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from scipy import sparse

from clusterlab import posts
from clusterlab.cache import cached
from clusterlab.earlier import answers_from
from clusterlab.sources import DataUnavailable
from clusterlab.sweeps import labels_of, sweep, tabulate
from tests.grader.helpers import answer, hidden_test

pytestmark = pytest.mark.usefixtures("own_cache")
SCALED = """from clusterlab.cache import cached
calls = []
def factor():
    return {factor}  # {comment}
@cached
def scaled(X, offset=0):
    calls.append(X)
    return X * factor() + offset
"""


def test_the_cache_is_keyed_by_data_and_settings_and_code(tmp_path):
    def version(factor, comment):
        path = tmp_path / f"{comment}.py"
        path.write_text(SCALED.format(factor=factor, comment=comment))
        names = runpy.run_path(str(path))
        return names["scaled"], names["calls"]

    X = np.arange(3)
    scaled, calls = version(2, "first")
    results = [scaled(X), scaled(X.copy(), offset=0), scaled(X, 1), scaled(X + 1)]
    assert [result[2] for result in results] == [4, 4, 5, 6] and len(calls) == 3
    scaled, calls = version(3, "edited")
    assert scaled(X)[2] == 6 and len(calls) == 1
    scaled, calls = version(2, "undone")
    assert scaled(X)[2] == 4 and not calls


def test_sorting_a_sparse_matrix_in_place_keeps_its_key():
    calls = []

    @cached
    def total(X):
        calls.append(X)
        return X.sum()

    X = sparse.csr_matrix(([1.0, 2.0], [1, 0], [0, 2]))
    assert total(X) == total(X.sorted_indices()) == 3 and len(calls) == 1


def test_a_damaged_entry_is_computed_again(own_cache):
    @cached
    def ones(n):
        return np.ones(n)

    ones(1000)
    (entry,) = (own_cache / "ones").iterdir()
    entry.write_bytes(entry.read_bytes()[:500])
    assert ones(1000).sum() == 1000


def test_an_interrupted_sweep_resumes_where_it_stopped():
    calls = []

    @cached
    def labels(k):
        calls.append(k)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return np.arange(6) % k

    with pytest.raises(KeyboardInterrupt):
        sweep(labels, k=[1, 2, 3, 6])
    runs = sweep(labels, k=[1, 2, 3, 6])
    assert calls == [1, 2, 3, 3, 6]
    assert list(labels_of(runs, k=2)) == [0, 1] * 3
    table = tabulate(runs, np.zeros(6), lambda _, found: {"top": found.max()})
    assert table["top"].to_dict() == {1: 0, 2: 1, 3: 2, 6: 5}


def test_a_sweep_says_when_a_settings_is_not_a_list():
    with pytest.raises(TypeError, match=r"method=\['svd'\]"):
        sweep(print, method="svd")


def test_answers_are_borrowed_without_running_the_rest(tmp_path):
    cells = [
        new_code_cell("%matplotlib inline\nimport math\nPOWER = 0.5\nraise SystemExit"),
        new_code_cell("this cell ( was never finished"),
        answer("root", "def root(x):", "return math.pow(x, POWER)"),
        hidden_test("root", "def root(x): pass", "", 1),
    ]
    nbformat.write(new_notebook(cells=cells), path := tmp_path / "part1.ipynb")
    assert answers_from(str(path), "root")[0](9) == 3
    with pytest.raises(NameError, match="does not define square"):
        answers_from(str(path), "root", "square")
    with pytest.raises(FileNotFoundError, match="one folder"):
        answers_from(str(tmp_path / "renamed.ipynb"), "root")


def test_the_loader_never_puts_other_data_in_place_of_the_posts(tmp_path, monkeypatch):
    monkeypatch.setenv("CLUSTERLAB_DATA", str(tmp_path))
    monkeypatch.setenv("CLUSTERLAB_PRACTICE", "0")
    with pytest.raises(DataUnavailable, match="holds no 20news-bydate.tar.gz"):
        posts.load_posts()
    (tmp_path / posts.ARCHIVE).write_text("<html>Not found</html>")
    with pytest.raises(DataUnavailable, match="is damaged"):
        posts.load_two_classes()
    with tarfile.open(tmp_path / posts.ARCHIVE, "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("20news-bydate-test/sci.med/1"), io.BytesIO())
    with pytest.raises(DataUnavailable, match="1 of the expected files, not 18,846"):
        posts.load_posts()
