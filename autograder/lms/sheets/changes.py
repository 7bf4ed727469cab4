"""Decides which of the LMS's grades an export may change, so that none given there is undone."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass

from nbgrader.api import Gradebook

from autograder.files import text_digest
from autograder.gradebook.participants import Participants
from autograder.lms.roster import Roster
from autograder.lms.sheets.common import note_on

KEPT = "changed in the LMS since they were exported, and left so (--overwrite restores ours)"
REPLACED = "with another grade in the LMS, which this replaces"
FRESH_SECONDS = 12 * 3600
EXCUSED = ("EX", "EXCUSED")


@dataclass(frozen=True)
class Column:
    """One assignment's rows: whose each is, our total for it, and what the LMS holds."""

    assignment: str
    ids: list[str | None]
    scores: list[float]  # NaN where there is no total
    held: list[str]


class Export:
    """One export against one file from the LMS. It writes within the caller's transaction."""

    def __init__(
        self, gradebook: Gradebook, roster: Roster, assignments: list[str], overwrite: bool
    ) -> None:
        self._gradebook, self._overwrite = gradebook, overwrite
        self._id = text_digest([row.cells for row in roster.rows], sorted(assignments))
        self._name = roster.path.name
        self.may_be_stale = time.time() - roster.path.stat().st_mtime > FRESH_SECONDS
        self.notes: list[str] = []

    def scores_to_send(self, column: Column) -> list[float]:
        """Our totals, less those that were sent before and have since been changed in the LMS.

        What is sent is remembered, with the grade that it replaces.
        """
        participants = Participants(self._gradebook, column.assignment)
        self._look_for_last_upload(participants, column)
        scores, kept, replaced = list(column.scores), [], []
        for place, (student, held) in enumerate(zip(column.ids, column.held, strict=True)):
            if not student or math.isnan(score := scores[place]):
                continue
            row, differs = participants.of(student), held and not is_same(held, score)
            was_changed = row.exported == score and held != row.replaced
            if differs and not self._overwrite and (was_changed or held.upper() in EXCUSED):
                scores[place] = math.nan
                kept.append(student)
                continue
            if differs and not is_same(held, row.exported):
                replaced.append(f"{student} ({held})")
            row.exported, row.replaced, row.export_id = score, held, self._id
        for students, what in (kept, KEPT), (replaced, REPLACED):
            if students:
                self.notes.append(note_on(column.assignment, students, what))
        return scores

    def _look_for_last_upload(self, participants: Participants, column: Column) -> None:
        """Takes the LMS's file for stale if it shows nothing of what an earlier export sent."""
        rows = map(participants.rows.get, map(str, column.ids))
        unchanged = [
            held == row.replaced
            for row, held in zip(rows, column.held, strict=True)
            if row
            and row.export_id not in (None, self._id)
            and not is_same(row.replaced or "", row.exported)
        ]
        if unchanged and all(unchanged):
            self.may_be_stale = True
            self.notes.append(
                f"{column.assignment}: {self._name} lacks what was last exported. If you uploaded "
                "that, download the file again, or grades changed since will be overwritten."
            )


def is_same(held: str, score: float | None) -> bool:
    """Whether an LMS's cell shows this score."""
    with suppress(ValueError):
        return score is not None and math.isclose(
            float(held.replace(",", ".")), score, abs_tol=1e-6
        )
    return False
