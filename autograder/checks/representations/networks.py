"""Small autoencoders to test with."""

import numpy as np

from autograder.checks.exercise import Arguments, Cases, Reference, Rng


def network(rng: Rng, n: int, d: int, r: int) -> Arguments:
    """Data and weights whose hidden units are neither linear nor saturated, with biases not 0."""
    encoder = rng.normal(0, 0.8 / np.sqrt(d), (d, r)), rng.normal(0, 0.5, r)
    return rng.normal(0.3, 1, (n, d)), *encoder, rng.normal(size=(r, d)), rng.normal(size=d)


def networks(rng: Rng, _ref: Reference) -> Cases:
    for shape in (7, 5, 3), (3, 6, 2), (4, 4, 4), (70, 3, 2):
        yield network(rng, *shape)
    X, *parameters = network(rng, 6, 3, 2)
    yield (2 * X).astype(np.int64), *parameters


def narrow_networks(rng: Rng, _ref: Reference) -> Cases:
    for shape in (1, 4, 2), (5, 3, 1):
        yield network(rng, *shape)


# The first has codes of exactly 0; the second has tanh(ln 3) = 0.8.
EXAMPLES = [
    (
        np.array([[1.0, 2.0, 0.0], [0.0, 3.0, 1.0]]),
        np.zeros((3, 1)),
        np.array([bias]),
        np.array([[1.0, 2.0, 0.0]]),
        np.array([1.0, 0.0, 0.0]),
    )
    for bias in (0.0, np.log(3))
]
