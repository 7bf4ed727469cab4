"""An autograder zip for Gradescope: two scripts, this package, and one assignment's tests."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import distributions, requires, version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from autograder.course import CONFIG_FILE, MATERIAL, PACKAGE, SECRET_FILE, Course
from autograder.files import whole_file, write_whole
from autograder.grading.jobs import failed
from autograder.publishing.bundle import DISTRIBUTION, TEMPLATES
from autograder.publishing.staging import CLUTTER
from autograder.reports.gradescope import without_score

PREFIX = "/opt/course"  # where setup.sh installs Python
SCRIPTS = ("setup.sh", "run_autograder")
SPARE_SECONDS = 30  # of Gradescope's time-out
OVERRIDES = """
c = get_config()
c.CourseDirectory.source_directory = "solutions"
"""


@dataclass(frozen=True)
class Container:
    """The assignment's settings on Gradescope."""

    memory: int  # MB
    minutes: int
    after_deadline: bool
    packages: Sequence[str]


def write_zip(course: Course, assignment: str, container: Container, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, whole_file(path) as draft:
        stage = Path(folder)
        _stage_course(course, assignment, stage / "course")
        _stage_package(stage / "package")
        _stage_scripts(container, stage)
        draft.touch(0o600)  # it holds the solutions and the secret
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in sorted(filter(Path.is_file, stage.rglob("*"))):
                archive.write(file, file.relative_to(stage))


def _stage_course(course: Course, assignment: str, root: Path) -> None:
    """Copies what grading reads, and nothing about any student."""
    _copy(course.source(assignment), root / "solutions" / assignment)
    if (course.root / "checks").is_dir():
        _copy(course.root / "checks", root / "checks")
    for chapter in course.root.glob("book/*.md"):  # for the titles of sections to read
        write_whole(root / "book" / chapter.name, chapter.read_bytes())
    config = course.root / CONFIG_FILE
    text = (config.read_bytes() if config.is_file() else b"") + OVERRIDES.encode()
    for part in ("header", "footer"):
        if notebook := course.config.IncludeHeaderFooter.get(part):
            shutil.copyfile(course.root / notebook, root / f"{part}.ipynb")
            text += f'c.IncludeHeaderFooter.{part} = "{part}.ipynb"\n'.encode()
    (root / CONFIG_FILE).write_bytes(text)
    (root / SECRET_FILE).write_text(course.require_secret())


def _stage_package(folder: Path) -> None:
    _copy(PACKAGE, folder / "autograder", "material")
    _copy(MATERIAL / "book" / "clusterlab", folder / "clusterlab")
    needed = [text for text in requires(DISTRIBUTION) or [] if "extra ==" not in text]
    project = TEMPLATES.get_template("gradescope/pyproject.toml.j2").render(
        distribution=DISTRIBUTION, version=version(DISTRIBUTION), dependencies=needed
    )
    (folder / "pyproject.toml").write_text(project)


def _stage_scripts(container: Container, stage: Path) -> None:
    values = asdict(container) | {
        "prefix": PREFIX,
        "python": "{}.{}".format(*sys.version_info),
        "seconds": container.minutes * 60 - SPARE_SECONDS,
    }
    for name in SCRIPTS:
        (stage / name).write_text(TEMPLATES.get_template(f"gradescope/{name}.j2").render(values))
        (stage / name).chmod(0o755)
    (stage / "requirements.txt").write_text("".join(f"{p}\n" for p in container.packages))
    (stage / "constraints.txt").write_text("".join(_pins(container.packages)))
    (stage / "failure.json").write_text(json.dumps(without_score(failed("").result)))


def _pins(packages: Sequence[str]) -> list[str]:
    """The versions installed here, so that Gradescope gives the marks that this machine does."""
    free = {DISTRIBUTION} | {
        canonicalize_name(asked.name) for asked in map(Requirement, packages) if asked.specifier
    }
    # Reversed, so that of two copies the one that Python imports is kept.
    found = {canonicalize_name(d.name): d.version for d in reversed(list(distributions()))}
    return [f"{name}=={Version(found[name]).public}\n" for name in sorted(found.keys() - free)]


def _copy(source: Path, copy: Path, *left_out: str) -> None:
    def ignored(folder: str, names: list[str]) -> set[str]:
        return {*CLUTTER(folder, names), *left_out * os.path.samefile(folder, source)}

    shutil.copytree(source, copy, ignore=ignored, copy_function=shutil.copyfile)
