"""What a Gradescope zip's `run_autograder` runs: grades one upload, and writes its results."""

import gc
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.files import write_whole
from autograder.judge.server import warm_server

if TYPE_CHECKING:
    from autograder.gradebook.results import SubmissionResult

GRADER_MB = 400  # of the container's memory, for the judge and the warm server
CORES, STARTING_SECONDS = 0.5, 15  # the container's share, and what imports take of it
OUT_OF_MEMORY = ("MB of memory", "MemoryError")


@click.command()
@click.argument("root", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--memory", type=int, required=True, help="The container's, in MB.")
@click.option("--seconds", type=int, required=True, help="On the clock.")
@click.option("--after-deadline", is_flag=True)
@click.option("--solutions", is_flag=True, help="Fail unless the solutions earn full marks.")
def run(root: Path, memory: int, seconds: int, after_deadline: bool, solutions: bool) -> None:
    gc.set_threshold(50_000)  # as for `course`
    course = Course(root / "source" / "course")
    (assignment,) = course.assignments
    usual = RunSettings.of(course)
    settings = _within(usual, memory - GRADER_MB, seconds * CORES - STARTING_SECONDS)
    warm_server(settings.confinement)  # warms up during the imports below
    from autograder.grading.jobs import Job, sandbox_note
    from autograder.grading.submission import grade_once
    from autograder.grading.validation import validate
    from autograder.reports.gradescope import results
    from autograder.reports.terminal import printable

    if solutions:
        validate(course, assignment, settings)
        return click.echo("The solutions earn full marks.")
    # A second try, as `course grade` gives a time-out, would not fit in the time.
    graded, _ = grade_once(Job(course.root, assignment, settings, root / "submission"))
    if settings.confinement.limits.memory_mb < usual.confinement.limits.memory_mb:
        _hold_for_memory(graded.result)
    report = results(course, graded.result, after_deadline)
    write_whole(root / "results" / "results.json", json.dumps(report, indent=1).encode())
    for line in (*sandbox_note([graded.sandbox]), *graded.result.attention):
        click.echo(printable(line))  # only instructors see this


def _within(settings: RunSettings, memory_mb: int, seconds: float) -> RunSettings:
    """The course's settings, cut down to the container, and never without a sandbox."""
    old = settings.confinement
    limits = replace(
        old.limits,
        memory_mb=min(old.limits.memory_mb, memory_mb),
        submission_seconds=min(old.limits.submission_seconds, seconds),
    )
    return replace(settings, confinement=replace(old, limits=limits, sandbox=True))


def _hold_for_memory(result: SubmissionResult) -> None:
    """Withholds each mark that may have been lost only because the container is small."""
    for (notebook, name), cell in result.questions.items():
        if not cell.is_passed and any(sign in cell.message for sign in OUT_OF_MEMORY):
            message = f"{cell.message}\nThere is no mark yet. Use less, or ask your instructor."
            result.notebooks[notebook][name] = replace(cell, score=None, message=message)
            result.attention.append(f"{name} ran out of memory. Mark it with `course check`.")


if __name__ == "__main__":
    run()
