"""Makers of hidden inputs, for the checks of any assignment."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from autograder.checks.exercise import Array, Rng

# Scale and offset. The offset is as large as an answer that works in float32 can bear.
UNITS = ((2.0**-33, 0.0), (2.0**33, 0.0), (1.0, 2048.0))
# Each range is wide enough to overflow its type when squared.
INTEGER_RANGES = (
    (np.uint8, 0, 255),
    (np.int8, -127, 127),
    (np.int16, -30_000, 30_000),
    (np.uint16, 0, 60_000),
    (np.int32, -500_000, 500_000),
    (np.int64, -40, 40),
)


def exact(values: Array) -> Array:
    """The values rounded to float32's precision, so that an answer may work in float32."""
    return values.astype(np.float32).astype(float)


def cloud(rng: Rng, n: int, d: int) -> Array:
    """Points whose features differ in centre and spread."""
    return exact(rng.normal(rng.uniform(-1, 1, d), rng.uniform(1, 3, d), (n, d)))


def blobs(rng: Rng, sizes: Sequence[int], d: int, apart: float = 2.0) -> tuple[Array, Array]:
    """Shuffled points and labels, from overlapping clusters of different spreads."""
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centers, spreads = rng.normal(0, apart, (len(sizes), d)), rng.uniform(0.5, 1.5, len(sizes))
    noise = rng.normal(size=(len(labels), d)) * spreads[labels, None]
    return exact(centers[labels] + noise), labels


def with_copies(X: Array, labels: Array) -> tuple[Array, Array]:
    """The data with its first point given three times. Each copy must count."""
    rows = [0, *range(len(X)), 0]
    return X[rows], labels[rows]


def in_all_units(*arrays: Array) -> Iterator[tuple[Array, ...]]:
    """The same points made tiny, made huge, and moved far from the origin."""
    for scale, offset in UNITS:
        yield tuple(exact(array * scale + offset) for array in arrays)


def in_integer_types(*arrays: Array) -> Iterator[tuple[Array, ...]]:
    """The same points, stretched over the range of each integer type."""
    least, most = min(a.min() for a in arrays), max(a.max() for a in arrays)
    for kind, low, high in INTEGER_RANGES:
        yield tuple(np.interp(a, (least, most), (low, high)).round().astype(kind) for a in arrays)


def dense(X: Any) -> Array:
    return X.toarray() if sparse.issparse(X) else X
