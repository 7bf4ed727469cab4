"""The limits and sandbox of one grading run, from the course's configuration and the options."""

from dataclasses import dataclass, fields, replace
from typing import Any

from autograder.course import CONFIG_FILE, Course
from autograder.errors import CourseError
from autograder.runner.limits import Confinement, Limits


@dataclass(frozen=True)
class RunSettings:
    confinement: Confinement
    secret: str
    run_experiments: bool = False

    @classmethod
    def of(
        cls, course: Course, timeout: float | None = None, sandbox: bool = True
    ) -> "RunSettings":
        chosen = dict(course.config.Grading)
        sandbox = bool(chosen.pop("sandbox", True)) and sandbox
        kinds: dict[str, Any] = {field.name: field.type for field in fields(Limits)}
        for name, value in chosen.items():
            if name not in kinds or not isinstance(value, int | kinds[name]) or value <= 0:
                raise CourseError(
                    f"c.Grading.{name} = {value!r} in {CONFIG_FILE} is not understood. Give a "
                    f"positive number, whole unless it is seconds, for one of: {', '.join(kinds)}."
                )
        limits = Limits(**chosen)
        if timeout:
            limits = replace(limits, cell_seconds=timeout)
        private = (str(course.root), *filter(None, [course.config.Exchange.get("root")]))
        return cls(Confinement(limits, sandbox, private=private), course.secret)
