"""A helper process that renders texts, and that the system ends if one takes too much."""

import json
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress

from autograder.reports.markup import CONVERTERS

TEXT_SECONDS = 1.0  # of computing, so that a busy machine gives the same page
MEMORY_BYTES = 2**30


class RenderProcess:
    """Starts on first use, and again after a text has ended it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def convert(self, kind: str, source: str) -> tuple[str | None, float]:
        """The HTML, or None if the text was past a limit, and the seconds that it took."""
        if self._process is None or self._process.poll() is not None:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=pipe,
                stdout=pipe,
                stderr=subprocess.DEVNULL,
            )
        process, self._process = self._process, None  # if interrupted, its reply is never read
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError, ValueError):
            process.stdin.write(json.dumps([kind, source]).encode() + b"\n")
            process.stdin.flush()
            html, seconds = json.loads(process.stdout.readline())
            self._process = process
            return html, seconds
        process.communicate()
        return None, TEXT_SECONDS


def _serve() -> None:
    with suppress(ValueError, OSError):  # macOS refuses; the timer still bounds what can be filled
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    for line in sys.stdin.buffer:
        kind, source = json.loads(line)
        began = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, TEXT_SECONDS)  # fatal, even inside compiled code
        html = CONVERTERS[kind](source)
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps([html, time.process_time() - began]), flush=True)


if __name__ == "__main__":
    _serve()
