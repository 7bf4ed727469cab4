"""A course folder: where its parts are, its secret and its nbgrader configuration."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from autograder.course.material import MATERIAL
from autograder.errors import CourseError
from autograder.files import write_whole

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config import Config

CONFIG_FILE = "nbgrader_config.py"
SECRET_FILE = ".course-secret"
NOTEBOOKS = "[!.]*/[!.]*.ipynb"  # in solutions/; macOS and Jupyter leave hidden copies there
PUBLIC_SECRET = "not a secret"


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
        """The seed of hidden inputs: the course's own, or COURSE_SECRET, or a public default."""
        path = self.root / SECRET_FILE
        own = path.read_text().strip() if path.is_file() else ""
        return own or os.environ.get("COURSE_SECRET") or PUBLIC_SECRET

    def require_secret(self) -> str:
        """The secret for grading. Refuses the public one where the course should have its own."""
        if self.secret == PUBLIC_SECRET and self.root != MATERIAL:
            files = [*self.root.glob(CONFIG_FILE), *self.solutions.glob(NOTEBOOKS)]
            if any(b"autograder." in path.read_bytes() for path in files):
                raise CourseError(
                    f"{self.root / SECRET_FILE} is missing or empty, as it is in a Git clone. "
                    "Without it, anyone can work out the hidden inputs. Copy it from a backup, or "
                    "from the folder in which the course was made. If it is lost, make a new one, "
                    "and everyone will be graded again on new inputs:\n"
                    f'  python3 -c "import secrets; print(secrets.token_hex())" > {SECRET_FILE}'
                )
        return self.secret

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
        config.CourseDirectory.setdefault("db_url", sqlite_url(Path(config.CourseDirectory.root)))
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
        return sorted({path.parent.name for path in self.solutions.glob(NOTEBOOKS)})

    def source(self, assignment: str) -> Path:
        if assignment not in self.assignments:
            raise CourseError(
                f"There is no assignment {assignment!r} in {self.solutions}. "
                f"Choose from: {', '.join(self.assignments) or 'none yet'}."
            )
        return self.solutions / assignment

    def notebooks(self, assignment: str) -> list[Path]:
        """The instructor's notebooks for an assignment, in order of name."""
        return sorted(self.source(assignment).glob(Path(NOTEBOOKS).name))

    def released(self, assignment: str) -> Path:
        return self._path(self.directory.release_directory, ".", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self._path(self.directory.submitted_directory, student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self._path(self.directory.autograded_directory, student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self._path(self.directory.feedback_directory, student, assignment)

    def backups(self) -> Path:
        """The folder for copies made before a migration. Makes it, and keeps it out of Git."""
        write_whole(self.root / "backups" / ".gitignore", b"*\n")
        return self.root / "backups"

    def submitters(self, assignment: str) -> list[str]:
        """The students who have a submitted folder for this assignment."""
        students = (self.root / self.directory.submitted_directory).glob("*")
        return sorted(s.name for s in students if self.submitted(s.name, assignment).is_dir())

    @property
    def all_submitters(self) -> set[str]:
        return {student for name in self.assignments for student in self.submitters(name)}

    def _path(self, step: str, student: str, assignment: str) -> Path:
        return Path(self.directory.format_path(step, student, assignment))


def sqlite_url(root: Path) -> str:
    """The address of a course's gradebook. nbgrader's own would end at a `?` in the path."""
    return f"sqlite:///{quote(str(root.absolute() / 'gradebook.db'))}"
