"""Rebuilds from the real data any evidence file that is missing."""

from autograder.checks.records.registry import experiments
from autograder.course import Course

for evidence in {e.evidence for e in experiments(Course.here_or_packaged().root).values()}:
    if not evidence.path.is_file():
        evidence.rebuild()
        print(f"Wrote {evidence.path}")
