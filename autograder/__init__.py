"""The instructor's side of the course: release, collect, grade and report."""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# jsonschema would spend a second compiling this optional grammar, for a format no notebook uses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


# Course folders of format 1 name these modules, in their settings and in their own checks.
MOVED = {
    "autograder.intake.inbound": "autograder.plugin.format_1",
    "autograder.intake.lateness": "autograder.plugin",
    "autograder.reports.plugins": "autograder.plugin",
    "autograder.checks.sitting": "autograder.checks.engine.evaluation",
}


class _MovedModules(Loader):
    """Imports a module by the name that it had in format 1."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_old = name in MOVED or name == "autograder.intake"
        return ModuleSpec(name, self, is_package=name not in MOVED) if is_old else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in MOVED:
            sys.modules[module.__name__] = import_module(MOVED[module.__name__])


sys.meta_path.append(_MovedModules())
