"""Correct answers to 02-choosing-k, model-written in as many styles as students have."""

import math
import statistics
from collections import defaultdict
from decimal import Decimal
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import MinMaxScaler

from tests.checks.helpers import reference, suite

reference_sample, gap = reference("reference_sample"), reference("gap")
kmeans_cost = suite("gap_statistic").reference.kmeans_cost


def groups(X, labels):
    members = defaultdict(list)
    for x, label in zip(X.tolist(), labels.tolist(), strict=True):
        members[label].append(x)
    return list(members.values())


def mean_radius__loops(X, labels):
    return statistics.fmean(
        statistics.fmean(math.dist(x, np.mean(C, axis=0)) for x in C) for C in groups(X, labels)
    )


def mean_radius__groupby(X, labels):
    frame = pd.DataFrame(X)
    radii = ((frame - frame.groupby(labels).transform("mean")) ** 2).sum(axis=1) ** 0.5
    return radii.groupby(labels).mean().mean()


def mean_radius__one_hot_float32(X, labels):
    X, weights = X.astype(np.float32), pd.get_dummies(labels).to_numpy(np.float32)
    weights = weights / weights.sum(axis=0)
    return (cdist(X, weights.T @ X) * weights).sum(axis=0).mean(dtype=np.float32)


def mean_spread__loops(X, labels):
    spreads = [[math.dist(*pair) for pair in combinations(C, 2)] for C in groups(X, labels)]
    return Decimal(sum(sum(each) / len(each) for each in spreads if each) / len(spreads))


def mean_spread__full_table(X, labels):
    tables = map(pairwise_distances, groups(X, labels))
    return np.mean([table.sum() / max(table.size - len(table), 1) for table in tables])


def mean_spread__pandas(X, labels):
    spreads = pd.DataFrame(X).groupby(labels).apply(lambda C: pd.Series(pdist(C)).mean())
    return np.float32(spreads.fillna(0).mean())


def mean_diameter__loops(X, labels):
    return statistics.mean(max(math.dist(x, y) for x in C for y in C) for C in groups(X, labels))


def mean_diameter__masked(X, labels):
    farthest = (squareform(pdist(X)) * (labels[:, None] == labels)).max(axis=1)
    return pd.Series(farthest).groupby(labels).max().mean()


def mean_diameter__expansion(X, labels):
    def diameter(C):
        lengths = (C**2).sum(axis=1)
        return np.sqrt((lengths[:, None] + lengths - 2 * C @ C.T).max().clip(0))

    return np.array([np.mean([diameter(np.array(C)) for C in groups(X, labels)])])


def penalised_k__tuples(ks, costs, penalty):
    return int(min((cost + penalty * k, k) for k, cost in zip(ks, costs, strict=True))[1])


def penalised_k__series(ks, costs, penalty):
    return float((pd.Series(costs, ks) + ks * penalty).idxmin())


def penalised_k__savings(ks, costs, penalty):
    best = 0
    for i in range(len(ks)):
        if costs[best] - costs[i] > penalty * (ks[i] - ks[best]):
            best = i
    return ks[best : best + 1]


def elbow__cross_product(ks, costs):
    run, rise = ks[-1] - ks[0], costs[-1] - costs[0]
    below = (rise * (ks - ks[0]) - run * (costs - costs[0])) / math.hypot(run, rise)
    return int(ks[1:-1][below[1:-1].argmax()])


def elbow__unit_square_float32(ks, costs):
    x, y = MinMaxScaler().fit_transform(np.float32([ks, costs]).T).T
    return np.float32(ks[np.argmin(y - (y[0] + (y[-1] - y[0]) * x))])


def elbow__polyfit(ks, costs):
    chord = np.poly1d(np.polyfit(ks[[0, -1]], costs[[0, -1]], 1))
    return max(zip(ks, costs, strict=True), key=lambda point: chord(point[0]) - point[1])[0]


def silhouette_values__loops(X, labels):
    values = []
    for i, x in enumerate(X):
        to = defaultdict(list)
        for j, y in enumerate(X):
            if j != i:
                to[labels[j]].append(math.dist(x, y))
        means = {label: statistics.fmean(distances) for label, distances in to.items()}
        a, b = means.pop(labels[i], None), min(means.values())
        values.append(0 if a is None else 1 - a / b if a < b else b / a - 1)
    return values


def silhouette_values__pandas(X, labels):
    table = pd.DataFrame(pairwise_distances(X)).mask(np.eye(len(X), dtype=bool))
    means = table.groupby(labels).mean().T
    own = labels[:, None] == means.columns.to_numpy()
    a, b = means.where(own).max(axis=1), means.mask(own).min(axis=1)
    return ((b - a) / np.maximum(a, b)).fillna(0)


