"""What self-checks are written with: call the answer, then say what was expected of it."""

import copy
import traceback
from collections.abc import Callable, Iterator, KeysView, ValuesView
from typing import Any

import numpy as np

MAX_SHOWN = 400  # characters


class SelfCheckFailed(AssertionError):
    """The answer gave something other than what the statement asks for."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the student's own error if there was one, and none of our lines."""
        cause = traceback.format_exception(self.__cause__) if self.__cause__ else []
        return [*(part.rstrip("\n") for part in cause), f"SelfCheckFailed: {self}"]


def show(value: Any) -> str:
    """A value on one line, much as it would be typed."""
    text = _typed(value)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]} ..."


def _typed(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, tuple | list):
        items = ", ".join(map(_typed, value[:MAX_SHOWN]))
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, float | np.floating):
        return repr(float(f"{value:.6g}"))
    if not hasattr(value, "shape"):
        return repr(value)
    if np.prod([max(n, 1) for n in value.shape], dtype=float) > MAX_SHOWN:
        return f"an array of shape {value.shape}"
    array = _dense(value)
    unusual = array.ndim and array.dtype.kind in "iuf" and array.itemsize < 8
    return _typed(array.tolist()) + (f" as {array.dtype}" if unusual else "")


def _dense(value: Any) -> np.ndarray:
    return np.asarray(value.toarray() if hasattr(value, "toarray") else value)


def _real_numbers(value: Any) -> np.ndarray | None:
    try:
        array = np.real_if_close(_dense(value), tol=1e-9)  # as from np.linalg.eig
        return array.astype(float) if array.dtype.kind in "biufO" else None
    except (TypeError, ValueError):
        return None


class Answer:
    """A student's function. Failures quote its latest call."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self.function = name, function
        self.arguments: list[Any] = []  # as the latest call left them
        self._call: tuple[Any, ...] = ()
        self._result: Any = None

    def __call__(self, *arguments: Any) -> Any:
        """Lists are passed as arrays."""
        self._call = tuple(np.array(a) if isinstance(a, list) else a for a in arguments)
        self.arguments = [a.copy() if isinstance(a, np.ndarray) else a for a in self._call]
        try:
            result = self.function(*self.arguments)
        except NotImplementedError as error:
            blank = traceback.extract_tb(error.__traceback__)[-1].name
            raise SelfCheckFailed(
                f"{blank} has not been written yet. Put your code in place of its line "
                "`raise NotImplementedError()`, and run that cell again."
            ) from None
        except Exception as error:
            theirs = error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
            raise SelfCheckFailed(f"{self.name}{show(self._call)} raised {error!r}.") from theirs
        self._result = (
            list(result) if isinstance(result, Iterator | KeysView | ValuesView) else result
        )
        self.require(result is not None, "It returns None. Is a `return` missing?")
        return copy.copy(self._result)

    def require(self, condition: Any, hint: str, expected: Any = None) -> None:
        if not np.all(condition):
            lines = [hint, f"call:     {self.name}{show(self._call)}"]
            lines += [f"expected: {show(expected)}"] * (expected is not None)
            raise SelfCheckFailed("\n  ".join([*lines, f"yours:    {show(self._result)}"]))

    def array(
        self, value: Any, shape: tuple[int, ...], what: str = "The result", expected: Any = None
    ) -> np.ndarray:
        """`value` as floats of this shape."""
        array = _real_numbers(value)
        self.require(array is not None, f"{what} should be made of real numbers.", expected)
        assert array is not None
        never_flat = type(value) not in (np.ndarray, list, tuple)  # such as np.matrix
        if (never_flat or not shape) and len(shape) < 2 and array.size == np.prod(shape):
            array = array.reshape(shape)
        wanted = f"have shape {shape}" if shape else "be a single number"
        hint = f"{what} should {wanted}; its shape is {array.shape}."
        self.require(array.shape == shape, hint, expected)
        return array

    def parts(self, value: Any, count: int) -> list[Any]:
        """The members of a result that should be a tuple."""
        unpacks = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim)
        fits = unpacks and len(value) == count
        self.require(fits, f"The result should be a tuple of {count} things.")
        return list(value)

    def gives(self, *arguments: Any, expected: Any, hint: str) -> None:
        """The call must give these numbers. A tuple is expected part by part."""
        result = self(*arguments)
        several = isinstance(expected, tuple)
        parts = self.parts(result, len(expected)) if several else [result]
        for number, target in enumerate(expected if several else [expected]):
            what = f"Part {number + 1} of the result" if several else "The result"
            array = self.array(parts[number], np.shape(target), what, expected)
            slack = 1e-6 * (np.abs(target).max(initial=0) or 1)
            self.require(np.isclose(array, target, rtol=1e-3, atol=slack), hint, expected)

    def groups(self, *arguments: Any, expected: list[int], hint: str) -> None:
        """The call must give these clusters, under any numbering."""
        labels, target = self.array(self(*arguments), (len(expected),)), np.array(expected)
        self.require((labels[:, None] == labels) == (target[:, None] == target), hint, expected)
