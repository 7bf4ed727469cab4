"""A student's namespace that outlives hangs and crashes: a lost runner is rebuilt by replay."""

import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

from autograder.judge.connection import Clock, Connection, RunnerLost, crash, exhaustion
from autograder.judge.remote import CannotCross, Remote
from autograder.runner import wire
from autograder.runner.failure import MAX_TEXT, Failure
from autograder.runner.limits import MB, Confinement

CHUNK = 16 * MB
MAX_NESTING = 20


class Session:
    def __init__(
        self,
        confinement: Confinement,
        clock: Clock,
        files: Mapping[str, bytes],
        attributes: frozenset[str],
    ) -> None:
        self.attributes = attributes  # that the instructor's own classes have
        self.generation = 0  # how many runners have been lost
        self.lost: Failure | None = None  # how the latest was
        self.lent: list[Callable[..., Any]] = []  # the judge's functions that may be called back
        self._confinement = confinement
        self._clock = clock
        self._connection: Connection | None = None
        self._errors: dict[tuple[str, str], type] = {}
        self._nesting = 0
        self._history: list[tuple[Any, ...]] = [
            ("write", name, data[start : start + CHUNK])
            for name, data in files.items()
            for start in range(0, len(data) or 1, CHUNK)
        ]

    def begin(self) -> None:
        """Starts a cell or a test, with a fresh time allowance and nothing lent."""
        self.lent.clear()
        self._connected().renew_allowance()
        self.lost = None

    def change(self, *request: Any) -> Any:
        """Sends a request, and remembers it so that it is replayed after a restart."""
        value = self.request(*request)
        self._history.append(request)
        return value

    def request(self, *request: Any) -> Any:
        connection = self._connected()
        try:
            message = wire.encode(request, self._refer)
        except wire.WireError as error:
            raise CannotCross(f"The test passes a value that can't be sent: {error}.") from None
        self._nesting += 1
        try:
            if self._nesting > MAX_NESTING:
                raise crash("it nests calls to the test's functions too deeply")
            return self._converse(connection, message)
        except RunnerLost as lost:
            self.close()
            self.generation += 1
            self.lost = lost.failure
            raise
        finally:
            self._nesting -= 1

    def decode(self, data: Any) -> Any:
        return wire.decode(data, self._resolve)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _connected(self) -> Connection:
        while self._connection is None:
            self._connection = connection = Connection(self._confinement, self._clock)
            for step in list(self._history):
                try:
                    self.request(*step)
                except RunnerLost, Exception:
                    self._history = [kept for kept in self._history if kept is not step]
                    self.close()
                    break
                connection.renew_allowance()
        return self._connection

    def _converse(self, connection: Connection, message: bytes) -> Any:
        while True:
            try:
                reply = self.decode(connection.exchange(message))
            except wire.WireError as error:
                raise crash(f"it sent the grader something unreadable: {error}") from None
            match reply if type(reply) is tuple and reply and type(reply[0]) is str else None:
                case ("returned", value):
                    return value
                case (
                    "raised",
                    type() as kind,
                    (str(), str() as name, str() as text, str() as line),
                ):
                    shown = (part[:MAX_TEXT] for part in (name, text, line))
                    raise _student_error(kind, Failure("exception", *shown))
                case ("unsendable", str() as reason):
                    raise CannotCross(f"A value can't be sent to the test: {reason[:MAX_TEXT]}.")
                case ("exhausted", str() as resource):
                    raise exhaustion(resource, self._clock.limits)
                case ("callback", int() as number, tuple() as args, dict() as kwargs):
                    began = time.thread_time()
                    message = self._answer(number, args, kwargs)
                    connection.charge(time.thread_time() - began)
                case _:
                    raise crash("it sent the grader something unreadable")

    def _answer(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bytes:
        try:
            if not 0 <= number < len(self.lent):
                raise RuntimeError("this function was lent for an earlier test only")
            arguments = (*args, *kwargs.values())
            before = wire.encode(arguments, self._refer)
            value = self.lent[number](*args, **kwargs)
            changed = None if wire.encode(arguments, self._refer) == before else arguments
            return wire.encode(("answer", value, changed, None, None), self._refer)
        except Exception as error:
            kind = next(k for k in type(error).__mro__ if k.__name__ in wire.BUILTIN_TYPES)
            return wire.encode(("answer", None, None, kind.__name__, str(error)))

    def _refer(self, value: Any) -> list[Any]:
        if isinstance(value, Remote):
            return ["object", value._current_number()]
        if not callable(value):
            raise wire.WireError(f"a {type(value).__name__} object is not plain data")
        if value not in self.lent:
            self.lent.append(value)
        return ["callback", self.lent.index(value)]

    def _resolve(self, *parts: Any) -> Any:
        match parts:
            case ("object", int() as number, str() as kind, bool() as is_callable):
                return Remote(self, number, kind[:80], is_callable)
            case ("error", str() as module, str() as name, type() as base):
                known = getattr(sys.modules.get(module), "__dict__", {}).get(name)
                if (
                    module != "__main__"
                    and isinstance(known, type)
                    and issubclass(known, Exception)
                ):
                    return known
                bases = (base if issubclass(base, Exception) else Exception,)
                return self._errors.setdefault((module, name), type(name, bases, {}))
        raise wire.WireError("malformed reference")


def _student_error(kind: type, failure: Failure) -> BaseException:
    """An exception that a test can catch by its class, marked as the student's."""
    if not issubclass(kind, Exception) or issubclass(kind, BaseExceptionGroup):
        return crash(f"it raised {failure.name}")
    # Bypassing __init__, whose arguments differ from class to class.
    builtin: Any = next(k for k in kind.__mro__ if k.__module__ == "builtins")
    error: Any = builtin.__new__(kind)
    error.args, error.student_failure = (failure.text,), failure
    return error
