"""Notices a download that is another assignment's, before it replaces the class's work."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from autograder.lms.archives import MB
from autograder.lms.attempts import Attempt
from autograder.notebooks.reading import Unreadable, parse_cells
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.selection import MAX_NOTEBOOKS, is_notebook_name

STUDENTS_SAMPLED = 20
LARGEST_READ = 10 * MB


def other_assignment(solutions: Path, assignment: str, attempts: Iterable[Attempt]) -> str | None:
    """The one that over twice as many students handed in as `assignment`, if there is one."""
    recogniser = Recogniser(solutions)
    votes: Counter[str] = Counter()
    for attempt in islice(attempts, STUDENTS_SAMPLED):
        found = _assignments_in(attempt, recogniser, assignment)
        votes.update({assignment} if assignment in found else found)
    return next((name for name, n in votes.most_common(1) if n > 2 * votes[assignment]), None)


def _assignments_in(attempt: Attempt, recogniser: Recogniser, expected: str) -> set[str]:
    names = [name for name in attempt.files if is_notebook_name(Path(name))]
    found = set()
    for name in names[:MAX_NOTEBOOKS]:
        if len(attempt.files[name]) <= LARGEST_READ:
            with suppress(Unreadable):
                match = recogniser.match(parse_cells(attempt.files[name]), name, expected)
                if match and (match.is_convincing or match.master.parent.name == expected):
                    found.add(match.master.parent.name)
    return found
