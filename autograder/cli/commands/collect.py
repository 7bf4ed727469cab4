from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli import options
from autograder.course import Course
from autograder.reports.terminal import printable

if TYPE_CHECKING:
    from autograder.lms.placing import Collection


@click.command()
@click.argument("assignment")
@click.argument("archive", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--roster",
    type=options.EXISTING_FILE,
    help="The class list, Canvas's grade export or Moodle's grading worksheet (CSV or .xlsx).",
)
@click.option(
    "--groups/--no-groups",
    default=None,
    help="Whether the roster's groups hand in together.  [default: refuse if in doubt]",
)
@options.timezone
def collect(
    assignment: str,
    archive: Path | None,
    roster: Path | None,
    groups: bool | None,
    timezone: str | None,
) -> None:
    """Collect work from the exchange, an LMS download or a folder.

    ARCHIVE is the zip that Canvas, Moodle, Blackboard, Brightspace or Gradescope gives you, or a
    folder with a folder or a notebook for each student. Without it, work comes from the exchange.

    Each student's latest attempt is taken. Run it again for late work: the zip, and any work
    that is replaced, are kept in originals/.
    """
    from autograder.course.lock import course_lock
    from autograder.course.times import course_zone
    from autograder.lms.collect import collect_download, collect_from_exchange
    from autograder.lms.downloads.upload import GRADESCOPE, MOODLE, PLAIN
    from autograder.lms.roster import read_roster

    course = Course.here()
    click.get_current_context().with_resource(course_lock(course))
    if archive is None:
        if roster or timezone:
            raise click.UsageError("--roster and --timezone go with ARCHIVE. See `course roster`.")
        done = collect_from_exchange(course, assignment)
        lines = [f"Read the exchange. Submissions: {_counts(done)}."]
    else:
        zone = course_zone(course, timezone)
        listed = read_roster(roster) if roster else None
        done = collect_download(course, assignment, archive, listed, zone, groups)
        lines = [f"Read {archive} ({done.layout} layout). Submissions: {_counts(done)}."]
        if done.groups:
            lines.append(
                f"Groups, each graded once: {done.groups}. See `course group {assignment}`."
            )
        if done.superseded:
            lines.append(f"Files from other attempts, passed over: {done.superseded}.")
        if done.untimed:
            hint = " (give the grading worksheet as --roster)" if done.layout == MOODLE else ""
            lines.append(f"With no time of submission, so never late: {done.untimed}{hint}.")
        if done.timed and done.layout not in (PLAIN, GRADESCOPE):
            source = zone if hasattr(zone, "key") else "this machine's zone; see --timezone"
            lines.append(f"Times were read in {source}.")
    click.echo(printable("\n".join([*lines, *_exceptions(done)])))
    if total := len(course.submitters(assignment)):
        click.echo(f"{total} in all. Next: course grade {assignment}")
    else:
        click.echo(f"No one has handed in yet. From an LMS: course collect {assignment} FILE.zip")


def _counts(done: Collection) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in done.outcomes.items()) or "none"


def _exceptions(done: Collection) -> Iterator[str]:
    """Each remark once, with all the students whom it concerns."""
    students = defaultdict(list)
    for student, remarks in done.remarks.items():
        for remark in dict.fromkeys(remarks):
            students[remark].append(student)
    yield from (f"  {', '.join(names)}: {remark}" for remark, names in students.items())
    yield from (f"  Could not place {path}: {reason}." for path, reason in done.unplaced.items())
