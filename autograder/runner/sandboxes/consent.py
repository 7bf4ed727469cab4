"""The supervisor's answers to a runner that asks, through seccomp, to signal or to fork.

A runner with its user's own id could otherwise signal the grader, and would share one limit on
processes with everything else that the user runs.
"""

import ctypes
import errno
import fcntl
import os
import select
import signal
import struct
from contextlib import suppress

import psutil

from autograder.runner.sandboxes.syscalls import SIGNAL_ARGUMENTS

# From <linux/seccomp.h>.
RECEIVE, SEND, CONTINUE = 0xC0502100, 0xC0182101, 1
REQUEST, RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")


class Consent:
    def __init__(self, listener: int, runner: int, most_processes: int) -> None:
        import pyseccomp as seccomp  # Linux only

        self._listener, self._runner, self._most = listener, runner, most_processes
        self._count = 1  # at least as many as there are
        self._signal_places = {
            seccomp.resolve_syscall(seccomp.Arch.NATIVE, name): place
            for name, place in SIGNAL_ARGUMENTS.items()
        }

    def answer(self) -> bool:
        """Answers one request. False once nobody is left to ask."""
        poll = select.poll()
        poll.register(self._listener, select.POLLIN)
        if any(events & select.POLLHUP for _, events in poll.poll(0)):
            return False
        with suppress(FileNotFoundError):  # the asker has died, or was interrupted
            fcntl.ioctl(self._listener, RECEIVE, request := bytearray(REQUEST.size))
            token, _, _, number, _, _, *arguments = REQUEST.unpack(request)
            if place := self._signal_places.get(number):
                target, kind = (ctypes.c_int(arguments[n]).value for n in (0, place))
                error = self._signal_error(target, kind)
            else:
                error = self._fork_error()
            fcntl.ioctl(
                self._listener, SEND, RESPONSE.pack(token, 0, -error, 0 if error else CONTINUE)
            )
        return True

    def _signal_error(self, target: int, kind: int) -> int:
        """0 for a signal among the runner's own processes, which can't leave its session."""
        is_everyone = target in (0, -self._runner)
        if kind == signal.SIGKILL and (is_everyone or self._is_runner(target)):
            return errno.EPERM  # or it would seem to have been killed from outside
        with suppress(OSError):
            if is_everyone or (target > 0 and os.getsid(target) == self._runner):
                return 0
        return errno.ESRCH

    def _is_runner(self, target: int) -> bool:
        return os.path.exists(f"/proc/{self._runner}/task/{target}")

    def _fork_error(self) -> int:
        if self._count >= self._most:  # counting is slow, and some will have ended
            self._count = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    self._count += process.num_threads()
        self._count += 1
        return errno.EAGAIN if self._count > self._most else 0
