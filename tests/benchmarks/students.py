"""Seconds that a student waits for self-checks and loaders: python -m tests.benchmarks.students

It needs the real data. The loaders are timed once their archives are on disk.
"""

import contextlib
import io
import time

from tabulate import tabulate

from autograder.checks.engine.solutions import load_solutions
from autograder.course import MATERIAL
from clusterlab.photos import flowers, load_photos
from clusterlab.posts import load_posts, newsgroups
from clusterlab.practice import practice_mode
from clusterlab.selfcheck import selfcheck


def seconds(function, *arguments):
    began = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        function(*arguments)
    return time.perf_counter() - began


def slowest_self_check(notebook):
    solutions = load_solutions(notebook)
    answers = {name: getattr(solutions.reference, name) for name in solutions.points}
    return max((seconds(selfcheck, name, answer), name) for name, answer in answers.items())


if __name__ == "__main__":
    rows = []
    for notebook in sorted(MATERIAL.glob("solutions/*/*.ipynb")):
        taken, name = slowest_self_check(notebook)
        rows.append((f"{notebook.stem}: slowest self-check, {name}", taken))
    for loader in (newsgroups, flowers):
        rows += [(f"{loader.__name__}(), {call} call", seconds(loader)) for call in ("1st", "2nd")]
    seconds(practice_mode, True)
    rows += [(f"{load.__name__}(), practice", seconds(load)) for load in (load_posts, load_photos)]
    print(tabulate(rows, ("", "seconds"), floatfmt=".3f"))
