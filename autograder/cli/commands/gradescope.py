from pathlib import Path

import click
from packaging.requirements import Requirement

from autograder.course import Course


@click.command()
@click.argument("assignment")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The zip to write.",
)
@click.option("--after-deadline", is_flag=True, help="Show marks only once work is due.")
@click.option(
    "--package",
    "packages",
    type=Requirement,
    metavar="NAME",
    multiple=True,
    help="Another library that the notebooks use. May be repeated.",
)
@click.option(
    "--memory",
    type=click.IntRange(min=768),
    default=768,
    show_default=True,
    metavar="MB",
    help="The memory that you choose on Gradescope.",
)
@click.option(
    "--minutes",
    type=click.IntRange(2, 40),
    default=10,
    show_default=True,
    metavar="N",
    help="The time-out that you choose on Gradescope.",
)
def gradescope(
    assignment: str,
    output: Path,
    after_deadline: bool,
    packages: tuple[Requirement, ...],
    memory: int,
    minutes: int,
) -> None:
    """Write an autograder zip of ASSIGNMENT for Gradescope.

    The solutions must earn full marks. The zip holds them and the course's secret, so give it to
    Gradescope alone.
    """
    from autograder.course.settings import RunSettings
    from autograder.judge.server import warm_server

    course = Course.here()
    course.source(assignment)
    settings = RunSettings.of(course).for_own_code()
    warm_server(settings.confinement)  # warms up during the imports below
    from autograder.grading.validation import validate
    from autograder.publishing.gradescope import Container, write_zip

    validation = validate(course, assignment, settings)
    for warning in validation.warnings:
        click.echo(f"Warning: {warning}", err=True)
    container = Container(memory, minutes, after_deadline, list(map(str, packages)))
    write_zip(course, assignment, container, output)
    click.echo(f"Wrote {output}. It holds the solutions and the secret: keep it private.")
    click.echo(f"On Gradescope, set the autograder's points to {validation.automatic:g}.")
    if validation.written:
        click.echo(f"Enable manual grading for the written answers, worth {validation.written:g}.")
