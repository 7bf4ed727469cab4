"""The check of `lloyd(X, centers, max_iter=300)`."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from autograder.checks.compare import Wrong
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import UNITS, cloud, exact, in_integer_types
from autograder.checks.kmeans import section
from autograder.checks.kmeans.geometry import (
    as_clustering,
    clear_rounds,
    creeping,
    distances,
    slack,
)
from autograder.errors import CourseError

Start = tuple[Array, Array]


def compare(actual: Any, expected: Start, X: Array, start: Array, *_: int) -> None:
    centers = as_clustering(actual, X, len(start))[1]
    if not coincide(centers, expected[1], X):
        fault = "the centres are not where the rounds of assigning and updating should leave them"
        on_the_way = takewhile(lambda at: not coincide(at, expected[1], X), course_from(X, start))
        early = any(coincide(centers, at, X) for at in on_the_way)
        raise Wrong(fault, "stops-early" if early else None)


def coincide(ours: Array, theirs: Array, X: Array) -> bool:
    near = distances(ours, theirs) <= slack(X) * np.sqrt(X.shape[1])
    return bool((near.any(axis=0) & near.any(axis=1)).all())


def course_from(X: Array, centers: Array) -> Iterator[Array]:
    """The centres after each round."""
    for _ in range(300):
        members = distances(X, centers).argmin(axis=1) == np.arange(len(centers))[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        centers = np.where(sizes > 0, members @ X.astype(float) / np.maximum(sizes, 1), centers)
        yield centers


def lasting(ref: Reference, rounds: int, make: Callable[[], Start]) -> Start:
    """Data and centres from `make` that need at least this many rounds, with no near tie."""
    for _ in range(2000):
        X, centers = make()
        if clear_rounds(ref, X, centers) >= rounds:
            return X, centers
    raise CourseError(
        "The check of lloyd found no suitable input. Is the solution of update right?"
    )


def corner(rng: Rng, n: int, k: int, d: int) -> Start:
    """Centres that start on one side of the data, and so have far to go."""
    X = cloud(rng, n, d)
    return X, X[np.argsort(X[:, 0])[:k]]


def exchanging(rng: Rng, ref: Reference) -> Start:
    """A start after whose first round the clusters trade points, and keep their sizes."""
    while True:
        X = cloud(rng, 12, 2)
        before, after = ref.assign(X, X[:2]), ref.lloyd(X, X[:2], 1)[0]
        if before.sum() == after.sum() and (before != after).any():
            return X, X[:2]


def ordinary(rng: Rng, ref: Reference) -> Cases:
    yield lasting(ref, 5, lambda: corner(rng, 40, 4, 3))
    X, centers = lasting(ref, 3, lambda: corner(rng, 25, 2, 5))
    yield from ((X, centers), (-X, -centers))
    yield lasting(ref, 8, lambda: corner(rng, 50, 5, 1))
    yield lasting(ref, 2, lambda: exchanging(rng, ref))
    X = creeping(rng, 104)
    yield rng.permutation(X), X[:2]
    # In the last round, a single point in hundreds changes its mind.
    yield lasting(ref, 6, lambda: corner(rng, 300, 2, 1))


def round_limits(rng: Rng, ref: Reference) -> Cases:
    X, centers = lasting(ref, 5, lambda: corner(rng, 30, 3, 2))
    yield from ((X, centers, max_iter) for max_iter in (1, 2, 3))


def one_cluster(rng: Rng, ref: Reference) -> Cases:
    yield cloud(rng, 9, 3), cloud(rng, 1, 3)


def empty_clusters(rng: Rng, ref: Reference) -> Cases:
    def with_idle_centre(place: int) -> Start:
        X, centers = corner(rng, 16, 2, 2)
        return X, np.insert(centers, place, 40.0, axis=0)

    yield from (lasting(ref, 3, partial(with_idle_centre, place)) for place in (0, 2))
    # The first centre takes every point and moves away, which lets the second win some.
    X = exact(np.vstack([rng.uniform(0, 1, (2, 1)), rng.uniform(9, 10, (7, 1))]))
    yield X, np.array([[-1.0], [-2.0]])
    # The middle centre moves, and only then loses its points.
    X = exact(np.array([[-12.0], [-10], [11], [13]]) + rng.uniform(-0.2, 0.2, (4, 1)))
    yield X, np.array([[-22.0], [-0.5], [25]])
    # The centres that are used have indices too large for a byte.
    yield X, np.append(np.arange(100.0, 356), [-9, 9])[:, None]


def cancelling_moves(rng: Rng, ref: Reference) -> Cases:
    def on_a_falling_line() -> Start:
        X, centers = corner(rng, 20, 2, 1)
        return X * [1, -1], centers * [1, -1]

    def mirrored() -> Start:
        X, centers = (np.round(8 * part) + 200 for part in corner(rng, 16, 2, 1))
        return np.vstack([X, -X]), np.stack([centers, -centers], axis=1).reshape(4, 1)

    yield lasting(ref, 3, on_a_falling_line)
    yield lasting(ref, 3, mirrored)


def scales(rng: Rng, ref: Reference) -> Cases:
    def in_units(scale: float, offset: float) -> Start:
        X, centers = corner(rng, 16, 2, 2)
        return exact(X * scale + offset), exact(centers * scale + offset)

    def beside_a_far_cluster() -> Start:
        """Its cost dwarfs what any round saves."""
        X, centers = corner(rng, 16, 2, 2)
        far = np.array([[600.0, 600], [1200, 1200]])
        return np.vstack([X, far]), np.vstack([centers, far.mean(axis=0)])

    # Smaller than elsewhere, to be below any tolerance that an answer might think safe.
    yield lasting(ref, 3, partial(in_units, 2.0**-50, 0))
    yield from (lasting(ref, 3, partial(in_units, *units)) for units in UNITS[1:])
    yield lasting(ref, 3, beside_a_far_cluster)
    # Moves that are tiny beside the coordinates, and only in the second feature.
    X = exact(creeping(rng, 16) * [0, 1] + 2**16)
    yield X, X[:2]


def number_types(rng: Rng, ref: Reference) -> Cases:
    def in_type(place: int) -> Any:
        return list(in_integer_types(*corner(rng, 14, 3, 2)))[place]

    yield from (lasting(ref, 2, partial(in_type, place)) for place in (0, 4, 5))


def stopping(
    settled: Callable[[Array, Array], Any] = np.array_equal,
    rounds: Callable[[int], int] = lambda max_iter: max_iter,
    stored: Callable[[Array, Array], Array] = lambda new, old: new,
) -> Callable[..., Start]:
    """Lloyd's algorithm, ending when `settled(new, old)` is true of the centres."""

    def lloyd(ref: Reference, X: Array, centers: Array, max_iter: int = 300) -> Start:
        for _ in range(rounds(max_iter)):
            old, centers = centers, stored(ref.update(X, ref.assign(X, centers), centers), centers)
            if settled(centers, old):
                break
        return ref.assign(X, centers), centers

    return lloyd


