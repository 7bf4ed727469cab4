"""Decides which of the student's code runs, and what must run early for a test to find it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from autograder.notebooks.repair import AlignedCell
from autograder.notebooks.roles import Role
from autograder.notebooks.statements import Statement, read_names, statements
from autograder.runner.failure import Failure

Located = tuple[int, Statement]
PLACEHOLDER = """if "{0}" not in globals():
    def {0}(*args, **kwargs):
        raise NameError("name '{0}' is not defined")"""


class Plan:
    def __init__(
        self, cells: list[AlignedCell], graded: frozenset[str], run_experiments: bool
    ) -> None:
        """`graded` names the functions and classes that the instructor's answers define."""
        self._cells = cells
        self._graded = graded
        code = {
            place: one
            for place, one in enumerate(cells)
            if one.cell.kind == "code" and one.role is not Role.TEST
        }
        self.skipped = {
            place
            for place, one in code.items()
            if one.master and one.master.is_experiment and not run_experiments
        }
        self._statements = {place: statements(one.cell.source) for place, one in code.items()}
        self._dropped = set(self._leftover_stubs())
        self.reads = self._names_in_use()
        self._bindings: dict[str, list[Located]] = defaultdict(list)
        for place in code:
            for statement in self.kept(place):
                for name in () if statement.is_stub else statement.binds:
                    self._bindings[name].append((place, statement))

    def kept(self, place: int) -> list[Statement]:
        """The statements of a cell to run: of an experiment, only definitions that others use."""
        return [
            statement
            for statement in self._statements[place]
            if (place, statement) not in self._dropped
            and (
                place not in self.skipped
                or statement.is_definition
                and statement.binds & (self.reads | self._graded)
            )
        ]

    def placeholders(self, definitions: list[Statement]) -> list[str]:
        """Code that lets a function be defined though a default of its names a missing answer."""
        named = set().union(*(statement.defaults for statement in definitions))
        missing = sorted((named & self._graded) - self._bindings.keys())
        return [PLACEHOLDER.format(name) for name in missing]

    def source(self, place: int) -> str:
        lines = re.split(r"\r\n?|\n", self._cells[place].cell.source)
        for statement in self._statements[place]:
            if (place, statement) in self._dropped:
                for number in statement.lines:
                    lines[number] = ""
        return "\n".join(lines)

    def salvage(self, place: int, failure: Failure) -> list[Statement]:
        """The definitions that a failed cell has not made, and the constants that functions use.

        An exception loses those below it. A hang or a crash loses the whole cell.
        """
        lost = self.kept(place)
        if failure.kind == "exception":
            lines = [line.strip() for line in self.source(place).split("\n")]
            failed = lines.index(failure.line) if failure.line and failure.line in lines else -1
            lost = [statement for statement in lost if statement.lines.start > failed]
        functions = (s for found in self._statements.values() for s in found if s.is_callable)
        needed = set().union(*(function.reads for function in functions))
        saved = []
        for statement in reversed(lost):
            is_assignment = isinstance(statement.node, ast.Assign | ast.AnnAssign)
            if statement.is_definition or (is_assignment and statement.binds & needed):
                needed |= statement.reads
                saved.append(statement)
        return saved[::-1]

    def early(self, test_place: int, names: frozenset[str]) -> list[Statement]:
        """The later statements that give these names their final definitions."""
        early: set[Located] = set()
        pending = [(name, test_place) for name in names & self._graded]
        seen = set(pending)
        while pending:
            name, user = pending.pop()
            if found := self._binding(name, user, test_place):
                place, statement = found
                if place > test_place:
                    early.add(found)
                needs = {(read, max(place, test_place)) for read in statement.reads} - seen
                pending += needs
                seen |= needs
        return [s for _, s in sorted(early, key=lambda found: (found[0], found[1].lines.start))]

    def _binding(self, name: str, user: int, test_place: int) -> Located | None:
        """The statement whose value of `name` the code at place `user` is meant to see."""
        bindings = self._bindings.get(name, [])
        if name in self._graded:
            # Not `wcss = wcss(X, labels)`, nor the answer to a later question on the same name.
            horizon = self._next_question(name, test_place)
            bindings = [found for found in bindings if found[0] < horizon]
            if definitions := [found for found in bindings if _defines(found[1])]:
                return definitions[-1]
        earlier = [found for found in bindings if found[0] <= user]
        return earlier[-1] if earlier else next(iter(bindings), None)

    def _next_question(self, name: str, test_place: int) -> int:
        for place in range(test_place, len(self._cells)):
            master = self._cells[place].master
            if master and master.is_code and master.role is not Role.TEST:
                given = statements(master.full.source)
                if any(name in statement.binds and statement.is_callable for statement in given):
                    return place
        return len(self._cells)

    def _leftover_stubs(self) -> Iterator[Located]:
        """Placeholders that would stop a cell, or override an answer written elsewhere."""
        located = [(place, s) for place, found in self._statements.items() for s in found]
        answered: set[str] = set()
        for place, statement in located:
            one = self._cells[place]
            is_blank = one.role is Role.ANSWER and one.is_untouched
            is_blank = is_blank and "NotImplementedError" in one.cell.source
            if not (statement.is_stub or is_blank):
                answered |= set() if one.is_untouched else statement.binds  # a demo is no answer
            elif statement.binds & answered or (not statement.binds and not is_blank):
                yield place, statement

    def _names_in_use(self) -> frozenset[str]:
        used: set[str] = set()
        for place, one in enumerate(self._cells):
            if one.cell.kind == "code" and place not in self.skipped:
                used |= read_names(one.cell.source)
        spare = [s for place in self.skipped for s in self._statements[place] if s.is_definition]
        while needed := [s for s in spare if s.binds & (used | self._graded)]:
            used.update(*(statement.reads for statement in needed))
            spare = [statement for statement in spare if statement not in needed]
        return frozenset(used)


def _defines(statement: Statement) -> bool:
    is_alias = isinstance(statement.node, ast.Assign) and isinstance(statement.node.value, ast.Name)
    return statement.is_callable or is_alias
