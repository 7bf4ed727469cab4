"""Starts the warm server, and asks it for runners."""

import os
import site
import socket
import subprocess
import sys

from platformdirs import user_cache_path

from autograder.runner.limits import Confinement

SERVER = "autograder.runner.warm"
INHERITED = ("PYTHONPATH", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMBA")


class WarmServer:
    """Ends when every process that holds it has let go. Forked workers may share one."""

    def __init__(self, environment: dict[str, str], preload: tuple[str, ...]) -> None:
        self.started_with = environment, preload
        self._requests, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", SERVER, str(theirs.fileno()), *preload],
                pass_fds=[theirs.fileno()],
                env=environment,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def connect(self, confinement: Confinement) -> tuple[socket.socket, socket.socket]:
        """A socket to a new runner, and a lifeline: closing that kills the runner."""
        runner, their_runner = socket.socketpair()
        lifeline, their_lifeline = socket.socketpair()
        with their_runner, their_lifeline:
            # Sent first, so that the server never waits for it.
            lifeline.sendall(confinement.to_json() + b"\n")
            theirs = [their_runner.fileno(), their_lifeline.fileno()]
            socket.send_fds(self._requests, [b"."], theirs)
        return runner, lifeline

    def close(self) -> None:
        self._requests.close()


_current: WarmServer | None = None


def warm_server(confinement: Confinement) -> WarmServer:
    """This process's one server. Ask early: it warms up in the background."""
    global _current
    environment = _environment() | dict(confinement.environment)
    if not _current or _current.started_with != (environment, confinement.preload):
        dismiss_server()
        _current = WarmServer(environment, confinement.preload)
    return _current


def dismiss_server() -> None:
    """The next request starts another."""
    global _current
    if _current:
        _current.close()
    _current = None


def _environment() -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in ONE_THREAD},
        "PATH": os.defpath,
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MALLOC_ARENA_MAX": "1",
        "MPLCONFIGDIR": str(user_cache_path("clustering-course") / "matplotlib"),
        "JOBLIB_MULTIPROCESSING": "0",  # joblib's workers are new programs, which can't start
        "NUMBA_CACHE_DIR": ".numba",
        "NBGRADER_EXECUTION": "autograde",
    }
