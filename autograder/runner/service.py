"""Answers the judge's requests. It shares a process with student code, so it is not trusted."""

import builtins
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.runner import wire
from autograder.runner.batch import run_batch
from autograder.runner.channel import Channel
from autograder.runner.failure import Failure
from autograder.runner.mutation import mirror
from autograder.runner.ordinary import OrdinaryTests
from autograder.runner.shell import Shell

OPERATIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (getattr, setattr, len, iter, next, isinstance, str)
}
OPERATIONS["getitem"] = lambda container, key: container[key]


class Service:
    def __init__(self, channel: Channel, shell: Shell, exhausted: Callable[[], str | None]) -> None:
        self._channel = channel
        self._shell = shell
        self._tests = OrdinaryTests(shell)
        self._exhausted = exhausted
        self._pid = os.getpid()
        self._objects: dict[int, Any] = {}
        self._one_thread = threading.RLock()

    def serve(self) -> Any:
        """Handles requests until the judge sends an answer to a callback, which it returns."""
        while True:
            name, *arguments = wire.decode(self._channel.receive(), self._resolve)
            if name == "answer":
                return arguments
            reply = self._reply(name, arguments)
            if os.getpid() != self._pid:
                os._exit(0)  # a child that student code forked and let run on
            if resource := self._exhausted():
                reply = self._encode(("exhausted", resource))
            self._channel.send(reply)

    def _reply(self, name: str, arguments: list[Any]) -> bytes:
        try:
            value = (OPERATIONS.get(name) or getattr(self, f"do_{name}"))(*arguments)
            return self._encode(("returned", value))
        except wire.WireError as error:
            return self._encode(("unsendable", str(error)))
        except BaseException as error:
            return self._encode(("raised", type(error), tuple(Failure.of(error))))

    def do_write(self, name: str, data: bytes) -> None:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        with open(name, "ab") as file:
            file.write(data)

    def do_execute(self, source: str) -> Any:
        return self._shell.execute(source)

    def do_test(self, *request: Any) -> Any:
        return self._tests.run(*request)

    def do_get(self, name: str) -> bytes | None:
        names = self._shell.user_ns
        return self._encode(names[name]) if name in names else None

    def do_set(self, name: str, value: Any) -> None:
        self._shell.user_ns[name] = value

    def do_delete(self, name: str) -> None:
        self._shell.user_ns.pop(name, None)

    def do_call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        arguments = (*args, *kwargs.values())
        before = self._encode(arguments)
        value = function(*args, **kwargs)
        return value, None if self._encode(arguments) == before else arguments

    def do_batch(self, function: Any, *request: Any) -> Any:
        return run_batch(function, self._shell.user_ns, *request)

    def _encode(self, value: Any) -> bytes:
        return wire.encode(value, self._refer)

    def _refer(self, value: Any) -> list[Any]:
        if isinstance(value, type) and issubclass(value, BaseException):
            return ["error", value.__module__, value.__name__, value.__base__]
        self._objects[id(value)] = value
        return ["object", id(value), type(value).__name__, callable(value)]

    def _resolve(self, kind: str, number: int) -> Any:
        return self._objects[number] if kind == "object" else self._callback(number)

    def _callback(self, number: int) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            if os.getpid() != self._pid:
                raise RuntimeError("a function lent by the test can't be used in a subprocess")
            with self._one_thread:
                self._channel.send(self._encode(("callback", number, args, kwargs)))
                value, changed, error, text = self.serve()
            if error:
                raise getattr(builtins, error)(text)
            mirror((*args, *kwargs.values()), changed)
            return value

        return call
