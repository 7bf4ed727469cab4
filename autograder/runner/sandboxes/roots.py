"""Folders that hold only the libraries, for a chroot. They are made of hard links, and kept.

Nothing can be mounted, so each runner at work needs a whole folder, for a /tmp of its own.
"""

import contextlib
import fcntl
import hashlib
import itertools
import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from autograder.runner.sandboxes.base import HOME
from autograder.runner.sandboxes.paths import MACHINE_FACTS, outermost, package_paths

PATIENCE = 0.5  # seconds to wait for a folder that is being cleared, before making another
WRITABLE = (HOME, "/tmp", "/dev")  # made afresh for each runner
KEPT = "/kept"  # holds the libraries that belong in those
USUAL_FILE = stat.S_IROTH  # of the rights that others have: not secret, and not writable


class Roots:
    def __init__(self, visible: list[str], hidden: list[str], preload: Sequence[str]) -> None:
        self._visible, self._hidden = visible, {os.path.realpath(path) for path in hidden}
        self._cache = user_cache_path("clustering-course") / "roots"
        self._cache.mkdir(0o700, parents=True, exist_ok=True)
        if os.statvfs(self._cache).f_flag & os.ST_NOEXEC:
            raise OSError(f"libraries can't be loaded from {self._cache}")
        inside = [p for p in sys.path if any(map(Path(p).is_relative_to, visible))]
        packages = {path for name in preload for path in package_paths(name)}
        watched = sorted({*visible, *inside, *packages, __file__})
        state = visible, hidden, [_listing(Path(path)) for path in watched]
        self._edition = hashlib.sha256(ascii(state).encode()).hexdigest()

    @contextlib.contextmanager
    def borrowed(self) -> Iterator[tuple[int, Path]]:
        """The number and path of a folder that nobody else is using, brought up to date."""
        number, self.lock = self._lock_one()
        with self.lock:
            root, stamp = self._cache / str(number) / "root", self._cache / str(number) / "edition"
            if not stamp.is_file() or stamp.read_text() != self._edition:
                shutil.rmtree(root.parent, ignore_errors=True)
                self._fill(root)
                stamp.write_text(self._edition)
            yield number, root

    def _lock_one(self) -> tuple[int, BinaryIO]:
        deadline = time.monotonic() + PATIENCE
        while True:
            for number in itertools.count():
                path = self._cache / f"{number}.lock"
                if number and not path.with_suffix("").exists() and time.monotonic() < deadline:
                    break
                lock = path.open("wb")
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return number, lock
                lock.close()
            time.sleep(0.002)

    def _fill(self, root: Path) -> None:
        mask = os.umask(0o022)
        for folder in ("home", "proc/self"):
            (root / folder).mkdir(parents=True)
        for path in (*MACHINE_FACTS, "/proc/self/maps"):  # threadpoolctl reads the last
            shutil.copyfile(path, f"{root}{path}")
        for path in outermost({Path(path).resolve() for path in self._visible}):
            os.makedirs(os.path.dirname(f"{root}{path}"), exist_ok=True)
            self._link(path, f"{root}{path}")
        for path in (path for path in self._visible if not os.path.lexists(f"{root}{path}")):
            os.makedirs(os.path.dirname(f"{root}{path}"), exist_ok=True)
            os.symlink(os.path.realpath(path), f"{root}{path}")
        for folder in (folder for folder in WRITABLE if os.path.exists(f"{root}{folder}")):
            os.makedirs(os.path.dirname(f"{root}{KEPT}{folder}"), exist_ok=True)
            os.rename(f"{root}{folder}", f"{root}{KEPT}{folder}")
        os.umask(mask)

    def _link(self, source: str, target: str) -> None:
        mode = os.lstat(source).st_mode
        if stat.S_ISLNK(mode):
            os.symlink(os.readlink(source), target)
        elif stat.S_ISDIR(mode) and source not in self._hidden:
            os.mkdir(target)
            for name in os.listdir(source):
                self._link(f"{source}/{name}", f"{target}/{name}")
        elif stat.S_ISREG(mode):
            try:
                if mode & (stat.S_IROTH | stat.S_IWOTH) != USUAL_FILE:
                    raise PermissionError
                os.link(source, target)
            except OSError:  # or it is on another disk
                shutil.copyfile(source, target)
                shutil.copystat(source, target)  # compiled modules are checked by their times
                os.chmod(target, 0o644)


def _listing(path: Path) -> list[object]:
    """What changes when a package is installed or edited here, and not when an image is copied."""
    entries = sorted(path.iterdir()) if path.is_dir() else [path]
    return [
        (entry.name, entry.stat().st_size, int(entry.stat().st_mtime))
        if entry.is_file()
        else entry.name
        for entry in entries
        if entry.name != "__pycache__"
    ]
