"""Hidden inputs for the functions of `(X, labels)`."""

import numpy as np

from autograder.checks.exercise import Array, Cases, Edge, Reference, Rng
from autograder.checks.inputs import blobs, exact


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for sizes, d in (((9, 3, 14, 5), 3), ((30, 4), 5), ((2,) * 7, 2), ((3, 3), 6), ((4, 6, 3), 1)):
        yield blobs(rng, sizes, d, apart=1.0)
    X, labels = blobs(rng, (5, 3, 4), 2)
    yield from ((points, labels) for points in (X * 2.0**-10, X * 2.0**20, exact(X + 30)))


def singletons(rng: Rng, ref: Reference) -> Cases:
    for sizes in ((5, 1, 3), (1, 4), (3, 1, 1, 1), (1, 1, 1)):
        yield blobs(rng, sizes, 2, apart=1.0)


def any_labels(rng: Rng, ref: Reference) -> Cases:
    # In a byte, 400 and 144 would be one label.
    for names in ((1, 2, 3), (0, 5, 2), (-1, 0, 1), (-7, 400, -1), (144, 400, 0)):
        X, labels = blobs(rng, (4, 3, 5), 2, apart=1.0)
        yield X, np.array(names)[labels]


def with_repeats(rng: Rng, sizes: tuple[int, ...]) -> tuple[Array, Array]:
    """Blobs in which four points come twice, one in two clusters and one as a whole cluster."""
    X, labels = blobs(rng, sizes, 2)
    rows = [*range(len(X)), *np.argsort(labels)[[0, 1, -1, 2]]]
    return X[rows], np.append(labels[rows[:-1]], labels.max())


def repeats_and_integers(rng: Rng, ref: Reference) -> Cases:
    yield from (with_repeats(rng, sizes) for sizes in ((4, 5), (1, 3, 4)))
    cells = rng.choice(49, 12, replace=False)
    yield np.column_stack(np.divmod(cells, 7)), rng.permutation(np.repeat([0, 1, 2], [3, 4, 5]))


ANY_LABELS = Edge("labels that skip numbers or are negative", any_labels)
REPEATS = Edge("repeated points, or integer data", repeats_and_integers)
