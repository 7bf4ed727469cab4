"""Weighs the draws of an answer to k-means++ against the right rule and against rival rules.

Each draw has a known probability given the draws before it. The ratio of a rival's likelihood to
the right one is then a martingale for a correct answer, which bounds the chance of a false alarm.
"""

import numpy as np

from autograder.checks.chance import SURPRISE
from autograder.checks.exercise import Array
from autograder.checks.kmeans.geometry import offsets

CLOSE_RIVALS = (
    "weights-unsquared",
    "weights-cubed",
    "weights-fourth-power",
    "greedy-candidates",
    "manhattan-distance",
)
REFUTED = -10  # nats


class LikelihoodRatios:
    """How much better each wrong seeding rule explains an answer's draws than the right one.

    `X` has no repeated rows, and `picks` has the rows chosen in each call.
    """

    def __init__(self, X: Array, picks: Array) -> None:
        table = (offsets(X, X) ** 2).sum(axis=2)
        to_chosen, self._drawn = table[picks[:, :-1]], picks[:, 1:, None]
        nearest = np.minimum.accumulate(to_chosen, axis=1)
        right = _normalised(nearest)
        self._rivals = [(name, _normalised(w)) for name, w in _rivals(table, to_chosen, nearest)]
        manhattan = np.minimum.accumulate(abs(offsets(X, X)).sum(axis=2)[picks[:, :-1]], axis=1)
        self._rivals.append(("manhattan-distance", _normalised(manhattan**2)))
        self._rivals.append(("one-number-reused", _from_one_number(right, self._drawn)))
        self._rivals.append(("", 0.9 * right + 0.1 / len(table)))  # rare strays, of any cause
        if_right = _log_likelihood(right, self._drawn)
        self.ratios = [_log_likelihood(p, self._drawn) - if_right for _, p in self._rivals]

    @property
    def convicts(self) -> bool:
        return max(self.ratios) > SURPRISE + np.log(len(self.ratios))

    @property
    def acquits(self) -> bool:
        named = zip(self._rivals, self.ratios, strict=True)
        return all(ratio < REFUTED for (name, _), ratio in named if name in CLOSE_RIVALS)

    @property
    def has_a_clear_leader(self) -> bool:
        names, ratios = np.array([name for name, _ in self._rivals]), np.array(self.ratios)
        return ratios[names != names[ratios.argmax()]].max() - ratios.max() < REFUTED

    @property
    def best_fit(self) -> str | None:
        """The likeliest rival, provided that these draws would be typical of it."""
        name, chances = self._rivals[int(np.argmax(self.ratios))]
        logs = np.log(np.maximum(chances, 1e-300))
        mean, square = (chances * logs).sum(axis=2), (chances * logs**2).sum(axis=2)
        spread = np.sqrt(np.abs(square - mean**2).sum())
        typical = abs(_log_likelihood(chances, self._drawn) - mean.sum()) <= 5 * spread + 1e-6
        return name if typical else None


def is_backwards(X: Array, picks: Array) -> bool:
    """Whether the draws are far likelier when read from last to first."""
    table = (offsets(X, X) ** 2).sum(axis=2)
    forwards, backwards = (
        _log_likelihood(_normalised(np.minimum.accumulate(table[p[:, :-1]], 1)), p[:, 1:, None])
        for p in (picks, picks[:, ::-1])
    )
    return backwards - forwards > SURPRISE


def _log_likelihood(chances: Array, drawn: Array) -> float:
    return np.log(np.maximum(np.take_along_axis(chances, drawn, 2), 1e-300)).sum()


def _normalised(weights: Array) -> Array:
    return weights / weights.sum(axis=2, keepdims=True)


def _rivals(table: Array, to_chosen: Array, nearest: Array) -> list[tuple[str, Array]]:
    rivals = [
        ("weights-unsquared", nearest**0.5),
        ("weights-cubed", nearest**1.5),
        ("weights-fourth-power", nearest**2),
        ("always-farthest", nearest == nearest.max(axis=2, keepdims=True)),
        ("greedy-candidates", _better_of_two(table, nearest)),
    ]
    # These might offer a point that is already a centre, and some answers rule that out by hand.
    for name, weights in (
        ("uniform", np.ones_like(nearest)),
        ("last-centre-only", to_chosen),
        ("first-centre-only", np.broadcast_to(to_chosen[:, :1], nearest.shape)),
        ("distances-summed", to_chosen.cumsum(axis=1)),
        ("farthest-centre", np.maximum.accumulate(to_chosen, axis=1)),
    ):
        rivals += [(name, weights), (name, weights * (nearest > 0))]
    return rivals


def _from_one_number(chances: Array, drawn: Array) -> Array:
    """The chances if each draw looks up the same random number in the cumulative chances."""
    highs = chances.cumsum(axis=2)
    lows = highs - chances
    low, high = (np.roll(np.take_along_axis(ends, drawn, 2), 1, axis=1) for ends in (lows, highs))
    low[:, 0], high[:, 0] = 0, 1
    low, high = np.maximum.accumulate(low, axis=1), np.minimum.accumulate(high, axis=1)
    overlap = np.maximum(np.minimum(highs, high) - np.maximum(lows, low), 0)
    return _normalised(overlap + 1e-12 * chances)


def _better_of_two(table: Array, nearest: Array) -> Array:
    """The chances when two candidates are drawn, and the one that lowers the cost more is kept."""
    order = np.minimum(nearest[:, :, None], table).sum(axis=3).argsort(axis=2)
    chances = np.take_along_axis(_normalised(nearest), order, 2)
    worse = np.maximum(1 - chances.cumsum(axis=2), 0)
    return np.take_along_axis(chances * (chances + 2 * worse), order.argsort(axis=2), 2)
