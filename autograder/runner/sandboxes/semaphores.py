"""Lets multiprocessing work where /dev/shm, which other programs share, is out of bounds."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing.heap
from typing import Any

from autograder.runner.sandboxes.base import call

_memory: list[mmap.mmap] = []


class _UnnamedSemaphore(_multiprocessing.SemLock):
    """A semaphore in memory that only this process's forks share."""

    def __new__(cls, kind: int, value: int, most: int, *_: object) -> Any:
        _memory.append(memory := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        call("sem_init", ctypes.c_void_p(address), 1, value)
        return cls._rebuild(address, kind, most, None)


def use_unnamed_semaphores() -> None:
    vars(_multiprocessing)["SemLock"] = _UnnamedSemaphore
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
