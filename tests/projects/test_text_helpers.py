"""The fast helpers give what scikit-learn, SciPy and UMAP give."""

import warnings

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.neighbors import kneighbors_graph

from clusterlab import factorisation, hierarchy, restarts
from clusterlab.graph_layout import lay_out
from clusterlab.neighbours import nearest_neighbours
from clusterlab.posts import docstrings
from clusterlab.reachability import reachability_tree
from clusterlab.reductions import compact, nmf, svd, umap

pytestmark = pytest.mark.usefixtures("own_cache")
each_seed = pytest.mark.parametrize("seed", range(3))
each_format = pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])


@pytest.fixture(scope="module")
def words():
    texts = docstrings(["linalg", "signal", "ndimage"]).texts
    return TfidfVectorizer(min_df=3, stop_words="english").fit_transform(texts)


def blobs(seed):
    """More rows than one block of the search holds, in clusters of unequal spread."""
    return make_blobs(600, 4, centers=5, cluster_std=[0.5, 1, 1, 2, 3], random_state=seed)[0]


@each_format
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_neighbours_are_the_nearest_with_each_point_first(form, metric):
    X = blobs(0)
    X[:5] = X[5]
    indices, distances = nearest_neighbours(form(X), 12, metric)
    truth = cdist(X, X, metric)
    assert np.array_equal(indices[:, 0], np.arange(len(X)))
    np.testing.assert_allclose(distances, np.sort(truth)[:, :12], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(truth, indices, 1), distances, atol=1e-5)


def test_neighbours_far_from_the_origin_keep_their_distances():
    X = (blobs(0) + 1e4).astype(np.float32)
    distances = nearest_neighbours(X, 5, "euclidean").distances
    np.testing.assert_allclose(distances, np.sort(cdist(X, X))[:, :5], atol=1e-3)


@each_seed
@each_format
@pytest.mark.parametrize("method", hierarchy.LINKAGES)
def test_agglomerative_clusters_are_scikit_learns(seed, form, method):
    X = blobs(seed)
    theirs = AgglomerativeClustering(7, linkage=method).fit_predict(X)
    assert adjusted_rand_score(theirs, hierarchy.agglomerative(form(X), 7, method)) == 1


def test_tied_heights_still_give_k_clusters():
    assert len(set(hierarchy.agglomerative(np.arange(9.0)[:, None], 4, "single"))) == 4


@each_seed
@each_format
@pytest.mark.parametrize(("eps", "min_samples"), [(0.01, 5), (1.1, 1), (1.3, 8), (2.5, 30)])
def test_dbscan_has_scikit_learns_cores_and_noise(seed, form, eps, min_samples):
    X = blobs(seed)
    theirs = DBSCAN(eps, min_samples=min_samples).fit(X)
    ours, cores = hierarchy.dbscan(form(X), eps, min_samples), theirs.core_sample_indices_
    assert np.array_equal(ours == -1, theirs.labels_ == -1)
    assert adjusted_rand_score(ours[cores], theirs.labels_[cores]) == 1
    if len(cores):
        placed = ours >= 0
        assert np.array_equal(ours[placed], ours[cores[cdist(X[placed], X[cores]).argmin(axis=1)]])


@each_seed
@pytest.mark.parametrize(
    ("min_samples", "selection", "most"), [(None, "eom", None), (5, "leaf", None), (5, "eom", 130)]
)
def test_hdbscan_is_scikit_learns_but_for_ties(seed, min_samples, selection, most):
    X = blobs(seed)
    options = {"cluster_selection_method": selection, "max_cluster_size": most, "copy": True}
    theirs = HDBSCAN(20, min_samples, **options).fit_predict(X)
    ours = hierarchy.hdbscan(X, 20, min_samples, selection, most)
    assert ours.max() == theirs.max() > 0
    assert adjusted_rand_score(ours, theirs) > 0.97


@each_seed
@each_format
@pytest.mark.parametrize("min_samples", [1, 2, 9, 250])
@pytest.mark.parametrize("tied", [False, True])
def test_the_reachability_tree_joins_every_pair_at_scipys_height(seed, form, min_samples, tied):
    X = np.round(blobs(seed) / 3) if tied else blobs(seed)
    distances = cdist(X, X)
    radii = np.sort(distances)[:, min_samples - 1]
    reach = squareform(np.maximum(distances, np.maximum.outer(radii, radii)), checks=False)
    ours = reachability_tree(form(X), min_samples)
    np.testing.assert_allclose(cophenet(ours), cophenet(linkage(reach, "single")), atol=1e-5)


def shapeless(seed):
    """Enough rows for the fast path, with so many local optima that each start ends elsewhere."""
    rng = np.random.default_rng(seed)
    return rng.uniform(size=(1100, 15)) * (rng.uniform(size=(1100, 15)) < 0.4)


