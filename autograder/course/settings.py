"""The settings that a course's nbgrader_config.py may give, and those of one grading run."""

from dataclasses import dataclass, fields, replace
from typing import Any

from traitlets import Enum, Float, Integer, List, TraitError, Unicode, validate
from traitlets.config import Config, Configurable

from autograder.course.folder import CONFIG_FILE, Course
from autograder.errors import CourseError
from autograder.runner.limits import SANDBOXES, Confinement, Limits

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
    sandbox = Enum[Any](
        (True, False, *SANDBOXES),
        True,
        help=f"Give True, one of {', '.join(SANDBOXES)}, or False to run with all your rights.",
    ).tag(config=True)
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
    is_validation: bool = False  # a broken test fails, so that all of them can be listed
    timeout: float | None = None  # if given, in place of the course's `cell_seconds`

    @classmethod
    def of(cls, course: Course, timeout: float | None = None, sandbox: bool = True) -> RunSettings:
        """The course's settings, overruled by the command line's options."""
        chosen = GradingSettings(course.config)
        private = (str(course.root), *filter(None, [course.config.Exchange.get("root")]))
        confinement = Confinement(
            _with_nbgraders_timeout(chosen.limits, course.config),
            sandbox and chosen.sandbox,
            private=private,
            preload=tuple(chosen.preload),
        )
        settings = cls(confinement, course.require_secret())
        return settings.with_timeout(timeout) if timeout else settings

    def for_own_code(self) -> RunSettings:
        """These settings for the instructor's own notebooks, which need no sandbox to be safe."""
        return replace(self, confinement=replace(self.confinement, is_trusted=True))

    def with_timeout(self, seconds: float) -> RunSettings:
        limits = replace(self.confinement.limits, cell_seconds=seconds)
        return replace(self, confinement=replace(self.confinement, limits=limits), timeout=seconds)


def _with_nbgraders_timeout(limits: Limits, config: Config) -> Limits:
    """The limits, with nbgrader's own time-out for a cell unless `cell_seconds` is given."""
    section = next((s for s in ("Execute", "ExecutePreprocessor") if "timeout" in config[s]), None)
    if not section or "cell_seconds" in config.Grading:
        return limits
    seconds = config[section].timeout
    if not isinstance(seconds, int | float | None):
        raise CourseError(f"c.{section}.timeout in {CONFIG_FILE} must be a number of seconds.")
    if not seconds or seconds < 0:  # nbgrader's ways to say that there is none
        return replace(limits, cell_seconds=limits.submission_seconds)
    whole = config.Grading.get("submission_seconds", max(limits.submission_seconds, 4 * seconds))
    return replace(limits, cell_seconds=seconds, submission_seconds=whole)
