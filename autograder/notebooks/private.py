"""Tells which files beside an assignment's notebooks would give its solutions away."""

import os
import re
import shutil
import string
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from nbgrader.utils import ignore_patterns

from autograder.course import Course
from autograder.errors import CourseError
from autograder.notebooks.master import Master
from autograder.notebooks.roles import Role

BACKUP = re.compile(r".*(~|\.(bak|backup|orig|old|rej|swp|tmp)\d*)|#.*#", re.I)
EXPORTS = (".pdf", ".html", ".htm", ".doc", ".docx", ".odt")  # whose text can't be searched
DELIMITERS = ("BEGIN SOLUTION", "BEGIN HIDDEN TESTS", "BEGIN MARK SCHEME")
SHORTEST_PASSAGE = 30  # letters and digits; any code might share a shorter one
LARGEST_SEARCH = 2**27  # bytes of a file
PUNCTUATION = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))


class PrivateFiles:
    """Knows an assignment's solutions, hidden tests and secret when it sees them in a file."""

    def __init__(self, course: Course, masters: list[Master]) -> None:
        self._directory = course.directory
        self._masters = masters
        delimiters = (*DELIMITERS, course.config.ClearSolutions.get("begin_solution_delimeter", ""))
        hidden = (passage for master in masters for passage in _hidden_passages(master))
        self._passages = {_squeezed(text.encode()) for text in delimiters if text} | {
            passage
            for passage in (_squeezed(text.encode()) for text in (*hidden, course.secret))
            if len(passage) >= SHORTEST_PASSAGE
        }

    def reason(self, path: Path) -> str | None:
        """Why students must not have this file, or None if they may."""
        if reason := self._reason_in_name(path.name):
            return reason
        with path.open("rb") as file:
            if self._is_in(file.read(LARGEST_SEARCH)):
                return "it holds a solution, a hidden test or the secret"
        members = _archived(path)
        if any(self._reason_in_name(name) or self._is_in(content) for name, content in members):
            return "it is an archive with something private in it"
        return None

    def _sort(self, folder: Path) -> tuple[list[Path], dict[Path, str]]:
        """The files in `folder` to publish with the notebooks, and those held back, with why.

        Hidden files, and those that nbgrader's `ignore` and `include` leave out, are in neither.
        """
        self._refuse_scratch_notebooks()
        ignored = ignore_patterns([*self._directory.ignore, ".*"], self._directory.include)
        notebooks = [master.path.name for master in self._masters]
        reasons: dict[Path, str | None] = {}
        for parent, folders, names in os.walk(folder, followlinks=True):
            skipped = {*ignored(parent, folders + names), *notebooks * (parent == str(folder))}
            folders[:] = sorted(set(folders) - skipped)
            paths = (Path(parent, name) for name in sorted(set(names) - skipped))
            reasons |= {path: self.reason(path) for path in paths if path.is_file()}
        public = [path for path, reason in reasons.items() if not reason]
        return public, {path: reason for path, reason in reasons.items() if reason}

    def copy_public(self, source: Path, destination: Path) -> list[str]:
        """Copies the files that go out with the notebooks. Returns a line for each held back."""
        public, private = self._sort(source)
        for path in public:
            copy = destination / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        return [
            f"{path.relative_to(source.parent)} was left out: {reason}."
            for path, reason in private.items()
        ]

    def _reason_in_name(self, name: str) -> str | None:
        name = Path(name).name.lower()
        if ".ipynb" in name:
            return "it is a copy of a notebook"
        if BACKUP.fullmatch(name):
            return "it is a backup"
        if name.endswith(EXPORTS) and any(m.name.lower() in name for m in self._masters):
            return "it may be an export of the solutions; if not, give it another name"
        return None

    def _is_in(self, content: bytes) -> bool:
        squeezed = _squeezed(content)
        return any(passage in squeezed for passage in self._passages)

    def _refuse_scratch_notebooks(self) -> None:
        """Refuses a notebook that holds a solution but no nbgrader cells: it would go out as is."""
        for master in self._masters:
            is_plain = all(cell.role is Role.FREE for cell in master.cells)
            if is_plain and self._is_in(
                "\n".join(c.source for c in master.released.cells).encode()
            ):
                raise CourseError(
                    f"{master.path} holds a solution or a hidden test, and has no nbgrader cells "
                    "to hide it in. Move it out of the assignment's folder."
                )


def _hidden_passages(master: Master) -> Iterator[str]:
    """Each run of lines that students' copies lack, and each cell that has one, undelimited."""
    for cell in master.cells:
        shown = set(cell.released.source.splitlines())
        lines = [
            line
            for line in cell.full.source.splitlines()
            if line.strip() and not re.search(r"(###|===) (BEGIN|END) ", line)
        ]
        runs = ["\n".join(run) for seen, run in groupby(lines, shown.__contains__) if not seen]
        # Nothing is given away by a run that the students' notebook has somewhere else.
        released = "\n".join(each.source for each in master.released.cells) if runs else ""
        if runs := [run for run in runs if run not in released]:
            yield from (*runs, "\n".join(lines))


def _squeezed(content: bytes) -> bytes:
    """The letters and digits, which are the same in a script, in JSON and in UTF-16."""
    return content.replace(b"\\n", b"").translate(None, PUNCTUATION)


def _archived(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in a zip or tar archive. Nothing for any other file."""
    with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            yield name, archive.open(name).read(LARGEST_SEARCH)
    with suppress(tarfile.TarError, EOFError), tarfile.open(path) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            if file := tar.extractfile(member):
                yield member.name, file.read(LARGEST_SEARCH)
