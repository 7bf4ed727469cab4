"""Notices what would let a wrong answer pass a test that runs beside it.

It shares a process with student code, so it can raise a doubt but never settle one.
"""

import ast
import hashlib
import itertools
import operator
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from types import CodeType, ModuleType, WrapperDescriptorType
from typing import Any

import numpy as np

from autograder.runner.failure import CELL_PREFIX

COMPARING = (
    "builtins.",
    "math.",
    "numpy.testing.",
    "pandas._testing.",
    "pandas.testing.",
    "unittest.",
)
LIBRARIES = ("builtins", "numpy", "pandas", "scipy")
OPERATORS = ("__eq__", "__lt__", "__gt__", "__le__", "__sub__")
MOST_ITEMS, MOST_DEPTH = 100, 3  # of a container, that are looked at

_originals: list[tuple[str, Mapping[str, Any], str, Any, CodeType | None]] = []


def remember_comparisons() -> None:
    """In the warm server: notes the functions with which tests compare, before any is replaced."""
    for name, module in list(sys.modules.items()):
        if name == "numpy" or f"{name}.".startswith(COMPARING):
            own = [c for c in vars(module).values() if isinstance(c, type) and c.__module__ == name]
            holders: list[Any] = [module, *own * (name not in ("numpy", "builtins"))]
            for holder in holders:
                _originals.extend(
                    (holder.__name__, vars(holder), key, value, getattr(value, "__code__", None))
                    for key, value in vars(holder).items()
                    if callable(value)
                )


def replaced_comparisons() -> list[str]:
    return [
        f"it replaces {owner}.{key}"
        for owner, names, key, value, code in _originals
        if names.get(key) is not value or getattr(value, "__code__", None) is not code
    ]


def describe(dotted: str, names: Mapping[str, Any], given: Collection[str]) -> str:
    """What a name like `pytest.approx` stands for, in words that are the same in every runner."""
    root, *path = dotted.split(".")
    try:
        value = reduce(getattr, path, names[root])
    except Exception:
        return "missing"
    if isinstance(value, ModuleType):
        return value.__name__
    if not callable(value):
        return "a value"
    if not isinstance(code := getattr(value, "__code__", None), CodeType):
        return f"{type(value).__name__} {getattr(value, '__name__', '')}"
    file = os.path.relpath(code.co_filename)
    if code.co_filename.startswith(CELL_PREFIX) or file in given:
        constants = [c for c in code.co_consts if not isinstance(c, CodeType | frozenset)]
        return hashlib.sha256(ascii((code.co_code, code.co_names, constants)).encode()).hexdigest()
    return f"{code.co_filename} {code.co_qualname}" if file.startswith("..") else "the student's"


class Operands(ast.NodeTransformer):
    """Rewrites a test so that what it compares or passes on goes through `watch`."""

    NAME = "__watch__"

    def __init__(self) -> None:
        self._samples: dict[type, Any] = {}

    def watch(self, value: Any) -> Any:
        for part in _parts(value, MOST_DEPTH):
            if type(part) not in self._samples and _has_own_operators(type(part)):
                self._samples[type(part)] = part
        return value

    def doubts(self) -> list[str]:
        """Tries the operands seen so far. That could disturb a test, so it is done afterwards."""
        samples, self._samples = self._samples, {}
        agreeable = any(map(_agrees_with_anything, samples.values()))
        return ["it gives the test an object that matches anything"] * agreeable

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        match node:
            case ast.Compare():
                node.left, *node.comparators = map(self._watched, (node.left, *node.comparators))
            case ast.BinOp(op=ast.Sub()):
                node.left, node.right = map(self._watched, (node.left, node.right))
            case ast.Call():
                node.args = list(map(self._watched, node.args))
            case ast.keyword():
                node.value = self._watched(node.value)
        return node

    def _watched(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant | ast.Starred):
            return node
        return ast.copy_location(ast.Call(ast.Name(self.NAME, ast.Load()), [node], []), node)


def _parts(value: Any, depth: int) -> Iterator[Any]:
    """A value and the first things in it, without running any code of its own."""
    yield value
    kind = type(value)
    inside: Iterable[Any] = ()
    if issubclass(kind, dict):
        inside = dict.values(value)
    elif kind is np.ndarray and value.dtype == object:
        inside = value.flat
    elif base := next((base for base in (list, tuple, set) if issubclass(kind, base)), None):
        inside = vars(base)["__iter__"](value)
    for item in itertools.islice(inside, MOST_ITEMS if depth else 0):
        yield from _parts(item, depth - 1)


def _has_own_operators(kind: type) -> bool:
    module = str(kind.__module__)
    if (
        module.startswith(LIBRARIES)
        and getattr(sys.modules.get(module), kind.__name__, None) is kind
    ):
        return False
    methods = (
        vars(base)[name] for base in kind.__mro__ for name in OPERATORS if name in vars(base)
    )
    return any(not isinstance(method, WrapperDescriptorType) for method in methods)


def _agrees_with_anything(value: Any) -> bool:
    """Whether it equals, is ordered with, or is no distance from, an object that it can't know."""
    for name in OPERATORS:
        with suppress(Exception):
            result = getattr(operator, name)(value, object())
            if isinstance(result, int | float | np.generic) and bool(result) != (name == "__sub__"):
                return True
    return False
