"""Puts other functions in the place of a notebook's own, for the length of a `with` block."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import CellType, FunctionType
from typing import Any

Namespace = dict[str, Any]


@contextmanager
def replaced(
    namespace: MutableMapping[str, Any], replacements: Mapping[str, Any]
) -> Iterator[None]:
    """Rebinds names in `namespace`, and puts them back afterwards."""
    originals = {name: namespace[name] for name in replacements if name in namespace}
    namespace.update(replacements)
    try:
        yield
    finally:
        for name in replacements:
            namespace.pop(name, None)
        namespace.update(originals)


@contextmanager
def replaced_everywhere(namespace: Namespace, stand_ins: Mapping[str, Any]) -> Iterator[None]:
    """Replaces functions by name, and in copies such as `def lloyd(X, assign=assign)`."""
    successors = {
        id(namespace[name]): stand_in
        for name, stand_in in stand_ins.items()
        if callable(namespace.get(name))
    }

    def successor(value: Any) -> Any:
        return successors.get(id(value), value)

    with ExitStack() as undo:
        for holder in _holders(namespace) if successors else ():
            _rebind(holder, successor, undo)
        aliases = {name: successor(v) for name, v in namespace.items() if id(v) in successors}
        with replaced(namespace, aliases | dict(stand_ins)):
            yield


def _holders(namespace: Namespace) -> list[Any]:
    """The notebook's functions, methods and partials, and the variables of their closures."""
    found: dict[int, Any] = {}
    pending = list(namespace.values())
    while pending:
        if id(value := pending.pop()) in found:
            continue
        match value:
            case FunctionType() if value.__globals__ is namespace:
                pending += value.__closure__ or ()
            case type() if value.__module__ == namespace.get("__name__"):
                pending += (getattr(member, "__func__", member) for member in vars(value).values())
            case partial():
                pending.append(value.func)
            case CellType():
                with suppress(ValueError):  # a variable that was never set
                    pending.append(value.cell_contents)
            case _:
                continue
        found[id(value)] = value
    return list(found.values())


def _rebind(holder: Any, successor: Callable[[Any], Any], undo: ExitStack) -> None:
    def change(attribute: str, value: Any) -> None:
        undo.callback(setattr, holder, attribute, getattr(holder, attribute))
        setattr(holder, attribute, value)

    def by_keyword(values: Namespace | None) -> Namespace:
        return {name: successor(value) for name, value in (values or {}).items()}

    match holder:
        case FunctionType():
            change("__defaults__", tuple(map(successor, holder.__defaults__ or ())))
            change("__kwdefaults__", by_keyword(holder.__kwdefaults__))
        case partial():
            restate = holder.__setstate__  # type: ignore[attr-defined]
            undo.callback(restate, (holder.func, holder.args, holder.keywords, vars(holder)))
            arguments = tuple(map(successor, holder.args)), by_keyword(holder.keywords)
            restate((successor(holder.func), *arguments, vars(holder)))
        case CellType():
            with suppress(ValueError):
                if (new := successor(holder.cell_contents)) is not holder.cell_contents:
                    change("cell_contents", new)
