"""The error that a user can act on."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

import click

ADVICE = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space"),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "Check its permissions"),
}


class CourseError(click.ClickException):
    """Names the cause and the next step; the command line shows it without a traceback."""


class WriteError(OSError):
    """A file or folder could not be written, and what it held before is still there."""


@contextmanager
def file_errors_explained() -> Iterator[None]:
    """Turns a failure of the file system into a CourseError."""
    try:
        yield
    except BrokenPipeError:  # as in `course export | head`, which click ends quietly
        raise
    except OSError as error:
        advice = ADVICE.get(error.errno or 0, "Mend that")
        verb = "write" if isinstance(error, WriteError) else "use"
        raise CourseError(
            f"Cannot {verb} {error.filename or 'a file'}: {error.strerror or error}. "
            f"{advice}, and run the command again. Nothing that was stored is lost."
        ) from error
