from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from autograder.checks.compare import renumbered, same_partition
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.hierarchy_density.merging import RIVALS, RULES, cuts, telling_cases, tie_free
from autograder.checks.hierarchy_density.points import line, repeated, scattered, whole

LINKAGES = "book/06-hierarchies.html#linkages"


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    yield from telling_cases("single", 4, rng)
    yield from telling_cases("complete", 4, rng)


def average(rng: Rng, _ref: Reference) -> Cases:
    yield from telling_cases("average", 6, rng)
    # From the first three points to the fourth, the mean distance is 7 and the median 6.
    yield line(0, 4, 5, 10, 16.5) * rng.uniform(1, 2), 2, "average"


def extremes(rng: Rng, _ref: Reference) -> Cases:
    for linkage in RIVALS:
        X = scattered(rng, 5, 2)
        yield X, 1, linkage
        yield X, len(X), linkage
    yield scattered(rng, 2, 3), 1, "single"


def equal_rows(rng: Rng, _ref: Reference) -> Cases:
    for linkage in RIVALS:
        yield repeated(rng, [3, 2, 1, 1]), 4, linkage
    # Only the number of its copies keeps 0 apart from 4.
    yield rng.permutation(line(*[0] * 6, 4, 9)) + rng.integers(1, 30), 2, "ward"


def integers(rng: Rng, _ref: Reference) -> Cases:
    """Integer data for each linkage. Ward's cases catch means kept in an integer array."""
    for linkage in "single", "complete", "average", "ward", "ward", "ward":
        while True:
            X, right = tie_free(linkage, lambda: whole(rng, 9, 3))
            k = int(rng.integers(2, 6))
            if linkage != "ward" or (ward_in_the_type_of(X, k) != right[-k]).any():
                break
        yield X, k, linkage
    yield np.array([[0], [1], [8], [17]]) + rng.integers(1, 40), 2, "ward"


def ward_in_the_type_of(X: Array, k: int) -> Array:
    means, labels = X.copy(), np.arange(len(X))
    for _ in range(len(X) - k):
        names, sizes = np.unique(labels, return_counts=True)
        costs = cdist(means[names], means[names]) ** 2 / np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(costs, np.inf)
        pair = list(divmod(costs.argmin(), len(names)))
        a, b = names[pair]
        means[a] = sizes[pair] @ means[[a, b]] / sizes[pair].sum()
        labels[labels == b] = a
    return labels


def copies_moved_away(X: Array) -> Array:
    copies_before = np.tril((X[:, None] == X).all(axis=2), -1).sum(axis=1)
    return X + 1000 * copies_before[:, None]


def without_copies(ref: Reference, X: Array, k: int, linkage: str) -> Array:
    distinct, places = np.unique(X, axis=0, return_inverse=True)
    return ref.agglomerate(distinct, k, linkage)[places]


def using(**rules: str) -> Callable[..., Array]:
    return lambda ref, X, k, linkage: cuts(X, RULES[rules.get(linkage) or linkage])[len(X) - k]


