"""Comparisons that go from type to shape to values, and accept any fair way to hold numbers.

Their messages reach the student, so they describe a fault without quoting any data.
"""

import numbers
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

type Compare = Callable[..., None]  # (actual, expected, *arguments); raises Wrong
RTOL = 1e-4  # room for arithmetic in float32
MAX_DENSE = 10**7


class Wrong(Exception):
    """Which property fails, as a clause; and the mistake's id, if the symptom proves one."""

    def __init__(self, fault: str, mistake: str | None = None) -> None:
        super().__init__(fault)
        self.mistake = mistake


def require(condition: Any, fault: str, mistake: str | None = None) -> None:
    if not np.all(condition):
        raise Wrong(fault, mistake)


def floats(value: Any, what: str = "the result") -> np.ndarray:
    """Any container of real numbers as an array, in which a matrix of one line is a vector."""
    require(value is not None, f"{what} is None (is a `return` missing?)")
    if sparse.issparse(value):
        require(np.prod(value.shape, dtype=float) <= MAX_DENSE, f"{what} is far too large")
        value = value.toarray()
    if isinstance(value, np.ma.MaskedArray) and value.dtype.kind in "biuf":
        value = np.ma.filled(value.astype(float), np.nan)
    try:
        array = _without_imaginary_rounding(np.asarray(value))
        if array.dtype.kind in "biuf" or all(map(_is_real, array.flat)):
            return array.astype(float)
    except ValueError, TypeError, OverflowError:
        raise Wrong(f"{what} is not a rectangular array of numbers") from None
    raise Wrong(f"{what} should hold real numbers, but this {type(value).__name__} does not")


def _without_imaginary_rounding(array: np.ndarray) -> np.ndarray:
    """The real part, if the rest is rounding error, as `np.linalg.eig` may leave."""
    if array.dtype.kind != "c":
        return array
    return array.real if (abs(array.imag) <= 1e-9 * abs(array).max(initial=0)).all() else array


def _is_real(item: Any) -> bool:
    return isinstance(item, numbers.Real | Decimal | np.bool_)


def as_array(
    value: Any, shape: tuple[int, ...], what: str = "the result", *, finite: bool = True
) -> np.ndarray:
    """`value` as floats of this shape, or Wrong."""
    array = floats(value, what)
    never_flat = isinstance(value, np.matrix | pd.DataFrame) or sparse.issparse(value)
    if (shape == () and array.size == 1) or (never_flat and len(shape) == 1 and 1 in array.shape):
        array = array.reshape(-1 if shape else ())
    if array.ndim != len(shape):
        raise Wrong(f"{what} should be {_layout(len(shape))}, but it is {_layout(array.ndim)}")
    if array.shape != shape:
        swapped = array.shape == shape[::-1]
        raise Wrong(f"{what} has its axes swapped" if swapped else f"{what} has the wrong shape")
    if finite and not np.isfinite(array).all():
        raise Wrong(f"{what} contains {'NaN' if np.isnan(array).any() else 'an infinity'}")
    return array


def _layout(dimensions: int) -> str:
    return f"a {dimensions}-D array" if dimensions else "a single number"


def as_labels(value: Any, n: int, what: str = "the result", *, k: int | None = None) -> np.ndarray:
    """`value` as n whole numbers, which lie in range(k) if k is given."""
    labels = as_array(value, (n,), what)
    whole = (labels == labels.round()) & (np.abs(labels) < 2.0**63)
    require(whole, f"{what} should hold whole numbers")
    if k is not None:
        require((labels >= 0) & (labels < k), f"{what} holds an index that is out of range")
    return labels.astype(np.int64)


def as_parts(value: Any, *names: str) -> list[Any]:
    """The members of a result like `(labels, centers)`."""
    require(value is not None, "the result is None (is a `return` missing?)")
    unpacks = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)
    require(unpacks and len(value) == len(names), f"the result should be ({', '.join(names)})")
    return list(value)


def require_close(
    actual: Any,
    expected: Any,
    what: str = "the result",
    *,
    rtol: float = RTOL,
    atol: float | np.ndarray | None = None,
) -> None:
    """Raises Wrong unless the values are near. By default `atol` is a millionth of the largest."""
    target = floats(expected)
    array = as_array(actual, target.shape, what)
    slack = 1e-6 * np.abs(target).max(initial=0) if atol is None else atol
    good = np.abs(array - target) <= slack + rtol * np.abs(target)
    if not good.all():
        extent = "some" if good.any() else "all"
        fault = f"has the right shape, but {extent} of its values are" if good.ndim else "is"
        raise Wrong(f"{what} {fault} wrong")


def close(*names: str, rtol: float = RTOL, atol: float | None = None) -> Compare:
    """A comparison of numbers within a tolerance. With `names`, of a tuple of such parts."""

    def compare(actual: Any, expected: Any, *_: Any) -> None:
        if not names:
            return require_close(actual, expected, rtol=rtol, atol=atol)
        for name, part, target in zip(names, as_parts(actual, *names), expected, strict=True):
            require_close(part, target, f"`{name}`", rtol=rtol, atol=atol)

    return compare


def renumbered(labels: Any) -> np.ndarray:
    """Clusters numbered in order of first appearance."""
    return pd.factorize(floats(labels).ravel())[0]


def same_partition(actual: Any, expected: Any, *_: Any) -> None:
    """Raises Wrong unless these are the reference's clusters, under any numbering."""
    labels, target = renumbered(as_labels(actual, len(expected))), renumbered(expected)
    require(labels.max() == target.max(), "the number of clusters is wrong")
    require(labels == target, "some points are in the wrong cluster")
