"""Run one of nbgrader's exchange actions on a course."""

import logging
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError

NO_PLUS = "nbgrader's exchange can't carry a name with a + in it, so use your LMS for {}."

_silent = logging.getLogger(__name__)  # the caller reports what nbgrader would log
_silent.addHandler(logging.NullHandler())


def fits_exchange(assignment: str) -> bool:
    return "+" not in assignment


def run_exchange(course: Course, action: str, assignment: str, **options: object) -> Any:
    """Runs the action with `options` set on it, and returns nbgrader's object for it."""
    from nbgrader.auth import Authenticator
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.exchange import ExchangeError, ExchangeFactory

    from autograder.lms.inbound import SafeCollect
    from autograder.lms.outbound import FeedbackRelease, SafeRelease

    if not fits_exchange(assignment):
        raise CourseError(NO_PLUS.format(assignment))
    config = course.config
    ours = {"release_assignment": SafeRelease, "release_feedback": FeedbackRelease}
    unset = {name: step for name, step in ours.items() if name not in config.ExchangeFactory}
    directory = CourseDirectory(config=config, assignment_id=assignment)
    step = getattr(ExchangeFactory(config=config, collect=SafeCollect, **unset), action)(
        coursedir=directory,
        authenticator=Authenticator(config=config),
        config=config,
        log=_silent,
    )
    for name, value in options.items():
        setattr(step, name, value)
    try:
        step.start()
    except (ExchangeError, RuntimeError) as error:
        if isinstance(error.__cause__, CourseError):
            raise error.__cause__ from None
        raise CourseError(
            f"nbgrader's exchange failed: {error}\nCheck that {assignment} was released and that "
            "c.Exchange.root is right. For work from an LMS, name its download: "
            f"`course collect {assignment} FILE.zip`."
        ) from error
    return step
