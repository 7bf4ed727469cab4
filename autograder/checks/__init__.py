"""The hidden tests: `check(name, function)` marks an answer against the solution cell.

Each exercise is described in `<assignment>/<name>.py` here, or in `checks/<name>.py` of a course.
"""

from collections.abc import Callable
from typing import Any

from autograder.checks.engine.scoring import mark
from autograder.checks.engine.solutions import notebook_checking
from autograder.checks.engine.suite import suite_for
from autograder.course import Course
from autograder.judge import context
from autograder.judge.verdict import NoMarks, Verdict


def check(name: str, function: Callable[..., Any]) -> Verdict:
    """The verdict on `function` as an answer to exercise `name`. Raises NoMarks for a zero."""
    if grading := context.current.get():
        suite = suite_for(name, grading.master, grading.secret)
        verdict = mark(suite, function, grading.memo)
    else:
        course = Course.here_or_packaged()
        verdict = mark(
            suite_for(name, notebook_checking(name, course), course.secret), function, {}
        )
    if verdict.score == 0:
        raise NoMarks(verdict)
    return verdict
