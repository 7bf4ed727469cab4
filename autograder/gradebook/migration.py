"""Migrates a gradebook of format 1, or of stock nbgrader, by adding a record for each grade.

Format 1 kept each result in `autograded/`, as `result.json`. Its fingerprint was two digests:
of the edition (tests, checks, secret, limits, grader and libraries, all in one), and of the work.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from itertools import chain, product
from pathlib import Path

import click
from nbgrader import api
from sqlalchemy import make_url, text

from autograder.course import SECRET_FILE, Course
from autograder.course.folder import sqlite_url
from autograder.errors import CourseError
from autograder.files import digest_of, whole_file
from autograder.gradebook.fingerprint import Fingerprint, Fingerprints, code_digest, work_digest
from autograder.gradebook.hand_marks import bases_of
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.results import RESULT_FILE, CellResult, SubmissionResult
from autograder.gradebook.tables import Base, Bases, GradeRecord
from autograder.notebooks.answers import find_answers
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.reading import ANY_SIZE, Unreadable, read_cells
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.repair import repair
from autograder.notebooks.roles import Role
from autograder.notebooks.selection import Selection, files_in, select_notebooks
from autograder.notebooks.status import Status

# nbgrader has no index on these, so each look-up would read the whole class's rows.
INDEXED = (
    ("grade", "notebook_id"),
    ("comment", "notebook_id"),
    ("submitted_notebook", "assignment_id"),
    ("submitted_assignment", "student_id"),
)
# What went into an edition in format 1, besides the course's own files.
OLD_GRADERS = (
    "dc827ea039d7dfec6e6786145ee5bb822a4d3817a9cb676c4d8e96365d86603d",  # in a checkout
    "1cf4186927e0066aa75c27700e9bf92520e951ed2dbde64c1b5957a461fc5c09",  # installed
)
OLD_HELPERS = "cb0dd105b4c966fbf8876bfed70e50c48138edbba8f3b6cdc5deddf7bbc5413d"
OLD_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")
OLD_LIMITS = {
    **{"cell_seconds": 30, "submission_seconds": 900, "memory_mb": 2048},
    **{"processes": 32, "disk_mb": 256, "notebook_mb": 50},
}
LONGEST_TIMEOUT = 1800  # the whole numbers of seconds up to this are tried as `--timeout`


def back_up(course: Course, doing: str) -> None:
    """Copies an SQLite gradebook into backups/. Another database is its owner's to back up."""
    url = make_url(course.directory.db_url)
    if url.get_backend_name() == "sqlite":
        copy = course.backups() / f"gradebook-{datetime.now(UTC):%Y-%m-%dT%H-%M-%S.%f}.db"
        _copy_database(Path(url.database or ""), copy)
        click.echo(f"{doing}. The gradebook was first copied to {copy}.", err=True)


def fetch_stranded_gradebook(course: Course) -> None:
    """Copies in the gradebook that format 1 made elsewhere if the path had a `?` or a `%`."""
    inside = course.root / "gradebook.db"
    stranded = Path(make_url(f"sqlite:///{inside}").database or "")
    if course.directory.db_url == sqlite_url(course.root) and stranded != inside:
        with suppress(sqlite3.DatabaseError):
            if stranded.is_file():
                _copy_database(stranded, inside)
                click.echo(f"Copied the gradebook in from {stranded}. Delete that one.", err=True)


def _copy_database(source: Path, copy: Path) -> None:
    with (
        whole_file(copy) as draft,
        closing(sqlite3.connect(source)) as original,
        closing(sqlite3.connect(draft)) as backup,
    ):
        original.backup(backup)


def add_tables(gradebook: api.Gradebook) -> None:
    """Adds our tables, empty, and the indexes, unless they are there."""
    with gradebook.engine.begin() as connection:
        Base.metadata.create_all(connection)
        for table, column in INDEXED if gradebook.engine.name == "sqlite" else ():
            index = f"CREATE INDEX IF NOT EXISTS ix_{table}_{column} ON {table} ({column})"
            connection.execute(text(index))


def old_records(course: Course, gradebook: api.Gradebook) -> Iterator[GradeRecord]:
    """A record for each submission of which `autograded/` still tells anything."""
    for assignment in gradebook.db.query(api.Assignment):
        old = _OldAssignment(course, assignment.name)
        yield from filter(None, map(old.record, assignment.submissions))


