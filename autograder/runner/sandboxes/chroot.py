"""A sandbox for root in a container that has neither namespaces nor Landlock.

The runner gets a folder of the libraries as its root, and a user id that nobody else has.
"""

import contextlib
import ctypes
import os
import resource
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.runner.limits import Confinement
from autograder.runner.sandboxes.base import HOME, call
from autograder.runner.sandboxes.roots import KEPT, WRITABLE, Roots
from autograder.runner.sandboxes.shared_machine import SharedMachineSandbox
from autograder.runner.sandboxes.syscalls import shared_machine_filter

DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
PR_SET_DUMPABLE = 4
# Containers share the host's count of each user's processes, so a random id is best. One with only
# 65,536 ids has its own count, and takes from those that distributions leave unused.
RANDOM_IDS, SPARE_IDS = range(10**9, 2 * 10**9), range(65_000, 65_534)


class ChrootSandbox(SharedMachineSandbox):
    name = "chroot"

    def __init__(self, confinement: Confinement, scratch: str) -> None:
        if os.geteuid() != 0:
            raise OSError("it needs root")
        os.chroot("/")  # fails without the right, before the libraries are linked
        super().__init__(confinement, scratch)
        libraries = [path for path in self._visible if path not in DEVICES]
        self._roots = Roots(libraries, self._hidden, confinement.preload)
        self._shared_filter = shared_machine_filter(notify=False)
        self._has_all_ids = Path("/proc/self/uid_map").read_text().split()[2] == str(2**32 - 1)

    @contextlib.contextmanager
    def prepared(self) -> Iterator[None]:
        self._keep_orphans()
        with self._roots.borrowed() as (number, self._root):
            self._user = secrets.choice(RANDOM_IDS) if self._has_all_ids else SPARE_IDS[number]
            self._writable = [f"{self._root}{folder}" for folder in WRITABLE]
            self._clear()  # a supervisor may have been killed
            try:
                self._furnish()
                yield
            finally:
                self._clear()

    def _furnish(self) -> None:
        for folder in WRITABLE:
            os.mkdir(f"{self._root}{folder}", 0o700)
            os.chown(f"{self._root}{folder}", self._user, self._user)
            for kept in Path(f"{self._root}{KEPT}{folder}").glob("*"):
                os.symlink(f"{KEPT}{folder}/{kept.name}", f"{self._root}{folder}/{kept.name}")
        Path(f"{self._root}/dev/shm").mkdir(exist_ok=True)
        os.lchown(f"{self._root}/dev/shm", self._user, self._user)
        for path in DEVICES:
            node = Path(f"{self._root}{path}")
            try:
                os.mknod(node, stat.S_IFCHR, os.stat(path).st_rdev)
                node.open("rb").close()
            except PermissionError:  # an empty file is the nearest thing
                node.unlink(missing_ok=True)
                node.touch()
            node.chmod(0o666)

    def _clear(self) -> None:
        """Moves the runner's folders out first, in case something in them resists removal."""
        if used := list(filter(os.path.lexists, self._writable)):
            rubbish = tempfile.mkdtemp(dir=self._root.parent)
            for number, folder in enumerate(used):
                os.rename(folder, f"{rubbish}/{number}")
            shutil.rmtree(rubbish, ignore_errors=True)

    def _isolate(self) -> None:
        self._roots.lock.close()  # or the runner could unlock its folder for the next to share
        os.chroot(self._root)
        os.chdir(HOME)
        self._writable = list(WRITABLE)
        os.setgroups([])
        os.setresgid(*[self._user] * 3)
        os.setresuid(*[self._user] * 3)
        call("prctl", PR_SET_DUMPABLE, ctypes.c_ulong(1))  # or its open files can't be measured
        self._limit(resource.RLIMIT_NPROC, self._limits.processes)
        self._shared_filter.load()

    @contextlib.contextmanager
    def _as_runners_user(self) -> Iterator[None]:
        """A container's root may not look at another user's open files."""
        call("setfsgid", self._user)
        call("setfsuid", self._user)
        try:
            yield
        finally:
            call("setfsuid", 0)
            call("setfsgid", 0)
