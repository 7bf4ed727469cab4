"""Sets up and runs each assignment's Gradescope zip in a bare system with no namespaces. As root:

    debootstrap --variant=minbase bookworm ROOT
    python -m tests.benchmarks.gradescope ROOT

It uploads the solutions, a blank and, to a coding assignment, three notebooks of the sample class.
CPU time is that of the whole machine but this script, so keep the machine idle.
"""

import contextlib
import json
import shutil
import tempfile
import time
from pathlib import Path

import click
import psutil
from tabulate import tabulate

from autograder.course.creation import create_course
from autograder.notebooks import samples
from autograder.notebooks.master import load_masters
from tests.benchmarks.grading import bytes_held
from tests.benchmarks.sample_class import hand_in_class
from tests.grader.helpers import REFUSED, command, hand_in, refusing

MOUNTS = 'for part in proc dev sys; do mount --rbind "/$part" "$0/$part"; done; exec "$@"'


def others_cpu_seconds():
    spent = psutil.cpu_times()
    return spent.user + spent.nice + spent.system - time.process_time()


def measured(root, kind, script):
    """A script's CPU-seconds, and the most megabytes that its processes held at once."""
    inside = [*refusing(*REFUSED[kind]), "chroot", root, "bash", script]
    began, peak = others_cpu_seconds(), 0
    process = psutil.Popen(["unshare", "--mount", "sh", "-c", MOUNTS, root, *inside])
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, bytes_held(process))
        time.sleep(0.05)
    assert process.returncode == 0, f"{script} failed"
    return others_cpu_seconds() - began, peak / 2**20


def uploads(course, assignment):
    if "project" not in assignment:
        hand_in_class(course, assignment, 3)
    for master in load_masters(course, assignment):
        for student, notebook in (("solved", master.notebook), ("blank", samples.blank(master))):
            hand_in(course, student, notebook, master.path.name, assignment)
    return [course.submitted(student, assignment) for student in course.submitters(assignment)]


def checked(course, folder):
    done = command(course, "course", "check", "--json", *sorted(folder.glob("*.ipynb")))
    return [
        cell["score"] for report in json.loads(done.stdout) for cell in report["cells"].values()
    ]


@click.command(help=__doc__)
@click.argument("root", type=click.Path(exists=True, resolve_path=True, path_type=Path))
def main(root):
    rows, home = [], root / "autograder"
    with tempfile.TemporaryDirectory() as scratch:
        course, archive = create_course(Path(scratch, "course")), Path(scratch, "autograder.zip")
        for assignment in course.assignments:
            command(course, "course", "gradescope", assignment, "-o", archive)
            for folder in (home, root / "opt" / "course"):
                shutil.rmtree(folder, ignore_errors=True)
            shutil.unpack_archive(archive, home / "source")
            measured(root, "chroot", "/autograder/source/setup.sh")
            runs, same = [], 0
            for folder in uploads(course, assignment):
                shutil.rmtree(home / "submission", ignore_errors=True)
                shutil.copytree(folder, home / "submission")
                expected = checked(course, folder)
                for kind in ("landlock", "chroot"):
                    runs.append(measured(root, kind, "/autograder/source/run_autograder"))
                    tests = json.loads((home / "results" / "results.json").read_text())["tests"]
                    same += [test.get("score") for test in tests[1:]] == expected
            rows.append((assignment, *map(max, zip(*runs, strict=True)), f"{same} of {len(runs)}"))
    columns = "assignment", "most CPU-seconds", "peak MB", "marks of course check"
    print(tabulate(rows, columns, floatfmt=("", ".1f", ".0f", "")))


if __name__ == "__main__":
    main()
