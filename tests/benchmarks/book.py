"""Time the book's build: cold, after one edit and at ten times the size. Weigh each page.

    python tests/benchmarks/book.py

It builds a copy in a temporary folder. The cold build includes compiling UMAP, as on a new machine.
"""

import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
BUILD = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
# Each edit is a chapter, a passage of it, and what the passage becomes.
EDITS = {
    "prose": ("02-kmeans.md", "## Summary", "## In summary"),
    "a code cell": ("02-kmeans.md", "use_style()", "use_style()  # edited"),
    "a code cell of the slowest chapter": ("10-nonlinear-maps.md", "use_style()", "use_style() #"),
}


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(folder, description, options=("--warningiserror",)):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(folder / ".numba")}
    wall, cpu = time.perf_counter(), children_cpu_seconds()
    run = subprocess.run(
        [*BUILD, *options], cwd=folder, env=environment, capture_output=True, text=True
    )
    if run.returncode:
        sys.exit(run.stdout + run.stderr)
    wall, cpu = time.perf_counter() - wall, children_cpu_seconds() - cpu
    print(f"{description:60} {wall:5.0f} s {cpu:5.0f} CPU-s", flush=True)


def own_bytes(page):
    """The page and its pictures, without the scripts, styles and fonts that all pages share."""
    pictures = BeautifulSoup(page.read_text("utf-8"), "html.parser").select("img[src*=_images]")
    files = {page, *(page.parent / picture["src"] for picture in pictures)}
    return sum(file.stat().st_size for file in files)


def add_copies(folder, count):
    """Of every chapter. Their outputs are in the cache, and their repeated labels draw warnings."""
    for chapter in list(folder.glob("book/[0-9]*.md")):
        for copy in range(count):
            shutil.copy(chapter, chapter.with_name(f"copy{copy}-{chapter.name}"))
    with (folder / "_toc.yml").open("a") as contents:
        contents.write("  - chapters:\n      - glob: book/copy*\n")


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in "book", "exercises":
            shutil.copytree(ROOT / name, folder / name)
        for name in "_config.yml", "_toc.yml":
            shutil.copy(ROOT / name, folder)
        build(folder, "cold build")
        for description, (name, old, new) in EDITS.items():
            chapter = folder / "book" / name
            text = chapter.read_text("utf-8")
            assert old in text
            chapter.write_text(text.replace(old, new), "utf-8")
            build(folder, f"rebuild after editing {description}")
        site = folder / "_build" / "html"
        weights = {page: own_bytes(page) for page in site.glob("[!_]*/**/*.html")}
        heaviest = max(weights, key=weights.get)
        description = f"heaviest of {len(weights)} pages: {heaviest.relative_to(site)}"
        print(f"{description:60} {weights[heaviest] / 1e6:5.2f} MB")
        build(folder, "every page again, from stored outputs", ["--all"])
        add_copies(folder, 9)
        build(folder, "the same with ten times the chapters", ["--all"])


if __name__ == "__main__":
    main()
