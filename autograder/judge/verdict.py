"""How a test cell awards marks with an explanation, in the judge and in a plain kernel."""

from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Verdict:
    """As the last expression of a test cell, this is the cell's mark and its feedback."""

    score: float
    message: str = ""
    mistake: str | None = None
    section: str | None = None
    passed: bool = False  # in full, which the score can't show for a test worth nothing
    hint: str = ""  # what its visible lines printed

    def __repr__(self) -> str:
        # Stock nbgrader reads partial credit from the text of a cell's result.
        return repr(float(self.score))


class NoMarks(AssertionError):
    """A verdict of zero, raised so that nbval and every other tool sees a failure."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.message)
        self.verdict = verdict
