"""One runner's life, as the judge sees it: messages, limits, and how it ended."""

import signal
import socket
import textwrap
import time
from dataclasses import dataclass

from autograder.errors import CourseError
from autograder.judge.meter import TICK, Meter
from autograder.judge.server import dismiss_server, warm_server
from autograder.runner import wire
from autograder.runner.channel import Channel
from autograder.runner.failure import Failure
from autograder.runner.limits import DISK_FULL, Confinement, Limits

WARM_MB = 400  # allowance for the libraries that a runner inherits
STARVED = 30  # times its limit, on the clock, after which a run is given up as the machine's fault
NO_SANDBOX = """No sandbox can be set up on this machine.
{}
Each kind needs Linux and libseccomp. You can:
  - grade in the container, which runs on macOS and Windows too: see docs/sandbox.md;
  - pass --no-sandbox, which gives every notebook all your rights, the answers included."""


class NoSandbox(CourseError):
    """Stops the whole run, where other failures stop one submission."""

    def __init__(self, problem: str) -> None:
        super().__init__(NO_SANDBOX.format(textwrap.indent(problem, "  ")))
        self.problem = problem
        self.args = (problem,)  # from which a worker's copy is rebuilt


class RunnerLost(BaseException):
    """Student code hung or crashed. Not an Exception, so no test takes it for an expected error."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(str(failure))
        self.failure = failure


class GraderFailure(BaseException):
    """Something went wrong that is no fault of the student's."""


class TooSlow(BaseException):
    """The submission as a whole is past its time limit."""


@dataclass
class Clock:
    """The seconds that one submission has used, over all its runners."""

    limits: Limits
    total: float = 0
    timed_out: bool = False  # a cell or a test was stopped at its own limit
    sandbox: str = ""  # the kind that they ran in


def crash(text: str) -> RunnerLost:
    return RunnerLost(Failure("crash", text=text))


def exhaustion(resource: object, limits: Limits) -> RunnerLost:
    amounts = {
        "memory": f"{limits.memory_mb} MB of memory",
        "disk": f"{limits.disk_mb} MB of disk",
        "processes": f"{limits.processes} processes and threads",
    }
    return crash(f"it reached the limit of {amounts.get(str(resource), 'open files')}")


class Connection:
    def __init__(self, confinement: Confinement, clock: Clock) -> None:
        self._clock = clock
        try:
            self._runner, self._lifeline = warm_server(confinement).connect(confinement)
            clock.sandbox, problem = wire.decode(Channel(self._runner).receive())
            if problem:
                self.close()
                raise NoSandbox(problem)
            self._meter = Meter(int(self._lifeline.recv(10, socket.MSG_WAITALL)))
        except (OSError, ValueError) as error:
            dismiss_server()
            raise GraderFailure(f"the runner did not start ({error!r})") from error
        self._runner.settimeout(TICK)
        self._channel = Channel(self._runner, self._watch)
        self.renew_allowance()

    def renew_allowance(self) -> None:
        self._used, self._began = 0.0, time.monotonic()
        self._meter.resume()

    def charge(self, seconds: float) -> None:
        limits = self._clock.limits
        self._used += seconds
        self._clock.total += seconds
        if self._clock.total > limits.submission_seconds:
            raise TooSlow
        if self._used > limits.cell_seconds:
            self._clock.timed_out = True
            text = f"it ran past the time limit of {limits.cell_seconds:g} s"
            raise RunnerLost(Failure("timeout", text=text))

    def exchange(self, message: bytes) -> bytes:
        try:
            self._channel.send(message)
            return self._channel.receive()
        except OSError:
            raise self._cause_of_death() from None

    def close(self) -> None:
        self._runner.close()
        self._lifeline.close()

    def _watch(self) -> None:
        limits = self._clock.limits
        self.charge(self._meter.charge(self._channel.is_blocked))
        # Samples fall at fixed times, or short sleeps between messages would never be seen.
        self._runner.settimeout(max(self._meter.seconds_to_next_sample, 0.001))
        if self._meter.memory_mb > limits.memory_mb + WARM_MB:
            raise exhaustion("memory", limits)
        if time.monotonic() - self._began > STARVED * max(limits.cell_seconds, 10):
            raise GraderFailure("the machine was too busy to run the notebook")

    def _cause_of_death(self) -> BaseException:
        try:
            self._lifeline.sendall(b"?")
            code = int(self._lifeline.recv(10, socket.MSG_WAITALL))
        except OSError, ValueError:
            code = -signal.SIGKILL
        if code == DISK_FULL:
            return exhaustion("disk", self._clock.limits)
        if code == -signal.SIGKILL:  # nothing inside the sandbox can send this to the runner
            return GraderFailure("the runner was killed from outside, perhaps for lack of memory")
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return crash(f"it ended the Python process ({cause})")
