"""Brings a format 1 course's nbgrader_config.py up to date, keeping the instructor's own lines."""

import re

from autograder import MOVED
from autograder.course.folder import CONFIG_FILE, Course, sqlite_url
from autograder.files import write_whole

OLD_CLASS = re.compile(rf"""(?<=["'])({"|".join(map(re.escape, MOVED))})(?=\.\w+["'])""".encode())
PLUGINS = {
    ("Autograde", "exporter_class"): "AutogradeExporter",
    ("GenerateAssignment", "exporter_class"): "AssignmentExporter",
    ("ExchangeFactory", "release_assignment"): "SafeRelease",
    ("ExchangeFactory", "release_feedback"): "FreshFeedbackRelease",
}
DB_URL = """from pathlib import Path  # noqa: E402
from urllib.parse import quote  # noqa: E402

_gradebook = Path(c.CourseDirectory.get("root", Path(__file__).parent), "gradebook.db")
c.CourseDirectory.db_url = "sqlite:///" + quote(str(_gradebook.absolute()))"""


def has_old_config(course: Course) -> bool:
    path = course.root / CONFIG_FILE
    return path.is_file() and bool(OLD_CLASS.search(path.read_bytes()))


def migrate_config(course: Course) -> None:
    """Renames the classes that have moved, and adds each new setting that is not already given."""
    if not has_old_config(course):
        return
    path, config = course.root / CONFIG_FILE, course.config
    added = [
        f'c.{section}.{name} = "autograder.plugin.{plugin}"'
        for (section, name), plugin in PLUGINS.items()
        if name not in config[section]
    ]
    if config.CourseDirectory.db_url == sqlite_url(course.root):
        added += ["", DB_URL]
    old = path.read_bytes()
    ending = "\n".join(("", "# Added by the upgrade to format 2.", *added, ""))
    write_whole(course.backups() / f"{CONFIG_FILE}.format-1", old)
    write_whole(path, OLD_CLASS.sub(b"autograder.plugin", old) + ending.encode())
