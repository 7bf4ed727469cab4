from datetime import UTC, timedelta

import click

from autograder.cli import options
from autograder.course import Course


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option("--days", type=click.FloatRange(0, 366), help="Days after the due date; 0 cancels.")
@click.option("--hours", type=click.FloatRange(0, 24 * 366), help="Hours after the due date.")
@click.option("--until", metavar="WHEN", help='The new deadline, like "2027-03-08 17:00".')
@options.timezone
def extend(
    assignment: str,
    student: str,
    days: float | None,
    hours: float | None,
    until: str | None,
    timezone: str | None,
) -> None:
    """Give one student or group more time, before or after they hand in.

    STUDENT is an id, an email address or a full name. This replaces any earlier extension.
    """
    from autograder.course import times
    from autograder.gradebook import deadlines
    from autograder.gradebook.database import open_gradebook
    from autograder.lms.identity import find_student

    if (days is None and hours is None) == (until is None):
        raise click.UsageError("Say how long, with --days and --hours, or else with --until.")
    course = Course.here()
    zone = times.course_zone(course, timezone)
    with open_gradebook(course) as gradebook:
        due = deadlines.due_date(gradebook, assignment)
        if until is not None:
            end = times.parse_time(until, zone, "deadline")
        else:  # added on the local clock, so that 17:00 stays 17:00 when the clocks change
            extra = timedelta(days=days or 0, hours=hours or 0)
            end = times.to_utc(due.replace(tzinfo=UTC).astimezone(zone) + extra, zone)
        student = find_student(gradebook, student, course.submitters(assignment))
        deadlines.extend_until(gradebook, assignment, student, end)
    click.echo(f"For {student}, {assignment} is due {times.local_time(end, zone)}.")
