"""Repeats the text project with other seeds and solvers, and prints what its bands rest on.

    python -m tests.benchmarks.text_bands [--store]

Needs the real posts. It takes about an hour on two cores. `--store` keeps the labels for
tests/projects to mark.
"""

import sys

import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import v_measure_score

from autograder.checks.records.experiment import Result
from autograder.checks.text_project.experiments import EXPERIMENTS
from clusterlab.earlier import answers_from
from clusterlab.posts import newsgroups, two_newsgroup_classes
from clusterlab.sweeps import Run
from tests.projects.flowers import store_trials
from tests.projects.text_runs import FOLDER, RUNS, TRIALS, Helpers, Plain, Project

SEEDS = range(1, 6)
# scikit-learn would need a dense copy of 6.8 GB, and hours. No seed or solver enters this tree.
TOO_SLOW_FOR_PLAIN = {"representation": "sparse", "clusterer": "ward 20"}


def records_of(steps, seed, left_out=None):
    two, twenty = (Project(steps, posts, seed) for posts in (two_newsgroup_classes(), newsgroups()))
    records = {}
    for record, every in RUNS.items():
        project = two if record.startswith("two-") else twenty
        runs = [Run(s, project.labels(record, s)) for s in every if s != left_out]
        if record.endswith("dbscan"):  # question 15 records only the best
            best = max(runs, key=lambda run: v_measure_score(twenty.posts.classes, run.labels))
            runs = [Run({}, best.labels)]
        records[record] = runs
    return records


def with_default_solvers():
    return records_of(Plain(), 0, TOO_SLOW_FOR_PLAIN)


def with_seed(seed):
    (own_method,) = answers_from(str(FOLDER / "06-twenty-groups.ipynb"), "own_method")
    own = Run({}, own_method(newsgroups().texts, 20, seed))
    return records_of(Helpers(), seed) | {"twenty-own": [own]}


def all_trials():
    jobs = {"default solvers": delayed(with_default_solvers)()}
    jobs |= {f"seed {seed}": delayed(with_seed)(seed) for seed in SEEDS}
    return dict(zip(jobs, Parallel(2)(jobs.values()), strict=True))


def spread(trials):
    evidence, rows = {e.name: e.evidence for e in EXPERIMENTS}, []
    for records in trials.values():
        for record, runs in records.items():
            for run in runs:
                result = Result(*run, (), evidence[record])
                name = " ".join(map(str, (record, *run.settings.values())))
                rows.append((name, result.score("V"), result.score("ARI"), result.coherence))
    table = pd.DataFrame(rows, columns=["run", "V", "ARI", "coherence"])
    return table.groupby("run", sort=False).agg(["min", "max"]).round(3)


if __name__ == "__main__":
    trials = all_trials()
    if "--store" in sys.argv:
        store_trials(trials, TRIALS)
    print(spread(trials).to_string())
