"""Command-line options that several commands share."""

from pathlib import Path

import click

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

timezone = click.option(
    "--timezone",
    metavar="ZONE",
    help="The zone that times are in, like Europe/London.  [default: the course's]",
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Time limit for each student cell and each test.  [default: 30]",
)
sandbox = click.option(
    "--no-sandbox",
    "sandbox",
    flag_value=False,
    default=True,
    help="Run the notebooks with all your rights, the answers and the gradebook included.",
)
workers = click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Submissions to run at once.  [default: one for each core]",
)
scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on a Dask cluster whose workers see this folder at the same path.",
)
