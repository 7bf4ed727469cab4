"""Tells, from inside the sandbox, when a runner has nearly used up something that is limited."""

import os

from autograder.runner.limits import MB, Limits

NEARLY_ALL = 0.9


def data_bytes() -> int:
    with open("/proc/self/statm", "rb", buffering=0) as sizes:
        return int(sizes.read().split()[5]) * os.sysconf("SC_PAGE_SIZE")


def exhausted(limits: Limits, warm_bytes: int) -> str | None:
    """What has run out, so that the cell to blame is dropped and later ones don't starve."""
    try:
        if data_bytes() - warm_bytes > NEARLY_ALL * limits.memory_mb * MB:
            return "memory"
        # Listing processes is slow, and needless until enough have been started.
        with open("/proc/loadavg", "rb", buffering=0) as load:
            started = int(load.read().split()[-1])
        if started >= limits.processes - 1:
            others = sum(name.isdigit() for name in os.listdir("/proc")) - 1
            if others + len(os.listdir("/proc/self/task")) >= limits.processes - 1:
                return "processes"
    except MemoryError:
        return "memory"
    except OSError:
        return "open files"
    disk = os.statvfs("/")
    full = disk.f_bavail < (1 - NEARLY_ALL) * disk.f_blocks or disk.f_favail == 0
    return "disk" if full else None
