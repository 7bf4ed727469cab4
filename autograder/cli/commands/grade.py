import click

from autograder.cli import options
from autograder.course import Course


@click.command()
@click.argument("assignment")
@click.option("--force", is_flag=True, help="Grade unchanged submissions too.")
@options.timeout
@options.workers
@options.scheduler
@options.sandbox
def grade(
    assignment: str,
    force: bool,
    timeout: float | None,
    workers: int | None,
    scheduler: str | None,
    sandbox: bool,
) -> None:
    """Grade what is new or changed in ASSIGNMENT.

    Writes feedback and the class report, keeps marks and comments given by hand, and lists every
    total that moved. A longer --timeout holds for later runs too. It is safe to stop and start
    again. The exit status is 1 if the grader itself failed on a submission.
    """
    from autograder.course.settings import RunSettings
    from autograder.judge.server import warm_server

    course = Course.here()
    course.source(assignment)
    settings = RunSettings.of(course, timeout, sandbox)
    is_first_run = not (course.root / "reports" / f"{assignment}.html").exists()
    if (is_first_run or force) and not scheduler:  # a later run may find nothing to grade
        warm_server(settings.confinement)  # warms up during the imports below
    from autograder.grading.whole_class import grade_class
    from autograder.notebooks.status import Status

    run = grade_class(
        course, assignment, settings, force=force, workers=workers, scheduler=scheduler
    )
    click.echo(run.summary())
    if any(result.status is Status.ERROR for result in run.results.values()):
        raise SystemExit(1)
