from collections.abc import Callable

import numpy as np

from autograder.checks.compare import close
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.representations.matrices import unit_rows


def corpus(rng: Rng, n: int, d: int) -> Array:
    """Terms from rare to universal, and no empty document or unused term."""
    present = rng.permuted(np.arange(n)[:, None] < np.linspace(1, n, d).round(), axis=0)
    return rng.permutation(present * rng.integers(1, 8, (n, d)), axis=1)


def ordinary(rng: Rng, _ref: Reference) -> Cases:
    yield (corpus(rng, 6, 11),)
    yield (corpus(rng, 14, 5) ** 4,)
    yield (corpus(rng, 5, 5).astype(float),)
    yield (corpus(rng, 1, 4),)
    yield (np.array([[0, 1, 0], [2, 0, 1], [0, rng.integers(2, 9), 1]]),)
    yield (corpus(rng, 260, 3),)


def empty_documents(rng: Rng, _ref: Reference) -> Cases:
    yield (np.insert(corpus(rng, 5, 8), [0, 3], 0, axis=0),)
    yield (np.insert(corpus(rng, 4, 3), 4, 0, axis=0).astype(float),)
    yield (np.zeros((2, 3), dtype=int),)


def unused_terms(rng: Rng, _ref: Reference) -> Cases:
    yield (np.insert(corpus(rng, 5, 6), [2, 6], 0, axis=1),)


def weighted(
    idf: Callable[[int, Array], Array] = lambda n, df: 1 + np.log((1 + n) / (1 + df)),
    *,
    tf: Callable[[Array], Array] = lambda counts: counts,
    df: Callable[..., Array] = np.count_nonzero,
    finish: Callable[[Array], Array] = unit_rows,
) -> Callable[..., Array]:
    return lambda ref, counts: finish(tf(counts) * idf(len(counts), df(counts, axis=0)))


def without_empty_documents(ref: Reference, counts: Array) -> Array:
    result, used = np.zeros(counts.shape), counts.any(axis=1)
    result[used] = ref.tfidf(counts[used])
    return result


EXERCISE = Exercise(
    "tfidf",
    section="book/09-text.html#tf-idf",
    ordinary=ordinary,
    edges=[
        Edge("an empty document", empty_documents),
        Edge("a term that occurs nowhere", unused_terms),
    ],
    examples=[
        (np.array([[2, 1], [0, 3]]),),
        (np.array([[2, 1], [0, 3], [0, 0]]),),
        (np.array([[2, 1, 0], [0, 3, 0]]),),
    ],
    compare=close(rtol=1e-5),
    mistakes=[
        Mistake(
            "total-count-as-df",
            "Your df adds up all the occurrences of a term. It should count the documents that "
            "contain it, once each.",
            weighted(df=np.sum),
        ),
        Mistake(
            "no-smoothing",
            "You use ln(n / df). Add 1 to both n and df, as if one more document held every term.",
            weighted(lambda n, df: 1 + np.log(n / df)),
        ),
        Mistake(
            "only-df-smoothed",
            "You add 1 to df but not to n. Add it to both.",
            weighted(lambda n, df: 1 + np.log(n / (1 + df))),
        ),
        Mistake(
            "plus-one-missing",
            "The 1 in front of the logarithm is missing, so a term that is in every document "
            "vanishes.",
            weighted(lambda n, df: np.log((1 + n) / (1 + df))),
        ),
        Mistake(
            "textbook-idf",
            "You use the plain ln(n / df). This exercise uses 1 + ln((1 + n) / (1 + df)).",
            weighted(lambda n, df: np.log(n / df)),
        ),
        Mistake(
            "log-base-ten",
            "You use `np.log10`. Use the natural logarithm, `np.log`.",
            weighted(lambda n, df: 1 + np.log10((1 + n) / (1 + df))),
        ),
        Mistake(
            "log-base-two",
            "You use `np.log2`. Use the natural logarithm, `np.log`.",
            weighted(lambda n, df: 1 + np.log2((1 + n) / (1 + df))),
        ),
        Mistake(
            "terms-for-documents",
            "Your n is the number of terms. It is the number of documents, which are the rows.",
            lambda ref, X: weighted(lambda _, df: 1 + np.log((1 + X.shape[1]) / (1 + df)))(ref, X),
        ),
        Mistake(
            "presence-for-counts",
            "You use only whether a term occurs. Multiply its weight by how often it occurs.",
            weighted(tf=np.sign),
        ),
        Mistake(
            "not-normalised",
            "Your rows aren't scaled. Divide each by its Euclidean length.",
            weighted(finish=lambda rows: rows),
        ),
        Mistake(
            "columns-normalised",
            "You scale the columns to length 1. Scale the rows, which are the documents.",
            weighted(finish=lambda rows: unit_rows(rows.T).T),
        ),
        Mistake(
            "rows-sum-to-one",
            "Your rows sum to 1. It is their squares that should: divide by the Euclidean length.",
            weighted(finish=lambda rows: unit_rows(rows, 1)),
        ),
        Mistake(
            "normalised-too-early",
            "You scale the rows before you weight the terms. Scale them last.",
            weighted(tf=unit_rows, finish=lambda rows: rows),
        ),
        Mistake(
            "empty-document-nan",
            "An empty document has length 0, and dividing by that gives NaN. Leave its row as "
            "zeros.",
            weighted(finish=lambda rows: rows / np.linalg.norm(rows, axis=1, keepdims=True)),
        ),
        Mistake(
            "empty-document-not-counted",
            "You leave empty documents out of n. They count like any other.",
            without_empty_documents,
        ),
    ],
)
