import click

from autograder.course import Course


@click.command()
def sandbox() -> None:
    """Show which kinds of sandbox work on this machine. Grading uses the first.

    The exit status is 1 if none does.
    """
    from dataclasses import replace

    from autograder.course.settings import RunSettings
    from autograder.judge.connection import Clock, Connection, NoSandbox
    from autograder.runner.limits import SANDBOXES

    confinement = RunSettings.of(Course.here_or_packaged()).confinement
    working = []
    for kind in SANDBOXES:
        try:
            Connection(replace(confinement, sandbox=kind), Clock(confinement.limits)).close()
            working.append(kind)
            click.echo(f"{kind}: works")
        except NoSandbox as refusal:
            click.echo(refusal.problem)
    raise SystemExit(not working)
