"""Digests that tell whether a stored result still stands."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from autograder.course import MATERIAL, PACKAGE, Course
from autograder.course.settings import RunSettings
from autograder.notebooks.selection import files_in

LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")
LARGEST_READ = 2**28  # past every limit, so the size alone decides the result


def edition(course: Course, assignment: str, settings: RunSettings) -> str:
    """Changes with the tests, the checks, the grader, the secret, the limits or the libraries."""
    source = course.source(assignment)
    code = (PACKAGE, MATERIAL / "book", course.root / "checks")
    parts = [
        repr((settings.secret, settings.confinement.limits, settings.confinement.sandbox)),
        *map(version, LIBRARIES),
        _digest(source, files_in(source)),
        *(_digest(folder, _code_and_evidence(folder)) for folder in code),
    ]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def fingerprint(folder: Path, edition: str) -> str:
    files = [*files_in(folder), *folder.glob("timestamp.txt")]
    return f"{edition}:{_digest(folder, files)}"


def _code_and_evidence(folder: Path) -> list[Path]:
    return sorted([*folder.rglob("*.py"), *folder.rglob("*.npz")])


def _digest(folder: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        try:
            size = path.stat().st_size
            content = path.read_bytes() if size < LARGEST_READ else b""
        except OSError:  # grading reports it
            size, content = -1, b""
        digest.update(ascii((str(path.relative_to(folder)), size)).encode())
        digest.update(content)
    return digest.hexdigest()
