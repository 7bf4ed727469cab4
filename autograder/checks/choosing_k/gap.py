"""The check of `gap(w, w_ref)`."""

from collections.abc import Callable

import numpy as np

from autograder.checks.choosing_k import section
from autograder.checks.compare import close
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.inputs import exact

Pair = tuple[Array, Array]


def case(rng: Rng, B: int, K: int, size: float = 300.0) -> Pair:
    falling = size / np.arange(1, K + 1)
    w, w_ref = rng.lognormal(-0.3, 0.8, K), rng.lognormal(0, rng.uniform(0.2, 0.6, K), (B, K))
    return exact(falling * w), exact(falling * w_ref)


def ordinary(rng: Rng, ref: Reference) -> Cases:
    yield from (case(rng, B, K) for B, K in ((10, 6), (4, 4), (2, 7), (150, 3)))


def scales(rng: Rng, ref: Reference) -> Cases:
    yield from (case(rng, 5, 3, size) for size in (0.01, 1e12))
    yield tuple(np.ceil(costs).astype(int) for costs in case(rng, 5, 3))


def gaps_as(formula: Callable[[Array, Array], Array]) -> Callable[..., Pair]:
    return lambda ref, w, w_ref: (formula(w, w_ref), ref.gap(w, w_ref)[1])


def errors_as(formula: Callable[[Array, int], Array]) -> Callable[..., Pair]:
    """A `gap` whose errors are `formula(log(w_ref), B)`."""
    return lambda ref, w, w_ref: (ref.gap(w, w_ref)[0], formula(np.log(w_ref), len(w_ref)))


def in_base(base: float) -> Callable[..., Pair]:
    return lambda ref, w, w_ref: tuple(part / np.log(base) for part in ref.gap(w, w_ref))


EXERCISE = Exercise(
    "gap",
    section=section("gap-statistic"),
    compare=close("gaps", "s", atol=2e-5),
    ordinary=ordinary,
    edges=[
        Edge("B = 1 or K = 1", lambda rng, ref: [case(rng, 1, 4), case(rng, 5, 1)]),
        Edge("costs that are integers, small or large", scales),
    ],
    examples=[
        (np.array([4.0, 1, 1]), np.array([[2.0, 4, 1], [8, 16, 1]])),
        (np.array([4.0, 1]), np.array([[8.0, 4]])),
        (np.array([4.0]), np.array([[2.0], [32]])),
        (np.array([1, 2]), np.array([[2, 3], [8, 3]])),
    ],
    mistakes=[
        Mistake(
            "log-of-the-mean",
            "You take the logarithm of the mean. Take the logarithms first, and then their mean.",
            gaps_as(lambda w, w_ref: np.log(w_ref.mean(axis=0) / w)),
        ),
        Mistake(
            "sign-reversed",
            "You subtract the reference from the data. Clustered data costs less than the "
            "reference, and should have a positive gap.",
            gaps_as(lambda w, w_ref: np.log(w / w_ref).mean(axis=0)),
        ),
        Mistake(
            "data-not-logged",
            "You subtract `w` itself. Subtract its logarithm.",
            gaps_as(lambda w, w_ref: np.log(w_ref).mean(axis=0) - w),
        ),
        Mistake(
            "no-axis",
            "You average all of `w_ref` into one number. Use `axis=0`, to get a mean for each k.",
            gaps_as(lambda w, w_ref: np.log(w_ref).mean() - np.log(w)),
        ),
        Mistake(
            "no-logarithms",
            "You compare the costs themselves. Compare their logarithms.",
            lambda ref, w, r: (r.mean(axis=0) - w, r.std(axis=0) * np.sqrt(1 + 1 / len(r))),
        ),
        Mistake("log-base-ten", "You use logarithms to base 10. Use np.log.", in_base(10)),
        Mistake("log-base-two", "You use logarithms to base 2. Use np.log.", in_base(2)),
        Mistake(
            "factor-left-out",
            "Your s is the plain standard deviation. Multiply it by sqrt(1 + 1/B), which allows "
            "for the error in the references' own mean.",
            errors_as(lambda logs, B: logs.std(axis=0)),
        ),
        Mistake(
            "factor-not-rooted",
            "You multiply by 1 + 1/B. Multiply by its square root.",
            errors_as(lambda logs, B: logs.std(axis=0) * (1 + 1 / B)),
        ),
        Mistake(
            "divisor-b-minus-one",
            "Your standard deviation divides by B - 1, as pandas does by default. Divide by B.",
            errors_as(lambda logs, B: logs.std(axis=0, ddof=1) * np.sqrt(1 + 1 / B)),
        ),
        Mistake(
            "variance-for-sd",
            "You use the variance. Take its square root.",
            errors_as(lambda logs, B: logs.var(axis=0) * np.sqrt(1 + 1 / B)),
        ),
        Mistake(
            "error-of-the-mean",
            "You divide the standard deviation by sqrt(B). Multiply it by sqrt(1 + 1/B).",
            errors_as(lambda logs, B: logs.std(axis=0) / np.sqrt(B)),
        ),
        Mistake(
            "k-for-b",
            "Your B is the number of columns of `w_ref`. It is the number of rows.",
            errors_as(lambda logs, B: logs.std(axis=0) * np.sqrt(1 + 1 / logs.shape[1])),
        ),
        Mistake(
            "sd-of-raw-costs",
            "You take the standard deviation of `w_ref`. Take that of its logarithms.",
            errors_as(lambda logs, B: np.exp(logs).std(axis=0) * np.sqrt(1 + 1 / B)),
        ),
        Mistake(
            "results-swapped",
            "Return the gaps first and the errors second.",
            lambda ref, w, w_ref: ref.gap(w, w_ref)[::-1],
        ),
    ],
)
