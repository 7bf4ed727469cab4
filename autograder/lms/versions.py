"""Drops a notebook that a later upload supersedes, where one attempt holds several versions."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from autograder.course import Course
from autograder.lms.attempts import Attempt
from autograder.lms.mixup import LARGEST_READ
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.reading import Unreadable, parse_cells
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.repair import repair
from autograder.notebooks.selection import MAX_NOTEBOOKS, is_notebook_name


class Versions:
    """Compares a student's notebooks. It reads the instructor's only if anyone has several."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment

    def drop_earlier(self, attempt: Attempt) -> None:
        """Drops each notebook of which there is a later version with as many answers."""
        orders = {name: n for name, n in attempt.orders.items() if is_notebook_name(Path(name))}
        if len(set(orders.values())) < 2 or len(orders) > MAX_NOTEBOOKS:
            return
        found = {name: each for name in orders if (each := self._read(name, attempt.files[name]))}
        for name, (master, answered) in found.items():
            if any(
                other is master and count >= answered and orders[later] > orders[name]
                for later, (other, count) in found.items()
            ):
                del attempt.files[name]
                attempt.superseded += 1

    def _read(self, name: str, content: bytes) -> tuple[Master, int] | None:
        """Which of the assignment's notebooks a file is, and how many answers it has."""
        with suppress(Unreadable):
            cells = parse_cells(content) if len(content) <= LARGEST_READ else []
            match = self._recogniser.match(cells, name, self._assignment)
            if match and match.is_convincing and (master := self._masters.get(match.master)):
                return master, repair(cells, master).answered
        return None

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self._course.solutions)

    @cached_property
    def _masters(self) -> dict[Path, Master]:
        return {master.path: master for master in load_masters(self._course, self._assignment)}
