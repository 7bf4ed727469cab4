"""Questions 1 to 17 of the text project: clusterlab's helpers against plain library calls.

    python -m tests.benchmarks.project compare --posts 7500
    python -m tests.benchmarks.project notebooks

Both need the real posts. Each side of `compare` has a new process and an empty cache, and neither
computes anything twice. `notebooks` times the reference notebooks' cells on all the posts.
"""

import multiprocessing
import os
import resource
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import click
import nbformat
import numpy as np
from nbclient import NotebookClient
from tabulate import tabulate

from clusterlab.posts import POST_COUNT, newsgroups, two_newsgroup_classes
from tests.projects.text_runs import FOLDER, RUNS, Helpers, Plain, Project


class Timed:
    """Adds up the seconds that go to each of the steps."""

    def __init__(self, steps, clock):
        self.steps, self.clock, self.seconds = steps, clock, Counter()

    def __getattr__(self, name):
        def step(*arguments, **options):
            began = self.clock()
            result = getattr(self.steps, name)(*arguments, **options)
            self.seconds[name] += self.clock() - began
            return result

        return step


def all_runs(side, share, clock):
    steps = Timed(side(), clock)
    two, twenty = (
        Project(steps, posts.take(np.arange(round(share * len(posts)))))
        for posts in (two_newsgroup_classes(), newsgroups())
    )
    began = clock()
    two.points("svd 1000")
    for record, runs in RUNS.items():
        for settings in runs:
            (two if record.startswith("two-") else twenty).labels(record, settings)
    steps.umap(twenty.X[twenty.X.getnnz(axis=1) > 0], 20, 0, "euclidean")
    return steps.seconds | Counter(all=clock() - began)


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run_notebooks():
    """Seconds for questions 1 to 17, seconds for question 18, and the kernels' peak gigabytes."""
    began = time.perf_counter()
    for name in "06-text-project", "06-twenty-groups":
        notebook = nbformat.read(FOLDER / f"{name}.ipynb", 4)
        client = NotebookClient(notebook, timeout=None, resources={"metadata": {"path": FOLDER}})
        with client.setup_kernel():
            for place, cell in enumerate(notebook.cells):
                if cell.id == "own_method":
                    bonus_began = time.perf_counter()
                client.execute_cell(cell, place)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    return bonus_began - began, time.perf_counter() - bonus_began, peak


@click.group(help=__doc__)
@click.pass_context
def main(context):
    os.environ["CLUSTERLAB_CACHE"] = context.with_resource(tempfile.TemporaryDirectory())
    os.environ["CLUSTERLAB_PRACTICE"] = "0"


@main.command()
@click.option("--posts", type=click.IntRange(2400, POST_COUNT), default=2500, show_default=True)
@click.option("--cpu", is_flag=True, help="Count processor seconds, for a busy machine.")
def compare(posts, cpu):
    clock = time.process_time if cpu else time.perf_counter
    ours, plain = (in_new_process(all_runs, s, posts / POST_COUNT, clock) for s in (Helpers, Plain))
    rows = [(step, plain[step], ours[step], plain[step] / ours[step]) for step in plain]
    rows = sorted((row for row in rows if row[0] != "prepare"), key=lambda row: row[1])
    click.echo(tabulate(rows, ["step", "plain (s)", "helpers (s)", "ratio"], floatfmt=".1f"))


@main.command()
def notebooks():
    rows = [(cache, *in_new_process(run_notebooks)) for cache in ("cold", "warm")]
    click.echo(tabulate(rows, ["cache", "1 to 17 (s)", "18 (s)", "peak (GB)"], floatfmt=".1f"))


if __name__ == "__main__":
    main()
