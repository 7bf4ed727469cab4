"""Holds a notebook's saved records against those of a rerun."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from sklearn.metrics import adjusted_rand_score

from autograder.checks.records.experiment import Experiment, Result
from autograder.checks.records.registry import find_experiment, record_points
from autograder.checks.records.saved import Record, Unusable, last_record
from autograder.checks.records.scoring import describe
from autograder.course import Course
from autograder.errors import CourseError

Cells = Sequence[Any]  # each with its `outputs`


class Outcome(StrEnum):
    REPRODUCED = "reproduced"
    DIFFERS = "differs"
    NOT_MADE = "not made again"  # the rerun ended without such a record
    NOT_CLAIMED = "not recorded"  # missing or from practice, so it earned nothing
    NOT_RERUN = "not rerun"  # the submission as a whole could not be run


@dataclass(frozen=True)
class Finding:
    record: str
    outcome: Outcome
    detail: str

    @property
    def needs_a_person(self) -> bool:
        return self.outcome not in (Outcome.REPRODUCED, Outcome.NOT_CLAIMED)

    def __str__(self) -> str:
        return f"{self.record}: {self.outcome}. {self.detail}"


def recording_notebooks(course: Course, assignment: str) -> list[Path]:
    return [p for p in course.notebooks(assignment) if record_points(p)]


def require_records(course: Course, assignment: str) -> None:
    if not recording_notebooks(course, assignment):
        projects = [name for name in course.assignments if recording_notebooks(course, name)]
        raise CourseError(
            f"{assignment} records no experiments, so there is nothing to rerun. "
            f"These do: {', '.join(projects) or 'none'}."
        )


def compare(master: Path, saved: Cells, rerun: Cells) -> list[Finding]:
    """A finding for each record that the instructor's notebook checks."""
    experiments = (find_experiment(name, master.parents[2]) for name in record_points(master))
    return [Finding(e.name, *_outcome(e, saved, rerun)) for e in experiments]


def _outcome(experiment: Experiment, saved: Cells, rerun: Cells) -> tuple[Outcome, str]:
    claimed, again = _real(experiment, saved), _real(experiment, rerun)
    if not claimed:
        return Outcome.NOT_CLAIMED, "The notebook holds no such record from the real data."
    if not again:
        return Outcome.NOT_MADE, _first_error(rerun) or "The code ran, but did not record it."
    # Runs may share their settings, as repeats of one experiment do.
    waiting: dict[str, list[Result]] = {}
    for result in _results(experiment, again):
        waiting.setdefault(_key(result), []).append(result)
    differences, agreements = [], []
    for old in _results(experiment, claimed):
        if not waiting.get(_key(old)):
            differences.append(f"{describe(old.settings)} is not in the rerun.")
            continue
        new = waiting[_key(old)].pop(0)
        agreements.append(adjusted_rand_score(old.labels, new.labels))
        if experiment.is_erratic(old.settings):
            continue
        gaps = {name: abs(old.score(name) - new.score(name)) for name in ("V", "ARI")}
        if gaps[name := max(gaps, key=gaps.__getitem__)] > experiment.tolerance:
            differences.append(
                f"{describe(old.settings)} was saved with {name} "
                f"{old.score(name):.3f}, and now gives {new.score(name):.3f}."
            )
    if differences:
        return Outcome.DIFFERS, f"{len(differences)} of {len(claimed.runs)} runs. {differences[0]}"
    if min(agreements) == 1:
        return Outcome.REPRODUCED, "The clusters are identical."
    erratic = sum(experiment.is_erratic(run.settings) for run in claimed.runs)
    uncompared = f", leaving aside {erratic} runs that are known to be erratic" if erratic else ""
    return Outcome.REPRODUCED, (
        f"Scores are within {experiment.tolerance:g}{uncompared}; old and new clusters agree to "
        f"an ARI of {min(agreements):.2f} or more."
    )


def _real(experiment: Experiment, cells: Cells) -> Record | None:
    try:
        _, record = last_record(experiment.name, cells)
    except Unusable:
        return None
    fits = record.runs and record.shape[0] == len(experiment.evidence.classes)
    return record if fits and not record.practice else None


def _results(experiment: Experiment, record: Record) -> list[Result]:
    return [Result(*run, record.shape, experiment.evidence) for run in record.runs]


def _key(result: Result) -> str:
    return json.dumps(result.settings, sort_keys=True)


def _first_error(cells: Cells) -> str:
    """A sentence on the first error outside the test cells, whose errors are verdicts."""
    for cell in cells:
        if not cell.metadata.get("nbgrader", {}).get("grade"):
            for output in cell.get("outputs", ()):
                if output.output_type == "error":
                    return f"The first cell to fail: {output.evalue[:300]}"
    return ""
