import click

from autograder.cli import options
from autograder.course import Course


@click.command()
@click.argument("assignment")
@click.argument("when", required=False)
@options.timezone
@click.option("--clear", is_flag=True, help="Remove the due date and its extensions.")
def due(assignment: str, when: str | None, timezone: str | None, clear: bool) -> None:
    """Show or set an assignment's due date.

    WHEN is like "2027-03-01 17:00", or a date alone for the end of that day. Late penalties
    are set in nbgrader_config.py, and worked out afresh for each export and feedback.
    """
    from autograder.course.times import course_zone, local_time, parse_time
    from autograder.gradebook.database import open_gradebook
    from autograder.gradebook.deadlines import set_due_date

    if when and clear:
        raise click.UsageError("Give WHEN or --clear, not both.")
    course = Course.here()
    course.source(assignment)
    zone = course_zone(course, timezone)
    with open_gradebook(course) as gradebook:
        if when or clear:
            set_due_date(
                gradebook, assignment, parse_time(when, zone, "deadline") if when else None
            )
        record = next((a for a in gradebook.assignments if a.name == assignment), None)
        if not (record and record.duedate):
            click.echo(f"{assignment} has no due date.")
            return
        moment = record.duedate
        click.echo(f"{assignment} is due {local_time(moment, zone)} ({moment:%Y-%m-%d %H:%M} UTC).")
        for submission in record.submissions:
            if submission.extension:
                click.echo(f"  {submission.student_id}: {local_time(submission.duedate, zone)}")
