"""A course folder: its paths, settings, creation and migration."""

from autograder.course.folder import CONFIG_FILE, NOTEBOOKS, SECRET_FILE, Course
from autograder.course.material import MATERIAL, PACKAGE

__all__ = ["CONFIG_FILE", "MATERIAL", "NOTEBOOKS", "PACKAGE", "SECRET_FILE", "Course"]
