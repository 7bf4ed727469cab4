"""Stands in, inside a test, for a function or object that lives in the runner."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from autograder.judge.connection import crash
from autograder.runner.mutation import mirror

if TYPE_CHECKING:
    from autograder.judge.session import Session

# An object posing as data could answer `result.equals(expected)` with True.
DATA_TYPES = (np.ndarray, pd.DataFrame, pd.Series, str, list, dict, set, int, float)
DATA_METHODS = frozenset(name for kind in DATA_TYPES for name in dir(kind))


class CannotCross(BaseException):
    """The test needs as data something that isn't. No `except Exception` may excuse that."""


class Remote:
    """A proxy that can be called, indexed and asked for attributes, but never compared."""

    __slots__ = ("_session", "_number", "_kind", "_is_callable", "_generation", "_name")
    _session: Session
    _number: int
    _kind: str
    _is_callable: bool
    _generation: int
    _name: str | None  # a global's name finds it again in a rebuilt runner

    def __init__(self, session: Session, number: int, kind: str, is_callable: bool) -> None:
        values = session, number, kind, is_callable, session.generation, None
        for slot, value in zip(self.__slots__, values, strict=True):
            setattr(self, slot, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        reply = self._session.request("call", self, args, kwargs)
        if type(reply) is not tuple or len(reply) != 2:
            raise crash("it sent the grader something unreadable")
        mirror((*args, *kwargs.values()), reply[1])
        return reply[0]

    def __getattribute__(self, name: str) -> Any:
        if name == "__doc__":  # the class's own would hide it from __getattr__
            return self._session.request("getattr", self, name)
        return object.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__name__":
            raise AttributeError(name)
        if name in DATA_METHODS and name not in self._session.attributes:
            self._not_data()
        return self._session.request("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__slots__:
            object.__setattr__(self, name, value)
        else:
            self._session.request("setattr", self, name, value)

    def __len__(self) -> int:
        return self._session.request("len", self)

    def __getitem__(self, key: Any) -> Any:
        return self._session.request("getitem", self, key)

    def __iter__(self) -> Iterator[Any]:
        iterator = self._session.request("iter", self)
        return iter(iterator) if not isinstance(iterator, Remote) else _items(iterator)

    def __next__(self) -> Any:
        return self._session.request("next", self)

    def __instancecheck__(self, instance: Any) -> bool:
        is_remote = isinstance(instance, Remote)
        return is_remote and self._session.request("isinstance", instance, self) is True

    def __str__(self) -> str:
        return self._session.request("str", self)

    def __repr__(self) -> str:
        return f"<{self._kind} object>"

    def __bool__(self) -> bool:
        return self._is_callable or self._not_data()

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Remote) and other._number == self._number) or self._not_data()

    def __hash__(self) -> int:
        return self._number

    def _not_data(self) -> bool:
        raise CannotCross(
            f"A test can compare only plain data (numbers, strings, lists, dicts, arrays, sparse "
            f"matrices and frames), and this is a {self._kind} object."
        )

    def _current_number(self) -> int:
        if self._generation != self._session.generation:
            data = self._name and self._session.request("get", self._name)
            again = data and self._session.decode(data)
            if not isinstance(again, Remote):
                raise crash("it was lost when the runner restarted")
            self._number, self._generation = again._number, again._generation
        return self._number


def _items(iterator: Remote) -> Iterator[Any]:
    while True:
        try:
            yield next(iterator)
        except StopIteration:
            return


def remote_batch(function: Remote, *request: Any) -> Any:
    """Calls `run_batch` in the runner. Its stand-ins last for this request only."""
    session = function._session
    try:
        return session.request("batch", function, *request)
    except (Exception, CannotCross) as error:
        raise crash(f"its results could not be sent ({type(error).__name__})") from None
    finally:
        session.lent.clear()
