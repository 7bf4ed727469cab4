"""Confines a forked process with the kernel's namespaces, seccomp and resource limits.

Sandboxing tools start a new program, which would throw the warm imports away, so the few
namespace calls are made directly.
"""

import ctypes
import errno
import os
import resource
import signal
import site
import sys
from pathlib import Path

import numpy
import psutil

from autograder.runner.limits import MB, Confinement
from autograder.runner.syscalls import syscall_filter

# CLONE_NEWNS, NEWIPC, NEWUSER, NEWPID and NEWNET, from <linux/sched.h>.
NAMESPACES = 0x00020000 | 0x08000000 | 0x10000000 | 0x20000000 | 0x40000000
MS_RDONLY, MS_NOSUID, MS_NODEV, MS_NOEXEC = 1, 2, 4, 8
MS_BIND, MS_REC, MS_PRIVATE = 1 << 12, 1 << 14, 1 << 18
SYS_MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE = 442, -100, 0x8000
PR_SET_PDEATHSIG, CAPABILITY_VERSION_3 = 1, 0x20080522
NOBODY = 65534
MAX_FILES, MAX_OPEN_FILES = 10_000, 256

HOME = "/home/student"
SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/dev/null", "/dev/zero", "/dev/urandom"),
)


class Sandbox:
    """One confinement, planned in the warm server. `detach` and `enter` run after each fork."""

    def __init__(self, confinement: Confinement, mount_point: str) -> None:
        if sys.platform != "linux":
            raise OSError("it needs Linux")
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._limits = confinement.limits
        self._root = mount_point
        self._visible = _visible_paths(confinement)
        self._hidden = _hidden_paths(confinement, self._visible)
        self._filter = syscall_filter()
        self._warm_bytes = psutil.Process().memory_info().data

    def detach(self) -> None:
        """Enters new namespaces. This process's next child is the first in its own PID space."""
        uid, gid = os.geteuid(), os.getegid()
        if uid == 0:
            _forgo_roots_exemption()
        self._call("unshare", NAMESPACES)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")

    def enter(self) -> None:
        self._build_root()
        os.chroot(self._root)
        os.chdir(HOME)
        for kind, most in (
            (resource.RLIMIT_DATA, self._warm_bytes + self._limits.memory_mb * MB),
            (resource.RLIMIT_NPROC, self._limits.processes + 1),  # the supervisor counts too
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (most, most))
        self._call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3), (ctypes.c_uint32 * 6)())
        self._call("prctl", PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        self._filter.load()

    def _build_root(self) -> None:
        """Mounts an empty, size-limited memory disk, with the libraries read-only inside."""
        root = self._root
        self._mount("none", "/", "", MS_REC | MS_PRIVATE)
        read_only = (ctypes.c_uint64 * 4)(MS_RDONLY | MS_NOSUID)
        arguments = AT_FDCWD, b"/", AT_RECURSIVE, read_only, ctypes.c_size_t(32)
        self._call("syscall", SYS_MOUNT_SETATTR, *arguments)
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
        self._call("mount", *names, ctypes.c_ulong(flags), options.encode())

    def _call(self, name: str, *arguments: object) -> None:
        if getattr(self._libc, name)(*arguments) == -1:
            code = ctypes.get_errno()
            raise OSError(code, f"{name}: {os.strerror(code)}")


def _forgo_roots_exemption() -> None:
    """The kernel applies no process limit to a process whose real user is root."""
    try:
        os.setresuid(NOBODY, 0, 0)
    except OSError as error:
        if error.errno != errno.EINVAL:  # root of a one-user container, who has no exemption
            raise


def _outermost(paths: set[Path]) -> list[str]:
    return sorted(str(path) for path in paths if not paths.intersection(path.parents))


def _visible_paths(confinement: Confinement) -> list[str]:
    """The paths that a runner may read. Not all of sys.path, which may hold the solutions."""
    paths = {
        *(Path(path) for path in (*SYSTEM, *confinement.readable, *site.getsitepackages())),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        Path(os.__file__).parent,
        *(Path(path) for name in confinement.preload for path in _package_paths(name)),
        *(Path(path) for path in sys.path if path == site.getusersitepackages()),
        Path(numpy.__file__).parents[1],
    }
    return _outermost({path for path in paths if path.exists()})


def _package_paths(module: str) -> list[str]:
    return getattr(sys.modules[module.partition(".")[0]], "__path__", [])


def _hidden_paths(confinement: Confinement, visible: list[str]) -> list[str]:
    """The paths to mask, where the course or a copy of this package would show through."""
    private = {Path(path) for path in (*confinement.private, str(Path(__file__).parents[1]))}
    for path in visible:
        private.update(
            Path(path).glob("autograder"), Path(path).glob("python*/*-packages/autograder")
        )
    return _outermost(
        {
            Path(path) / secret.resolve().relative_to(Path(path).resolve())
            for secret in private
            for path in visible
            if secret.is_dir() and Path(path).resolve() in secret.resolve().parents
        }
    )
