import json
import textwrap
from typing import Any

import click

from autograder.cli import options
from autograder.course import Course
from autograder.reports.terminal import printable


@click.command()
@click.argument("notebooks", metavar="NOTEBOOK...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print a list with an object for each file.")
@options.timeout
@options.sandbox
def check(notebooks: tuple[str, ...], as_json: bool, timeout: float | None, sandbox: bool) -> None:
    """Grade loose notebooks, with no gradebook.

    The assignment is recognised from the content. Inside a course folder its tests and secret are
    used; anywhere else, the material as shipped.
    """
    from autograder.course.settings import RunSettings
    from autograder.judge.server import warm_server

    course = Course.here_or_packaged()
    settings = RunSettings.of(course, timeout, sandbox)
    warm_server(settings.confinement)  # warms up during the imports below
    from autograder.grading.standalone import check_files

    reports = check_files(course, list(notebooks), settings)
    click.echo(
        json.dumps(reports, indent=1) if as_json else printable("\n\n".join(map(_text, reports)))
    )


def _text(report: dict[str, Any]) -> str:
    if report["score"] is None:
        return f"{report['file']}: {report['status']}. {report['message']}"
    marks = f"{report['score']:g} of {report['max_score']:g} automatic marks"
    lines = [f"{report['file']} ({report['assignment']}): {marks}. {report['message']}".strip()]
    for name, cell in report["cells"].items():
        score = "?" if cell["score"] is None else f"{cell['score']:g}"
        lines.append(f"  {score}/{cell['max_score']:g}  {name}")
        if cell["score"] != cell["max_score"]:
            lines.append(textwrap.indent(cell["message"], " " * 8))
    return "\n".join(lines)
