"""The globals of the test cells, through which the student's names are fetched on demand."""

import builtins
from contextlib import suppress
from typing import Any

from autograder.judge.connection import crash
from autograder.judge.ownership import Ownership
from autograder.judge.remote import CannotCross, Remote
from autograder.judge.session import Session
from autograder.runner.wire import WireError


class Namespace(dict[str, Any]):
    def __init__(self, session: Session, owners: Ownership, student_reads: frozenset[str]) -> None:
        super().__init__(__name__="__main__", __builtins__=builtins)
        self.visible = False  # whether the student has seen the statement now running
        self._session = session
        self._owners = owners
        self._student_reads = student_reads
        self._copies: dict[str, tuple[bytes, Any]] = {}
        self._build("*")

    def __missing__(self, name: str) -> Any:
        if name in self._owners.given:
            self._build(name)
            return dict.__getitem__(self, name)
        if name not in self._owners.students and hasattr(builtins, name):
            return getattr(builtins, name)
        data = self._session.request("get", name)
        if type(data) is not bytes:
            raise NameError(f"name {name!r} is not defined", name=name)
        # The same copy for as long as the original is unchanged, so a test's changes to it last.
        if name not in self._copies or self._copies[name][0] != data:
            try:
                self._copies[name] = data, self._session.decode(data)
            except WireError as error:
                raise crash(f"`{name}` could not be read: {error}") from None
        value = self._copies[name][1]
        if isinstance(value, Remote):
            value._name = name
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        # What a hidden test names for itself, such as `expected`, must never reach the runner.
        if name in self._owners.students or (self.visible and name in self._student_reads):
            with suppress(CannotCross):
                send = self._session.request if callable(value) else self._session.change
                send("set", name, value)

    def __delitem__(self, name: str) -> None:
        self.pop(name, None)
        if name in self._owners.students:
            self._session.request("delete", name)

    def forget_students_names(self) -> None:
        """Drops the values fetched from the runner, as later cells may bind those names again."""
        self._copies.clear()
        for name in self._owners.students:
            self.pop(name, None)

    def _build(self, name: str) -> None:
        for statement in self._owners.given.get(name, ()):
            made: dict[str, Any] = {}
            exec(statement.source, self, made)
            self.update({k: v for k, v in made.items() if k not in self._owners.students})
