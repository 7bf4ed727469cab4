import click

from autograder.cli import options
from autograder.course import Course
from autograder.reports.terminal import printable


@click.command()
@click.argument("assignment")
@click.argument("students", metavar="[STUDENT]...", nargs=-1)
@click.option("--force", is_flag=True, help="Rerun submissions that were audited before, too.")
@click.option(
    "--minutes",
    type=click.FloatRange(min=0, min_open=True),
    default=120,
    show_default=True,
    help="Computing time for one submission.",
)
@click.option(
    "--memory",
    type=click.IntRange(min=1),
    metavar="MB",
    default=8192,
    show_default=True,
    help="Memory for one submission.",
)
@click.option(
    "--network",
    "networks",
    metavar="NAME",
    multiple=True,
    help="Another Hugging Face model that students used. May be repeated.",
)
@options.workers
@options.scheduler
@options.sandbox
def audit(
    assignment: str,
    students: tuple[str, ...],
    force: bool,
    minutes: float,
    memory: int,
    networks: tuple[str, ...],
    workers: int | None,
    scheduler: str | None,
    sandbox: bool,
) -> None:
    """Rerun project submissions in full, and report records that don't reproduce.

    Audits everyone, or the STUDENTs named, in the sandbox, with the data and networks read-only.
    No grade changes. Fewer run at once than there are cores if memory is short.
    It is safe to stop and start again. The exit status is 1 if any submission
    needs a person.
    """
    from autograder.grading.audit import audit_class, audit_settings, findings_folder

    course = Course.here()
    settings = audit_settings(
        course, assignment, minutes=minutes, memory_mb=memory, networks=networks, sandbox=sandbox
    )
    audited = audit_class(
        course, assignment, settings, students, force=force, workers=workers, scheduler=scheduler
    )
    doubts = {
        student: doubtful
        for student, findings in audited.items()
        if (doubtful := [finding for finding in findings if finding.needs_a_person])
    }
    click.echo(f"Audited {len(audited)}; {len(doubts)} to look into.")
    for student, findings in doubts.items():
        click.echo("\n    ".join(printable(str(line)) for line in (f"  {student}", *findings)))
    click.echo(f"Every finding is in {findings_folder(course, assignment)}.")
    if doubts:
        raise SystemExit(1)
