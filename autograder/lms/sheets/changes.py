"""Decides which of the LMS's grades an export may change, so that none given there is undone."""

import math
from contextlib import suppress
from dataclasses import dataclass

from autograder.course import Course
from autograder.gradebook.database import open_gradebook, transaction
from autograder.gradebook.participants import Participants
from autograder.lms.sheets.common import note_on

KEPT = "changed in the LMS since they were exported, and left so (--overwrite restores ours)"
REPLACED = "with another grade in the LMS, which this replaces"
EXCUSED = ("EX", "EXCUSED")


@dataclass(frozen=True)
class Column:
    """One assignment's rows: whose each is, our total for it, and what the LMS holds."""

    assignment: str
    ids: list[str | None]
    scores: list[float]  # NaN where there is no total
    held: list[str]


def scores_to_send(
    course: Course, column: Column, overwrite: bool, notes: list[str]
) -> list[float]:
    """Our totals, less those that were sent before and have since been changed in the LMS.

    What is sent is remembered, with the grade that it replaces.
    """
    scores, kept, replaced = list(column.scores), [], []
    with open_gradebook(course) as gradebook, transaction(gradebook):
        participants = Participants(gradebook, column.assignment)
        for place, (student, held) in enumerate(zip(column.ids, column.held, strict=True)):
            if not student or math.isnan(score := scores[place]):
                continue
            row, differs = participants.of(student), held and not is_same(held, score)
            was_changed = row.exported == score and held != row.replaced
            if differs and not overwrite and (was_changed or held.upper() in EXCUSED):
                scores[place] = math.nan
                kept.append(student)
                continue
            if differs and not is_same(held, row.exported):
                replaced.append(f"{student} ({held})")
            row.exported, row.replaced = score, held
    notes += [
        note_on(column.assignment, ids, what)
        for ids, what in ((kept, KEPT), (replaced, REPLACED))
        if ids
    ]
    return scores


def is_same(held: str, score: float | None) -> bool:
    """Whether an LMS's cell shows this score."""
    with suppress(ValueError):
        return score is not None and math.isclose(
            float(held.replace(",", ".")), score, abs_tol=1e-6
        )
    return False
