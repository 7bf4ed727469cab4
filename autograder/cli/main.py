"""The `course` command: each module of `autograder.cli.commands` adds the command of its name."""

import atexit
import gc
import importlib
import pkgutil
from typing import Any

import click

from autograder.cli import commands
from autograder.cli.environment import put_scripts_on_path
from autograder.errors import file_errors_explained


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with file_errors_explained():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="clustering-course")
def course() -> None:
    """Release, collect and grade the clustering course.

    Try `course demo` first. For a real class, run `course init DIR` and work inside DIR.
    """
    gc.set_threshold(50_000)  # at the default, collecting took a twentieth of a grading run
    atexit.register(gc.freeze)  # or collecting the libraries on the way out takes 0.3 s
    put_scripts_on_path()


for found in pkgutil.iter_modules(commands.__path__):
    module = importlib.import_module(f"{commands.__name__}.{found.name}")
    course.add_command(getattr(module, found.name))
