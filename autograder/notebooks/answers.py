"""What a student's answer to each question consists of, wherever they wrote it.

A mark or comment is given to an answer, so an answer's digest must change when the student's
work on that question does, and stay when they, or the instructor, change something else.
"""

import ast
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.files import digest_of, text_digest
from autograder.notebooks.master import Master, MasterCell
from autograder.notebooks.repair import AlignedCell
from autograder.notebooks.roles import Role, is_task
from autograder.notebooks.selection import Selection
from autograder.notebooks.statements import Statement, bound_names, read_names, statements

MAX_TEXT = 10_000  # characters of an answer that are kept for the record
NEW_WORDS = 5  # fewer in a question's cell may be only the wording that it was released with


@dataclass(frozen=True)
class Answer:
    digest: str
    text: str
    is_blank: bool = False  # and nothing was found elsewhere that could be it
    elsewhere: tuple[str, ...] = ()  # text in other cells that a marker should read
    documents: tuple[Path, ...] = ()  # other files that a marker should open


Answers = dict[str, dict[str, Answer]]  # by notebook and grade id


def find_answers(selection: Selection, masters: list[Master], folder: Path) -> Answers:
    """The answer behind each cell that can carry a mark or a comment."""
    documents = digest_of(folder, selection.documents)
    modules = digest_of(folder, selection.modules)
    found = {}
    for master in masters:
        work = _Work(selection.cells_for(master), tuple(selection.documents), documents, modules)
        found[master.name] = {
            str(one.master.grade_id): work.answer(place, one.master)
            for place, one in enumerate(work.cells)
            if one.master and (one.role is Role.ANSWER or one.master.points is not None)
        }
    return found


@dataclass
class _Work:
    cells: list[AlignedCell]
    documents: tuple[Path, ...]
    documents_digest: str
    modules_digest: str

    def answer(self, place: int, cell: MasterCell) -> Answer:
        if cell.role is Role.TEST:
            return self._tested(place, cell)
        if cell.role is not Role.ANSWER:  # a task, which is about the whole notebook
            written = (one for one in self.cells if one.written and one.role is not Role.TEST)
            return Answer(text_digest(*map(_content, written), self.documents_digest), "")
        one = self.cells[place]
        if cell.points is None:
            return Answer(text_digest(_content(one)), _text([one]), _is_blank(one))
        return self._left_blank(place) if _is_blank(one) else self._written(place)

    def _written(self, place: int) -> Answer:
        """The answer's cell, with its question's cell and the student's own text around it."""
        start, stop = self._between(place, lambda one: one.master is not None)
        question = self.cells[start - 1 : start]
        question = [one for one in question if one.cell.kind != "code" and not _is_work(one)]
        own = self.cells[place]
        cells = [
            one
            for one in self.cells[start if question else place : stop]
            if one is own or own.cell.kind == "code" or _is_prose(one)
        ]
        added = [_added(one) for one in question if _new_words(one) >= NEW_WORDS]
        contents = [_content(one) for one in (*question, *cells) if one.written.strip()]
        digest = text_digest(*contents, self.documents_digest)
        return Answer(digest, _text(cells), False, tuple(added), self.documents)

    def _left_blank(self, place: int) -> Answer:
        """Whatever might be the answer: anything near it, its like elsewhere, or a document."""
        start, stop = self._between(place, _is_question)

        def is_alike(number: int, one: AlignedCell) -> bool:
            if self.cells[place].cell.kind == "code":
                return one.cell.kind == "code" and number > place
            return _is_prose(one)

        strays = {
            number: text
            for number, one in enumerate(self.cells)
            if number != place
            and (start <= number < stop or (not one.master and is_alike(number, one)))
            and _says_something(text := _added(one))
        }
        contents = [_content(self.cells[number]) for number in strays]
        digest = text_digest(*contents, self.documents_digest)
        texts = tuple(strays.values())
        is_blank = not (strays or self.documents)
        return Answer(digest, "\n\n".join(texts)[:MAX_TEXT], is_blank, texts, self.documents)

    def _tested(self, place: int, test: MasterCell) -> Answer:
        """The cells that lead up to a test, and the student's code that they or the test use."""
        leading: list[AlignedCell] = []
        for one in reversed(self.cells[:place]):
            if one.role is Role.TEST and leading:
                break
            if one.master and one.master.is_code and _is_work(one):
                leading.insert(0, one)
        names = set(read_names(test.full.source))
        for one in leading:
            assert one.master
            names |= bound_names(one.master.released.source) | read_names(one.cell.source)
        used = [statement.source for statement in self._definitions_of(names)]
        digest = text_digest(*map(_content, leading), *used, self.modules_digest)
        return Answer(digest, _text(leading))

    def _definitions_of(self, names: set[str]) -> list[Statement]:
        """The student's statements that bind these names or, in turn, those that they read."""
        found: dict[Statement, None] = {}
        pending, seen = sorted(names), set(names)
        while pending:
            for statement in self._bindings.get(pending.pop(), ()):
                found[statement] = None
                pending += sorted(statement.reads - seen)
                seen |= statement.reads
        return sorted(found, key=lambda statement: statement.source)

    @cached_property
    def _bindings(self) -> dict[str, list[Statement]]:
        bindings = defaultdict(list)
        for one in self.cells:
            if one.cell.kind == "code" and one.role in (Role.ANSWER, Role.FREE):
                for statement in statements(one.cell.source):
                    for name in statement.binds:
                        bindings[name].append(statement)
        return bindings

    def _between(self, place: int, is_bound: Callable[[AlignedCell], bool]) -> tuple[int, int]:
        """The start and stop of the run of cells around `place` that holds no other bound."""
        before = (n + 1 for n in reversed(range(place)) if is_bound(self.cells[n]))
        after = (n for n in range(place + 1, len(self.cells)) if is_bound(self.cells[n]))
        return next(before, 0), next(after, len(self.cells))


