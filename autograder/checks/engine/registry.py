"""Finds an exercise's description by its name, importing nothing else."""

import importlib
import runpy
from pathlib import Path

from autograder.checks.exercise import Exercise
from autograder.errors import CourseError

PACKAGE = Path(__file__).parents[1]


def find_exercise(name: str, own_checks: Path) -> Exercise:
    """The exercise of this name, from the course's `checks/` or else the shipped ones."""
    if (path := own_checks / f"{name}.py").is_file():
        found = runpy.run_path(str(path)).get("EXERCISE")
    elif shipped := next(PACKAGE.glob(f"*/{name}.py"), None):
        module = importlib.import_module(f"autograder.checks.{shipped.parent.name}.{name}")
        found = getattr(module, "EXERCISE", None)
    else:
        raise CourseError(f"There is no check for {name!r}. Describe the exercise in {path}.")
    if not isinstance(found, Exercise) or found.name != name:
        raise CourseError(f"{path} must define EXERCISE = Exercise({name!r}, ...).")
    return found
