"""Turns sittings into a verdict, so that one bug costs marks once."""

from collections.abc import Callable
from typing import Any

from autograder.checks.compare import Wrong
from autograder.checks.diagnosis import diagnose
from autograder.checks.explanation import explain
from autograder.checks.paper import Paper
from autograder.checks.sitting import Sitting
from autograder.checks.stand_ins import behaves_like_reference, stand_ins_for
from autograder.judge.verdict import Verdict


def mark(paper: Paper, function: Callable[..., Any], memo: dict[Any, Any]) -> Verdict:
    """`memo` carries what one submission's earlier tests found."""
    earlier: dict[str, Sitting] = memo.setdefault("sittings", {})
    helpers = {name: earlier.get(name) for name in paper.helpers}
    # Don't wait a second time for a helper that hangs.
    borrowed = any(helper and helper.losses for helper in helpers.values())
    loans = stand_ins_for(paper, helpers)
    sitting = earlier[paper.name] = Sitting(paper, function, loans.pop(0) if borrowed else {})
    for stand_ins in loans:
        if sitting.share == 1 or not _may_be_inherited(sitting, list(helpers.values())):
            break
        retry = Sitting(paper, function, stand_ins)
        # On a draw, the plain reference leaves the clearest view of the answer's own fault.
        if retry.share > sitting.share or (retry.share == sitting.share and not borrowed):
            sitting, borrowed = retry, True
    if sitting.share == 1:
        return Verdict(paper.points, _praise(sitting, borrowed))
    mistake = None if sitting.forbidden else diagnose(sitting)
    return Verdict(
        round(paper.points * sitting.share, 2),
        explain(sitting, mistake),
        mistake.id if mistake else None,
        (mistake and mistake.section) or paper.exercise.section,
    )


def _may_be_inherited(sitting: Sitting, helpers: list[Sitting | None]) -> bool:
    """Even a helper with full marks can trip its caller, as by returning labels as floats."""
    if not all(helper and helper.share == 1 for helper in helpers):
        return True
    if sitting.losses:
        return False
    raised = not all(isinstance(fault, Wrong) for fault in sitting.faults.values())
    return raised or not all(helper and behaves_like_reference(helper) for helper in helpers)


def _praise(sitting: Sitting, borrowed: bool) -> str:
    remarks = ["Correct."]
    if borrowed:
        remarks.append(
            "It was marked with our versions of the earlier functions that it calls, "
            "so that a fault in one of those does not cost you twice."
        )
    if sitting.changes_arguments:
        remarks.append("It overwrites an argument, which costs nothing here but surprises callers.")
    return " ".join(remarks)
