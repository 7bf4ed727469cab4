"""Opens nbgrader's gradebook, which is made on first use."""

from unittest.mock import patch

from nbgrader import api, dbutil

from autograder.course import Course


def open_gradebook(course: Course) -> api.Gradebook:
    directory = course.directory
    # To stamp a new gradebook nbgrader runs `alembic heads`, which imports all of nbgrader again.
    with patch.object(api, "get_alembic_version", _schema_version):
        return api.Gradebook(directory.db_url, directory.course_id)


def _schema_version() -> str | None:
    from alembic.script import ScriptDirectory

    return ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
