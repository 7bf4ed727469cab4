"""A course folder: where its parts are, its secret and its nbgrader configuration."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.material import MATERIAL
from autograder.errors import CourseError

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config import Config

CONFIG_FILE = "nbgrader_config.py"
SECRET_FILE = ".course-secret"


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def around(cls, folder: Path | None = None) -> Course | None:
        """The course that holds `folder` (by default the working directory), if any."""
        start = (folder or Path.cwd()).resolve()
        for parent in (start, *start.parents):
            if (parent / CONFIG_FILE).is_file() or (parent / SECRET_FILE).is_file():
                return cls(parent)
        return None

    @classmethod
    def here(cls) -> Course:
        if course := cls.around():
            return course
        raise CourseError(
            f"This is not a course folder: there is no {CONFIG_FILE} here or above. "
            "Change to your course folder, or make one with `course init DIR`."
        )

    @classmethod
    def here_or_packaged(cls) -> Course:
        """The course around the working directory, or else the material as shipped."""
        return cls.around() or cls(MATERIAL)

    @property
    def secret(self) -> str:
        """Seeds the hidden inputs. Outside a course folder, COURSE_SECRET or a public default."""
        path = self.root / SECRET_FILE
        if path.is_file():
            return path.read_text().strip()
        return os.environ.get("COURSE_SECRET", "not a secret")

    @cached_property
    def config(self) -> Config:
        """What nbgrader itself reads here: Jupyter's configuration folders, then the course's."""
        from jupyter_core.paths import jupyter_config_path
        from traitlets.config import Config
        from traitlets.config.loader import PyFileConfigLoader

        config = Config()
        config.CourseDirectory.root = str(self.root)
        for folder in (*reversed(jupyter_config_path()), str(self.root)):
            if (path := Path(folder, CONFIG_FILE)).is_file():
                try:
                    config.merge(PyFileConfigLoader(CONFIG_FILE, path=folder).load_config())
                except Exception as error:
                    raise CourseError(f"{path} has an error: {error!r}") from error
        return config

    @cached_property
    def directory(self) -> CourseDirectory:
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    @property
    def solutions(self) -> Path:
        """nbgrader's source folder, found without importing nbgrader."""
        usual = "solutions" if (self.root / "solutions").is_dir() else "source"
        return self.root / self.config.CourseDirectory.get("source_directory", usual)

    @property
    def assignments(self) -> list[str]:
        names = {path.parent.name for path in self.solutions.glob("*/*.ipynb")}
        return sorted(name for name in names if not name.startswith("."))

    def source(self, assignment: str) -> Path:
        if assignment not in self.assignments:
            raise CourseError(
                f"There is no assignment {assignment!r} in {self.solutions}. "
                f"Choose from: {', '.join(self.assignments) or 'none yet'}."
            )
        return self.solutions / assignment

    def released(self, assignment: str) -> Path:
        return self._path(self.directory.release_directory, ".", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self._path(self.directory.submitted_directory, student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self._path(self.directory.autograded_directory, student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self._path(self.directory.feedback_directory, student, assignment)

    def submitters(self, assignment: str) -> list[str]:
        """The students who have a submitted folder for this assignment."""
        students = (self.root / self.directory.submitted_directory).glob("*")
        return sorted(s.name for s in students if self.submitted(s.name, assignment).is_dir())

    def _path(self, step: str, student: str, assignment: str) -> Path:
        return Path(self.directory.format_path(step, student, assignment))