class _OldAssignment:
    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name
        self._on_file = Fingerprints(course, name)
        self._ledger = Ledger.load(course, name)

    def record(self, submission: api.SubmittedAssignment) -> GradeRecord | None:
        student = submission.student_id
        folder = self._course.autograded(student, self._name)
        result, fingerprint = SubmissionResult(Status.ERROR), Fingerprint()
        if (path := folder / RESULT_FILE).is_file():
            with suppress(ValueError):  # a power cut can leave it empty
                stored = json.loads(path.read_bytes())
                if not isinstance(stored["fingerprint"], str):
                    return None  # a later grading's, beside a gradebook that was restored
                result = SubmissionResult.from_dict(stored)
                fingerprint = self._fingerprint(stored["fingerprint"], path)
        replaced = self._ledger.replaced(student).glob("*")
        versions = chain([self._course.submitted(student, self._name)], replaced)
        if graded := next((v for v in versions if work_digest(v) == fingerprint.work), None):
            bases = self._bases_in_work(graded, result)
        else:
            bases = self._bases_in_graded_notebooks(folder, result, submission)
        if not (fingerprint.work or bases):
            return None
        return GradeRecord(
            submission_id=submission.id,
            result=result,
            fingerprint=fingerprint,
            unreported=[],
            bases=bases,
        )

    def _fingerprint(self, stored: str, result_file: Path) -> Fingerprint:
        """Today's fingerprint, if the course's side is unchanged since the result was stored.

        The edition proves that if it can be computed again. Libraries are often upgraded with
        the package, and then the files' dates must do.
        """
        edition, _, work = stored.partition(":")
        fingerprint = replace(self._on_file.shared, work=work)
        if edition in self._editions:
            return replace(fingerprint, timeout=self._editions[edition])
        if self._last_edited > result_file.stat().st_mtime:
            return replace(fingerprint, tests="")
        return fingerprint

    @cached_property
    def _editions(self) -> dict[str, float | None]:
        """The editions that the course's files give today, each with its `--timeout`."""
        course, found = self._course, {}
        if not self._masters:
            return {}
        source = course.source(self._name)
        given = {name: course.config.Grading.get(name, most) for name, most in OLD_LIMITS.items()}
        middle = *map(version, OLD_LIBRARIES), digest_of(source, files_in(source))
        secret, checks = course.secret, code_digest(course.root / "checks")
        timeouts = (*map(float, range(1, LONGEST_TIMEOUT + 1)), None)
        for timeout, sandbox, grader in product(timeouts, (True, False), OLD_GRADERS):
            limits = given | ({"cell_seconds": timeout} if timeout else {})
            listed = ", ".join(f"{name}={most!r}" for name, most in limits.items())
            parts = (
                f"({secret!r}, Limits({listed}), {sandbox})",
                *middle,
                grader,
                OLD_HELPERS,
                checks,
            )
            found[hashlib.sha256("\n".join(parts).encode()).hexdigest()] = timeout
        return found

    @cached_property
    def _last_edited(self) -> float:
        root = self._course.root
        files = [*files_in(self._course.solutions / self._name), *files_in(root / "checks")]
        return max((path.stat().st_mtime for path in (*files, *root.glob(SECRET_FILE))), default=0)

    @cached_property
    def _masters(self) -> list[Master]:
        """The assignment's notebooks, or none if it was dropped or can't be read."""
        with suppress(CourseError):
            return load_masters(self._course, self._name)
        return []

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self._course.solutions)

    def _bases_in_work(self, folder: Path, result: SubmissionResult) -> Bases:
        if result.status is not Status.GRADED or not self._masters:
            return {}
        selection = select_notebooks(files_in(folder), self._masters, self._recogniser, ANY_SIZE)
        return bases_of(find_answers(selection, self._masters, folder), result)

    def _bases_in_graded_notebooks(
        self, folder: Path, result: SubmissionResult, submission: api.SubmittedAssignment
    ) -> Bases:
        """The answers that markers saw, read from the graded notebooks.

        This is for work that stock nbgrader graded, or that has been overwritten since.
        """
        selection = Selection()
        for master in self._masters:
            with suppress(Unreadable):
                cells = read_cells(folder / master.path.name, ANY_SIZE)
                cells = [cell for cell in cells if "For markers only" not in cell.source]
                selection.notebooks[master.name] = repaired = repair(cells, master)
                for one in repaired.cells:  # format 1 turned some questions into HTML
                    one.written = one.cell.source if one.role is Role.LOCKED else one.written
        shown = [master for master in self._masters if master.name in selection.notebooks]
        if not result.notebooks:
            result = _result_in_gradebook(submission, shown)
        return bases_of(find_answers(selection, shown, folder), result)


def _result_in_gradebook(
    submission: api.SubmittedAssignment, masters: list[Master]
) -> SubmissionResult:
    """The automatic marks and the points, as nbgrader's own tables have them."""
    tests = {(m.name, c.grade_id) for m in masters for c in m.cells if c.role is Role.TEST}
    notebooks = {
        notebook.name: {
            grade.name: CellResult(
                grade.auto_score,
                grade.max_score,
                is_written=(notebook.name, grade.name) not in tests,
            )
            for grade in notebook.grades
        }
        for notebook in submission.notebooks
    }
    return SubmissionResult(Status.GRADED, notebooks=notebooks)