def silhouette_values__expansion_guarded(X, labels):
    X, own = X.astype(float), labels[:, None] == np.unique(labels)
    lengths, sizes = (X**2).sum(axis=1), own.sum(axis=0)
    sums = np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * X @ X.T, 0)) @ own
    a, b = sums[own] / np.maximum(own @ sizes - 1, 1), np.where(own, np.inf, sums / sizes).min(1)
    return ((own @ sizes > 1) * (b - a) / (np.maximum(a, b) + 1e-12)).astype(np.float32)


def silhouette_values__float32_matrix(X, labels):
    X = X.astype(np.float32)
    table = np.linalg.norm(X[:, None] - X, axis=2)
    values = np.zeros((len(X), 1))
    for c in set(labels):
        if (inside := labels == c).sum() > 1:
            a = table[inside][:, inside].sum(axis=1) / (inside.sum() - 1)
            b = np.min([table[inside][:, labels == o].mean(axis=1) for o in set(labels) - {c}], 0)
            values[inside, 0] = (b - a) / np.maximum(a, b)
    return np.matrix(values)


def reference_sample__loops(X, rng):
    ranges = [(min(column), max(column)) for column in X.T.tolist()]
    return [[rng.uniform(low, high) for low, high in ranges] for _ in X]


def reference_sample__float32_from_the_top(X, rng):
    return (X.max(0) - np.ptp(X, axis=0) * rng.random(X.shape, np.float32)).astype(np.float32)


def reference_sample__scipy_frame(X, rng):
    columns = (stats.uniform.rvs(c.min(), np.ptp(c), len(c), random_state=rng) for c in X.T)
    return pd.DataFrame(dict(enumerate(columns)))


def reference_sample__spawned_beta(X, rng):
    shares = np.column_stack([child.beta(1, 1, len(X)) for child in rng.spawn(X.shape[1])])
    return (1 - shares) * X.min(axis=0) + shares * X.max(axis=0)


def gap__statistics(w, w_ref):
    columns = [[math.log(cost) for cost in column] for column in w_ref.T]
    gaps = [statistics.fmean(logs) - math.log(cost) for logs, cost in zip(columns, w, strict=True)]
    return [gaps, [statistics.pstdev(logs) * (1 + 1 / len(logs)) ** 0.5 for logs in columns]]


def gap__pandas(w, w_ref):
    ratios = np.log(pd.DataFrame(w_ref) / w)
    return ratios.mean(), ratios.std(ddof=0) * math.sqrt((len(ratios) + 1) / len(ratios))


def gap__geometric_stacked_float32(w, w_ref):
    logs, B = np.log(w_ref.astype(np.float32)), len(w_ref)
    return np.float32([np.log(stats.gmean(w_ref) / w), np.sqrt(logs.var(axis=0) * (1 + 1 / B))])


def gap__moments_guarded(w, w_ref):
    logs = np.log(w_ref + 1e-12)
    variance = np.maximum((logs**2).mean(axis=0) - logs.mean(axis=0) ** 2, 0)
    return logs.mean(axis=0) - np.log(w + 1e-12), np.sqrt(variance + variance / len(logs))


def choose_k__masks(ks, gaps, s):
    return float(ks[np.append(np.diff(gaps) <= s[1:], True).argmax()])


def choose_k__generator(ks, gaps, s):
    steps = zip(ks.tolist(), gaps, gaps[1:], s[1:], strict=False)
    return next((k for k, here, there, error in steps if here + error >= there), int(ks[-1]))


def choose_k__pandas(ks, gaps, s):
    frame = pd.DataFrame({"gap": gaps, "s": s}, ks)
    return (~(frame.gap < (frame.gap - frame.s).shift(-1))).idxmax()


def gap_statistic__fresh_samples_for_each_k(X, ks, n_refs, rng):
    gaps, s = [], []
    for k in ks.tolist():
        logs = [np.log(kmeans_cost(reference_sample(X, rng), k)) for _ in range(n_refs)]
        gaps.append(np.mean(logs) - np.log(kmeans_cost(X, k)))
        s.append(np.std(logs) * np.sqrt(1 + 1 / n_refs))
    return gaps, s


def gap_statistic__frames_and_keywords(X, ks, n_refs, rng):
    samples = [reference_sample__scipy_frame(X, child) for child in rng.spawn(n_refs)]
    w_ref = pd.DataFrame({k: [kmeans_cost(X=sample, k=k) for sample in samples] for k in ks})
    return gap(np.array([kmeans_cost(pd.DataFrame(X), k) for k in ks]), w_ref.to_numpy())


def gap_statistic__float32_block_data_recosted(X, ks, n_refs, rng):
    block = rng.uniform(X.min(axis=0), X.max(axis=0), (n_refs, *X.shape)).astype(np.float32)
    ratios = [[kmeans_cost(Y, k) / kmeans_cost(X.tolist(), k) for k in ks] for Y in block]
    return gap(np.ones(len(ks)), np.array(ratios))
