"""Fetches the data and networks that a project needs, since the sandbox can't download them."""

import importlib.util
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sklearn.datasets import get_data_home

from autograder.errors import CourseError
from autograder.notebooks.master import Master
from clusterlab import networks, photos, posts
from clusterlab.practice import SWITCH
from clusterlab.sources import FOLDER_VARIABLE, DataUnavailable, local_archive

DATA = {
    photos.__name__: (photos.ARCHIVE, photos.flowers),
    posts.__name__: (posts.ARCHIVE, posts.newsgroups),
}


@dataclass
class Resources:
    readable: list[Path] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)


def fetch(masters: Sequence[Master], more_networks: Sequence[str] = ()) -> Resources:
    """What the instructor's notebooks import tells what they need."""
    code = "\n".join(cell.full.source for m in masters for cell in m.cells if cell.is_code)
    resources = Resources()
    for module, (archive, load) in DATA.items():
        if module in code:
            try:
                load()
            except DataUnavailable as error:
                raise CourseError(f"This project needs its real data. {error}") from error
            _add_data(archive, resources)
    usual = (networks.DINOV2, networks.RESNET) if networks.__name__ in code else ()
    for network in (*usual, *more_networks):
        _add_network(network, resources)
    return resources


def rerun_environment(cache: Path | None) -> dict[str, str]:
    """The variables for a quiet run on the real data, with its own `cache` if one is given."""
    return {SWITCH: "0", "TQDM_DISABLE": "1"} | ({"CLUSTERLAB_CACHE": str(cache)} if cache else {})


def _add_data(archive: str, resources: Resources) -> None:
    if local := local_archive(archive):
        resources.readable.append(local.absolute())
        resources.environment[FOLDER_VARIABLE] = os.path.abspath(local.parent)
    else:
        home = Path(get_data_home()).absolute()
        resources.readable.append(home)
        resources.environment["SCIKIT_LEARN_DATA"] = str(home)


def _add_network(network: str, resources: Resources) -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise CourseError('This project needs PyTorch: run `pip install ".[images]"`.')
    from huggingface_hub import snapshot_download

    try:
        snapshot = Path(
            snapshot_download(network, allow_patterns=["*.json", "*.safetensors", "*.txt"])
        )
    except (OSError, ValueError) as error:
        raise CourseError(
            f"Could not fetch {network} from Hugging Face ({type(error).__name__}). Check the "
            "name, connect to the internet, or copy the model into the Hugging Face cache."
        ) from error
    # Only this model's folder: the user's access token lies beside the cache.
    resources.readable.append(snapshot.parents[1])
    resources.environment |= {"HF_HUB_CACHE": str(snapshot.parents[2]), "HF_HUB_OFFLINE": "1"}
