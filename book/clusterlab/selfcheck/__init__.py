"""Quick checks to run on your own answers. They work offline, and the grader tries harder inputs.

Each assignment has a module here, with a function `check_<name>` for each of its exercises.
"""

import importlib
import os
import pkgutil
from collections.abc import Callable
from typing import Any

from clusterlab.selfcheck.tools import Answer, SelfCheckFailed, show

__all__ = ["Answer", "SelfCheckFailed", "selfcheck", "show"]


def selfcheck(
    name: str, function: Callable[..., Any], checks: Callable[[Answer], None] | None = None
) -> None:
    """Try `function` as the answer to exercise `name`, and say what is wrong if anything is."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        return  # failing here would cost the partial credit that the hidden test can give
    (checks or _find(name))(Answer(name, function))
    print(f"{name} passes its self-check.")


def _find(name: str) -> Callable[[Answer], None]:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        if checks := getattr(importlib.import_module(module.name), f"check_{name}", None):
            return checks
    raise LookupError(f"There is no self-check called {name!r}.")
