"""Build an edition of the book and move it, once it is whole, to where it is published."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course import MATERIAL, Course
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.publishing.bundle import write_bundle
from autograder.publishing.staging import BUNDLE_ZIP, stage_book

EDITION_FILE = ".edition"
CACHE = Path("_build", ".jupyter_cache")
HOSTING = (".git", ".github", "CNAME")  # the instructor's own, kept when a site is replaced


def publish_edition(course: Course, folder: Path, *, solutions: bool = False) -> list[str]:
    """Builds an edition into `folder`. Returns a line for each file that was held back."""
    edition = "instructors" if solutions else "students"
    _check_destination(course, folder, edition)
    with TemporaryDirectory() as scratch:
        stage = Path(scratch)
        left_out = stage_book(course, stage, solutions=solutions)
        site = _build(course, stage)
        if not solutions:
            bundle = stage / "_build" / Path(BUNDLE_ZIP).stem
            write_bundle(stage, site, bundle)
            shutil.make_archive(str(site / bundle.name), "zip", bundle.parent, bundle.name)
            (site / ".nojekyll").touch()  # or GitHub Pages drops _static/
        write_whole(folder / EDITION_FILE, edition.encode())
        if solutions:
            write_whole(folder / ".gitignore", b"*\n")
        _replace(folder / "site", site)
        if not solutions:
            _replace(folder / "bundle", bundle)
    return left_out


def _check_destination(course: Course, folder: Path, edition: str) -> None:
    marker = folder / EDITION_FILE
    if marker.is_file():
        if (held := marker.read_text().strip()) != edition:
            raise CourseError(
                f"{folder} holds the {held}' edition. Give the {edition}' edition a folder of its "
                "own, so that solutions cannot be uploaded by mistake."
            )
    elif folder.exists() and any(path.name not in HOSTING for path in folder.iterdir()):
        raise CourseError(f"{folder} has other files in it. Name a new or empty folder.")
    for source in (course.root / "book", course.solutions):
        if folder.resolve().is_relative_to(source):
            raise CourseError(f"{folder} is inside {source}, which the site is made from.")
    if edition == "instructors":
        for parent in folder.resolve().parents:
            if (parent / EDITION_FILE).is_file():
                raise CourseError(f"{folder} is inside another edition, {parent}. Go elsewhere.")


def _build(course: Course, stage: Path) -> Path:
    cache = course.root / CACHE
    if not cache.exists() and (MATERIAL / CACHE).is_dir():
        shutil.copytree(MATERIAL / CACHE, cache)
    cache.mkdir(parents=True, exist_ok=True)
    (stage / "_build").mkdir()
    (stage / CACHE).symlink_to(cache)
    command = "from jupyter_book.cli.main import main; main()"
    build = subprocess.run(
        [sys.executable, "-c", command, "build", "--quiet", str(stage)],
        env={**os.environ, "PYTHONPATH": str(stage / "book")},  # the course's own clusterlab
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    log = course.root / "_build" / "publish.log"
    log.write_text(build.stdout)
    if build.returncode:
        ending = "\n".join(build.stdout.splitlines()[-15:])
        raise CourseError(f"The book did not build, so nothing was published. See {log}.\n{ending}")
    return stage / "_build" / "html"


def _replace(target: Path, new: Path) -> None:
    """Gives `target` the content of `new`, once that is safely on its disk.

    The folder itself stays, as it may be a Git checkout.
    """
    target.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=target.parent) as scratch:
        copy = Path(shutil.copytree(new, Path(scratch, "new")))
        for old in (path for path in list(target.iterdir()) if path.name not in HOSTING):
            old.rename(Path(scratch, f"old {old.name}"))
        for path in list(copy.iterdir()):
            path.replace(target / path.name)
