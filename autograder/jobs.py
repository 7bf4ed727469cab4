"""What a worker is given, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from autograder.results import Result, Status
from autograder.settings import Setting


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    """All that a worker needs, given that it sees the same folders."""

    root: Path
    assignment: str
    setting: Setting
    handed_in: Path  # a student's folder, or one loose notebook
    edition: str = ""  # of the tests, so that a long-lived worker notices a change


def failed(cause: str) -> Graded:
    message = "The grader failed on this submission, which is no mark against it."
    return Graded(Result(Status.ERROR, message, attention=[f"Cause: {cause.rstrip('.')}."]))
