"""Digests of all that a grade is made from, which tell whether it still stands."""

import json
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

from autograder.course import MATERIAL, PACKAGE, Course
from autograder.course.settings import RunSettings
from autograder.files import digest_of, text_digest
from autograder.notebooks import roles
from autograder.notebooks.selection import files_in

LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")
# A change in any of these withholds a total. They are stored, so how they are computed is fixed.
CHANGES = {
    "work": "the work that was handed in changed",
    "tests": "the tests or solutions changed",
    "points": "the points changed",
    "checks": "the course's checks changed",
    "secret": "the secret changed",
}


@dataclass(frozen=True)
class Fingerprint:
    """What one result was made from."""

    work: str = ""
    tests: str = ""
    points: str = ""
    checks: str = ""
    secret: str = ""
    # A change in the rest calls for a regrade, but the total stands until then.
    wording: str = ""  # of the questions and rubrics
    grader: str = ""  # this package, its libraries and the sandbox
    limits: dict[str, float] = field(default_factory=dict)
    timeout: float | None = None  # as `--timeout` gave it, which later runs keep to

    def changes_since(self, old: Fingerprint) -> list[str]:
        """What a student or an instructor has changed, in words."""
        now = {part: getattr(self, part) for part in CHANGES}
        return [CHANGES[part] for part in now if now[part] and now[part] != getattr(old, part)]

    def reasons_to_regrade(self, old: Fingerprint) -> list[str]:
        """Every reason why grading now might give another result, in words."""
        others = {
            "the grader or its libraries changed": self.grader != old.grader,
            "a limit was raised": any(self.limits[k] > most for k, most in old.limits.items()),
            "the wording changed": self.wording != old.wording,
        }
        return self.changes_since(old) or [reason for reason, holds in others.items() if holds][:1]


class Fingerprints:
    """The fingerprints of an assignment's submissions as they are on file. Reads each once."""

    def __init__(
        self, course: Course, assignment: str, settings: RunSettings | None = None
    ) -> None:
        """Without `settings`, only the parts that withhold a total are filled in."""
        self._course, self._assignment, self._settings = course, assignment, settings
        self._work: dict[str, str] = {}

    def of(self, student: str) -> Fingerprint:
        if student not in self._work:
            self._work[student] = work_digest(self._course.submitted(student, self._assignment))
        return replace(self.shared, work=self._work[student])

    def edition(self) -> str:
        """One digest of all that the class is graded with."""
        return text_digest(self.shared)

    @cached_property
    def shared(self) -> Fingerprint:
        """The parts that a class has in common. Empty once the assignment is dropped."""
        course, settings = self._course, self._settings
        if self._assignment not in course.assignments:
            return Fingerprint()
        source, notebooks = course.source(self._assignment), course.notebooks(self._assignment)
        around = course.config.IncludeHeaderFooter
        included = [course.root / around[key] for key in ("header", "footer") if around.get(key)]
        read = {path.name: _code_and_points(path) for path in (*notebooks, *included)}
        code = {name: code for name, (code, _) in read.items()}
        beside = [path for path in files_in(source) if path not in notebooks]
        fingerprint = Fingerprint(
            tests=text_digest(code, digest_of(source, beside)),
            points=text_digest([points for _, points in read.values()]),
            checks=digest_of(course.root, _checks_used(course.root / "checks", str(code))),
            secret=text_digest(course.secret),
        )
        if settings is None:
            return fingerprint
        return replace(
            fingerprint,
            wording=text_digest(
                [digest_of(path.parent, [path]) for path in (*notebooks, *included)]
            ),
            grader=text_digest(_grader_digest(), settings.confinement.sandbox),
            limits=asdict(settings.confinement.limits),
            timeout=settings.timeout,
        )


def work_digest(folder: Path) -> str:
    """A digest of a student's files and of when they were handed in."""
    return digest_of(folder, [*files_in(folder), *folder.glob("timestamp.txt")])


def code_digest(folder: Path) -> str:
    """A digest of the modules under `folder`, and of the evidence stored with them."""
    return digest_of(folder, sorted([*folder.rglob("*.py"), *folder.rglob("*.npz")]))


@cache
def _grader_digest() -> str:
    return text_digest(*map(version, LIBRARIES), *map(code_digest, (PACKAGE, MATERIAL / "book")))


def _code_and_points(notebook: Path) -> tuple[list[object], list[object]]:
    """What in an instructor's notebook decides marks: not its prose, outputs or editor's notes."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        code: list[object] = [
            (roles.grade_id(cell), roles.role(cell).name, roles.is_experiment(cell), source)
            for cell in cells
            if cell["cell_type"] == "code" and (source := "".join(cell["source"]).strip())
        ]
        marked = [cell for cell in cells if roles.points(cell) is not None]
        points = [(roles.grade_id(c), roles.role(c).name, roles.points(c)) for c in marked]
        return code, [*points, *(roles.grade_id(c) for c in marked if roles.is_bonus(c))]
    except ValueError, LookupError, TypeError, AttributeError:  # grading says what is wrong
        return [digest_of(notebook.parent, [notebook])], []


def _checks_used(folder: Path, code: str) -> list[Path]:
    """The course's own checks, but for exercises that neither `code` nor another check names."""
    files = files_in(folder)
    modules = {path: path.read_text("utf-8", "replace") for path in files if path.suffix == ".py"}
    unused = {path for path, text in modules.items() if "EXERCISE" in text}
    while True:
        used = "\n".join((code, *(text for path, text in modules.items() if path not in unused)))
        if not (named := {path for path in unused if path.stem in used}):
            return [path for path in files if path not in unused]
        unused -= named
