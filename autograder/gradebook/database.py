"""Opens the gradebook, making or migrating it first, and writes to it in transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader import api, dbutil
from sqlalchemy import NullPool, create_engine, inspect, make_url, select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.course.migration import has_old_config, migrate_config
from autograder.errors import CourseError
from autograder.gradebook.tables import FORMAT, Format

ADVICE = {
    "locked": "Close whatever else has it open, such as a database browser, and try again.",
    "readonly": "Check its permissions and its folder's, and try again.",
    "unable to open": "Check its permissions and its folder's, and try again.",
    "full": "Free some space, and try again.",
    "I/O": "Check that the disk has room, and try again.",
    "not a database": "Restore it from a backup.",
    "malformed": "Restore it from a backup.",
}


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """Yields the course's gradebook. A failure of the database becomes a CourseError."""
    directory = course.directory
    try:
        if _format_of(course) != FORMAT or has_old_config(course):
            _bring_up_to_date(course)
        with api.Gradebook(directory.db_url, directory.course_id) as gradebook:
            yield gradebook
    except DBAPIError as error:
        advice = next((text for cause, text in ADVICE.items() if cause in str(error.orig)), "")
        raise CourseError(f"Cannot use the gradebook: {error.orig}. {advice}".strip()) from error


@contextmanager
def transaction(gradebook: api.Gradebook) -> Iterator[Session]:
    """Commits all that the block writes, or none of it. Call no nbgrader method that commits."""
    session = gradebook.db()
    try:
        # Writing first takes SQLite's lock, so no marker can save between our reads and writes.
        session.connection().execute(update(Format).values(version=Format.version))
        session.expire_all()
        yield session
        session.commit()
    except BaseException:
        session.rollback()
        raise


def _format_of(course: Course) -> int | None:
    """The gradebook's format, or None if there is none. With no table of ours, it is 1."""
    url = make_url(course.directory.db_url)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").exists():
        return None
    with create_engine(url, poolclass=NullPool).connect() as connection:
        if not (tables := inspect(connection).get_table_names()):
            return None
        stored = Format.__tablename__ in tables and connection.scalar(select(Format.version))
    if stored and stored > FORMAT:
        raise CourseError(
            f"The gradebook has format {stored}, from a later release than this one, which reads "
            f"up to format {FORMAT}. Upgrade clustering-course."
        )
    return stored or 1


def _bring_up_to_date(course: Course) -> None:
    """Each step is whole or not at all, and the next command repeats what a kill left undone."""
    from autograder.gradebook import migration

    directory = course.directory
    with course_lock(course):
        if _format_of(course) is None and has_old_config(course):
            migration.fetch_stranded_gradebook(course)
        if (found := _format_of(course)) is None:
            _stamp(directory.db_url)
        if found != FORMAT:
            if found:
                migration.back_up(course, "Upgrading the course")
            with api.Gradebook(directory.db_url, directory.course_id) as gradebook:
                migration.add_tables(gradebook)
                with transaction(gradebook) as session:
                    session.add_all([*migration.old_records(course, gradebook)])
                    session.add(Format(version=FORMAT))
        migrate_config(course)


def _stamp(url: str) -> None:
    """Gives an empty database nbgrader's schema version.

    nbgrader would run `alembic heads` for that, which imports all of nbgrader again.
    """
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    with create_engine(url, poolclass=NullPool).begin() as connection:
        MigrationContext.configure(connection).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
