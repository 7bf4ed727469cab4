"""A course folder: its paths, settings, creation and migration."""

from autograder.course.folder import CONFIG_FILE, SECRET_FILE, Course
from autograder.course.material import MATERIAL, PACKAGE

__all__ = ["CONFIG_FILE", "MATERIAL", "PACKAGE", "SECRET_FILE", "Course"]
