"""Every exercise that the shipped notebooks check, with the correct answers written for it."""

import importlib
import os
import pkgutil
from functools import cache
from types import SimpleNamespace

from autograder.checks.engine.scoring import mark
from autograder.checks.engine.solutions import Solutions, load_solutions
from autograder.checks.engine.suite import suite_for
from autograder.course import MATERIAL
from tests.checks import answers


def secrets_counted_by(variable):
    """Setting the environment variable to 20 tries twenty classes' inputs."""
    return [f"secret {number}" for number in range(int(os.environ.get(variable, "1")))]


SECRETS = secrets_counted_by("CHECK_SECRETS")
MASTERS = {
    name: path
    for path in sorted(MATERIAL.glob("solutions/*/*.ipynb"))
    for name in load_solutions(path).points
}


def suite(name, secret=SECRETS[0]):
    return suite_for(name, MASTERS[name], secret)


def reference(name):
    """The solution cell's function."""
    return getattr(load_solutions(MASTERS[name]).reference, name)


def verdict_on(name, function, secret=SECRETS[0]):
    return mark(suite(name, secret), function, {})


def wrong_answer(name, mistake):
    """The mistake as a function of the notebook, so that a check can replace its helpers."""
    in_notebook = eval("lambda run: lambda *a: run(*a)", namespace := _namespace(MASTERS[name]))
    return in_notebook(lambda *arguments: mistake.run(SimpleNamespace(**namespace), *arguments))


@cache
def _namespace(path):
    solutions = Solutions(path)
    return getattr(solutions.reference, next(iter(solutions.points))).__globals__


def correct_answers(name):
    """The functions called `<name>__<style>` in tests/checks/answers/."""
    modules = pkgutil.iter_modules(answers.__path__, f"{answers.__name__}.")
    return {
        label: function
        for module in modules
        for label, function in vars(importlib.import_module(module.name)).items()
        if label.startswith(f"{name}__")
    }
