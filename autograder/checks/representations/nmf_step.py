from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import as_array, as_parts, require_close
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng

LARGEST_GUARD = 1e-9


def smallest_denominator(W: Array, H: Array, new_W: Array) -> float:
    denominators = np.r_[(W @ H @ H.T).ravel(), (new_W.T @ new_W @ H).ravel()]
    return denominators[denominators > 0].min()


def same_up_to_guard(actual: Any, _expected: Any, X: Array, W: Array, H: Array) -> None:
    """Compares W, then H given the answer's own W, so that one guard can't hide the other."""
    their_W, their_H = as_parts(actual, "W", "H")
    their_W = require_updated(their_W, W, X @ H.T, W @ H @ H.T, "`W`")
    require_updated(their_H, H, their_W.T @ X, their_W.T @ their_W @ H, "`H`")


def require_updated(actual: Any, old: Array, above: Array, below: Array, what: str) -> Array:
    """Requires a factor between what the largest guard gives below the line and above it."""
    low = old * above / (below + LARGEST_GUARD)
    high = old * (above + LARGEST_GUARD) / np.where(below > 0, below, np.inf)
    slack = (high - low) / 2 + 2 * LARGEST_GUARD
    require_close(actual, (low + high) / 2, what, rtol=2e-5, atol=slack)
    return as_array(actual, old.shape)


def factors(rng: Rng, n: int, d: int, r: int) -> tuple[Array, Array, Array]:
    """X, W and H with large values, so that too large a guard fails only on small ones."""
    return rng.uniform(10, 400, (n, d)), rng.uniform(2, 20, (n, r)), rng.uniform(2, 20, (r, d))


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for shape in (7, 5, 3), (4, 9, 2), (4, 4, 4), (5, 3, 1):
        yield factors(rng, *shape)
    _, W, H = factors(rng, 6, 4, 2)
    W[0, 0] = H[1, 2] = 0
    yield rng.integers(0, 900, (6, 4)) * (1 - np.eye(6, 4, dtype=int)), W, H


def zero_lines(rng: Rng, _ref: Reference) -> Cases:
    """Each denominator in turn is 0, after a first step in which the zeros arise."""
    X, W, H = factors(rng, 6, 5, 2)
    X[2] = X[:, 3] = 0
    yield X, W, H
    yield X, W * X.any(axis=1, keepdims=True), H
    yield X, W, H * X.any(axis=0)


def small_values(rng: Rng, ref: Reference) -> Cases:
    """Cases with a tiny denominator, which lopsided factors put in each update in turn."""
    for denominator, tilt in (3e-5, 1), (3e-8, 1), (4e-9, 8), (4e-9, 1 / 8):
        X, W, H = factors(rng, 5, 6, 2)
        W, H = W * tilt, H / tilt
        scale = np.cbrt(denominator / smallest_denominator(W, H, ref.nmf_step(X, W, H)[0]))
        yield X * scale**2, W * scale, H * scale


def new_W(X: Array, W: Array, H: Array, guard: float = 1e-12) -> Array:
    return W * (X @ H.T) / (W @ H @ H.T + guard)


def new_H(X: Array, W: Array, H: Array, guard: float = 1e-12) -> Array:
    return new_W(X.T, H.T, W.T, guard).T


def guarded(first: float, second: float) -> Callable[..., tuple[Array, Array]]:
    return lambda ref, X, W, H: (W := new_W(X, W, H, first), new_H(X, W, H, second))


def kullback_leibler(_ref: Reference, X: Array, W: Array, H: Array) -> tuple[Array, Array]:
    W = W * (X / (W @ H) @ H.T) / H.sum(axis=1)
    return W, H * (W.T @ (X / (W @ H))) / W.sum(axis=0)[:, None]


def upside_down(_ref: Reference, X: Array, W: Array, H: Array) -> tuple[Array, Array]:
    W = W * (W @ H @ H.T) / (X @ H.T)
    return W, H * (W.T @ W @ H) / (W.T @ X)


def ratios_only(_ref: Reference, X: Array, W: Array, H: Array) -> tuple[Array, Array]:
    W = (X @ H.T) / (W @ H @ H.T)
    return W, (W.T @ X) / (W.T @ W @ H)


EXERCISE = Exercise(
    "nmf_step",
    section="book/09-text.html#nmf",
    ordinary=ordinary,
    edges=[
        Edge("an empty document or an unused term", zero_lines, blame="unguarded"),
        Edge("data with small values", small_values, blame="guard-too-large"),
    ],
    examples=[
        (np.array([[2.0, 4.0]]), np.array([[2.0]]), np.array([[1.0, 1.0]])),
        (np.array([[2.0, 4.0], [1.0, 0.0]]), np.array([[1.0], [1.0]]), np.array([[1.0, 2.0]])),
        (np.array([[2.0, 0.0], [0.0, 0.0]]), np.array([[1.0], [0.0]]), np.array([[1.0, 0.0]])),
        (np.array([[2e-4]]), np.array([[0.01]]), np.array([[0.01]])),
        (np.array([[1e-6]]), np.array([[1e-4]]), np.array([[0.01]])),
        (np.array([[4e-6]]), np.array([[1e-3]]), np.array([[2e-3]])),
        (np.array([[2e-5]]), np.array([[0.003]]), np.array([[0.003]])),
    ],
    compare=same_up_to_guard,
    mistakes=[
        Mistake(
            "both-from-old-values",
            "You update H with the old W. Use the W that you have just computed, or the error "
            "can rise.",
            lambda ref, X, W, H: (new_W(X, W, H), new_H(X, W, H)),
        ),
        Mistake(
            "h-first",
            "You update H first. Update W first, and then H with the new W.",
            lambda ref, X, W, H: (new_W(X, W, new_H(X, W, H)), new_H(X, W, H)),
        ),
        Mistake(
            "h-not-updated",
            "You return H as it came. Update it too, after W.",
            lambda ref, X, W, H: (new_W(X, W, H), H),
        ),
        Mistake(
            "returned-backwards",
            "You return (H, W). Return (W, H).",
            lambda ref, X, W, H: ref.nmf_step(X, W, H)[::-1],
        ),
        Mistake(
            "fractions-upside-down",
            "Your fractions are upside down. The product with X goes on top.",
            upside_down,
        ),
        Mistake(
            "factor-left-out",
            "You replace each factor by its fraction. Multiply the factor by the fraction.",
            ratios_only,
        ),
        Mistake(
            "kullback-leibler",
            "You use the updates for the Kullback-Leibler divergence. This exercise minimises "
            "the squared error.",
            kullback_leibler,
        ),
        Mistake(
            "unguarded",
            "A row of zeros in W, or a column of zeros in H, gives 0/0. Guard both denominators "
            "with a tiny number such as 1e-12, so that those entries stay 0.",
            guarded(0, 0),
        ),
        Mistake(
            "guard-too-large",
            "The number that guards your denominators is large enough to change the result. "
            "Keep it at 1e-9 or less.",
            guarded(1e-6, 1e-6),
        ),
    ],
)
