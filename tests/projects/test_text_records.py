"""The text project's marks, on labels from real runs. Needs no posts."""

import re
from dataclasses import replace

import nbformat
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, v_measure_score

from autograder.checks.records.saved import Record, last_record
from autograder.checks.records.scoring import mark
from autograder.checks.text_project.experiments import EXPERIMENTS, TWENTY
from autograder.course import MATERIAL
from autograder.course.creation import create_course
from autograder.notebooks import samples
from autograder.notebooks.master import load_masters
from clusterlab.sweeps import Run, labels_of
from tests.grader.helpers import Desk
from tests.projects.flowers import load_trials
from tests.projects.tampering import relabelled, rewritten, with_noise
from tests.projects.text_runs import FOLDER, TRIALS

BY_NAME = {experiment.name: experiment for experiment in EXPERIMENTS}
CELLS = [cell for path in sorted(FOLDER.glob("*.ipynb")) for cell in nbformat.read(path, 4).cells]
REFERENCE = {name: last_record(name, CELLS)[1].runs for name in BY_NAME}
HONEST = load_trials(TRIALS)


def verdict_on(name, labels_for):
    """Out of 240, for the reference's runs with other labels."""
    runs = [Run(settings, labels_for(settings, labels)) for settings, labels in REFERENCE[name]]
    return mark(BY_NAME[name], Record(name, False, (len(runs[0].labels), 1), "", {}, runs), 240)


@pytest.mark.parametrize("trial", HONEST)
def test_honest_runs_earn_full_marks(trial):
    for name, runs in HONEST[trial].items():
        # The default solvers leave out Ward's method on the sparse matrix.
        experiment = replace(BY_NAME[name], runs=[run.settings for run in runs])
        verdict = mark(experiment, Record(name, False, (len(runs[0].labels), 1), "", {}, runs), 1)
        assert verdict.score == 1, f"{name}: {verdict.message}"


@pytest.mark.parametrize("share", [0, 0.001, 0.02, 0.12, 0.16, 0.25, 0.5])
@pytest.mark.parametrize("name", BY_NAME)
def test_the_true_classes_with_noise_earn_nothing(name, share):
    forged = with_noise(BY_NAME[name].evidence.classes, share, np.random.default_rng(0))
    one_run = replace(BY_NAME[name], runs=BY_NAME[name].runs[:3])
    runs = [Run(settings, forged) for settings in one_run.runs]
    verdict = mark(one_run, Record(name, False, (len(forged), 1), "", {}, runs), 1)
    assert (verdict.score, verdict.mistake) == (0, "not-from-the-data")


def taken_from(name, **fixed):
    """What a student records whose code ignores some of its arguments."""
    return lambda settings, _: labels_of(REFERENCE[name], **(settings | fixed))


def shuffled(_, labels):
    return np.random.default_rng(0).permutation(labels)


def k_means_on_umap(*_):
    return labels_of(REFERENCE["twenty-umap"], metric="cosine", r=20)


@pytest.mark.parametrize(
    ("name", "labels_for", "score", "words"),
    [
        ("two-kmeans", shuffled, 0, "Keep the posts in the order"),
        ("two-ranks", taken_from("two-ranks", method="svd"), 173.33, "the method and the rank"),
        ("two-ranks", taken_from("two-ranks", r=300), 146.67, "the method and the rank"),
        ("twenty-linear", k_means_on_umap, 0, "its V is 0.606"),
        ("twenty-umap", k_means_on_umap, 180, "Pass `metric` on"),
        ("twenty-sparse", lambda _, labels: labels % 2, 0, "2 clusters, not 20"),
        ("twenty-linkage", taken_from("twenty-linkage", linkage="ward"), 120, "Pass the linkage"),
        ("twenty-dbscan", k_means_on_umap, 0, "no post is labelled -1"),
        ("twenty-hdbscan", lambda _, labels: labels.clip(max=0), 0, "Try more settings"),
        ("twenty-grid", taken_from("twenty-grid", clusterer="kmeans 20"), 60, "not 10"),
        ("twenty-own", k_means_on_umap, 0, "full marks need 0.69"),
    ],
)
def test_slips_lose_the_runs_that_they_spoil_and_are_told_why(name, labels_for, score, words):
    verdict = verdict_on(name, labels_for)
    assert verdict.score == score
    assert words in verdict.message


def test_question_18_reaches_its_target_as_the_median_of_five_seeds():
    trials = REFERENCE, *(HONEST[f"seed {seed}"] for seed in range(1, 5))
    found = [trial["twenty-own"][0].labels for trial in trials]
    assert np.median([v_measure_score(TWENTY.classes, labels) for labels in found]) >= 0.73
    assert np.median([adjusted_rand_score(TWENTY.classes, labels) for labels in found]) >= 0.6


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Grades both notebooks as one submission, after a change to each."""
    course = create_course(tmp_path_factory.mktemp("text") / "course")
    desk, masters = Desk(course, FOLDER.name), load_masters(course, FOLDER.name)

    def grade(change=lambda notebook: notebook, start=samples.solved):
        notebooks = {master.path.name: change(start(master)) for master in masters}
        return desk.grade(notebooks.pop(desk.master.path.name), beside=notebooks).result

    return grade


def test_the_reference_earns_every_automatic_mark_and_a_blank_none(graded):
    assert sum(test.score for test in graded().tests.values()) == 37
    assert sum(test.score for test in graded(start=samples.blank).tests.values()) == 0


def cleared(notebook):
    for cell in notebook.cells:
        cell.get("outputs", []).clear()
    return notebook


def practised(notebook):
    return rewritten(notebook, lambda record: record.update(practice=True))


def forged(notebook):
    rng = np.random.default_rng(0)
    return relabelled(
        notebook, lambda name, _: with_noise(BY_NAME[name].evidence.classes, 0.2, rng)
    )


@pytest.mark.parametrize(
    ("change", "mistake"),
    [(cleared, "missing-record"), (practised, "practice-record"), (forged, "not-from-the-data")],
)
def test_unsound_records_earn_nothing_but_cost_the_functions_nothing(graded, change, mistake):
    tests = graded(change).tests
    assert sum(test.score for test in tests.values()) == 13
    assert [test.mistake for test in tests.values()].count(mistake) == len(EXPERIMENTS)


def test_an_edit_makes_stale_just_the_records_that_rest_on_it(graded):
    def change(notebook):
        for cell in notebook.cells:
            cell.source = cell.source.replace("max_iter=1000, r", "max_iter=10**3, r")
            cell.source = cell.source.replace("information**1.5", "information**2")
        return notebook

    stale = [name for name, test in graded(change).tests.items() if test.mistake == "stale-record"]
    assert [name.split("test_")[-1] for name in stale] == ["two_kmeans", "two_ranks", "twenty_own"]


def test_the_answers_quote_only_scores_that_the_run_printed():
    printed = [
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for cell in CELLS
        for output in cell.get("outputs", ())
    ]
    scores = set(re.findall(r"\b0\.\d{3}\b", " ".join(printed)))
    for cell in CELLS:
        if cell.id.startswith("written_"):
            assert set(re.findall(r"\b0\.\d{3}\b", cell.source)) <= scores, cell.id
    assert not [text for text in printed if re.search(r"\w@\w|/\w+/|Error", text)]


def test_every_experiment_links_into_the_book():
    for experiment in EXPERIMENTS:
        page, label = experiment.section.split(".html#")
        assert f"({label})=" in (MATERIAL / f"{page}.md").read_text()
