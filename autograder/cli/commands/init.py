from pathlib import Path

import click

from autograder.course import CONFIG_FILE


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Make a course folder in DIR.

    It gets its own copy of the material, a configuration and a secret. Keep it private.
    """
    from autograder.course.creation import create_course

    course = create_course(folder)
    click.echo(f"Made {course.root}. Its time zone and late policy are set in {CONFIG_FILE}.")
    click.echo(f"Next, change to it and run `course release {course.assignments[0]}`.")
