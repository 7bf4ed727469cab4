import click

from autograder.course import Course


@click.command()
@click.argument("students", metavar="STUDENT...", nargs=-1, required=True)
@click.option("--force", is_flag=True, help="Even if they have marks given by hand.")
def remove(students: tuple[str, ...], force: bool) -> None:
    """Take students out of the class, its reports and its exports.

    Their work is kept in originals/, and the gradebook is copied to backups/ first.
    """
    from autograder.course.lock import course_lock
    from autograder.gradebook.database import open_gradebook
    from autograder.lms.identity import find_student
    from autograder.lms.transfer import remove_students

    course = Course.here()
    with course_lock(course), open_gradebook(course) as gradebook:
        submitters = course.all_submitters
        ids = {find_student(gradebook, typed, submitters) for typed in students}
        remove_students(course, gradebook, sorted(ids), force)
    click.echo(f"Removed {len(ids)}. A download or roster that has them will add them again.")
