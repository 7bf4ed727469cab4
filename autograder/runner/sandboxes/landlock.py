"""A sandbox that needs no privilege and no namespace: Landlock for files, seccomp for the rest."""

import contextlib
import ctypes
import os
import socket
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.runner.limits import Confinement
from autograder.runner.sandboxes.base import call
from autograder.runner.sandboxes.consent import Consent
from autograder.runner.sandboxes.paths import MACHINE_FACTS
from autograder.runner.sandboxes.semaphores import use_unnamed_semaphores
from autograder.runner.sandboxes.shared_machine import SharedMachineSandbox
from autograder.runner.sandboxes.syscalls import shared_machine_filter

# From <linux/landlock.h>.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION, PATH_BENEATH = 1, 1
WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 14
EVERYTHING = (1 << 15) - 1
OLDEST_VERSION = 3  # before it, any readable file could be truncated
FACTS = ("/proc/self", *MACHINE_FACTS)


class LandlockSandbox(SharedMachineSandbox):
    name = "landlock"

    def __init__(self, confinement: Confinement, scratch: str) -> None:
        super().__init__(confinement, scratch)
        if _landlock(CREATE_RULESET, None, 0, ASK_VERSION) < OLDEST_VERSION:
            raise OSError("it needs Linux 6.2 or later")
        hidden = {Path(path).resolve() for path in self._hidden}
        self._rules = dict(
            rule for path in self._visible for rule in _reading(Path(path).resolve(), hidden)
        )
        self._rules[os.devnull] = READ_FILE | WRITE_FILE | TRUNCATE
        self._consent_filter = shared_machine_filter(notify=True)

    @contextlib.contextmanager
    def prepared(self) -> Iterator[None]:
        self._keep_orphans()
        self._supervisor_end, self._runner_end = socket.socketpair()
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            self._writable = [folder]
            yield

    def watch(self, runner: int, lifeline: socket.socket) -> bool:
        self._runner_end.close()
        listeners = socket.recv_fds(self._supervisor_end, 1, 1)[1]
        consents = {
            number: Consent(number, runner, self._limits.processes).answer for number in listeners
        }
        return self._watch(lifeline, consents)

    def _isolate(self) -> None:
        home, temporary = (Path(self._writable[0], name) for name in ("home", "tmp"))
        for folder in (home, temporary):
            folder.mkdir()
        os.chdir(home)
        os.environ["TMPDIR"] = str(temporary)
        use_unnamed_semaphores()
        self._hand_over_listener()  # its filter also sets no_new_privs, which Landlock needs
        facts = dict(rule for path in FACTS for rule in _reading(Path(path), set()))
        _restrict(self._rules | facts | {self._writable[0]: EVERYTHING})

    def _hand_over_listener(self) -> None:
        """Loads the filter that asks for consent, and gives its only listener to the supervisor."""
        os.close(listener := os.dup(self._runner_end.fileno()))  # the lowest free number
        self._consent_filter.load()
        socket.send_fds(self._runner_end, [b"."], [listener])
        os.close(listener)
        self._runner_end.close()
        self._supervisor_end.close()


def _reading(path: Path, hidden: set[Path]) -> Iterator[tuple[str, int]]:
    """Rules to read all of `path` but `hidden`. Landlock can only allow, so they name the rest."""
    if any(path in secret.parents for secret in hidden):
        yield str(path), READ_DIR
        for child in path.iterdir():
            if child not in hidden and not child.is_symlink():
                yield from _reading(child, hidden)
    elif path.exists():
        yield str(path), READ_FILE | READ_DIR * path.is_dir()


def _restrict(rules: dict[str, int]) -> None:
    ruleset = _landlock(CREATE_RULESET, struct.pack("Q", EVERYTHING), 8, 0)
    for path, rights in rules.items():
        with contextlib.suppress(FileNotFoundError):
            target = os.open(path, os.O_PATH)
            _landlock(ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
            os.close(target)
    _landlock(RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _landlock(*arguments: int | bytes | None) -> int:
    return call("syscall", *(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
