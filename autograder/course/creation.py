"""Makes a course folder: its own copy of the material, a configuration and a secret."""

import re
import secrets
import shutil
from dataclasses import asdict
from pathlib import Path
from string import Template

from autograder.course import CONFIG_FILE, MATERIAL, SECRET_FILE, Course
from autograder.course.material import PARTS
from autograder.errors import CourseError
from autograder.runner.limits import Limits

PRIVATE = (
    *(SECRET_FILE, ".grading.lock", "gradebook.db", "_build/", "exchange/"),
    *("extra/", "originals/", "submitted/", "autograded/", "feedback/", "reports/"),
    *("/*.csv", "/*.xlsx", "/*.zip"),  # class lists, grades, downloads and feedback
)


def create_course(folder: Path) -> Course:
    root = Path(folder).resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise CourseError(f"{folder} already exists and is not an empty folder. Choose another.")
    try:
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o700)  # it holds the answers and the grades
    except OSError as error:
        raise CourseError(f"{folder} can't be made: {error.strerror}.") from error
    for name in PARTS:
        _copy(MATERIAL / name, root / name)
    template = Template((Path(__file__).parent / "templates" / f"{CONFIG_FILE}.txt").read_text())
    limits = "\n".join(f"# c.Grading.{name} = {most}" for name, most in asdict(Limits()).items())
    course_id = re.sub(r"[^A-Za-z0-9_-]+", "-", root.name)
    (root / CONFIG_FILE).write_text(template.substitute(course_id=course_id, limits=limits))
    (root / SECRET_FILE).touch(0o600)
    (root / SECRET_FILE).write_text(secrets.token_hex(32) + "\n")
    (root / ".gitignore").write_text("\n".join(PRIVATE) + "\n")
    return Course(root)


def _copy(part: Path, copy: Path) -> None:
    """Copies a file or folder without its permissions: an installed package may be read-only."""
    if part.is_dir():
        clutter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
        shutil.copytree(part, copy, ignore=clutter, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(part, copy)
