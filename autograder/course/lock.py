"""Lets one command at a time change a course folder."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from filelock import FileLock, Timeout

from autograder.course.folder import Course


@contextmanager
def course_lock(course: Course) -> Iterator[None]:
    """Waits until no other command holds the course. The thread that holds it may nest it."""
    lock = FileLock(course.root.resolve() / ".grading.lock", is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        click.echo("Another run is at work in this course. Waiting for it to finish.", err=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
