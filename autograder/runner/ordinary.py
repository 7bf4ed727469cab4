"""Runs an ordinary test cell beside the student's code, as a kernel would."""

import ast
import builtins
import math
import numbers
from collections import ChainMap
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from autograder.runner.shell import Shell
from autograder.runner.tampering import Operands, describe, replaced_comparisons

INSTRUCTORS = "__instructors__"


class Report(NamedTuple):
    """What a runner says of one test. Nothing in it may be shown to a student as it stands."""

    failure: tuple[str, ...] | None
    value: bool | float | None  # of the last line
    is_numpy: bool  # so stock nbgrader would not read that value as a mark
    wrote_error: bool
    doubts: list[str]
    descriptions: dict[str, str]


class OrdinaryTests:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._operands = shell, Operands()
        self._imported: dict[str, Any] = {}
        self._instructors = ChainMap(self._imported, vars(builtins))

    def run(
        self,
        source: str,
        imports: list[str],
        protected: list[str],
        dotted: list[str],
        given: list[str],
    ) -> tuple[Any, ...]:
        """Runs a test in which `protected` names mean what `imports` or Python itself make them.

        It describes each of the `dotted` names afterwards. `given` are the instructor's files.
        """
        shell = self._shell
        for statement in imports:
            with suppress(ImportError):  # the notebook's own import will have failed too
                exec(statement, self._imported)
        shell.user_ns.update({INSTRUCTORS: self._instructors, Operands.NAME: self._operands.watch})
        protection = _Protection({name for name in protected if name in self._instructors})
        with shell.only_transformed_by([self._operands, protection]):
            outputs, failure = shell.execute(source)
        value = getattr(shell.last_execution_result, "result", None)
        errors = (output["text"] for output in outputs if output.get("name") == "stderr")
        names = ChainMap(
            {name: self._instructors[name] for name in protection.names}, shell.user_ns
        )
        report = Report(
            failure,
            _as_mark(value),
            isinstance(value, np.generic),
            any("Warning" not in text for text in errors),
            replaced_comparisons() + self._operands.doubts(),
            {name: describe(name, names, given) for name in dotted},
        )
        return tuple(report)


def _as_mark(value: Any) -> bool | float | None:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    with suppress(OverflowError):
        return float(value) if isinstance(value, numbers.Real) else None
    return math.inf


class _Protection(ast.NodeTransformer):
    """Keeps a student's `sum = 0` or `np = fake` from changing what a test means by those names."""

    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self.names:
            return node
        lookup = ast.Subscript(ast.Name(INSTRUCTORS, ast.Load()), ast.Constant(node.id), ast.Load())
        return ast.copy_location(lookup, node)

    def visit_MatchClass(self, node: ast.AST) -> ast.AST:
        return node  # a pattern can hold only names

    visit_MatchValue = visit_MatchClass
