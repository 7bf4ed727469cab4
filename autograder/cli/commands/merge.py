import click

from autograder.course import Course


@click.command()
@click.argument("duplicate")
@click.argument("student")
def merge(duplicate: str, student: str) -> None:
    """Make DUPLICATE and STUDENT one student, with STUDENT's id.

    Work, marks, extensions and groups move over. Where both handed in, the later work counts and
    the other is kept in originals/. Later downloads and rosters may use either identity.
    """
    from autograder.course.lock import course_lock
    from autograder.gradebook.database import open_gradebook
    from autograder.lms.identity import find_student
    from autograder.lms.transfer import merge_students

    course = Course.here()
    with course_lock(course), open_gradebook(course) as gradebook:
        submitters = course.all_submitters
        duplicate, student = (find_student(gradebook, n, submitters) for n in (duplicate, student))
        merge_students(course, gradebook, duplicate, student)
    click.echo(f"{duplicate} is now {student}. Run `course grade` on what they handed in.")
