import numpy as np

from autograder.checks.exercise import Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.metrics.tables import nan_on_zeros, same_score


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    for groups, largest in (2, 20), (5, 40), (12, 5), (3, 10**6), (300, 9):
        yield (rng.integers(2, largest, groups),)
    yield (np.array([1, rng.integers(200, 900), 1]),)
    yield (rng.integers(4, 30, 1),)


def empty_groups(rng: Rng, _ref: Reference) -> Cases:
    for pattern in [0, 1, 1, 0, 1], [1, 0]:
        yield (rng.integers(4, 30, len(pattern)) * pattern,)


EXERCISE = Exercise(
    "partition_entropy",
    section="book/05-metrics.html#homogeneity-completeness",
    ordinary=ordinary,
    edges=[Edge("an empty group", empty_groups)],
    examples=[(np.array([1, 3]),), (np.array([2, 0, 2]),)],
    compare=same_score,
    mistakes=[
        Mistake(
            "bits",
            "Your entropy is in bits. Use the natural logarithm, `np.log`, and not `np.log2`.",
            lambda ref, sizes: ref.partition_entropy(sizes) / np.log(2),
        ),
        Mistake(
            "minus-sign-missing",
            "The minus sign is missing. The logarithm of a share is never positive, and "
            "entropy is never negative.",
            lambda ref, sizes: -ref.partition_entropy(sizes),
        ),
        Mistake(
            "counts-for-shares",
            "You use the sizes as they are. Divide by their total first, to get shares.",
            lambda ref, sizes: -np.sum(sizes * np.log(np.maximum(sizes, 1))),
        ),
        Mistake(
            "sizes-as-labels",
            "You count how often each value occurs, as if `sizes` held labels. It already holds "
            "the counts.",
            lambda ref, sizes: ref.partition_entropy(np.unique(sizes, return_counts=True)[1]),
        ),
        nan_on_zeros("partition_entropy"),
    ],
)
