import tempfile
from pathlib import Path

import click

from autograder.course import MATERIAL


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
def demo(folder: Path | None) -> None:
    """Run a term in miniature, with a sample class.

    Makes a course in DIR (by default a new temporary folder), then releases, submits, collects,
    grades and writes feedback. The folder stays, for you to try the other commands in.
    """
    from tabulate import tabulate

    from autograder.cli import sample_term as term
    from autograder.course.settings import RunSettings
    from autograder.grading.whole_class import grade_class
    from autograder.lms.collect import collect_from_exchange
    from autograder.lms.sheets.table import grade_table
    from autograder.publishing.release import release
    from autograder.reports.refresh import refresh

    course = term.create_demo(folder or Path(tempfile.mkdtemp(prefix="course-demo-")))
    name, settings = term.ASSIGNMENT, RunSettings.of(course).for_own_code()
    click.echo(f"Releasing {name} in {course.root}")
    release(course, name, settings=settings)
    stories = term.submit_samples(course)
    collect_from_exchange(course, name)
    click.echo(f"Grading {len(stories)} sample submissions, and entering sample marks for essays\n")
    grade_class(course, name, settings)
    term.mark_essays(course)
    refreshed = refresh(course, name)
    table = grade_table(course, [name]).astype(object).fillna("")
    rows = [
        (row.student_id, stories[row.student_id], row.score, row.max_score, row.status)
        for row in table.itertuples()
    ]
    click.echo(tabulate(rows, ("Student", "Work", "Score", "Out of", "Status"), numalign="right"))
    book = MATERIAL / "_build" / "html" / "index.html"
    unbuilt = f"to build it, run `course publish public` in {course.root}"
    click.echo(f"\nBook:          {book if book.exists() else unbuilt}")
    click.echo(f"Feedback page: {refreshed.pages[term.SHOWCASE]}")
    click.echo(f"Class report:  {refreshed.report}")
