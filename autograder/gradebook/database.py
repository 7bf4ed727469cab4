"""Opens nbgrader's gradebook, which is made on first use."""

from nbgrader import api, dbutil
from sqlalchemy import create_engine, inspect

from autograder.course import Course


def open_gradebook(course: Course) -> api.Gradebook:
    directory = course.directory
    _create(directory.db_url)
    return api.Gradebook(directory.db_url, directory.course_id)


def _create(url: str) -> None:
    """Stamps an empty database with nbgrader's schema version.

    nbgrader would run `alembic heads` for that, which imports all of nbgrader again.
    """
    engine = create_engine(url)
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.runtime.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(
                ScriptDirectory(dbutil.ALEMBIC_DIR), "head"
            )
    engine.dispose()
