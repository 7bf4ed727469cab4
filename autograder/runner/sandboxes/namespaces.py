"""A sandbox of the kernel's namespaces: its own file system, process table and network."""

import contextlib
import ctypes
import errno
import os
import resource
from collections.abc import Iterator
from pathlib import Path

from autograder.runner.sandboxes.base import HOME, MAX_FILES, NEARLY_ALL, LinuxSandbox, call

# CLONE_NEWNS, NEWIPC, NEWUSER, NEWPID and NEWNET, from <linux/sched.h>.
NAMESPACES = 0x00020000 | 0x08000000 | 0x10000000 | 0x20000000 | 0x40000000
MS_RDONLY, MS_NOSUID, MS_NODEV, MS_NOEXEC = 1, 2, 4, 8
MS_BIND, MS_REC, MS_PRIVATE = 1 << 12, 1 << 14, 1 << 18
SYS_MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE = 442, -100, 0x8000
NOBODY = 65534


class NamespaceSandbox(LinuxSandbox):
    name = "namespaces"

    @contextlib.contextmanager
    def prepared(self) -> Iterator[None]:
        """Enters new namespaces. This process's next child is the first in its own PID space."""
        uid, gid = os.geteuid(), os.getegid()
        if uid == 0:
            _forgo_roots_exemption()
        call("unshare", NAMESPACES)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")
        yield

    def _isolate(self) -> None:
        self._build_root()
        os.chroot(self._scratch)
        os.chdir(HOME)
        self._limit(resource.RLIMIT_NPROC, self._limits.processes + 1)  # the supervisor counts too

    def _is_out_of_processes(self) -> bool:
        most = self._limits.processes - 1
        # Listing processes is slow, and needless until enough have been started.
        with open("/proc/loadavg", "rb", buffering=0) as load:
            if int(load.read().split()[-1]) < most:
                return False
        others = sum(name.isdigit() for name in os.listdir("/proc")) - 1
        return others + len(os.listdir("/proc/self/task")) >= most

    def _is_out_of_disk(self) -> bool:
        disk = os.statvfs("/")
        return disk.f_bavail < (1 - NEARLY_ALL) * disk.f_blocks or disk.f_favail == 0

    def _build_root(self) -> None:
        """Mounts an empty, size-limited memory disk, with the libraries read-only inside."""
        root = self._scratch
        self._mount("none", "/", "", MS_REC | MS_PRIVATE)
        read_only = (ctypes.c_uint64 * 4)(MS_RDONLY | MS_NOSUID)
        arguments = AT_FDCWD, b"/", AT_RECURSIVE, read_only, ctypes.c_size_t(32)
        call("syscall", SYS_MOUNT_SETATTR, *arguments)
        size = f"size={self._limits.disk_mb}m,nr_inodes={MAX_FILES}"
        self._mount("tmpfs", root, "tmpfs", MS_NOSUID | MS_NODEV, size)
        for folder in (HOME, "/tmp", "/dev/shm", "/proc"):
            os.makedirs(root + folder)
            os.chmod(root + folder, 0o777)
        for path in self._visible:
            os.makedirs(
                root + (path if os.path.isdir(path) else os.path.dirname(path)), exist_ok=True
            )
            if not os.path.isdir(path):
                Path(root + path).touch()
            self._mount(path, root + path, "", MS_BIND | MS_REC)
        for path in self._hidden:
            self._mount("tmpfs", root + path, "tmpfs", MS_RDONLY)
        self._mount("proc", f"{root}/proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC)

    def _mount(self, source: str, target: str, kind: str, flags: int, options: str = "") -> None:
        names = map(os.fsencode, (source, target, kind))
        call("mount", *names, ctypes.c_ulong(flags), options.encode())


def _forgo_roots_exemption() -> None:
    """The kernel applies no process limit to a process whose real user is root."""
    try:
        os.setresuid(NOBODY, 0, 0)
    except OSError as error:
        if error.errno != errno.EINVAL:  # root of a one-user container, who has no exemption
            raise
