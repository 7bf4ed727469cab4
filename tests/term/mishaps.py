"""Runs a command in a forked process, and has something real go wrong there."""

import ctypes
import itertools
import os
import resource
import signal
import sys
import tempfile
import traceback
from typing import NamedTuple

from sqlalchemy import Engine, event

from autograder.cli import course as command_line

CHANGES_TO_FILES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "shutil.copyfile")


class Ended(NamedTuple):
    status: int  # negative for a signal
    output: str


def start(course, *arguments, mishap=lambda: None):
    """Starts `course ARGUMENTS`, and returns the function that waits for it."""
    read, write = os.pipe()
    if not (child := os.fork()):
        status = 70
        try:
            sys.stdout = sys.stderr = open(write, "w", buffering=1)  # noqa: SIM115
            os.chdir(course.root)
            tempfile.tempdir = str(course.root.parent)
            mishap()
            command_line(list(map(str, arguments)))
        except SystemExit as ending:
            status = ending.code or 0
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)
    os.close(write)

    def wait():
        with open(read) as stream:
            output = stream.read()
        return Ended(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), output)

    return wait


def run_with(mishap, course, *arguments):
    return start(course, *arguments, mishap=mishap)()


def killed_at(step, number=signal.SIGKILL):
    """The signal comes just before the given write, to a file or the gradebook, counted from 0."""

    def arm():
        steps, process = itertools.count(), os.getpid()
        signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup

        def count(*_):
            if os.getpid() == process and next(steps) == step:
                os.kill(process, number)

        def on_audit(name, details):
            if name in CHANGES_TO_FILES or (name == "open" and details[2] & os.O_CREAT):
                count()

        def on_statement(_connection, _cursor, statement, *_):
            if statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE", "CREATE")):
                count()

        sys.addaudithook(on_audit)
        event.listen(Engine, "before_cursor_execute", on_statement)
        event.listen(Engine, "commit", count)

    return arm


def disk_full_after(size):
    """No file can grow past `size` bytes, which a program meets as it meets a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def bound_by_permissions():
    """Gives up root's right to write anywhere, as an ordinary user never has it."""
    if os.getuid() == 0:
        header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, none) == 0


def assert_one_message(ended, words):
    assert ended.status == 1 and "Traceback" not in ended.output, ended.output
    assert ended.output.count("Error:") == 1 and words in ended.output, ended.output
