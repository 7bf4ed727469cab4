"""Lays a student's cells over the instructor's notebook.

Every answer, test and locked cell comes out exactly once, with the instructor's metadata, and
nothing that the student wrote to be run is lost. The student's own metadata is only a hint.
"""

import copy
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import groupby

from nbformat import NotebookNode

from autograder.notebooks.master import Master, MasterCell
from autograder.notebooks.reading import Cell
from autograder.notebooks.roles import Role
from autograder.notebooks.statements import bound_names, statements


@dataclass(eq=False)
class AlignedCell:
    cell: Cell
    master: MasterCell | None = None  # None for a cell of the student's own
    written: str = ""  # its text as handed in; empty for a cell that the repair made

    @property
    def role(self) -> Role:
        return self.master.role if self.master else Role.FREE

    @property
    def is_untouched(self) -> bool:
        return bool(self.master and _same(self.cell, self.master))


@dataclass
class Repaired:
    cells: list[AlignedCell]
    notes: list[str] = field(default_factory=list)

    @property
    def answered(self) -> int:
        return sum(not p.is_untouched for p in self.cells if p.role is Role.ANSWER or not p.master)


def repair(cells: list[Cell], master: Master) -> Repaired:
    """Aligns `cells` with the instructor's notebook, and notes what had to be mended."""
    placed = [AlignedCell(replace(cell), written=cell.source) for cell in cells]
    duplicated = _identify(placed, master)
    _find_answers(placed, master)
    restored = _restore(placed, master)
    repaired = Repaired([part for one in placed for part in _conform(one)])
    if duplicated:
        repaired.notes.append(f"Found more than once, and the last counts: {_names(duplicated)}.")
    if restored:
        repaired.notes.append(f"Missing, and put back from the original: {_names(restored)}.")
    return repaired


def _names(cells: list[MasterCell]) -> str:
    return ", ".join(str(cell.grade_id) for cell in cells)


def _same(cell: Cell, master: MasterCell) -> bool:
    return cell.source.strip() == master.released.source.strip()


def _identify(placed: list[AlignedCell], master: Master) -> list[MasterCell]:
    """Matches cells by grade id, cell id or text. Returns the answers that were duplicated."""
    by_grade_id = {cell.grade_id: cell for cell in master.cells if cell.grade_id}
    by_cell_id = {cell.full.id: cell for cell in master.cells if "id" in cell.full}
    by_text = defaultdict(list)
    for cell in master.cells:
        by_text[cell.released.source.strip()].append(cell)
    claims: dict[MasterCell, list[AlignedCell]] = defaultdict(list)
    for one in placed:
        alike = by_text.get(one.cell.source.strip(), [])
        claimed = by_grade_id.get(one.cell.grade_id) or by_cell_id.get(one.cell.cell_id)
        # Text that several cells share, such as a stub, is placed later by its neighbours.
        if claimed := claimed or (alike[0] if len(alike) == 1 else None):
            claims[claimed].append(one)
    for cell, claimants in claims.items():
        _choose(cell, claimants).master = cell
        for one in claimants:
            if not one.master and cell.role in (Role.TEST, Role.ANSWER) and _same(one.cell, cell):
                placed.remove(one)
    return [cell for cell, many in claims.items() if len(many) > 1 and cell.role is Role.ANSWER]


def _choose(cell: MasterCell, claimants: list[AlignedCell]) -> AlignedCell:
    """Picks which of several copies stands for `cell`: by their text, and then their order."""
    fitting = [one for one in claimants if one.cell.kind == cell.full.cell_type] or claimants
    untouched = [one for one in fitting if _same(one.cell, cell)]
    if cell.role is Role.ANSWER:
        worked = [one for one in fitting if one not in untouched] or fitting
        return ([one for one in worked if _answers(one, cell)] or worked)[-1]
    return (untouched or fitting)[-1 if cell.role is Role.TEST else 0]


def _answers(one: AlignedCell, cell: MasterCell) -> bool:
    if not (cell.is_code and one.cell.kind == "code"):
        return False
    return bool(bound_names(one.cell.source) & bound_names(cell.released.source))


