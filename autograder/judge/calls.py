"""Tries a function on many inputs, whether it is in the sandbox or in this process."""

import contextlib
import inspect
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.judge.connection import RunnerLost
from autograder.judge.remote import Remote, remote_batch
from autograder.runner import wire
from autograder.runner.batch import run_batch
from autograder.runner.failure import Failure


@dataclass(frozen=True)
class CallResult:
    value: Any = None  # plain data
    changed: tuple[Any, ...] | None = None  # the arguments afterwards, if any differs (a used rng)
    failure: Failure | None = None


def attempt(
    function: Callable[..., Any],
    calls: Sequence[tuple[Any, ...]],
    *,
    repeat: int = 1,
    stand_ins: Mapping[str, Callable[..., Any]] | None = None,
    forbidden: Sequence[str] = (),
) -> list[CallResult]:
    """An outcome for each repeat of each call, in order, at the cost of one round trip.

    Each call gets copies of its arguments; its repeats share one copy of an rng and report no
    changes. `stand_ins` replace the notebook's functions of those names, and run in this process.
    Entering a `forbidden` module is a failure. A hang or a crash fails the whole batch; the
    runner then comes back with a fresh time allowance.
    """
    request = [wire.encode(tuple(call)) for call in calls], repeat, dict(stand_ins or {})
    expected = len(calls) * repeat
    if not isinstance(function, Remote):
        namespace = getattr(inspect.unwrap(function), "__globals__", {})
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
            rows = run_batch(function, namespace, *request, tuple(forbidden))
        return [_outcome(row) for row in rows]
    try:
        rows = remote_batch(function, *request, tuple(forbidden))
    except RunnerLost as lost:
        return [CallResult(failure=lost.failure)] * expected
    if type(rows) is not list or len(rows) != expected:
        return [_outcome(None)] * expected
    return [_outcome(row) for row in rows]


def _outcome(row: Any) -> CallResult:
    match row:
        case (_, _, ("exception" | "forbidden" | "unsendable", str(), str(), str()) as failure):
            return CallResult(failure=Failure(*failure))
        case (bytes() as value, None | bytes() as after, None):
            try:
                return CallResult(wire.decode(value), wire.decode(after) if after else None)
            except wire.WireError as error:
                return CallResult(failure=Failure("unsendable", text=str(error)))
    return CallResult(failure=Failure("unsendable", text="malformed reply"))
