"""Notices when code enters a forbidden module, whatever name it was reached by."""

import atexit
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from sys import monitoring
from types import CodeType, FrameType
from typing import Any, ClassVar

from autograder.runner.substitution import Namespace

COMPILED = ("builtin_function_or_method", "cython_function_or_method", "fused_cython_function")
TOOL = 4  # an id that Python reserves for no debugger or profiler
EVENTS = (monitoring.events.PY_START, monitoring.events.PY_RESUME)


class CallMonitor:
    """Notes the first call of a forbidden routine within a `with` block, on any thread.

    Prefixes name a module, a package, or one function as `module.function`.
    """

    _active: ClassVar[list[CallMonitor]] = []
    _watched: ClassVar[tuple[str, ...]] = ()  # the prefixes of every monitor so far

    def __init__(self, prefixes: tuple[str, ...]) -> None:
        self.violation: str | None = None
        self._prefixes = tuple(f"{prefix}." for prefix in prefixes)

    def __enter__(self) -> CallMonitor:
        if self._prefixes:
            if new := set(self._prefixes).difference(self._watched):
                CallMonitor._watched += tuple(new)
                monitoring.restart_events()
            _listen()
            self._active.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self._prefixes:
            self._active.remove(self)
            if not _listen():
                self.violation = self.violation or "sys.monitoring"


def _listen() -> bool:
    """Has Python report calls to `_on_call`, and returns whether it already did.

    This is left on between blocks, since each switch makes Python instrument its code again.
    """
    if monitoring.get_tool(TOOL) is None:
        monitoring.use_tool_id(TOOL, __name__)
        atexit.register(monitoring.clear_tool_id, TOOL)  # before this module is torn down
    earlier = [monitoring.register_callback(TOOL, event, _on_call) for event in EVENTS]
    was_on = monitoring.get_events(TOOL) == sum(EVENTS) and set(earlier) == {_on_call}
    monitoring.set_events(TOOL, sum(EVENTS))
    return was_on


def _on_call(code: CodeType, _offset: int) -> object:
    """Notes a forbidden call. Any other function is reported once, and then runs at full speed."""
    frame = sys._getframe(1)
    name = f"{frame.f_globals.get('__name__')}.{code.co_qualname}"
    if not f"{name}.".startswith(CallMonitor._watched):
        return monitoring.DISABLE
    for monitor in CallMonitor._active[-1:]:
        if f"{name}.".startswith(monitor._prefixes) and not (
            monitor.violation or _importing(frame)
        ):
            monitor.violation = name
    return None


def compiled_wrappers(
    prefixes: tuple[str, ...], namespace: Namespace
) -> list[tuple[Namespace, Namespace]]:
    """Pairs `namespace` and each forbidden module's with wrappers for its compiled routines.

    A compiled routine has no frame to be noticed by, so a Python function must take its place.
    """
    own = namespace, _wrappers_in(namespace, prefixes)
    return [own, *_wrappers_in_modules(prefixes, len(sys.modules))] if prefixes else []


@lru_cache(maxsize=8)
def _wrappers_in_modules(
    prefixes: tuple[str, ...], _count: int
) -> list[tuple[Namespace, Namespace]]:
    names = (name for name in list(sys.modules) if name.startswith(prefixes))
    spaces = (getattr(sys.modules[name], "__dict__", {}) for name in names)
    return [(space, wrappers) for space in spaces if (wrappers := _wrappers_in(space, prefixes))]


def _wrappers_in(namespace: Namespace, prefixes: tuple[str, ...]) -> Namespace:
    within = tuple(f"{prefix}." for prefix in prefixes)
    compiled = {n: f for n, f in list(namespace.items()) if type(f).__name__ in COMPILED}
    return {
        n: partial(_report_call, f) for n, f in compiled.items() if _dotted(f).startswith(within)
    }


def _dotted(function: Any) -> str:
    return f"{function.__module__}.{function.__name__}."


def _report_call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    for monitor in CallMonitor._active[-1:]:
        monitor.violation = monitor.violation or _dotted(function).rstrip(".")
    return function(*args, **kwargs)


def _importing(frame: FrameType | None) -> bool:
    """Whether a frame runs as part of an import, which is no use of the module."""
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None
