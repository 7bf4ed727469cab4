"""Run one of nbgrader's exchange actions on a course."""

import logging
from collections.abc import Collection
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError


def run_exchange(
    course: Course, action: str, assignment: str, exclude: Collection[str] = (), **options: object
) -> Any:
    """Returns nbgrader's object for the action, once it has run."""
    from nbgrader.auth import Authenticator
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.exchange import ExchangeError, ExchangeFactory

    from autograder.lms.inbound import SafeCollect

    config = course.config
    directory = CourseDirectory(config=config, assignment_id=assignment)
    directory.student_id_exclude = ",".join(filter(None, [directory.student_id_exclude, *exclude]))
    step = getattr(ExchangeFactory(config=config, collect=SafeCollect), action)(
        coursedir=directory,
        authenticator=Authenticator(config=config),
        config=config,
        log=logging.getLogger(__name__),
    )
    for name, value in options.items():
        setattr(step, name, value)
    try:
        step.start()
    except (ExchangeError, RuntimeError) as error:
        raise CourseError(
            f"nbgrader's exchange failed: {error}\nCheck that {assignment} was released and that "
            "c.Exchange.root is right. For work from an LMS, name its download: "
            f"`course collect {assignment} FILE.zip`."
        ) from error
    return step