@each_seed
@each_format
@pytest.mark.parametrize(("k", "max_iter"), [(1, 300), (2, 300), (9, 300), (9, 3)])
def test_fast_restarts_end_where_scikit_learns_do(seed, form, k, max_iter):
    X, settings = form(shapeless(seed)), {"n_init": 12, "max_iter": max_iter, "random_state": seed}
    ours, theirs = restarts.KMeans(k, **settings).fit(X), KMeans(k, **settings).fit(X)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert np.array_equal(ours.predict(X), theirs.labels_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.get_params() == theirs.get_params()


@each_format
@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
def test_fast_restarts_survive_fewer_distinct_rows_than_clusters(form):
    groups = np.arange(1200) % 3
    labels = restarts.KMeans(5, n_init=4, random_state=0).fit_predict(form(np.eye(3)[groups]))
    assert adjusted_rand_score(groups, labels) == 1


def test_fast_restarts_respect_weights_and_random_starts():
    X = shapeless(0)
    for settings, weights in ({"init": "random"}, None), ({}, X[:, 0] + 0.1):
        ours, theirs = (
            model(6, n_init=3, random_state=0, **settings).fit_predict(X, sample_weight=weights)
            for model in (restarts.KMeans, KMeans)
        )
        assert np.array_equal(ours, theirs)


def test_compact_keeps_every_distance(words):
    np.testing.assert_allclose(pdist(compact(words).toarray()), pdist(words.toarray()), atol=1e-6)


def test_a_slice_of_a_long_svd_is_the_exact_short_one(words):
    U, s, _ = np.linalg.svd(words.toarray(), full_matrices=False)
    np.testing.assert_allclose(abs(svd(words, 100)[:, :8]), abs(U * s)[:, :8], atol=1e-4)


def test_nmf_takes_the_default_solvers_steps(words, monkeypatch):
    monkeypatch.setattr(factorisation, "MAX_SWEEPS", 15)
    with warnings.catch_warnings(action="ignore"):
        theirs = NMF(30, max_iter=15, random_state=1).fit_transform(words)
    np.testing.assert_allclose(factorisation.factorise(words, 30, 1)[0], theirs, atol=1e-8)


@pytest.mark.parametrize("r", [3, 30])
def test_nmf_in_single_precision_ends_as_close_as_the_default_solver(words, r):
    theirs = NMF(r, random_state=0).fit(words).reconstruction_err_
    X = compact(words)
    W, H = factorisation.factorise(X, r, 0)
    assert W.min() >= 0 and H.min() >= 0 and np.array_equal(W, nmf(X, r))
    assert np.linalg.norm(X.toarray() - W @ H) == pytest.approx(theirs, rel=3e-3)


@pytest.mark.slow
def test_umap_on_the_shared_graph_is_as_good_as_umaps_own():
    from sklearn.datasets import load_digits
    from sklearn.manifold import trustworthiness
    from umap import UMAP

    X = load_digits().data[:500]
    with warnings.catch_warnings(action="ignore"):
        theirs = UMAP(n_components=3, metric="cosine", random_state=0).fit_transform(X)
    trust = [trustworthiness(X, layout, metric="cosine") for layout in (umap(X, 3), theirs)]
    assert trust[0] == pytest.approx(trust[1], abs=0.005)


def test_the_books_layout_untangles_a_random_start():
    X, classes = make_blobs(150, 10, random_state=0)
    graph, rng = kneighbors_graph(X, 10).toarray(), np.random.default_rng(0)
    layout = lay_out(np.maximum(graph, graph.T), rng.normal(size=(150, 2)), rng)
    assert silhouette_score(layout, classes) > 0.6


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda X: nearest_neighbours(X, 5, "manhattan"), "not 'manhattan'"),
        (lambda X: nearest_neighbours(X, 601), "600 rows"),
        (lambda X: hierarchy.agglomerative(X, 0), "k must be"),
        (lambda X: hierarchy.agglomerative(X, 3, "median"), "not 'median'"),
        (lambda X: hierarchy.agglomerative(np.zeros((30_001, 1)), 3), "limited to 30,000"),
        (lambda X: hierarchy.hdbscan(X, 20, selection="best"), "not 'best'"),
        (lambda X: hierarchy.hdbscan(X, 1), "at least 2"),
        (lambda X: hierarchy.hdbscan(X, 601), "min_samples must be"),
        (lambda X: restarts.KMeans(0, n_init=3).fit(X), "n_clusters"),
        (lambda X: hierarchy.dbscan(X, 0.5, 601), "min_samples must be"),
        (lambda X: hierarchy.dbscan(X, -1, 5), "eps must be"),
        (lambda X: nearest_neighbours(X * np.nan, 5, "euclidean"), "NaN"),
    ],
)
def test_bad_settings_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call(blobs(0))


@each_format
def test_whole_numbers_are_measured_as_floats(form):
    X = np.round(blobs(0) * 10).astype(np.int8)
    distances = nearest_neighbours(form(X), 4, "euclidean").distances
    np.testing.assert_allclose(distances, np.sort(cdist(X, X))[:, :4], atol=1e-3)
