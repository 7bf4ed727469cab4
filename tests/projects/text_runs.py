"""The runs of questions 1 to 17 with any seed, by clusterlab's helpers or the plain libraries."""

import warnings
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.neighbors import NearestNeighbors

from autograder.checks.text_project.experiments import EXPERIMENTS
from autograder.course import MATERIAL
from clusterlab import hierarchy, reductions
from clusterlab.cache import cached
from clusterlab.earlier import answers_from

FOLDER = MATERIAL / "solutions" / "06-text-project"
TRIALS = Path(__file__).with_name("text_trials.npz")  # by tests/benchmarks/text_bands.py
vectorise_posts, kmeans_labels = answers_from(
    str(FOLDER / "06-text-project.ipynb"), "vectorise_posts", "kmeans_labels"
)
# The settings of each record's runs. In question 15 they are the reference solution's choice.
RUNS = {e.name: e.runs for e in EXPERIMENTS if e.name != "twenty-own"} | {
    "twenty-dbscan": [{"eps": eps} for eps in (0.3, 0.4, 0.5, 0.6, 0.8, 1.2)],
    "twenty-hdbscan": [
        {"choice": choice, "min_samples": count}
        for choice in ("default", "leaves", "at most half")
        for count in (15, 100)
    ],
}


class Helpers:
    prepare = staticmethod(reductions.compact)
    kmeans = staticmethod(cached(kmeans_labels))
    nmf = staticmethod(reductions.nmf)
    umap = staticmethod(reductions.umap)
    agglomerative = staticmethod(hierarchy.agglomerative)
    radius = staticmethod(hierarchy.neighbour_radius)
    dbscan = staticmethod(hierarchy.dbscan)
    hdbscan = staticmethod(hierarchy.hdbscan)

    def svd(self, X, r, seed, longest):
        return reductions.svd(X, longest, seed)[:, :r]


class Plain:
    """Each library's own class, with its default solver."""

    def prepare(self, X):
        return X

    def kmeans(self, X, k, seed):
        return KMeans(k, n_init=30, max_iter=1000, random_state=seed).fit_predict(X)

    def svd(self, X, r, seed, longest):
        return TruncatedSVD(r, random_state=seed).fit_transform(X)

    def nmf(self, X, r, seed):
        with warnings.catch_warnings(action="ignore"):
            return NMF(r, random_state=seed).fit_transform(X)

    def umap(self, X, r, seed, metric):
        with warnings.catch_warnings(action="ignore"):
            from umap import UMAP

            return UMAP(n_components=r, metric=metric, random_state=seed).fit_transform(X)

    def agglomerative(self, X, k, method):
        points = X.toarray() if sparse.issparse(X) else X
        return AgglomerativeClustering(k, linkage=method).fit_predict(points)

    def radius(self, X, count):
        return NearestNeighbors(n_neighbors=count).fit(X).kneighbors(X)[0][:, -1]

    def dbscan(self, X, eps, min_samples):
        return DBSCAN(eps, min_samples=min_samples).fit_predict(X)

    def hdbscan(self, X, size, min_samples=None, selection="eom", max_cluster_size=0):
        from hdbscan import HDBSCAN

        options = {"cluster_selection_method": selection, "max_cluster_size": max_cluster_size}
        return HDBSCAN(size, min_samples, **options).fit_predict(X)


class Project:
    """The runs on one set of posts. Whatever the steps, nothing is computed twice."""

    def __init__(self, steps, posts, seed=0):
        self.steps, self.posts, self.seed = steps, posts, seed
        self.longest = 1000 if len(posts.class_names) == 2 else 200
        self._made = {}

    @cached_property
    def tfidf(self):
        return vectorise_posts(self.posts.texts)

    @cached_property
    def X(self):
        return self.steps.prepare(self.tfidf)

    def labels(self, record, settings):
        match record.split("-")[1], settings:
            case "kmeans", _:
                return self.steps.kmeans(self.tfidf, 2, self.seed)
            case "ranks", {"method": method, "r": r}:
                return self.clustered(f"{method} {r}", "kmeans 2")
            case "linear", {"method": method, "r": r}:
                return self.clustered(f"{method} {r}", "kmeans 20")
            case "umap", {"metric": metric, "r": r}:
                method = "umap" if metric == "cosine" else metric
                return self.clustered(f"{method} {r}", "kmeans 20")
            case "sparse", _:
                return self.clustered("sparse", "kmeans 20")
            case "linkage", {"linkage": linkage}:
                return self.clustered("umap 20", f"{linkage} 20")
            case "dbscan", {"eps": eps}:
                return self.steps.dbscan(self.points("umap 20"), eps, 100)
            case "hdbscan", {"choice": choice, "min_samples": count}:
                options = {
                    "leaves": {"selection": "leaf"},
                    "at most half": {"max_cluster_size": len(self.posts) // 2},
                }
                U = self.points("umap 20")
                return self.steps.hdbscan(U, 100, count, **options.get(choice, {}))
        return self.clustered(settings["representation"], settings["clusterer"])

    def points(self, representation):
        return self._once(self._points, *representation.split())

    def clustered(self, representation, clusterer):
        return self._once(self._clustered, representation, *clusterer.split())

    def _once(self, make, *names):
        if (make, names) not in self._made:
            self._made[make, names] = make(*names)
        return self._made[make, names]

    def _points(self, method, r=None):
        if method == "sparse":
            return self.X
        if method == "svd":
            return self.steps.svd(self.X, int(r), self.seed, self.longest)
        if method == "nmf":
            return self.steps.nmf(self.X, int(r), self.seed)
        return self.steps.umap(self.X, int(r), self.seed, "cosine" if method == "umap" else method)

    def _radii(self, representation):
        return self.steps.radius(self.points(representation), 100)

    def _clustered(self, representation, method, number):
        points, number = self.points(representation), int(number)
        if method == "kmeans":
            return self.steps.kmeans(points, number, self.seed)
        if method == "hdbscan":
            return self.steps.hdbscan(points, number)
        if method == "dbscan":
            radii = self._once(self._radii, representation)
            eps = np.quantile(radii, number / 100, method="inverted_cdf")
            return self.steps.dbscan(points, eps, 100)
        return self.steps.agglomerative(points, number, method)
