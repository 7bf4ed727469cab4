"""The check of `elbow(ks, costs)`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.choosing_k import section
from autograder.checks.choosing_k.curves import falling, position_mistakes, same_k, uneven
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng

Rule = Callable[[Array, Array], Array]  # a score for each k, of which the highest wins


def depths(ks: Array, costs: Array) -> Array:
    return np.interp(ks, ks[[0, -1]], costs[[0, -1]]) - costs


def drops(ks: Array, costs: Array) -> Array:
    return np.array([-np.inf, *-np.diff(costs)])


def bends(ks: Array, costs: Array) -> Array:
    return np.array([-np.inf, *np.diff(costs, 2), -np.inf])


def nearness_to_corner(ks: Array, costs: Array) -> Array:
    return -np.hypot(*((values - values.min()) / np.ptp(values) for values in (ks, costs)))


def depths_by_position(ks: Array, costs: Array) -> Array:
    return depths(np.arange(len(ks)), costs)


def depths_from_extremes(ks: Array, costs: Array) -> Array:
    return np.interp(ks, ks[[0, -1]], [costs.max(), costs.min()]) - costs


def log_depths(ks: Array, costs: Array) -> Array:
    return depths(ks, np.log(np.maximum(costs, 1e-300)))


def telling(make: Callable[[], tuple[Array, Array]], *rivals: Rule) -> tuple[Array, Array]:
    """A curve from `make` with one clear elbow, which each rival rule misses."""
    while True:
        ks, costs = make()
        below = depths(ks, costs)
        second, first = np.sort(below)[-2:]
        clear = first - second > 0.002 * np.abs(costs).max()
        if clear and all(rule(ks, costs).argmax() != below.argmax() for rule in rivals):
            return ks, costs


def curve(rng: Rng, ks: Array, *rivals: Rule) -> tuple[Array, Array]:
    return telling(lambda: (ks, falling(rng, ks)), *rivals)


def ordinary(rng: Rng, ref: Reference) -> Cases:
    for count in (7, 10, 25):
        yield curve(rng, np.arange(1, count + 1), drops, bends, nearness_to_corner, log_depths)
    # The elbow is as early, or as late, as it can be.
    yield np.arange(1, 7), np.array([90, 20, 16, 13, 11, 10]) + rng.uniform(0, 1, 6)
    yield np.arange(1, 7), np.array([90, 72, 54, 36, 18, 17]) + rng.uniform(0, 1, 6)
    yield np.arange(1, 4), np.array([9, 3, 1]) + rng.uniform(0, 1, 3)
    # Two points are nearly as deep, so that a chord which is a little off picks the other.
    for lead in (0.3, -0.3):
        costs = 200 - 20 * np.arange(8) - np.array([0, 20, 32 + lead, 31, 30, 32, 17, 0])
        yield np.arange(1, 9), costs + rng.integers(100)


def uneven_ks(rng: Rng, ref: Reference) -> Cases:
    for count in (6, 8):
        yield curve(rng, uneven(rng, count), depths_by_position)
    yield curve(rng, np.arange(5, 50, 5), drops)
    yield curve(rng, np.arange(300, 900, 100))


def bumps(rng: Rng, ref: Reference) -> Cases:
    ks = np.arange(1, 9)

    def rough() -> tuple[Array, Array]:
        return ks, 200 - 15 * ks + rng.normal(0, 25, 8).round()

    yield telling(rough, lambda ks, costs: np.abs(depths(ks, costs)))
    yield telling(rough, depths_from_extremes)


def scales(rng: Rng, ref: Reference) -> Cases:
    ks, costs = curve(rng, np.arange(1, 9), drops, bends)
    yield from ((ks, costs / costs.max() * size) for size in (1e-4, 1e7))
    yield ks, (8 * costs).astype(int)
    yield ks[:5], np.array([10, 7, 4, 2, 1]) + rng.integers(50)


def choosing(rule: Rule) -> Callable[..., Any]:
    return lambda ref, ks, costs: ks[rule(ks, costs).argmax()]


CHORD = "The elbow here is the point farthest below the chord."

EXERCISE = Exercise(
    "elbow",
    section=section("elbow"),
    compare=same_k,
    ordinary=ordinary,
    edges=[
        Edge("`ks` that do not go 1, 2, 3", uneven_ks),
        Edge("a curve that rises above its chord", bumps),
        Edge("costs that are integers, small or large", scales),
    ],
    examples=[
        (np.arange(1, 7), np.array([100.0, 55, 30, 18, 8, 5])),
        (np.arange(1, 6), np.array([100.0, 40, 21, 10, 1])),
        (np.array([2, 3, 4, 12]), np.array([50.0, 20, 10, 0])),
        (np.arange(1, 5), np.array([30.0, 29, 6, 0])),
        (np.arange(1, 5), np.array([30.0, 15, 70, 0])),
        (np.arange(1, 6), np.array([40.0, 20, 12, 60, 0])),
        (np.arange(1, 6), np.array([40.0, 28, 14, 0, 36])),
    ],
    mistakes=[
        *position_mistakes("elbow"),
        Mistake(
            "biggest-drop", f"You choose the k after the biggest drop. {CHORD}", choosing(drops)
        ),
        Mistake(
            "before-biggest-drop",
            f"You choose the k before the biggest drop. {CHORD}",
            lambda ref, ks, costs: ks[np.diff(costs).argmin()],
        ),
        Mistake(
            "second-difference",
            "You choose the largest second difference, which sees only a point's two neighbours. "
            + CHORD,
            choosing(bends),
            variants=[
                lambda ref, ks, costs: ks[np.diff(costs, 2).argmax()],
                lambda ref, ks, costs: ks[np.diff(costs, 2).argmax() + 2],
                lambda ref, ks, costs: ks[np.abs(np.diff(costs, 2)).argmax() + 1],
            ],
        ),
        Mistake(
            "nearest-the-corner",
            f"You choose the point nearest to the plot's lower left corner. {CHORD}",
            choosing(nearness_to_corner),
        ),
        Mistake(
            "log-costs",
            "You draw the chord through the logarithms of the costs. Use the costs themselves.",
            choosing(log_depths),
        ),
        Mistake(
            "above-the-chord",
            "You look for the point farthest above the chord. Subtract the cost from the chord.",
            choosing(lambda ks, costs: -depths(ks, costs)),
        ),
        Mistake(
            "either-side",
            "You take the distance from the chord without its sign, so a point above it can win. "
            "Only points below it count.",
            choosing(lambda ks, costs: np.abs(depths(ks, costs))),
        ),
        Mistake(
            "even-steps-assumed",
            "You space the points evenly, as np.linspace would. Draw the chord over the values of "
            "k, whose steps may differ.",
            choosing(depths_by_position),
        ),
    ],
)
