"""Contingency tables to test with, and the comparison that every score shares."""

import math
from typing import Any

import numpy as np

from autograder.checks.compare import close
from autograder.checks.exercise import Array, Cases, Mistake, Reference, Rng

same_score = close(rtol=1e-5, atol=2e-6)
SMALL = np.array([[3, 1], [1, 1], [1, 2]])
WITH_ZERO = np.array([[2, 0], [1, 1]])
ONE_CLASS = np.array([[1, 2]])
ONE_CELL = np.array([[3]])
INDEPENDENT = np.array([[1, 1], [1, 1]])


def shuffled(rng: Rng, table: Array) -> Array:
    return rng.permutation(rng.permutation(table), axis=1)


def related(rng: Rng, rows: int, cols: int, scale: int = 1) -> Array:
    """A table with no zeros and unequal groups, whose clusters say something of the classes."""
    table = rng.integers(1, 3 * scale + 1, (rows, cols))
    steps = np.arange(max(rows, cols))
    table[steps % rows, steps % cols] += scale * (2 * steps + rng.integers(3, 6, len(steps)))
    return shuffled(rng, table)


def full(rng: Rng, _ref: Reference) -> Cases:
    """Tables with no zeros and at most 90 points, so that factorials still fit a float."""
    for shape in (2, 3), (4, 2), (3, 3), (3, 5):
        yield (related(rng, *shape),)
    yield (np.array([rng.integers(18, 29, 3), rng.integers(1, 3, 3)]),)


def with_zeros(rng: Rng, _ref: Reference) -> Cases:
    for shape in (3, 4), (5, 3):
        table = related(rng, *shape)
        yield (np.where(table > 2, table, 0) + np.eye(*shape, 1, dtype=int),)
    pure = np.eye(3, dtype=int)[:, [0, 1, 2, 0, 1]] * rng.integers(2, 9, 5)
    yield (shuffled(rng, pure),)
    yield (shuffled(rng, pure.T),)
    yield (shuffled(rng, np.diag(rng.integers(2, 9, 4))),)
    yield (shuffled(rng, np.array([[1, 0, 0], [0, rng.integers(3, 9), 2], [0, 0, 1]])),)


def unsplit(rng: Rng, _ref: Reference) -> Cases:
    """One class, one cluster, or both. Shares of 64 are exact, so no mark hangs on rounding."""
    for shape in (1, 3), (4, 1), (1, 2), (2, 1), (1, 1):
        sizes = 1 + rng.multinomial(64 - max(shape), rng.dirichlet(np.ones(max(shape))))
        yield (sizes.reshape(shape),)


def worse_than_chance(rng: Rng, _ref: Reference) -> Cases:
    yield (np.ones((3, rng.integers(3, 6)), dtype=int),)
    yield (np.outer(rng.integers(1, 4, 2), rng.integers(2, 5, 3)),)


def nearly_degenerate(rng: Rng, _ref: Reference) -> Cases:
    """Tables nearly independent or nearly unsplit, which a careless guard takes as exactly so."""
    yield (rng.integers(200, 300) + np.array([[3, 0], [0, 4]]),)
    yield (np.array([[rng.integers(4000, 6000), 1], [2, 1]]),)


def huge(rng: Rng, _ref: Reference) -> Cases:
    """Tables of 150,000 to nearly a million points, where products of pair counts pass 2**63."""
    for shape, points in ((2, 2), 150_000), ((3, 2), 400_000), ((2, 3), 950_000):
        table = related(rng, *shape, scale=1000)
        yield (table * points // table.sum(),)


def of_all_sizes(rng: Rng, ref: Reference) -> Cases:
    """The last has counts too large for 16 bits, and their products for 32."""
    return [*full(rng, ref), *nearly_degenerate(rng, ref), (related(rng, 2, 2, scale=20_000),)]


def past_factorials(rng: Rng, _ref: Reference) -> Cases:
    """Binomials overflow a float here. One class is small, so that the sums stay short."""
    table = np.array([rng.integers(550, 950, 2), [rng.integers(20, 30), rng.integers(1, 4)]])
    yield (table,)
    yield (table.T[::-1].copy(),)


def entropy(sizes: Array) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-np.sum(shares * np.log(shares)))


def pairs(sizes: Any) -> Any:
    return np.sum(sizes * (sizes - 1) // 2)


def overflows(solution: str) -> Mistake:
    def run(ref: Reference, table: Array) -> float:
        float(math.factorial(min(table.sum(), 171)))
        return getattr(ref, solution)(table)

    return Mistake(
        "overflow",
        "Factorials and binomials of large counts overflow a float. Add and subtract their "
        "logarithms, from `gammaln(x + 1)`, and take `np.exp` only at the end.",
        run,
    )


def nan_on_zeros(solution: str) -> Mistake:
    return Mistake(
        "zero-log-zero",
        "An empty cell gives 0 times ln 0, which NumPy turns into NaN. Leave out the cells that "
        "are 0 before you take logarithms.",
        lambda ref, table: getattr(ref, solution)(table) if table.all() else np.nan,
    )
