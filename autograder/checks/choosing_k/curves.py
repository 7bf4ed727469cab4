"""What the functions that choose one of `ks` share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import as_array, require
from autograder.checks.exercise import Array, Mistake, Reference, Rng


def chosen_position(actual: Any, ks: Array) -> int:
    k = as_array(actual, ())
    require(k in ks, "the result is not one of `ks`")
    return int(np.searchsorted(ks, k))


def same_k(actual: Any, expected: int, ks: Array, *_: Any) -> None:
    require(ks[chosen_position(actual, ks)] == expected, "it chooses the wrong k")


def uneven(rng: Rng, count: int) -> Array:
    """Values of k that start above 1 and take ever longer steps."""
    return 1 + np.cumsum(np.sort(rng.integers(1, 4, count)) + np.arange(count) ** 2 // 3)


def falling(rng: Rng, ks: Array) -> Array:
    """Costs that fall steeply and then level off, but not smoothly."""
    slopes = np.sort(rng.exponential(size=len(ks)) ** 2)[::-1] * rng.uniform(0.6, 1.4, len(ks))
    return np.round(8 * (5 + np.cumsum((40 * slopes * np.diff([*ks, ks[-1]]))[::-1])[::-1])) / 8


def position_mistakes(name: str) -> list[Mistake]:
    """Mistakes that confuse k with its position, for a function that takes `ks` first."""

    def returning(value: Callable[[Array, int], Any]) -> Callable[..., Any]:
        def answer(ref: Reference, ks: Array, *others: Any) -> Any:
            return value(ks, chosen_position(getattr(ref, name)(ks, *others), ks))

        return answer

    return [
        Mistake(
            "index-for-k",
            "You return the position in `ks`. Return the value of k that is at that position.",
            returning(lambda ks, position: position),
        ),
        Mistake(
            "index-plus-one",
            "You return the position plus 1, which is k only when `ks` is 1, 2, 3 and so on. Look "
            "k up in `ks`.",
            returning(lambda ks, position: position + 1),
        ),
        Mistake(
            "next-k",
            "You return the k after the right one. Check your indices.",
            returning(lambda ks, position: ks[min(position + 1, len(ks) - 1)]),
        ),
    ]
