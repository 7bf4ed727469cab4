"""Notices when code enters a forbidden module, whatever name it was reached by."""

import sys
import threading
from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import FrameType
from typing import Any, ClassVar

from autograder.runner.substitution import Namespace

COMPILED = ("builtin_function_or_method", "cython_function_or_method", "fused_cython_function")


class CallMonitor:
    """Prefixes name a module, a package, or one function as `module.function`."""

    _active: ClassVar[list[CallMonitor]] = []

    def __init__(self, prefixes: tuple[str, ...]) -> None:
        self.violation: str | None = None
        self._prefixes = tuple(f"{prefix}." for prefix in prefixes)
        self._harmless = _harmless_modules(prefixes)

    def __enter__(self) -> CallMonitor:
        if self._prefixes:
            _watch_settrace()
            self._previous = sys.gettrace(), threading.gettrace()
            threading.settrace(self._on_call)
            sys.settrace(self._on_call)
            self._active.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self._prefixes:
            self._active.remove(self)
            sys.settrace(self._previous[0])
            threading.settrace(self._previous[1])

    def _on_call(self, frame: FrameType, _event: str, _arg: Any) -> None:
        # This runs at every call. Reading `f_code` is slow, as it goes through the audit hook.
        if (module := frame.f_globals.get("__name__")) in self._harmless:
            return
        if f"{module}.{frame.f_code.co_qualname}.".startswith(self._prefixes):
            if self.violation is None and not _importing(frame):
                self.violation = f"{module}.{frame.f_code.co_qualname}"
        elif not any(prefix.startswith(f"{module}.") for prefix in self._prefixes):
            self._harmless.add(module)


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


@cache
def _harmless_modules(_prefixes: tuple[str, ...]) -> set[str | None]:
    """The shared set of modules met so far in which nothing is forbidden."""
    return set()


def _importing(frame: FrameType | None) -> bool:
    """Whether a frame runs as part of an import, which is no use of the module."""
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None


@cache
def _watch_settrace() -> None:
    main = threading.get_ident()

    def on_event(event: str, _args: tuple[Any, ...]) -> None:
        if event == "sys.settrace" and CallMonitor._active and threading.get_ident() == main:
            CallMonitor._active[-1].violation = CallMonitor._active[-1].violation or "sys.settrace"

    sys.addaudithook(on_event)
