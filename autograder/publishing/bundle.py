"""The students' download: notebooks and `clusterlab`, installable without the autograder."""

import shutil
from importlib.metadata import requires, version
from pathlib import Path

from jinja2 import Environment, PackageLoader
from packaging.requirements import Requirement

from autograder.publishing.staging import CLUTTER

DISTRIBUTION = "clustering-course"
NEEDED = (
    *("hdbscan", "ipykernel", "ipython", "joblib", "matplotlib", "nbformat", "numpy", "pandas"),
    *("pillow", "platformdirs", "plotly", "scikit-learn", "scipy", "threadpoolctl", "tqdm"),
    "umap-learn",
)
EXTRAS = {"lab": ("jupyterlab",), "images": ("torch", "transformers")}
TEMPLATES = Environment(loader=PackageLoader(__package__), keep_trailing_newline=True)


def write_bundle(stage: Path, site: Path, bundle: Path) -> None:
    shutil.copytree(stage / "exercises", bundle / "exercises")
    shutil.copytree(stage / "book" / "clusterlab", bundle / "src" / "clusterlab", ignore=CLUTTER)
    (bundle / "chapters").mkdir()
    for chapter in (site / "_sources" / "book").glob("[0-9]*.ipynb"):
        shutil.copyfile(chapter, bundle / "chapters" / chapter.name)

    ours = {
        r.name: f"{r.name}{r.specifier}" for r in map(Requirement, requires(DISTRIBUTION) or [])
    }
    values = {
        "version": version(DISTRIBUTION),
        "needed": [ours.get(name, name) for name in NEEDED],
        "extras": {extra: [ours.get(n, n) for n in names] for extra, names in EXTRAS.items()},
        "assignments": sorted(folder.name for folder in (bundle / "exercises").iterdir()),
    }
    for name in ("pyproject.toml", "README.md"):
        (bundle / name).write_text(TEMPLATES.get_template(f"{name}.j2").render(values), "utf-8")
