"""The files that a runner may read, and the private ones that lie among them."""

import os
import site
import sys
from pathlib import Path

import numpy

from autograder.runner.limits import Confinement

SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/dev/null", "/dev/zero", "/dev/urandom"),
)
MACHINE_FACTS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")


def outermost(paths: set[Path]) -> list[str]:
    return sorted(str(path) for path in paths if not paths.intersection(path.parents))


def visible_paths(confinement: Confinement) -> list[str]:
    """The paths that a runner may read. Not all of sys.path, which may hold the solutions."""
    paths = {
        *(Path(path) for path in (*SYSTEM, *confinement.readable, *site.getsitepackages())),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        Path(os.__file__).parent,
        *(Path(path) for name in confinement.preload for path in package_paths(name)),
        *(Path(path) for path in sys.path if path == site.getusersitepackages()),
        Path(numpy.__file__).parents[1],
    }
    return outermost({path for path in paths if path.exists()})


def package_paths(module: str) -> list[str]:
    return getattr(sys.modules[module.partition(".")[0]], "__path__", [])


def hidden_paths(confinement: Confinement, visible: list[str]) -> list[str]:
    """The paths to mask, where the course or a copy of this package would show through."""
    private = {Path(path) for path in (*confinement.private, str(Path(__file__).parents[2]))}
    for path in visible:
        private.update(
            Path(path).glob("autograder"), Path(path).glob("python*/*-packages/autograder")
        )
    return outermost(
        {
            Path(path) / secret.resolve().relative_to(Path(path).resolve())
            for secret in private
            for path in visible
            if secret.is_dir() and Path(path).resolve() in secret.resolve().parents
        }
    )
