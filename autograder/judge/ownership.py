"""Whose each name in a test is: the instructor's, built in the judge, or the student's."""

import ast
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from autograder.notebooks.master import Master, MasterCell
from autograder.notebooks.roles import Role
from autograder.notebooks.statements import FUNCTIONS, Statement, read_names, statements


@dataclass(frozen=True)
class Ownership:
    given: dict[str, list[Statement]]  # imports, helper functions and constants: the judge's own
    students: frozenset[str]  # bound by the cells that the runner executes
    graded: frozenset[str]  # the functions and classes among them that answers define
    attributes: frozenset[str]  # of those classes


@lru_cache(maxsize=32)
def ownership(master: Master) -> Ownership:
    cells = [cell for cell in master.cells if cell.is_code and cell.role is not Role.TEST]
    located = [(cell, statement) for cell in cells for statement in statements(cell.full.source)]
    bindings = Counter(name for _, statement in located for name in statement.binds)
    used = frozenset().union(*(read_names(cell.full.source) for cell in cells))
    given = defaultdict(list)
    students: set[str] = set()
    for cell, statement in located:
        if _is_given(cell, statement, bindings, used):
            for name in statement.binds:
                given[name].append(statement)
        elif cell.role is Role.ANSWER or not cell.is_experiment:
            students |= statement.binds
    graded = (s.binds for cell, s in located if cell.role is Role.ANSWER and s.is_callable)
    classes = (s.node for _, s in located if isinstance(s.node, ast.ClassDef))
    return Ownership(
        given={name: found for name, found in given.items() if name not in students},
        students=frozenset(students),
        graded=frozenset().union(*graded),
        attributes=frozenset(name for node in classes for name in _attributes(node)),
    )


def _is_given(
    cell: MasterCell, statement: Statement, bindings: Counter[str], used: frozenset[str]
) -> bool:
    if cell.role is Role.ANSWER:
        # `from math import sqrt` may be the answer itself; a module or a given import is not.
        shown = statement.source in cell.released.source
        return isinstance(statement.node, ast.Import) or (statement.is_import and shown)
    if statement.is_import or statement.is_function:
        return True
    if cell.role is not Role.LOCKED or not isinstance(statement.node, ast.Assign):
        return False
    try:
        value = ast.literal_eval(statement.node.value)
    except ValueError, TypeError:
        return False
    # A list that the notebook goes on to use may be meant to change.
    is_fixed = not isinstance(value, list | dict | set) or not statement.binds & used
    return is_fixed and all(bindings[name] == 1 for name in statement.binds)


def _attributes(definition: ast.ClassDef) -> set[str]:
    names = set()
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(attr=name, ctx=ast.Store()) | ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
            case _ if isinstance(node, FUNCTIONS):
                names.add(node.name)
    return names
