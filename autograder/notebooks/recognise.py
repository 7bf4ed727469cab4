"""Tells from its content which of the course's notebooks a submitted file is."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course import NOTEBOOKS
from autograder.notebooks.reading import ANY_SIZE, Cell, Unreadable, read_cells
from autograder.notebooks.statements import bound_names, statements

CONVINCING = 0.25


@dataclass(frozen=True)
class Match:
    master: Path
    is_convincing: bool  # else only a name or two agree, which may be chance


@dataclass(frozen=True)
class Features:
    """Three kinds of evidence, any of which may have survived a student's editor."""

    ids: frozenset[str]
    texts: frozenset[str]
    names: frozenset[str]

    def shares_in(self, found: Features) -> list[float]:
        pairs = (self.ids, found.ids), (self.texts, found.texts), (self.names, found.names)
        return [len(own & seen) / max(len(own), 1) for own, seen in pairs]


class Recogniser:
    def __init__(self, solutions: Path) -> None:
        self._masters: dict[Path, Features] = {}
        for path in sorted(solutions.glob(NOTEBOOKS)):
            try:
                cells = read_cells(path, ANY_SIZE)
            except Unreadable:
                continue  # reported when its own assignment is used
            functions = (s.binds for c in _code(cells) for s in statements(c) if s.is_callable)
            self._masters[path] = _features(cells, frozenset().union(*functions))

    def match(self, cells: list[Cell], name: str, assignment: str | None = None) -> Match | None:
        """The likeliest notebook. Ties go to the expected assignment, then to the file's name."""
        found = _features(cells, frozenset().union(*map(bound_names, _code(cells))))
        shares = {path: features.shares_in(found) for path, features in self._masters.items()}
        best = max(
            shares,
            key=lambda path: (sum(shares[path]), path.parent.name == assignment, path.name == name),
            default=None,
        )
        if best is None or not any(shares[best]):
            return None
        return Match(best, max(shares[best]) >= CONVINCING)


def _code(cells: list[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.kind == "code"]


def _features(cells: list[Cell], names: frozenset[str]) -> Features:
    ids = frozenset(cell.grade_id for cell in cells) - {""}
    return Features(ids, frozenset(cell.source.strip() for cell in cells) - {""}, names)
