"""What a sandbox must do for itself when it has no process table or memory disk of its own."""

import contextlib
import ctypes
import os
import resource
import select
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import psutil

from autograder.runner.limits import MB
from autograder.runner.sandboxes.base import MAX_FILES, NEARLY_ALL, LinuxSandbox, call

PR_SET_CHILD_SUBREAPER = 36
TICK = 0.2  # seconds between the supervisor's looks at the disk


class SharedMachineSandbox(LinuxSandbox):
    """Its runner writes to real folders, which the supervisor measures."""

    _writable: list[str]  # as this process sees them
    _has_forked = False

    def _keep_orphans(self) -> None:
        """In the supervisor: makes every process of the runner's stay its descendant."""
        call("prctl", PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))

    def enter(self) -> None:
        self._limit(resource.RLIMIT_FSIZE, self._limits.disk_mb * MB)
        os.register_at_fork(before=lambda: setattr(self, "_has_forked", True))
        super().enter()

    def watch(self, runner: int, lifeline: socket.socket) -> bool:
        return self._watch(lifeline, {})

    def _watch(self, lifeline: socket.socket, handlers: Mapping[int, Callable[[], bool]]) -> bool:
        """Also calls each descriptor's handler when it is readable, until that returns False."""
        waiting, due = [lifeline.fileno(), *handlers], time.monotonic() + TICK
        while True:
            for ready in select.select(waiting, [], [], max(due - time.monotonic(), 0))[0]:
                if ready not in handlers:
                    return True
                if not handlers[ready]():
                    waiting.remove(ready)
            if time.monotonic() >= due:
                with self._as_runners_user():
                    unlinked = _unlinked_bytes()
                if self._disk_share(unlinked) > 1:
                    return False
                due = time.monotonic() + TICK

    def _as_runners_user(self) -> contextlib.AbstractContextManager[object]:
        return contextlib.nullcontext()

    def _is_out_of_processes(self) -> bool:
        if self._has_forked or threading.active_count() > 1:
            try:
                (thread := threading.Thread()).start()
                thread.join()
            except RuntimeError:
                return True
        return False

    def _is_out_of_disk(self) -> bool:
        return self._disk_share() > NEARLY_ALL

    def _disk_share(self, size: int = 0) -> float:
        """The share of its bytes or files that the runner has used; infinite if unknown."""
        count = 0
        try:
            for count, status in enumerate(_statuses(self._writable), 1):
                size += status.st_size
                if count > MAX_FILES:
                    break
        except OSError:
            return float("inf")
        return max(size / (self._limits.disk_mb * MB), count / MAX_FILES)


def _statuses(folders: list[str]) -> Iterator[os.stat_result]:
    """The status of everything under these folders, but for what vanishes meanwhile."""
    pending = list(folders)
    while pending:
        with (
            contextlib.suppress(FileNotFoundError, NotADirectoryError),
            os.scandir(pending.pop()) as entries,
        ):
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                    pending += [entry.path] * entry.is_dir(follow_symlinks=False)


def _unlinked_bytes() -> int:
    """The size of the files that this process's descendants hold open, and no folder lists."""
    sizes = {}
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(OSError):
            for path in Path(f"/proc/{process.pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    if (status := path.stat()).st_nlink == 0:
                        sizes[status.st_dev, status.st_ino] = status.st_size
    return sum(sizes.values())
