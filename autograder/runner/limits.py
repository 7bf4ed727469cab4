"""What one submission may use, and what its runner may see."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

MB = 2**20
MAX_PRINTED = 100_000  # characters, by one cell
MAX_CELL_OUTPUT = 5_000_000  # characters of figures and other rich output from one rerun cell
MAX_OUTPUTS = 200
DISK_FULL = 1000  # in place of an exit code, for a runner that its supervisor stopped
SANDBOXES = ("namespaces", "landlock", "chroot")


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30  # for each student cell, and for each test
    submission_seconds: float = 900
    memory_mb: int = 2048
    processes: int = 32  # threads count too
    disk_mb: int = 256
    notebook_mb: int = 50


@dataclass(frozen=True)
class Confinement:
    """How the warm server is to confine a runner."""

    limits: Limits = field(default_factory=Limits)
    sandbox: bool | str = True  # one of SANDBOXES, or True for the first that works
    readable: tuple[str, ...] = ()  # besides Python and its libraries
    private: tuple[str, ...] = ()  # hidden even if they lie inside something readable
    environment: tuple[tuple[str, str], ...] = ()
    preload: tuple[str, ...] = ()  # modules that the server imports; their packages are readable
    is_trusted: bool = False  # the code is the instructor's, and may run where no sandbox works

    def to_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        """Reads all but the environment, which a server is given when it starts."""
        given = json.loads(text)
        lists = {name: tuple(given[name]) for name in ("readable", "private", "preload")}
        return cls(
            Limits(**given["limits"]), given["sandbox"], **lists, is_trusted=given["is_trusted"]
        )
