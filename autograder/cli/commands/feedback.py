from pathlib import Path

import click

from autograder.course import Course


@click.command()
@click.argument("assignment")
@click.option(
    "--zip",
    "archive",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also put the pages in this zip, to hand back through an LMS.",
)
@click.option(
    "--release",
    is_flag=True,
    help="Also send them to the exchange, for `nbgrader fetch_feedback`.",
)
def feedback(assignment: str, archive: Path | None, release: bool) -> None:
    """Refresh the feedback pages and the class report, and hand pages back.

    Run it after marking in Formgrader, or after changing a due date or an extension.
    """
    from autograder.course.lock import course_lock
    from autograder.lms.delivery import release_feedback
    from autograder.lms.feedback_zip import zip_feedback
    from autograder.lms.sheets.common import unfinished
    from autograder.lms.sheets.table import status_table
    from autograder.reports.refresh import refresh

    course = Course.here()
    course.source(assignment)
    click.get_current_context().with_resource(course_lock(course))
    refreshed = refresh(course, assignment)
    pages = refreshed.pages
    count = "1 page" if len(pages) == 1 else f"{len(pages)} pages"
    click.echo(f"Wrote {count} under {course.directory.feedback_directory}/.")
    click.echo(f"Class report: {refreshed.report}")
    for note in unfinished(status_table(assignment, refreshed.everyone), "with no final mark"):
        click.echo(note)
    if archive:
        notes = zip_feedback(course, assignment, pages, archive)
        click.echo(f"Wrote {archive}. It has everyone's marks: give each student only their page.")
        click.echo("".join(f"{note}\n" for note in notes), nl=False)
    if release:
        reached = release_feedback(course, assignment, pages)
        click.echo(f"Released {len(reached)} of the {len(pages)} pages to the exchange.")
        if len(reached) < len(pages):
            click.echo("The other work did not come that way; hand it back with --zip FILE.")