def _is_question(one: AlignedCell) -> bool:
    return one.role is Role.ANSWER or bool(one.master and is_task(one.master.full))


def _is_work(one: AlignedCell) -> bool:
    return one.role is Role.ANSWER or bool(one.master and one.master.is_experiment)


def _is_blank(one: AlignedCell) -> bool:
    return one.is_untouched or not (one.cell.source.strip() or one.cell.attachments)


def _is_prose(one: AlignedCell) -> bool:
    """Whether a cell is text, or code made only of comments, strings or what doesn't parse."""
    return one.cell.kind != "code" or all(
        isinstance(statement.node, ast.Expr) and isinstance(statement.node.value, ast.Constant)
        for statement in statements(one.cell.source)
    )


def _says_something(text: str) -> bool:
    """Whether text could be an answer: not a rule such as `---`, nor nbgrader's usual header."""
    return any(map(str.isalnum, text)) and "any place that says `YOUR CODE HERE`" not in text


def _added(one: AlignedCell) -> str:
    """The lines of a cell that the instructor did not write."""
    given = one.master.released.source if one.master else ""
    known = {line.strip() for line in given.splitlines()} - {""}
    return "\n".join(line for line in one.written.splitlines() if line.strip() not in known).strip()


def _new_words(one: AlignedCell) -> int:
    given = one.master.released.source if one.master else ""
    return len(set(one.written.split()) - set(given.split()))


def _content(one: AlignedCell) -> tuple[object, ...]:
    """What the student put in a cell. An experiment's outputs count, as they are not rerun."""
    outputs = one.cell.outputs if one.master and one.master.is_experiment else []
    pictures = one.cell.attachments if one.role in (Role.ANSWER, Role.FREE) else {}
    lines = [line.rstrip() for line in one.written.strip().splitlines()]
    return lines, json.dumps([pictures, outputs], sort_keys=True) if pictures or outputs else ""


def _text(cells: Iterable[AlignedCell]) -> str:
    return "\n\n".join(one.cell.source for one in cells)[:MAX_TEXT]
