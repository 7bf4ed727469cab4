from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import close
from autograder.checks.exercise import Array, Edge, Exercise, Mistake, Reference
from autograder.checks.representations.networks import EXAMPLES, narrow_networks, networks

NAMES = ("dW1", "db1", "dW2", "db2")


def same_gradient(actual: Any, expected: Any, *_: Any) -> None:
    """Compares gradients with room for finite differences, whose error is alike in every part."""
    close(*NAMES, atol=2e-5 * max(np.abs(part).max() for part in expected))(actual, expected)


def scaled(factor: Callable[[Array], float]) -> Callable[..., tuple[Array, ...]]:
    return lambda ref, X, *rest: tuple(factor(X) * g for g in ref.autoencoder_gradient(X, *rest))


def backward(
    slope: Callable[[Array], Any] = lambda inputs: 1 - np.tanh(inputs) ** 2,
    collect: Callable[..., Array] = np.sum,
) -> Callable[..., tuple[Array, ...]]:
    def run(_ref: Reference, X: Array, W1: Array, b1: Array, W2: Array, b2: Array) -> Any:
        Z = np.tanh(X @ W1 + b1)
        outer = 2 * (Z @ W2 + b2 - X) / len(X)
        inner = outer @ W2.T * slope(X @ W1 + b1)
        return X.T @ inner, collect(inner, axis=0), Z.T @ outer, collect(outer, axis=0)

    return run


EXERCISE = Exercise(
    "autoencoder_gradient",
    section="book/10-nonlinear-maps.html#autoencoder-gradient",
    ordinary=networks,
    edges=[Edge("one point, or one hidden unit", narrow_networks)],
    examples=EXAMPLES,
    compare=same_gradient,
    uses=["autoencoder_loss"],
    mistakes=[
        Mistake(
            "factor-two-missing",
            "Your gradient is half the right size. The derivative of a square brings a factor 2.",
            scaled(lambda X: 0.5),
        ),
        Mistake(
            "not-averaged",
            "Your gradient is n times too large. The loss is a mean over the points, so divide "
            "by n.",
            scaled(len),
        ),
        Mistake(
            "averaged-over-features",
            "You divide by the number of features too. The loss sums over the features.",
            scaled(lambda X: 1 / X.shape[1]),
        ),
        Mistake(
            "sign-reversed",
            "The sign is reversed. The error is the reconstruction minus X, and the gradient "
            "points uphill.",
            scaled(lambda X: -1),
        ),
        Mistake(
            "tanh-slope-missing",
            "You pass the gradient through the tanh unchanged. Multiply it by 1 - Z**2.",
            backward(lambda inputs: 1),
        ),
        Mistake(
            "tanh-applied-twice",
            "You use 1 - tanh(Z)**2, but Z has been through the tanh already. Use 1 - Z**2.",
            backward(lambda inputs: 1 - np.tanh(np.tanh(inputs)) ** 2),
        ),
        Mistake(
            "slope-from-inputs",
            "You square what goes into the tanh. Its slope is 1 minus the square of what comes "
            "out.",
            backward(lambda inputs: 1 - inputs**2),
        ),
        Mistake(
            "sigmoid-slope",
            "Z (1 - Z) is the slope of the logistic function. For tanh it is 1 - Z**2.",
            backward(lambda inputs: np.tanh(inputs) * (1 - np.tanh(inputs))),
        ),
        Mistake(
            "biases-averaged-twice",
            "Your bias gradients are n times too small. The 1/n is in the gradient already, so "
            "sum its rows; don't average them.",
            backward(collect=np.mean),
        ),
    ],
)
