from contextlib import nullcontext
from pathlib import Path

import click

from autograder.cli import options
from autograder.course import Course


@click.command()
@click.argument("file", required=False, type=options.EXISTING_FILE)
def roster(file: Path | None) -> None:
    """List the class, first adding or updating the students in FILE.

    FILE is a CSV or .xlsx export from your LMS, or your own sheet with a column headed id,
    username or email, and any of name, first name, last name and lms user id. No one is removed.
    """
    from tabulate import tabulate

    from autograder.course.lock import course_lock
    from autograder.gradebook.database import open_gradebook, transaction
    from autograder.gradebook.students import enrolled
    from autograder.lms.enrolment import enrolment_for
    from autograder.lms.roster import read_roster

    course = Course.here()
    with course_lock(course) if file else nullcontext(), open_gradebook(course) as gradebook:
        if file:
            listed = read_roster(file)
            with transaction(gradebook):
                enrolment = enrolment_for(course, gradebook, listed)
                found = enrolment.match(listed.people)
                enrolment.enrol(listed.people, found, rename=True)
            click.echo(f"Students read: {len(found)}, {found.count(None)} of them new.", err=True)
            for student, remarks in enrolment.remarks.items():
                click.echo(f"  {student}: {' '.join(remarks)}", err=True)
            if listed.has_groups:
                click.echo(f"For group work, run `course group ASSIGNMENT {file}`.", err=True)
        rows = [
            (s.id, s.last_name, s.first_name, s.email, s.lms_user_id) for s in enrolled(gradebook)
        ]
    headings = ("id", "last name", "first name", "email", "LMS id")
    click.echo(tabulate(rows, headings, disable_numparse=True) if rows else "No students yet.")
