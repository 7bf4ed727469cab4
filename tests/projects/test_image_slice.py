"""The image project on a slice of the real photos, with the real networks."""

import os
import shutil

import nbformat
import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity, paired_cosine_distances

from autograder.checks.image_project.experiments import FLOWERS
from autograder.checks.records.registry import find_experiment
from autograder.notebooks import samples
from autograder.publishing.release import release
from clusterlab import networks, photos
from clusterlab.sources import DataUnavailable, local_archive
from tests.grader.helpers import PS1, command, hand_in, master_of, place_of, small_course, with_cell
from tests.projects.flowers import NOTEBOOK
from tests.projects.toy_project import experiment

pytestmark = pytest.mark.slow
COUNT = 96
CHECKS = f"""
from pathlib import Path
from autograder.checks.records.evidence import Evidence
from autograder.checks.records.experiment import Experiment

def source():
    from clusterlab import networks, photos
    some = photos.flowers().take(list(range({COUNT})))
    return networks.image_features(some), some.classes

def check(run):
    run.has_clusters(5)
    run.within("ARI", 0.5, 1)

SLICE = Evidence(Path(__file__).with_name("slice.npz"), source)
RUNS = [{{"network": "dinov2"}}]
EXPERIMENTS = [Experiment("flower-networks", evidence=SLICE, check=check, runs=RUNS)]
"""
# A student's cell. If it finds anything writable, or the token, the experiment can't go on.
LOOK_AROUND = """
import errno, os, pathlib
data, hub = (pathlib.Path(os.environ[name]) for name in ("CLUSTERLAB_DATA", "HF_HUB_CACHE"))
files = [*data.iterdir(), *hub.glob("*/snapshots/*/model.safetensors")]
refusals = []
for file in files:
    try:
        file.open("ab").close()
    except OSError as error:
        refusals.append(error.errno)
if refusals != [errno.EROFS] * 3 or (hub.parent / "token").exists():
    del photos
"""


@pytest.fixture(scope="module")
def some(own_cache):
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    try:
        everything = photos.flowers()
        networks.image_features(everything.take(np.arange(networks.BATCH)))
    except (DataUnavailable, OSError) as error:
        pytest.skip(f"the photos or the network can't be had: {error}")
    assert np.bincount(everything.classes).tolist() == [633, 898, 641, 699, 799]
    assert np.array_equal(everything.classes, FLOWERS.classes)
    return everything.take(np.arange(COUNT))


def test_the_features_are_those_behind_the_shipped_evidence(some):
    pairs = np.triu_indices(COUNT, 1)
    now = cosine_similarity(networks.image_features(some))[pairs]
    then = (FLOWERS.points[:COUNT] @ FLOWERS.points[:COUNT].T)[pairs]
    assert np.corrcoef(now, then)[0, 1] > 0.98


@pytest.mark.parametrize("name", [networks.DINOV2, networks.RESNET])
def test_the_features_are_those_of_transformers_in_full_precision(some, name):
    import torch
    from transformers import AutoImageProcessor, AutoModel

    inputs = AutoImageProcessor.from_pretrained(name)([some.image(0), some.image(1)])
    with torch.inference_mode():
        output = AutoModel.from_pretrained(name)(**inputs.convert_to_tensors("pt"))
    ours = networks.image_features(some.take(np.arange(2)), name)
    assert paired_cosine_distances(ours, output.pooler_output.flatten(1)).max() < 0.01


def test_a_network_that_lacks_weights_for_its_pooled_output_is_refused(some, tmp_path):
    from transformers import ViTConfig, ViTForImageClassification

    tiny = ViTConfig(hidden_size=12, num_hidden_layers=1, intermediate_size=4)
    ViTForImageClassification(tiny).save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="no weights for pooler.*partly random"):
        networks.image_features(some, str(tmp_path))


@pytest.fixture
def own_copies(some, tmp_path, monkeypatch):
    """Writable copies of the photos and the networks, so that only the sandbox protects them."""
    from huggingface_hub import snapshot_download

    (tmp_path / "data").mkdir()
    archive = local_archive(photos.ARCHIVE) or photos._download()
    shutil.copyfile(archive, tmp_path / "data" / photos.ARCHIVE)
    for name in networks.DINOV2, networks.RESNET:
        snapshot = snapshot_download(name, allow_patterns=["*.json", "*.safetensors"])
        model = os.path.dirname(os.path.dirname(snapshot))
        shutil.copytree(model, tmp_path / "hf" / "hub" / os.path.basename(model), symlinks=True)
    (tmp_path / "hf" / "token").touch()
    monkeypatch.setenv("CLUSTERLAB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hf" / "hub"))


def test_the_notebook_runs_on_the_slice_and_an_audit_reruns_it_read_only(own_copies, tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    cells = notebook.cells[: place_of(notebook, "test_flower_networks") + 1]
    slicing = experiment("slicing", f"photos = photos.take(np.arange({COUNT}))", locked=True)
    cells.insert(place_of(notebook, "load") + 1, slicing)
    course = small_course(tmp_path / "course", cells)
    (course.root / "checks").mkdir(exist_ok=True)
    (course.root / "checks" / "experiments.py").write_text(CHECKS)
    find_experiment("flower-networks", course.root).evidence.rebuild()

    command(course, "course", "reproduce", "--cached", "--update")
    release(course, PS1, validate=False)
    submission = samples.solved(master_of(course))
    by_hand = submission.cells[place_of(submission, "by_hand")].outputs[0].text
    assert "(3, 224, 224) -> (1, 2048, 7, 7) -> (1, 2048)" in by_hand
    assert float(by_hand.split()[-1]) >= 0.99

    hand_in(course, "sample", with_cell(submission, LOOK_AROUND, before="features"))
    assert "Audited 1; 0 to look into." in command(course, "course", "audit", PS1).stdout
    findings = (course.root / "reports" / f"{PS1}-audit" / "sample.json").read_text()
    assert "The clusters are identical." in findings
