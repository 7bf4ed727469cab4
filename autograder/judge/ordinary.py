"""Ordinary tests: those with no `check`, which run beside the student's code as under nbgrader."""

import ast
import builtins
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache

from autograder.judge.ownership import ownership
from autograder.judge.walk import UNREADABLE, Walk, reported_failure
from autograder.notebooks.master import Master, MasterCell
from autograder.notebooks.roles import Role
from autograder.notebooks.statements import Statement, parse, read_names, statements
from autograder.runner.failure import Failure

PACKAGE = __name__.partition(".")[0]
REPORTING = re.compile(r"stderr|print_exc|logg(ing|er)")


@dataclass(frozen=True)
class OrdinaryTest:
    cell: MasterCell
    imports: list[str]  # the statements, shown to students, that bind some of `protected`
    protected: list[str]  # names that mean the same whatever a student binds to them
    dotted: list[str]  # the libraries' and the instructor's functions that it uses
    messages: frozenset[str]  # of the instructor's asserts, which are written for students
    reports_on_stderr: bool  # which nbgrader takes for a failure


@dataclass(frozen=True)
class Outcome:
    """What became of a test in the runner. See `runner.ordinary.Report`."""

    failure: Failure | None
    value: bool | float | None = None
    is_numpy: bool = False
    wrote_error: bool = False
    doubts: frozenset[str] = frozenset()
    descriptions: dict[str, str] = field(default_factory=dict)


def run_beside(
    walk: Walk, test: OrdinaryTest, given: Collection[str], source: str | None = None
) -> Outcome:
    """Runs a test, or another `source` in its place, in the runner."""
    names = test.imports, test.protected, test.dotted, list(given)
    match walk.change("test", source or test.cell.full.source, *names):
        case Failure() as failure:
            return Outcome(failure)
        case (
            failure,
            bool() | float() | None as value,
            bool() as is_numpy,
            bool() as wrote_error,
            list() as doubts,
            dict() as descriptions,
        ):
            texts = frozenset(doubt[:200] for doubt in doubts[:20] if type(doubt) is str)
            plain = {key: text for key, text in descriptions.items() if type(text) is str}
            return Outcome(reported_failure(failure), value, is_numpy, wrote_error, texts, plain)
    return Outcome(UNREADABLE)


@lru_cache(maxsize=32)
def ordinary_tests(master: Master) -> dict[MasterCell, OrdinaryTest]:
    """The test cells that use nothing of this package's."""
    located = [(c, s) for c in master.cells if c.is_code for s in statements(c.full.source)]
    ours = frozenset().union(*(s.binds for _, s in located if _imports_ours(s)))
    students = ownership(master).students
    in_tests = {name for c, s in located if c.role is Role.TEST for name in _stored(s.node)}
    imports = [s for c, s in located if s.is_import and s.source in c.released.source]
    shown = {name for s in imports for name in s.binds}
    bound = {name for _, s in located for name in s.binds}
    safe = shown | (set() if "*" in bound else set(vars(builtins)) - bound - {"super", "_"})
    safe -= students | in_tests | {n for _, s in located if not s.is_import for n in s.binds}
    fixed = shown | {
        name
        for cell, s in located
        for name in s.binds
        if s.is_definition and cell.role in (Role.LOCKED, Role.TEST)
    }
    fixed -= students
    messages = frozenset(text for _, s in located for text in _assert_messages(s.node))
    found = {}
    for cell in (cell for cell in master.cells if cell.role is Role.TEST):
        reads = read_names(cell.full.source)
        if not (reads & ours or any(map(_imports_ours, statements(cell.full.source)))):
            protected = {name for name in reads & safe if not name.startswith("__")}
            needed = [s.source for s in imports if s.binds & protected]
            dotted = sorted(name for name in _dotted_names(cell) if name.partition(".")[0] in fixed)
            helpers = [s.source for _, s in located if s.binds & reads & fixed]
            reports = any(map(REPORTING.search, (cell.full.source, *helpers)))
            found[cell] = OrdinaryTest(cell, needed, sorted(protected), dotted, messages, reports)
    return found


def _imports_ours(statement: Statement) -> bool:
    return any(
        f"{getattr(node, 'module', None) or alias.name}.".startswith(f"{PACKAGE}.")
        for node in ast.walk(statement.node)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    )


def _stored(statement: ast.stmt) -> set[str]:
    """The names that a statement binds or deletes at any depth."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case _ if isinstance(bound := getattr(node, "name", None), str):  # a def, or an `as`
                names.add(bound)
    return names


def _assert_messages(statement: ast.stmt) -> list[str]:
    messages = (node.msg for node in ast.walk(statement) if isinstance(node, ast.Assert))
    return [str(message.value) for message in messages if isinstance(message, ast.Constant)]


def _dotted_names(cell: MasterCell) -> set[str]:
    nodes = ast.walk(parse(cell.full.source) or ast.Pass())
    texts = (ast.unparse(node) for node in nodes if isinstance(node, ast.Name | ast.Attribute))
    return {text for text in texts if all(map(str.isidentifier, text.split(".")))}
