"""What a worker is given, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from nbformat import NotebookNode

from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.gradebook.results import SubmissionResult
from autograder.notebooks.answers import Answers
from autograder.notebooks.master import Master, load_masters
from autograder.notebooks.status import Status


@dataclass
class Graded:
    result: SubmissionResult
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    sandbox: str = ""  # the kind that was used, if any code ran


@dataclass(frozen=True)
class Job:
    """All that a worker needs, given that it sees the same folders."""

    root: Path
    assignment: str
    settings: RunSettings
    handed_in: Path  # a student's folder, or one loose notebook
    edition: str = ""  # of the tests, so that a long-lived worker notices a change


@lru_cache(maxsize=16)
def masters_of(root: Path, assignment: str, _edition: str) -> list[Master]:
    """An assignment's notebooks, read once for each edition."""
    return load_masters(Course(root), assignment)


def sandbox_note(kinds: Iterable[str]) -> list[str]:
    """A line on the kinds of sandbox that were used, if any code ran."""
    used = sorted(set(filter(None, kinds)))
    return [f"Sandbox: {', '.join(used)}."] if used else []


def failed(cause: str) -> Graded:
    """The result for a submission on which the grader itself failed."""
    message = "The grader failed on this submission, which is no mark against it."
    return Graded(
        SubmissionResult(Status.ERROR, message, attention=[f"Cause: {cause.rstrip('.')}."])
    )
