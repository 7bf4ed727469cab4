"""The settings that a course's nbgrader_config.py may give, and those of one grading run."""

from dataclasses import dataclass, fields, replace
from typing import Any

from traitlets import Bool, Float, Integer, List, TraitError, Unicode, validate
from traitlets.config import Config, Configurable

from autograder.course.folder import CONFIG_FILE, Course
from autograder.errors import CourseError
from autograder.runner.limits import Confinement, Limits

PRELOAD = (
    *("scipy.optimize", "scipy.spatial.distance", "scipy.special", "scipy.stats"),
    *("sklearn.cluster", "sklearn.datasets", "sklearn.metrics", "matplotlib.pyplot"),
    *("numpy.testing", "clusterlab.selfcheck"),
)


class Section(Configurable):
    """One `c.<section>` of the configuration. Refuses a setting that is unknown or unusable."""

    section: str

    def __init__(self, config: Config) -> None:
        super().__init__()
        traits = self.traits(config=True)
        for name, value in config[self.section].items():
            wrong = f"c.{self.section}.{name} = {value!r} in {CONFIG_FILE} is not understood."
            if name not in traits:
                raise CourseError(f"{wrong} The settings are: {', '.join(traits)}.")
            try:
                is_lazy = hasattr(value, "get_value")  # as after `c.Grading.preload.append(...)`
                setattr(self, name, value.get_value(getattr(self, name)) if is_lazy else value)
            except TraitError as error:
                raise CourseError(f"{wrong} {traits[name].help}") from error


class CourseSettings(Section):
    """The settings under `c.Course`."""

    section = "Course"

    timezone = Unicode(
        None, allow_none=True, help='Give the zone of due dates, like "Europe/London".'
    ).tag(config=True)
    book_url = Unicode(
        None, allow_none=True, help="Give the address of the site that feedback links to."
    ).tag(config=True)


def _seconds(default: float, what: str) -> Float:
    return Float(default, help=f"Give a positive number of seconds for {what}.").tag(config=True)


def _count(default: int, what: str) -> Integer:
    return Integer(default, help=f"Give a positive whole number of {what}.").tag(config=True)


class GradingSettings(Section):
    """The settings under `c.Grading`."""

    section = "Grading"

    cell_seconds = _seconds(Limits.cell_seconds, "each student cell and each test")
    submission_seconds = _seconds(Limits.submission_seconds, "a whole submission")
    memory_mb = _count(Limits.memory_mb, "megabytes of memory")
    processes = _count(Limits.processes, "processes and threads")
    disk_mb = _count(Limits.disk_mb, "megabytes that a notebook may write")
    notebook_mb = _count(Limits.notebook_mb, "megabytes for a notebook's file")
    sandbox = Bool(True, help="Give True, or False to run notebooks with all your rights.").tag(
        config=True
    )
    preload = List(
        Unicode(), list(PRELOAD), help="Give the modules to import once for all notebooks."
    ).tag(config=True)

    @validate(*(field.name for field in fields(Limits)))
    def _positive(self, proposal: Any) -> float:
        if not proposal.value > 0:
            raise TraitError
        return proposal.value

    @property
    def limits(self) -> Limits:
        return Limits(**{field.name: getattr(self, field.name) for field in fields(Limits)})


@dataclass(frozen=True)
class RunSettings:
    """How one run confines notebooks, and the secret from which it draws hidden inputs."""

    confinement: Confinement
    secret: str
    run_experiments: bool = False
    timeout: float | None = None  # if given, in place of the course's `cell_seconds`

    @classmethod
    def of(cls, course: Course, timeout: float | None = None, sandbox: bool = True) -> RunSettings:
        """The course's settings, overruled by the command line's options."""
        chosen = GradingSettings(course.config)
        private = (str(course.root), *filter(None, [course.config.Exchange.get("root")]))
        confinement = Confinement(
            chosen.limits,
            chosen.sandbox and sandbox,
            private=private,
            preload=tuple(chosen.preload),
        )
        settings = cls(confinement, course.require_secret())
        return settings.with_timeout(timeout) if timeout else settings

    def with_timeout(self, seconds: float) -> RunSettings:
        limits = replace(self.confinement.limits, cell_seconds=seconds)
        return replace(self, confinement=replace(self.confinement, limits=limits), timeout=seconds)