EXERCISE = Exercise(
    "agglomerate",
    section="book/06-hierarchies.html#agglomeration",
    ordinary=ordinary,
    edges=[
        Edge("average linkage", average),
        Edge("Ward's linkage", lambda rng, ref: telling_cases("ward", 10, rng)),
        Edge("1 or n clusters", extremes),
        Edge("rows that are equal", equal_rows, blame="equal-rows-apart"),
        Edge("integer data", integers),
    ],
    examples=[
        (line(0, 2, 5, 9), 2, "single"),
        (line(0, 2, 5, 9), 2, "complete"),
        (np.array([[0.0, 0], [2, 2], [5, 2]]), 2, "single"),
        (line(0, 2, 5, 9.1), 2, "average"),
        (line(0, 1, 4, 7), 2, "average"),
        (line(0, 3, 4, 6, 9), 2, "average"),
        (np.array([[0.0, 5], [0, -5], [12, 0], [24.5, 0]]), 2, "average"),
        (line(0, 1, 3, 6), 2, "ward"),
        (line(0, 1, 4, 8), 2, "ward"),
        (np.array([[0], [1], [8], [17]]), 2, "ward"),
        (line(0, 2, 7, 14), 2, "ward"),
        (line(0, 0, 3, 4), 3, "complete"),
        (line(0, 0, 0, 0, 5, 11), 2, "ward"),
        (line(0, 2, 5), 1, "single"),
        (line(0, 2, 5), 3, "single"),
    ],
    compare=same_partition,
    canonical=renumbered,
    uses=["merge_height"],
    mistakes=[
        Mistake(
            "one-merge-too-many",
            "You merge once too often, and end with one cluster too few. It takes "
            "n - n_clusters merges.",
            lambda ref, X, k, linkage: ref.agglomerate(X, max(k - 1, 1), linkage),
        ),
        Mistake(
            "one-merge-too-few",
            "You stop one merge early, and end with one cluster too many. It takes "
            "n - n_clusters merges.",
            lambda ref, X, k, linkage: ref.agglomerate(X, k + 1, linkage),
        ),
        Mistake(
            "merges-before-testing",
            "You always merge at least once. With n_clusters = n, every point stays alone.",
            lambda ref, X, k, linkage: ref.agglomerate(X, min(k, len(X) - 1), linkage),
        ),
        Mistake(
            "single-complete-swapped",
            "Single and complete linkage are swapped. Single takes the nearest pair of points, "
            "and complete the farthest.",
            using(single="complete", complete="single"),
            LINKAGES,
        ),
        Mistake(
            "always-single",
            "You use single linkage whatever `linkage` says.",
            using(complete="single", average="single", ward="single"),
            LINKAGES,
        ),
        Mistake(
            "manhattan-distance",
            "You add up absolute differences, which is Manhattan distance. Use Euclidean.",
            using(single="manhattan single", complete="manhattan complete"),
        ),
        Mistake(
            "distances-not-updated",
            "After a merge you keep the old distances of one of the two clusters. Work out the "
            "distance from the new cluster to every other.",
            using(**dict.fromkeys(RIVALS, "first point")),
        ),
        Mistake(
            "average-is-centroid",
            "For average linkage you measure between the clusters' means, which is centroid "
            "linkage. Take the mean of the distances between their points.",
            using(average="centroid"),
            LINKAGES,
        ),
        Mistake(
            "average-ignores-sizes",
            "After a merge you average the two old distances equally. Weight them by the sizes "
            "of the two clusters, so that every pair of points counts the same.",
            using(average="halves"),
            LINKAGES,
        ),
        Mistake(
            "average-of-squares",
            "For average linkage you average squared distances. Take the roots first.",
            using(average="squared average"),
            LINKAGES,
        ),
        Mistake(
            "average-not-divided",
            "For average linkage you add the distances up. Divide by the number of pairs.",
            using(average="total"),
            LINKAGES,
        ),
        Mistake(
            "average-within-union",
            "For average linkage you include the pairs inside each cluster. Average only over "
            "pairs that have one point in each.",
            using(average="mean in union"),
            LINKAGES,
        ),
        Mistake(
            "ward-unsquared",
            "You apply Ward's update formula to plain distances. It holds for squared distances.",
            using(ward="unsquared ward"),
            LINKAGES,
        ),
        Mistake(
            "ward-is-centroid",
            "For Ward's linkage you merge the clusters with the nearest means, which is centroid "
            "linkage. Ward's distance also grows with the sizes of the clusters.",
            using(ward="centroid"),
            LINKAGES,
        ),
        Mistake(
            "ward-weight-on-distance",
            "For Ward's linkage you multiply the distance between the means by the whole factor "
            "for the sizes. Use the factor's root, or else the squared distance.",
            using(ward="weighted root"),
            LINKAGES,
        ),
        Mistake(
            "ward-total-for-rise",
            "For Ward's linkage you take the sum of squares of the merged cluster. Take how much "
            "the merge adds: subtract the sums of squares of the two clusters.",
            using(ward="squares of union"),
            LINKAGES,
        ),
        Mistake(
            "integer-means",
            "You keep the clusters' means in a copy of X, so for integer data they lose their "
            "fractions. Convert X to floats first.",
            lambda ref, X, k, linkage: (
                ward_in_the_type_of(X, k) if linkage == "ward" else ref.agglomerate(X, k, linkage)
            ),
        ),
        Mistake(
            "equal-rows-count-once",
            "You count equal rows as one point. Each of them adds to its cluster's size.",
            without_copies,
        ),
        Mistake(
            "equal-rows-apart",
            "Equal rows are at distance 0, so they merge first. Do you skip every distance of 0, "
            "or assume that only one pair has the smallest distance?",
            lambda ref, X, k, linkage: ref.agglomerate(copies_moved_away(X), k, linkage),
        ),
    ],
)
