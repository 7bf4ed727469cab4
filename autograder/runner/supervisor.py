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
from autograder.runner.limits import DISK_FULL
from autograder.runner.sandboxes.base import Sandbox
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


def announce(judge: socket.socket, sandbox: str | None, problem: str = "") -> None:
    """Sends a runner's first message: the kind of sandbox that it is in, or why there is none."""
    with suppress(ConnectionError):
        Channel(judge).send(wire.encode((sandbox, problem)))


def supervise(
    judge: socket.socket, lifeline: socket.socket, shell: Shell, sandbox: Sandbox
) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with ExitStack() as cleanup:
        try:
            cleanup.enter_context(sandbox.prepared())
        except OSError as error:
            return announce(judge, None, str(error))
        runner = fork(partial(_run, judge, shell, sandbox), lifeline)
        cleanup.callback(_kill, runner)
        judge.close()
        with suppress(ConnectionError):
            lifeline.sendall(b"%10d" % os.getpid())
            if is_full := not sandbox.watch(runner, lifeline):
                _kill(runner)
            if lifeline.recv(1):  # the judge asks how the runner died
                lifeline.sendall(b"%10d" % (DISK_FULL if is_full else _exit_code(runner)))


def _kill(runner: int) -> None:
    """Ends the runner and every process that it started, and waits for them."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(runner, signal.SIGKILL)
    with suppress(ChildProcessError):
        if os.waitpid(runner, os.WNOHANG)[0] == 0:
            os.kill(runner, signal.SIGKILL)
            os.waitpid(runner, 0)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-runner, 0)


def _exit_code(runner: int) -> int:
    """Waits a second for the runner's exit code. 0 if it hung up but lives on."""
    for _ in range(200):
        pid, status = os.waitpid(runner, os.WNOHANG)
        if pid:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.005)
    return 0


def _run(judge: socket.socket, shell: Shell, sandbox: Sandbox) -> None:
    os.setsid()
    with open(os.devnull, "r+") as nothing:
        for stream in (0, 1, 2):
            os.dup2(nothing.fileno(), stream)
    try:
        sandbox.enter()
    except OSError as error:
        return announce(judge, None, str(error))
    os.environ["HOME"] = os.getcwd()
    tempfile.tempdir = None
    sys.path.insert(0, "")
    # Equal work must score equally, even if it draws from the global generators.
    random.seed(0)
    np.random.seed(0)
    announce(judge, sandbox.name)
    Service(Channel(judge), shell, sandbox.exhausted).serve()
