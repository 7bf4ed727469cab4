"""A late-submission plugin for nbgrader, whose own offers only all or nothing."""

from math import ceil

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Float

DAY = 24 * 60 * 60


class DailyPenalty(LateSubmissionPlugin):
    percent_per_day = Float(
        0, min=0, max=100, help="Share of the marks earned that each day, or part of one, costs."
    ).tag(config=True)
    grace_minutes = Float(0, min=0, help="How long after the due date the first day starts.").tag(
        config=True
    )

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        days = ceil((total_seconds_late - 60 * self.grace_minutes) / DAY)
        if days <= 0:
            return None
        if self.penalty_method == "zero":
            return score
        return score * min(1.0, days * self.percent_per_day / 100) or None
