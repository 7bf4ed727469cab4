import math

import click

from autograder.course import Course


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option(
    "--by", "points", type=float, required=True, help="Points to add, like -2; 0 cancels."
)
@click.option("--reason", default="", help="A sentence for the student's feedback page.")
def adjust(assignment: str, student: str, points: float, reason: str) -> None:
    """Raise or lower one student's total, such as one member's of a group.

    It is added after any late penalty, and replaces an earlier adjustment.
    """
    from autograder.course.lock import course_lock
    from autograder.gradebook.assignments import released_assignment
    from autograder.gradebook.database import open_gradebook, transaction
    from autograder.gradebook.participants import Participants
    from autograder.lms.delivery import remove_pages
    from autograder.lms.identity import find_student

    if not math.isfinite(points):
        raise click.BadParameter("give a number of points.", param_hint="--by")
    course = Course.here()
    with course_lock(course), open_gradebook(course) as gradebook, transaction(gradebook):
        released_assignment(gradebook, assignment)
        student = find_student(gradebook, student, course.submitters(assignment))
        participants = Participants(gradebook, assignment)
        row = participants.of(student)
        row.adjustment, row.reason = points, reason if points else ""
        for name in (student, *participants.members().get(student, ())):
            remove_pages(course.feedback(name, assignment))
    click.echo(f"{student}'s total is adjusted by {points:+g}. Next: course feedback {assignment}")
