"""The warm server: imports the libraries once, then forks a supervisor and a runner on request.

Each fork inherits its memory, so it is started as a fresh program, and a request holds only two
sockets and a `Confinement`.
"""

import gc
import importlib
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
from functools import lru_cache, partial

from autograder.runner.limits import Confinement
from autograder.runner.sandboxes import choose_sandbox
from autograder.runner.shell import Shell
from autograder.runner.supervisor import announce, fork, supervise
from autograder.runner.tampering import remember_comparisons

WARM_UP = "import numpy\nprint(numpy.unique([1]), numpy.median([1]))\nnumpy.eye(2)"


def main(requests: socket.socket, scratch: str, preload: list[str]) -> None:
    """Serves requests for runners until every judge has let go."""
    os.environ["IPYTHONDIR"] = scratch
    shell = _warm_shell(preload)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    sandbox_for = lru_cache(maxsize=8)(partial(choose_sandbox, scratch=scratch))
    while descriptors := socket.recv_fds(requests, 1, 2)[1]:
        judge, lifeline = (socket.socket(fileno=number) for number in descriptors)
        with judge, lifeline:
            with lifeline.makefile("rb") as request:
                confinement = Confinement.from_json(request.readline())
            try:
                sandbox = sandbox_for(confinement)
            except OSError as error:
                announce(judge, None, str(error))
            else:
                work = partial(supervise, judge, lifeline, shell, sandbox)
                fork(work, requests)


def _warm_shell(preload: list[str]) -> Shell:
    gc.disable()  # imports make little garbage, and looking for it slows them
    shell = Shell.start()
    multiprocessing.set_start_method("fork")  # the other methods start a program
    for name in preload:
        importlib.import_module(name)
    shell.execute(WARM_UP)
    shell.reset()
    remember_comparisons()
    gc.freeze()  # a collection in a fork would touch, and so copy, every page
    gc.enable()
    return shell


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="course-runner-") as folder:
        main(socket.socket(fileno=int(sys.argv[1])), folder, sys.argv[2:])
    os._exit(0)  # unloading the libraries one by one would take a fifth of a second