def _gap(placed: list[AlignedCell], master: Master, cell: MasterCell) -> range:
    """The places between the nearest earlier master cell that is present and the next one."""
    places = {one.master: place for place, one in enumerate(placed) if one.master}
    earlier = master.cells[: master.cells.index(cell)]
    start = next((places[other] + 1 for other in reversed(earlier) if other in places), 0)
    later = (place for other, place in places.items() if place >= start and other is not cell)
    return range(start, min(later, default=len(placed)))


def _find_answers(placed: list[AlignedCell], master: Master) -> None:
    """Finds answers that lost their metadata, or were written beside the cell meant for them."""
    for cell in (cell for cell in master.cells if cell.role is Role.ANSWER):
        present = next((one for one in placed if one.master is cell), None)
        if present and (cell.points is None or not present.is_untouched):
            continue
        nearby = [
            one
            for one in (placed[place] for place in _gap(placed, master, cell))
            if not one.master and one.cell.kind == cell.full.cell_type and one.cell.source.strip()
        ]
        defining = [one for one in placed if not one.master and _answers(one, cell)]
        written = [one for one in nearby if not _same(one.cell, cell)]
        if found := (defining[-1:] or written or ([] if present else nearby)):
            if present:
                placed.remove(present)
            found[0].master = cell


def _restore(placed: list[AlignedCell], master: Master) -> list[MasterCell]:
    """Puts back missing cells, and moves each test below the cells that it tests."""
    restored = []
    present = {one.master: one for one in placed}
    for cell in master.cells:
        if cell not in present and cell.role is not Role.FREE:
            gap = _gap(placed, master, cell)
            present[cell] = AlignedCell(Cell(cell.full.cell_type, cell.released.source), cell)
            placed.insert(gap.stop if cell.role is Role.TEST else gap.start, present[cell])
            restored.append(cell)
    code = (cell for cell in master.cells if cell.is_code and cell in present)
    above: list[AlignedCell] = []
    for is_test, run in groupby(code, key=lambda cell: cell.role is Role.TEST):
        group = [present[cell] for cell in run]
        for test in group if is_test else ():
            last = max(map(placed.index, above), default=-1)
            if placed.index(test) < last:
                placed.remove(test)
                placed.insert(last, test)
            above = [test]
        above = group
    return [cell for cell in restored if cell.role is not Role.LOCKED]


def _conform(one: AlignedCell) -> list[AlignedCell]:
    """Gives a locked cell its own text again, keeping what the student added to it."""
    if one.master is None or one.role is Role.FREE:
        return [one]
    cell, original = one.cell, one.master.released
    was_code, cell.kind = cell.kind == "code", original.cell_type
    if one.role is Role.ANSWER:
        return [one]
    written, cell.source = cell.source, original.source
    pictures, cell.attachments = cell.attachments, original.get("attachments", {})
    if written.strip() == original.source.strip():
        return [one]
    if not was_code:
        extra = written.strip().removeprefix(original.source.strip()).strip()
        added_below = AlignedCell(Cell("markdown", extra, attachments=pictures))
        return [one, added_below] if extra != written.strip() else [one]
    given = bound_names(one.master.full.source)
    added = [s.source for s in statements(written) if s.binds and not s.binds & given]
    if not added:
        return [one]
    kept = AlignedCell(Cell("code", "\n".join(added)))
    return [kept, one] if one.role is Role.TEST else [one, kept]


def as_notebook(cells: list[AlignedCell], master: Master) -> NotebookNode:
    """The aligned cells as a notebook, with the instructor's metadata and the saved outputs."""
    nodes = []
    for place, one in enumerate(cells):
        node = NotebookNode(cell_type=one.cell.kind, id=f"cell-{place}", source=one.cell.source)
        node.metadata = copy.deepcopy(one.master.released.metadata) if one.master else {}
        if one.cell.kind == "code":
            node.update(outputs=one.cell.outputs, execution_count=None)
        elif one.cell.attachments:
            node.attachments = one.cell.attachments
        nodes.append(node)
    metadata = copy.deepcopy(master.released.metadata)
    return NotebookNode(nbformat=4, nbformat_minor=5, metadata=metadata, cells=nodes)
