"""What every kind of sandbox does: resource limits, no privileges, and the seccomp filter."""

import contextlib
import ctypes
import os
import resource
import signal
import socket
import tempfile
from collections.abc import Iterator

import psutil

from autograder.runner.limits import MB, Confinement
from autograder.runner.sandboxes.paths import hidden_paths, visible_paths
from autograder.runner.sandboxes.syscalls import syscall_filter

PR_SET_PDEATHSIG, CAPABILITY_VERSION_3 = 1, 0x20080522
MAX_FILES, MAX_OPEN_FILES = 10_000, 256
NEARLY_ALL = 0.9
HOME = "/home/student"


class Sandbox:
    """One confinement, planned in the warm server and carried out in its forks."""

    name: str

    def __init__(self, confinement: Confinement, scratch: str) -> None:
        self._limits, self._scratch = confinement.limits, scratch

    def prepared(self) -> contextlib.AbstractContextManager[object]:
        """In the supervisor: makes ready for one runner, and clears up after it."""
        raise NotImplementedError

    def enter(self) -> None:
        """In the runner: confines this process, and moves to its empty home folder."""

    def watch(self, runner: int, lifeline: socket.socket) -> bool:
        """In the supervisor: guards the runner until the judge speaks. False if its disk fills."""
        return True

    def exhausted(self) -> str | None:
        """In the runner: what has nearly run out, so that the cell to blame can be dropped."""
        return None


class Unconfined(Sandbox):
    name = "none"

    @contextlib.contextmanager
    def prepared(self) -> Iterator[None]:
        with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
            yield


class LinuxSandbox(Sandbox):
    def __init__(self, confinement: Confinement, scratch: str) -> None:
        super().__init__(confinement, scratch)
        self._visible = visible_paths(confinement)
        self._hidden = hidden_paths(confinement, self._visible)
        self._filter = syscall_filter()
        self._warm_bytes = psutil.Process().memory_info().data

    def enter(self) -> None:
        self._sizes = os.open("/proc/self/statm", os.O_RDONLY)  # /proc may be out of reach later
        self._isolate()
        self._limit(resource.RLIMIT_DATA, self._warm_bytes + self._limits.memory_mb * MB)
        self._limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
        self._limit(resource.RLIMIT_CORE, 0)
        call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3), (ctypes.c_uint32 * 6)())
        call("prctl", PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        self._filter.load()
        self._first_bytes = self._data_bytes()

    def exhausted(self) -> str | None:
        try:
            if self._data_bytes() - self._first_bytes > NEARLY_ALL * self._limits.memory_mb * MB:
                return "memory"
            os.close(os.dup(self._sizes))
            if self._is_out_of_processes():
                return "processes"
            return "disk" if self._is_out_of_disk() else None
        except MemoryError:
            return "memory"
        except OSError:
            return "open files"

    def _isolate(self) -> None:
        """Puts the machine's files and processes out of reach, in this kind's own way."""
        raise NotImplementedError

    def _is_out_of_processes(self) -> bool:
        raise NotImplementedError

    def _is_out_of_disk(self) -> bool:
        raise NotImplementedError

    def _data_bytes(self) -> int:
        return int(os.pread(self._sizes, 200, 0).split()[5]) * resource.getpagesize()

    @staticmethod
    def _limit(kind: int, most: int) -> None:
        resource.setrlimit(kind, (most, most))


_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: object) -> int:
    """Calls a function of the C library, and raises OSError if it fails."""
    if (result := getattr(_libc, name)(*arguments)) == -1:
        code = ctypes.get_errno()
        raise OSError(code, f"{name}: {os.strerror(code)}")
    return result
