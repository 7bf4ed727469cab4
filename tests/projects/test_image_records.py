"""The image project's marks, on labels from real runs. Needs neither the photos nor a network."""

import json
import re
import subprocess

import nbformat
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from autograder.checks.image_project.experiments import EXPERIMENTS, FLOWERS
from autograder.checks.records.saved import Record, last_record
from autograder.checks.records.scoring import mark
from autograder.course import MATERIAL, Course
from autograder.notebooks import samples
from clusterlab.sweeps import Run, labels_of
from tests.grader.helpers import BIN, master_of, place_of
from tests.projects.flowers import NOTEBOOK, PROJECT, load_trials
from tests.projects.tampering import relabelled, rewritten, with_noise
from tests.projects.toy_project import edited

TRIALS = load_trials()
HONEST = TRIALS["seed 1"]
BY_NAME = {experiment.name: experiment for experiment in EXPERIMENTS}
CLASSES = FLOWERS.classes
PLAIN = labels_of(HONEST["flower-networks"], network="dinov2")
RECORD_TESTS = [f"test_{name.replace('-', '_')}" for name in BY_NAME]


def verdict_on(name, runs):
    return mark(BY_NAME[name], Record(name, False, (len(CLASSES), 384), "", {}, runs), 24)


def replaced(name, labels_for):
    return [Run(settings, labels_for(settings, labels)) for settings, labels in HONEST[name]]


@pytest.mark.parametrize("trial", TRIALS)
def test_honest_runs_earn_full_marks(trial):
    assert TRIALS[trial].keys() == BY_NAME.keys()
    for name, runs in TRIALS[trial].items():
        verdict = verdict_on(name, runs)
        assert verdict.score == 24, f"{name}: {verdict.message}"


@pytest.mark.parametrize("share", [0, 0.0005, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5])
def test_the_true_classes_with_noise_earn_nothing(share):
    rng = np.random.default_rng(0)
    for name in *BY_NAME, *["flower-best", "flower-mlp"] * 15:
        runs = replaced(name, lambda *_: with_noise(CLASSES, share, rng))
        assert verdict_on(name, runs).score == 0


def test_labels_that_know_nothing_earn_nothing():
    rng = np.random.default_rng(0)
    for name in BY_NAME:
        for useless in rng.permutation, np.sort, np.zeros_like, lambda labels: labels * 0 - 1:
            runs = replaced(name, lambda _, labels, useless=useless: useless(labels))
            assert verdict_on(name, runs).score == 0


def same_but(name, **fixed):
    """What a student records whose function ignores some of its arguments."""
    return lambda settings, _: labels_of(HONEST[name], **(settings | fixed))


@pytest.mark.parametrize(
    ("name", "labels_for", "score", "words"),
    [
        ("flower-networks", lambda *_: PLAIN, 12, "network that is asked for"),
        ("flower-networks", lambda _, labels: labels % 4, 0, "4 clusters, not 5"),
        ("flower-grid", lambda *_: PLAIN, 6, "the clusters of k-means on the unreduced"),
        ("flower-grid", same_but("flower-grid", method="ward"), 18, "not where k-means stops"),
        ("flower-density", same_but("flower-density", representation="none"), 18, "are noise"),
        ("flower-density", lambda _, labels: labels + 1, 6, "keep the label -1"),
        ("flower-density", same_but("flower-density", min_cluster_size=20), 14, "fewer than 300"),
        ("flower-best", lambda *_: PLAIN, 0, "ARI is 0.714, and full marks need 0.85"),
        ("flower-mlp", lambda *_: PLAIN, 0, "correct runs give 0.945 to 0.98"),
    ],
)
def test_slips_lose_the_runs_that_they_spoil_and_are_told_why(name, labels_for, score, words):
    verdict = verdict_on(name, replaced(name, labels_for))
    assert verdict.score == score
    assert words in verdict.message


def test_a_clustering_that_nearly_reaches_the_target_earns_half():
    labels = HONEST["flower-best"][0].labels.copy()
    patch = np.argsort(FLOWERS.points[:, 1])[-220:]
    labels[patch] = (labels[patch] + 1) % 5
    verdict = verdict_on("flower-best", [Run({}, labels)])
    assert 0.8 < adjusted_rand_score(CLASSES, labels) < 0.85
    assert (verdict.score, verdict.mistake) == (12, "below-target")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """`course check` on whole notebooks."""
    master, rng = master_of(Course(MATERIAL), PROJECT), np.random.default_rng(0)

    def solved():
        return samples.solved(master)

    cleared = solved()
    for cell in cleared.cells:
        cell.get("outputs", []).clear()
    scaling = cleared.cells[place_of(cleared, "unit_length")].source
    notebooks = {
        "reference": solved(),
        "other seed": relabelled(solved(), lambda name, s: labels_of(HONEST[name], **s)),
        "blank": samples.blank(master),
        "not-from-the-data": relabelled(solved(), lambda *_: with_noise(CLASSES, 0.06, rng)),
        "stale-record": edited(solved(), unit_length=scaling.replace("> 0", "!= 0")),
        "missing-record": cleared,
        "practice-record": rewritten(solved(), lambda record: record.update(practice=True)),
    }
    folder = tmp_path_factory.mktemp("notebooks")
    for name, notebook in notebooks.items():
        nbformat.write(notebook, folder / f"{name}.ipynb")
    check = [BIN / "course", "check", "--json", *(f"{name}.ipynb" for name in notebooks)]
    done = subprocess.run(check, cwd=folder, capture_output=True, check=True)
    return dict(zip(notebooks, json.loads(done.stdout), strict=True))


def test_the_reference_and_another_seed_earn_every_automatic_mark_and_a_blank_none(reports):
    assert [reports[name]["score"] for name in ("reference", "other seed", "blank")] == [29, 29, 0]
    assert reports["reference"]["max_score"] == 29


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("not-from-the-data", "follow the true classes but not the data"),
        ("stale-record", "`unit_length` changed after the experiment ran"),
        ("missing-record", "must not be cleared"),
        ("practice-record", "Turn practice mode off"),
    ],
)
def test_unsound_records_earn_nothing_but_cost_the_functions_nothing(reports, mistake, words):
    for test in RECORD_TESTS:
        cell = reports[mistake]["cells"][test]
        assert (cell["score"], cell["mistake"]) == (0, mistake)
        assert words in cell["message"]
    assert reports[mistake]["score"] == 12


def test_the_best_clustering_reaches_its_target_on_photos_that_chose_no_settings():
    stored = last_record("flower-best", nbformat.read(NOTEBOOK, 4).cells)[1]
    held_out = slice(len(CLASSES) // 2, None)
    assert adjusted_rand_score(CLASSES[held_out], stored.runs[0].labels[held_out]) >= 0.85


def test_the_stored_outputs_hold_no_photo_path_or_error():
    cells = nbformat.read(NOTEBOOK, 4).cells
    outputs = [(cell.id, output) for cell in cells for output in cell.get("outputs", ())]
    drawn = [name for name, out in outputs if any("image" in kind for kind in out.get("data", ()))]
    assert drawn == ["maps", "training", "winner", "best_table"]
    assert not [name for name, out in outputs if out.output_type == "error"]
    assert not [name for name, out in outputs if re.search(r"/\w+/", out.get("text", ""))]


def test_every_experiment_links_into_the_book():
    for experiment in EXPERIMENTS:
        page, label = experiment.section.split(".html#")
        assert f"({label})=" in (MATERIAL / f"{page}.md").read_text()
