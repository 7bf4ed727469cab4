from collections.abc import Callable

import numpy as np

from autograder.checks.compare import close
from autograder.checks.exercise import (
    Arguments,
    Array,
    Cases,
    Edge,
    Exercise,
    Mistake,
    Reference,
    Rng,
)


def lists(rng: Rng, n: int, k: int, listed: int) -> Arguments:
    """Each of the first `listed` points is some point's neighbour, and no other point is."""
    preference = rng.random((n, listed))
    preference[np.arange(n), (np.arange(n) + 1) % listed] = preference[1, 0] = -1
    preference[np.diag_indices(listed)] = np.inf
    neighbours = rng.permuted(preference.argsort(axis=1)[:, :k], axis=1)
    weights = -np.sort(-rng.uniform(0.001, 1, (n, k)))
    weights[::3, 0] = 1
    return neighbours, weights


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for n, k in (9, 3), (5, 4), (14, 5), (2, 1), (131, 2):
        yield lists(rng, n, k, n)


def unlisted(rng: Rng, _ref: Reference) -> Cases:
    yield lists(rng, 9, 3, 6)


def joined(rule: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    def run(_ref: Reference, neighbours: Array, weights: Array) -> Array:
        directed = np.zeros((len(weights), len(weights)))
        np.put_along_axis(directed, neighbours, weights, axis=1)
        return rule(directed, directed.T)

    return run


EXERCISE = Exercise(
    "umap_graph",
    section="book/10-nonlinear-maps.html#umap-weights",
    ordinary=ordinary,
    edges=[Edge("points that are nobody's neighbour", unlisted)],
    examples=[
        (np.array([[1], [0], [1]]), np.array([[0.5], [0.4], [0.2]])),
        (np.array([[2, 1], [0, 2], [1, 0]]), np.array([[1, 0.5], [1, 0.2], [1, 0.4]])),
    ],
    compare=close(rtol=1e-5),
    mistakes=[
        Mistake(
            "left-directed",
            "Your matrix holds each point's own weights, and isn't symmetric. Combine it with "
            "its transpose.",
            joined(lambda a, b: a),
        ),
        Mistake(
            "overlap-left-in",
            "You return a + b, which can pass 1. Subtract ab, the chance that both links exist.",
            joined(np.add),
        ),
        Mistake(
            "mean-of-weights",
            "You average the two weights, as t-SNE does. UMAP takes a + b - ab.",
            joined(lambda a, b: (a + b) / 2),
        ),
        Mistake(
            "larger-weight",
            "You take the larger of the two weights. UMAP takes a + b - ab.",
            joined(np.maximum),
        ),
        Mistake(
            "both-links",
            "You return ab, the chance that both links exist. At least one is a + b - ab.",
            joined(np.multiply),
        ),
        Mistake(
            "matrix-product",
            "You multiply with `@`. The product ab is entry by entry, so use `*`.",
            joined(lambda a, b: a + b - a @ b),
        ),
    ],
)
