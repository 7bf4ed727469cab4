"""The ways to confine a forked process, and the choice among them.

Sandboxing tools start a new program, which would throw the warm imports away, so the few system
calls are made directly.
"""

import os
import sys
from contextlib import suppress

from autograder.runner.limits import Confinement
from autograder.runner.sandboxes.base import Sandbox, Unconfined
from autograder.runner.sandboxes.chroot import ChrootSandbox
from autograder.runner.sandboxes.landlock import LandlockSandbox
from autograder.runner.sandboxes.namespaces import NamespaceSandbox

READY = "ready"
KINDS = (NamespaceSandbox, LandlockSandbox, ChrootSandbox)  # the strongest first


def choose_sandbox(confinement: Confinement, scratch: str) -> Sandbox:
    """The first allowed kind that works here. Raises OSError, with why each doesn't, if none."""
    problems = []
    for kind in (kind for kind in KINDS if confinement.sandbox in (True, kind.name)):
        try:
            if sys.platform != "linux":
                raise OSError("it needs Linux")
            sandbox = kind(confinement, scratch)
            _try_out(sandbox)
            return sandbox
        except (OSError, RuntimeError) as error:  # the latter if there is no libseccomp
            problems.append(f"{kind.name}: {error}")
    if problems and not confinement.is_trusted:
        raise OSError("\n".join(problems))
    return Unconfined(confinement, scratch)


def _try_out(sandbox: Sandbox) -> None:
    """Confines a process that does nothing, and raises the error that it meets, if any."""
    read, write = os.pipe()

    def report(text: str) -> None:
        os.write(write, text.encode(errors="replace"))

    if not os.fork():
        try:
            with sandbox.prepared():
                if not (child := os.fork()):
                    try:
                        sandbox.enter()
                        report(READY)
                    except OSError as error:
                        report(str(error))
                    finally:
                        os._exit(0)
                with suppress(ChildProcessError):  # the server has its children reaped for it
                    os.waitpid(child, 0)
        except OSError as error:
            report(str(error))
        finally:
            os._exit(0)
    os.close(write)
    with open(read) as replies:
        if (reply := replies.read()) != READY:
            raise OSError(reply or "the trial process died")
