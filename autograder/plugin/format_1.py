"""Migrates a course of format 1 as soon as nbgrader reads its configuration.

nbgrader looks up the class that collects before it runs any command, and format 1 names that
class by a module which now leads here. Later would be too late: `nbgrader autograde --force`
begins by deleting the folder in which format 1 kept a result.
"""

from autograder.course import Course
from autograder.course.migration import has_old_config
from autograder.gradebook.database import open_gradebook
from autograder.lms import inbound


def __getattr__(name: str) -> type:
    if name != "SafeCollect":
        raise AttributeError(name)
    if (course := Course.around()) and has_old_config(course):
        with open_gradebook(course):
            pass
    return inbound.SafeCollect