def from_zero_labels(ref: Reference, X: Array, centers: Array, max_iter: int = 300) -> Start:
    labels = ref.assign(X, centers)
    return ref.lloyd(X, centers, max_iter) if labels.any() else (labels, centers)


def with_stale_labels(ref: Reference, X: Array, centers: Array, max_iter: int = 300) -> Start:
    labels, centers = ref.lloyd(X, centers, max_iter - 1)
    return labels, ref.update(X, labels, centers)


def after_one_update(ref: Reference, X: Array, centers: Array, max_iter: int = 300) -> Start:
    return with_stale_labels(ref, X, centers, 1)


def with_empty_as(fill: float) -> Callable[..., Start]:
    def lloyd(ref: Reference, X: Array, centers: Array, max_iter: int = 300) -> Start:
        for _ in range(min(max_iter, 40)):
            centers = ref.update(X, ref.assign(X, centers), np.full(centers.shape, fill))
        return ref.assign(X, centers), centers

    return lloyd


LINE, FIRST_TWO = np.array([[0.0], [2], [3], [5], [11], [15]]), np.array([[0.0], [2]])
EXACTLY = (
    "Stop only when nothing changes at all: labels are whole numbers, so you can compare them "
    "exactly."
)

EXERCISE = Exercise(
    "lloyd",
    section=section("lloyds-algorithm"),
    uses=["squared_distances", "assign", "update", "wcss"],
    compare=compare,
    ordinary=ordinary,
    edges=[
        Edge("a small max_iter", round_limits),
        Edge("k = 1", one_cluster),
        Edge("an empty cluster, or hundreds of them", empty_clusters),
        Edge("centres whose moves cancel out", cancelling_moves, "signed-moves"),
        Edge("very small or very large numbers", scales),
        Edge("integer data", number_types),
    ],
    examples=[
        (LINE, FIRST_TWO),
        (-LINE, -FIRST_TWO),
        (LINE, FIRST_TWO, 1),
        (LINE[:3], FIRST_TWO[:1]),
        (np.array([[1.0], [2], [6]]), np.array([[50.0], [1]])),
        (LINE * [1, -1], FIRST_TWO * [1, -1]),
        (LINE * 1e-15, FIRST_TWO * 1e-15),
        (np.array([[-6.0], [-4], [5], [7]]), np.array([[-9.0], [0], [11]])),
        (LINE.astype(np.uint8), FIRST_TWO.astype(np.uint8)),
    ],
    mistakes=[
        Mistake(
            "signed-moves",
            "Your test for stopping adds up the centres' moves with their signs, so that moves in "
            f"opposite directions cancel. {EXACTLY}",
            stopping(lambda new, old: (new - old).sum() == 0),
            section("kmeans-convergence"),
            [stopping(lambda new, old: not (new - old).sum(axis=1).any())],
        ),
        Mistake(
            "negative-moves",
            "Your test for stopping adds up signed moves, so that a negative total, however "
            f"large, looks like no move. {EXACTLY}",
            stopping(lambda new, old: (new - old).sum() < 1e-12),
            section("kmeans-convergence"),
            [
                stopping(lambda new, old: (old - new).sum() < 1e-12),
                stopping(lambda new, old: (new - old).sum(axis=1).max() < 1e-12),
                stopping(lambda new, old: (old - new).sum(axis=1).max() < 1e-12),
            ],
        ),
        Mistake(
            "tolerance-stops-early",
            "You stop when the centres move less than a fixed tolerance (np.allclose has one). On "
            f"small enough data every move is that small. {EXACTLY}",
            stopping(lambda new, old: np.abs(new - old).max() < 1e-8),
            section("kmeans-convergence"),
            [
                stopping(np.allclose),
                stopping(stored=lambda new, old: old if np.allclose(new, old) else new),
                stopping(stored=lambda new, old: old if np.abs(new - old).max() < 1e-8 else new),
            ],
        ),
        Mistake(
            "stops-early",
            f"Your rounds are right, but you stop while the centres are still moving. {EXACTLY}",
            stopping(rounds=lambda max_iter: min(max_iter, 2)),
            section("kmeans-convergence"),
        ),
        Mistake(
            "any-for-all",
            "You stop as soon as one centre stays put. Go on until all of them do.",
            stopping(lambda new, old: (new == old).all(axis=1).any()),
            section("kmeans-convergence"),
        ),
        Mistake(
            "labels-start-as-zeros",
            "Your previous labels start as zeros. If every point is nearest to centre 0 at first, "
            "as with k = 1, you stop before any update. Start with something that can't match.",
            from_zero_labels,
        ),
        Mistake(
            "one-round-only",
            "You stop after one round. Either the `return` is inside the loop, or the old and new "
            "centres are one array under two names, and so always look equal.",
            stopping(rounds=lambda max_iter: 1),
        ),
        Mistake(
            "one-update-only",
            "You return the first labels and their means. Either the loop ends in its first round "
            "(are the old and new centres one array?), or it never passes the new centres on.",
            after_one_update,
        ),
        Mistake(
            "stale-labels",
            "When max_iter runs out, your labels belong to the centres before the last update. "
            "Assign once more before you return.",
            with_stale_labels,
        ),
        Mistake(
            "one-round-short",
            "You do one round fewer than max_iter allows. With max_iter=1 the centres move once.",
            stopping(rounds=lambda max_iter: max_iter - 1),
        ),
        Mistake(
            "one-round-extra",
            "You do one round more than max_iter allows. With max_iter=1 the centres move once.",
            stopping(rounds=lambda max_iter: max_iter + 1),
        ),
        Mistake(
            "max-iter-ignored",
            "You go on to convergence whatever max_iter is. It limits the number of updates.",
            stopping(rounds=lambda max_iter: 300),
        ),
        Mistake(
            "results-swapped",
            "Return the labels first and the centres second.",
            lambda ref, *arguments: ref.lloyd(*arguments)[::-1],
        ),
        Mistake(
            "means-truncated",
            "You store the new centres in an integer array, where they lose their fractions.",
            stopping(stored=lambda new, old: new.astype(old.dtype)),
            section("update-step"),
        ),
        Mistake(
            "empty-cluster-nan",
            "An empty cluster's centre becomes NaN, the mean of no points. Keep its old centre.",
            with_empty_as(np.nan),
            section("update-step"),
        ),
        Mistake(
            "empty-cluster-zero",
            "An empty cluster's centre moves to the origin. Keep its old centre.",
            with_empty_as(0),
            section("update-step"),
        ),
    ],
)
