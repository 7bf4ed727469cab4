from pathlib import Path

import click

from autograder.cli import options
from autograder.course import Course
from autograder.errors import CourseError
from autograder.reports.terminal import printable


@click.command()
@click.argument("assignment")
@click.argument("file", required=False, type=options.EXISTING_FILE)
@click.option("--clear", is_flag=True, help="Dissolve the groups, and set their work aside.")
def group(assignment: str, file: Path | None, clear: bool) -> None:
    """List an assignment's groups, first setting them from FILE.

    FILE is a roster with a column headed group or team, such as Canvas's export of a group set.
    A student whose cell is empty works alone, and one who is not listed stays as they were.
    """
    from autograder.course.lock import course_lock
    from autograder.gradebook.database import open_gradebook, transaction
    from autograder.gradebook.ledger import Ledger
    from autograder.lms.groups import SEVERAL, settle_work
    from autograder.lms.owners import Owners
    from autograder.lms.roster import read_roster

    if file and clear:
        raise click.UsageError("Give FILE or --clear, not both.")
    course, roster = Course.here(), read_roster(file) if file else None
    course.source(assignment)
    if roster and not roster.has_groups:
        raise CourseError(f"{roster.path.name} has no column headed group or team.")
    with course_lock(course), open_gradebook(course) as gradebook:
        ledger = Ledger.load(course, assignment)
        with transaction(gradebook):
            owners = Owners(course, gradebook, ledger, roster)
            participants = owners.participants
            if roster:
                owners.enrol_roster(roster, use_groups=True)
            elif clear:
                owners.dissolve_groups()
            groups = sorted(participants.members().items())
        lines = [f"{participants.groups[name]} ({name}): {', '.join(ids)}" for name, ids in groups]
        if crowded := (roster or clear) and settle_work(course, gradebook, ledger):
            lines.append(f"{', '.join(crowded)}: {SEVERAL}")
    click.echo(printable("\n".join(lines)) or f"{assignment} has no groups.")
