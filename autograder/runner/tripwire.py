"""Notices when code enters a forbidden module, whatever name it was reached by."""

import sys
import threading
from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import FrameType
from typing import Any, ClassVar

from autograder.runner.substitution import Namespace

COMPILED = ("builtin_function_or_method", "cython_function_or_method", "fused_cython_function")


class Tripwire:
    """Prefixes name a module, a package, or one function as `module.function`."""

    _armed: ClassVar[list["Tripwire"]] = []

    def __init__(self, prefixes: tuple[str, ...]) -> None:
        self.tripped: str | None = None
        self._prefixes = tuple(f"{prefix}." for prefix in prefixes)
        self._harmless = _harmless_modules(prefixes)

    def __enter__(self) -> "Tripwire":
        if self._prefixes:
            _listen_for_disarming()
            self._previous = sys.gettrace(), threading.gettrace()
            threading.settrace(self._on_call)
            sys.settrace(self._on_call)
            self._armed.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self._prefixes:
            self._armed.remove(self)
            sys.settrace(self._previous[0])
            threading.settrace(self._previous[1])

    def _on_call(self, frame: FrameType, _event: str, _arg: Any) -> None:
        # This runs at every call. Reading `f_code` is slow, as it goes through the audit hook.
        if (module := frame.f_globals.get("__name__")) in self._harmless:
            return
        if f"{module}.{frame.f_code.co_qualname}.".startswith(self._prefixes):
            if self.tripped is None and not _importing(frame):
                self.tripped = f"{module}.{frame.f_code.co_qualname}"
        elif not any(prefix.startswith(f"{module}.") for prefix in self._prefixes):
            self._harmless.add(module)


def compiled_decoys(
    prefixes: tuple[str, ...], namespace: Namespace
) -> list[tuple[Namespace, Namespace]]:
    """A compiled routine has no frame to be noticed by, so a decoy must take its place.

    Gives `namespace` and each forbidden module's, with the decoys for it by name.
    """
    own = namespace, _decoys_in(namespace, prefixes)
    return [own, *_decoys_in_modules(prefixes, len(sys.modules))] if prefixes else []


@lru_cache(maxsize=8)
def _decoys_in_modules(prefixes: tuple[str, ...], _count: int) -> list[tuple[Namespace, Namespace]]:
    names = (name for name in list(sys.modules) if name.startswith(prefixes))
    spaces = (getattr(sys.modules[name], "__dict__", {}) for name in names)
    return [(space, decoys) for space in spaces if (decoys := _decoys_in(space, prefixes))]


def _decoys_in(namespace: Namespace, prefixes: tuple[str, ...]) -> Namespace:
    within = tuple(f"{prefix}." for prefix in prefixes)
    compiled = {n: f for n, f in list(namespace.items()) if type(f).__name__ in COMPILED}
    return {n: partial(_trip, f) for n, f in compiled.items() if _dotted(f).startswith(within)}


def _dotted(function: Any) -> str:
    return f"{function.__module__}.{function.__name__}."


def _trip(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    for tripwire in Tripwire._armed[-1:]:
        tripwire.tripped = tripwire.tripped or _dotted(function).rstrip(".")
    return function(*args, **kwargs)


@cache
def _harmless_modules(_prefixes: tuple[str, ...]) -> set[str | None]:
    """Those met so far in which nothing is forbidden."""
    return set()


def _importing(frame: FrameType | None) -> bool:
    """Importing a module runs some of its code, which is no use of it."""
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None


@cache
def _listen_for_disarming() -> None:
    main = threading.get_ident()

    def on_event(event: str, _args: tuple[Any, ...]) -> None:
        if event == "sys.settrace" and Tripwire._armed and threading.get_ident() == main:
            Tripwire._armed[-1].tripped = Tripwire._armed[-1].tripped or "sys.settrace"

    sys.addaudithook(on_event)
