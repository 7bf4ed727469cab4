from pathlib import Path

import click

from autograder.course import Course


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--solutions",
    is_flag=True,
    help="The instructors' edition instead, with solutions and worked projects. Keep it private.",
)
def publish(folder: Path, solutions: bool) -> None:
    """Write the students' site and bundle.

    DIR/site is the book with every assignment in solutions/, ready for GitHub Pages.
    DIR/bundle has the notebooks and the package that they need, and the site offers it as a zip.
    Neither holds a solution, hidden test, rubric or the secret.
    """
    from autograder.course.settings import CourseSettings
    from autograder.publishing.site import publish_edition

    course = Course.here_or_packaged()
    click.echo("Building the book. The first time, running its chapters takes a few minutes.")
    for warning in publish_edition(course, folder, solutions=solutions):
        click.echo(f"Warning: {warning}", err=True)
    if solutions:
        click.echo(
            f"The instructors' edition is {folder / 'site' / 'index.html'}. Keep it private."
        )
    else:
        click.echo(f"The site is in {folder / 'site'}, and the bundle in {folder / 'bundle'}.")
        if not CourseSettings(course.config).book_url:
            click.echo("Once it is online, set c.Course.book_url, and feedback will link to it.")
