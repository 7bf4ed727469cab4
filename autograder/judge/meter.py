"""Charges a runner for the time it computes or sleeps, but not for waiting its turn on a core."""

import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from autograder.runner.limits import MB

TICK = 0.25  # a sample reads the whole process table
RUNNABLE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Meter:
    """Samples the supervisor's descendants, at most once a tick, so quick work costs nothing."""

    def __init__(self, supervisor: int) -> None:
        self._supervisor = supervisor
        self.memory_mb = 0.0
        self.resume()

    def resume(self) -> None:
        """Starts a new stretch of work: what ran before it is not charged to it."""
        self._sampled = time.monotonic()
        self._cpu: dict[int, float] | None = None

    @property
    def seconds_to_next_sample(self) -> float:
        return self._sampled + TICK - time.monotonic()

    def charge(self, judge_is_waiting: Callable[[], bool]) -> float:
        """The seconds used since the last charge.

        Sleep counts only while the judge is waiting for the runner. At other times the runner
        sleeps because it waits for the judge, which on a busy machine is most of the time.
        """
        if self.seconds_to_next_sample > 0:
            return 0
        self._sampled = time.monotonic()
        cpu, runnable, memory = {}, False, 0
        processes = self._processes()
        for process in processes:
            with suppress(psutil.Error):
                times = process.cpu_times()
                cpu[process.pid] = sum(times[:4])  # its own, and its finished children's
                memory += self._memory(process) if len(processes) > 1 else process.memory_info().rss
                runnable = runnable or _is_runnable(process)
        before, self._cpu = self._cpu or cpu, cpu
        self.memory_mb = memory / MB
        used = max(sum(cpu.values()) - sum(before.values()), 0)
        return max(used, TICK) if not runnable and judge_is_waiting() else used

    def _memory(self, process: psutil.Process) -> int:
        """The bytes of one of several forks, counting once what they share."""
        try:
            sizes = process.memory_full_info()
            return getattr(sizes, "pss", sizes.rss)
        except psutil.AccessDenied:  # another user's: leave out what it inherited from the server
            own, inherited = process.memory_info(), psutil.Process(self._supervisor).memory_info()
            return max(own.rss - own.shared - (inherited.rss - inherited.shared), 0)

    def _processes(self) -> list[psutil.Process]:
        try:
            return psutil.Process(self._supervisor).children(recursive=True)
        except psutil.Error:
            return []


def _is_runnable(process: psutil.Process) -> bool:
    if not psutil.LINUX:
        return process.status() in RUNNABLE
    return any(psutil.Process(thread.id).status() in RUNNABLE for thread in process.threads())
