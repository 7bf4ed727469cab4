import click

from autograder.course import Course


@click.command()
@click.argument("assignment", required=False)
@click.option("--cached", is_flag=True, help="Reuse the slow steps in your clusterlab cache.")
@click.option("--update", is_flag=True, help="Store the new outputs, if they earn full marks.")
def reproduce(assignment: str | None, cached: bool, update: bool) -> None:
    """Rerun the reference projects and compare with their stored outputs.

    Runs ASSIGNMENT, or every project, on the real data and from an empty cache. The exit status
    is 1 if a record doesn't reproduce, or if the rerun doesn't earn full marks.
    """
    from autograder.checks.records.comparison import Outcome, recording_notebooks
    from autograder.grading.reproduce import reproduce_project

    course = Course.here_or_packaged()
    projects = [name for name in course.assignments if recording_notebooks(course, name)]
    failed = False
    for project in [assignment] if assignment else projects:
        click.echo(f"Rerunning {project} ...")
        for done in reproduce_project(course, project, cached):
            click.echo("\n  ".join(map(str, (done.path.name, *done.findings))))
            if done.reworded:
                click.echo(f"  Text or tables changed in: {', '.join(done.reworded)}.")
            if done.short:
                click.echo(f"  The rerun doesn't earn full marks in: {', '.join(done.short)}.")
                failed = True
            elif update:
                done.store()
                click.echo("  Stored the new outputs. Check the figures that the answers quote.")
            else:
                failed |= any(found.outcome is not Outcome.REPRODUCED for found in done.findings)
    if failed:
        raise SystemExit(1)
