from pathlib import Path

import click

from autograder.cli import options
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import whole_file


@click.command()
@click.option(
    "--format",
    "kind",
    type=click.Choice(["csv", "canvas", "moodle"]),
    default="csv",
    show_default=True,
    help="csv has a column for each question; the others are for the LMS to import.",
)
@click.option(
    "--roster",
    type=options.EXISTING_FILE,
    help="The class list, Canvas's grade export, or Moodle's grading worksheet (which it needs).",
)
@click.option(
    "-a",
    "--assignment",
    "assignments",
    multiple=True,
    help="Only this one; may be repeated. Default: all with work handed in.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, not to standard output.",
)
@click.option(
    "--overwrite",
    is_flag=True,
    help="Also send totals that were changed or excused in the LMS since they were exported.",
)
def export(
    kind: str,
    roster: Path | None,
    assignments: tuple[str, ...],
    output: Path | None,
    overwrite: bool,
) -> None:
    """Write the grades, with marks and late penalties as they stand now.

    Work that is missing, unreadable or not yet fully marked gets no total, never 0, and is
    listed on standard error. The LMS's own grade for it is left alone.
    """
    from autograder.lms.roster import read_roster
    from autograder.lms.sheets.canvas import canvas_file
    from autograder.lms.sheets.moodle import moodle_file
    from autograder.lms.sheets.plain import plain_file
    from autograder.lms.sheets.table import as_csv

    if roster and output and output.exists() and output.samefile(roster):
        raise CourseError(f"That would overwrite {roster}. Choose another name for -o.")
    if output and output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise CourseError(f"Grades are written as CSV. Use -o {output.with_suffix('.csv')}.")
    wanted = Course.here(), list(assignments), read_roster(roster) if roster else None
    for_lms = {"canvas": canvas_file, "moodle": moodle_file}.get(kind)
    file = for_lms(*wanted, overwrite) if for_lms else plain_file(*wanted)
    text = as_csv(file.table)
    if output is None:
        click.echo(text.encode(), nl=False)
    else:
        # Excel needs the byte-order mark to show accented names.
        encoding = "utf-8-sig" if kind == "csv" and not text.isascii() else "utf-8"
        with whole_file(output) as draft:
            draft.write_bytes(text.encode(encoding))
        file.notes.append(f"Wrote {output}.")
    for note in file.notes:
        click.echo(note, err=True)
