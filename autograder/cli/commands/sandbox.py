import click

from autograder.course import Course


@click.command()
@click.option(
    "--runners",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Start this many at once, which leaves a chroot ready for each.",
)
def sandbox(runners: int) -> None:
    """Show which kinds of sandbox work on this machine. Grading uses the first.

    The exit status is 1 if none does.
    """
    from contextlib import ExitStack, closing
    from dataclasses import replace

    from autograder.course.settings import RunSettings
    from autograder.judge.connection import Clock, Connection, NoSandbox
    from autograder.runner.limits import SANDBOXES

    confinement = RunSettings.of(Course.here_or_packaged()).confinement
    working = []
    for kind in SANDBOXES:
        try:
            with ExitStack() as started:
                for _ in range(runners):
                    runner = Connection(
                        replace(confinement, sandbox=kind), Clock(confinement.limits)
                    )
                    started.enter_context(closing(runner))
            working.append(kind)
            click.echo(f"{kind}: works")
        except NoSandbox as refusal:
            click.echo(refusal.problem)
    raise SystemExit(not working)
