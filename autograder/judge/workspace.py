"""The folder in which test cells run: a copy of the assignment's, which they may write to."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from multiprocessing.util import Finalize
from pathlib import Path

from autograder.files import text_digest
from autograder.runner.substitution import replaced

_copied: dict[Path, tuple[list[object], list[object]]] = {}  # the listings of source and copy


@contextlib.contextmanager
def as_in_a_kernel(source: Path) -> Iterator[None]:
    """Lets tests read the files and import the modules of `source`, and write only to a copy."""
    folder = _fresh_copy(source)
    with (
        contextlib.chdir(folder),
        replaced(os.environ, {"NBGRADER_EXECUTION": "autograde"}),
        replaced(vars(sys), {"path": [str(folder), *sys.path], "dont_write_bytecode": True}),
    ):
        yield


def _fresh_copy(source: Path) -> Path:
    """Copies `source` unless the last copy is untouched.

    The copy keeps its path, since a module that a test has imported remembers it.
    """
    folder = _scratch(os.getpid()) / text_digest(str(source))[:8] / source.name
    listing = _listing(source)
    if _copied.get(folder) != (listing, _listing(folder)):
        shutil.rmtree(folder, ignore_errors=True)
        for parent, _, names in os.walk(source, followlinks=True):
            copy = folder / Path(parent).relative_to(source)
            copy.mkdir(parents=True)
            for name in (name for name in names if Path(parent, name).is_file()):
                shutil.copyfile(Path(parent, name), copy / name)
                os.utime(copy / name, (0, 0))  # so that a write in the same instant shows
        _copied[folder] = listing, _listing(folder)
    return folder


def _listing(folder: Path) -> list[object]:
    found = ((path, path.lstat()) for path in sorted(folder.rglob("*")))
    return [(path, status.st_size, status.st_mtime_ns) for path, status in found]


@cache
def _scratch(_process: int) -> Path:
    """This process's private folder. A pool's workers run finalizers, but not `atexit`."""
    folder = tempfile.mkdtemp(prefix="course-tests-")
    Finalize(None, shutil.rmtree, (folder, True), exitpriority=0)
    return Path(folder)
