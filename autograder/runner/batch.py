"""Calls a function many times at one request, keeping what each call gave."""

import copy
import sys
from collections import deque
from collections.abc import Callable, Iterator, KeysView, Mapping, Sequence, ValuesView
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from autograder.runner import wire
from autograder.runner.failure import Failure
from autograder.runner.forbidden import CallMonitor, compiled_wrappers
from autograder.runner.substitution import replaced, replaced_everywhere

# The encoded result, the encoded arguments if the call changed them, and the failure if any.
Row = tuple[bytes | None, bytes | None, tuple[str, ...] | None]
LAZY = Iterator | KeysView | ValuesView | deque


def run_batch(
    function: Callable[..., Any],
    namespace: dict[str, Any],
    calls: Sequence[bytes],
    repeat: int,
    stand_ins: Mapping[str, Callable[..., Any]],
    forbidden: tuple[str, ...],
) -> list[Row]:
    """One row for each repeat of each call, whose arguments arrive encoded."""
    rows = []
    with ExitStack() as stack:
        for names, replacements in compiled_wrappers(forbidden, namespace):
            stack.enter_context(replaced(names, replacements))
        stack.enter_context(replaced_everywhere(namespace, stand_ins))
        stack.enter_context(_figures_discarded())
        for call in calls:
            arguments = wire.decode(call)
            if repeat == 1:
                value, _, failure = _row(function, arguments, forbidden)
                after = None if failure else _encoded(arguments)
                rows.append((value, None if after == call else after, failure))
            else:
                rows += [_row(function, _copies(arguments), forbidden) for _ in range(repeat)]
    return rows


def _row(function: Callable[..., Any], arguments: Sequence[Any], forbidden: tuple[str, ...]) -> Row:
    value = failure = None
    with CallMonitor(forbidden) as monitor:
        try:
            value = _listed(function(*arguments))
        except (Exception, SystemExit) as error:
            failure = Failure.of(error)
    if monitor.violation:
        failure = Failure("forbidden", monitor.violation)
    if failure is None:
        try:
            # Encoded at once, since a later call may reuse the result's memory.
            return wire.encode(value), None, None
        except wire.WireError as error:
            failure = Failure("unsendable", text=str(error))
    return None, None, tuple(failure)


def _listed(value: Any) -> Any:
    """Turns lazy sequences into lists, also as the parts of a result like `(rows, cols)`."""
    if type(value) is tuple and any(isinstance(part, LAZY) for part in value):
        return tuple(map(_listed, value))
    return list(value) if isinstance(value, LAZY) else value


def _encoded(arguments: Any) -> bytes:
    try:
        return wire.encode(arguments)
    except wire.WireError:
        return wire.encode(tuple(None for _ in arguments))


def _copies(arguments: Sequence[Any]) -> list[Any]:
    """Copies the arguments for a repeated call, but for generators, which draw on."""
    return [a if isinstance(a, np.random.Generator) else copy.copy(a) for a in arguments]


@contextmanager
def _figures_discarded() -> Iterator[None]:
    """Closes new figures unrendered: a plot at each of hundreds of calls would time out."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        yield
        return
    earlier = set(pyplot.get_fignums())

    def discard(*_: Any, **__: Any) -> None:
        for number in set(pyplot.get_fignums()) - earlier:
            pyplot.close(number)

    with replaced(vars(pyplot), {"show": discard}):
        yield
    discard()
