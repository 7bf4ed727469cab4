"""The supervisor: forks one runner into the sandbox, and kills it when the judge lets go."""

import os
import random
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

import numpy as np

from autograder.runner import wire
from autograder.runner.channel import Channel
from autograder.runner.exhaustion import data_bytes, exhausted
from autograder.runner.limits import Limits
from autograder.runner.sandbox import Sandbox
from autograder.runner.service import Service
from autograder.runner.shell import Shell


def fork(work: Callable[[], None], unwanted: socket.socket) -> int:
    if pid := os.fork():
        return pid
    try:
        unwanted.close()
        work()
    finally:
        os._exit(0)


def announce(judge: socket.socket, problem: str | None) -> None:
    """Sends a runner's first message: why there is no sandbox, or None when it is ready."""
    with suppress(ConnectionError):
        Channel(judge).send(wire.encode(problem))


def supervise(
    judge: socket.socket,
    lifeline: socket.socket,
    shell: Shell,
    sandbox: Sandbox | None,
    limits: Limits,
) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with ExitStack() as cleanup:
        try:
            if sandbox:
                sandbox.detach()
            else:
                os.chdir(cleanup.enter_context(tempfile.TemporaryDirectory()))
        except OSError as error:
            return announce(judge, str(error))
        runner = fork(partial(_run, judge, shell, sandbox, limits), lifeline)
        judge.close()
        with suppress(ConnectionError):
            lifeline.sendall(b"%10d" % os.getpid())
            if lifeline.recv(1):  # the judge asks how the runner died
                lifeline.sendall(b"%10d" % _exit_code(runner))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(runner, signal.SIGKILL)
        with suppress(ChildProcessError):
            if os.waitpid(runner, os.WNOHANG)[0] == 0:
                os.kill(runner, signal.SIGKILL)
                os.waitpid(runner, 0)


def _exit_code(runner: int) -> int:
    """Waits a second for the runner's exit code. 0 if it hung up but lives on."""
    for _ in range(200):
        pid, status = os.waitpid(runner, os.WNOHANG)
        if pid:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.005)
    return 0


def _run(judge: socket.socket, shell: Shell, sandbox: Sandbox | None, limits: Limits) -> None:
    os.setsid()
    try:
        if sandbox:
            sandbox.enter()
    except OSError as error:
        return announce(judge, str(error))
    with open(os.devnull, "r+") as nothing:
        for stream in (0, 1, 2):
            os.dup2(nothing.fileno(), stream)
    os.environ["HOME"] = os.getcwd()
    tempfile.tempdir = None
    sys.path.insert(0, "")
    # Equal work must score equally, even if it draws from the global generators.
    random.seed(0)
    np.random.seed(0)
    announce(judge, None)
    shortage = partial(exhausted, limits, data_bytes()) if sandbox else lambda: None
    Service(Channel(judge), shell, shortage).serve()
