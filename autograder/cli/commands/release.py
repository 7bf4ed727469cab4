import click

from autograder.cli import options
from autograder.course import Course


@click.command()
@click.argument("assignment")
@options.sandbox
def release(assignment: str, sandbox: bool) -> None:
    """Validate ASSIGNMENT and release it to students.

    The solutions must earn full marks. The students' notebook then goes to exercises/ and to the
    exchange. Run it again after mending an assignment.
    """
    from autograder.course.settings import RunSettings
    from autograder.judge.server import warm_server

    course = Course.here()
    course.source(assignment)
    settings = RunSettings.of(course, sandbox=sandbox)
    warm_server(settings.confinement)  # warms up during the imports below
    from autograder.publishing import release as releasing

    for warning in releasing.release(course, assignment, settings=settings):
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"Released {assignment}. The students' copy is in {course.released(assignment)}.")
