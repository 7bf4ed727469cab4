"""Finds an experiment's description, and the test cell that gives it points."""

import importlib
import json
import re
import runpy
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from autograder.checks.records.experiment import Experiment
from autograder.errors import CourseError
from autograder.notebooks import roles

CHECKS = Path(__file__).parents[1]
CALL = re.compile(r"""^\s*check_record\(\s*["']([\w-]+)["']""", re.MULTILINE)


@lru_cache(maxsize=8)
def experiments(course: Path) -> dict[str, Experiment]:
    """Every experiment by name. Those in a course's `checks/` replace the shipped ones."""
    found: list[Experiment] = []
    for path in sorted(CHECKS.glob("*/experiments.py")):
        module = importlib.import_module(f"autograder.checks.{path.parent.name}.experiments")
        found += module.EXPERIMENTS
    if (own := course / "checks" / "experiments.py").is_file():
        found += runpy.run_path(str(own)).get("EXPERIMENTS", ())
    return {experiment.name: experiment for experiment in found}


def find_experiment(name: str, course: Path) -> Experiment:
    if name not in experiments(course):
        path = course / "checks" / "experiments.py"
        raise CourseError(f"There is no experiment {name!r}. Add it to EXPERIMENTS in {path}.")
    return experiments(course)[name]


def record_points(master: Path) -> dict[str, float]:
    """The records that a notebook checks, with the points of each one's test cell."""
    return _points(master, master.stat().st_mtime_ns)


@lru_cache(maxsize=32)
def _points(master: Path, _modified: int) -> dict[str, float]:
    return {
        name: points
        for cell in json.loads(master.read_bytes())["cells"]
        if (points := roles.points(cell)) is not None
        for name in CALL.findall("".join(cell["source"]))
    }


def find_test(name: str, masters: Iterable[Path]) -> tuple[Path, float]:
    for master in masters:
        if name in (points := record_points(master)):
            return master, points[name]
    raise CourseError(f'No test cell has the line check_record("{name}").')
