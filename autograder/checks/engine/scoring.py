"""Turns evaluations into a verdict, so that one bug costs marks once."""

from collections.abc import Callable
from typing import Any

from autograder.checks.compare import Wrong
from autograder.checks.engine.diagnosis import diagnose
from autograder.checks.engine.evaluation import Evaluation
from autograder.checks.engine.explanation import explain
from autograder.checks.engine.stand_ins import behaves_like_reference, stand_ins_for
from autograder.checks.engine.suite import Suite
from autograder.judge.verdict import Verdict


def mark(suite: Suite, function: Callable[..., Any], memo: dict[Any, Any]) -> Verdict:
    """Scores a function, and tries it with reference helpers if its own may be to blame.

    `memo` carries what one submission's earlier tests found.
    """
    earlier: dict[str, Evaluation] = memo.setdefault("evaluations", {})
    helpers = {name: earlier.get(name) for name in suite.helpers}
    # Don't wait a second time for a helper that hangs.
    borrowed = any(helper and helper.losses for helper in helpers.values())
    loans = stand_ins_for(suite, helpers)
    evaluation = earlier[suite.name] = Evaluation(suite, function, loans.pop(0) if borrowed else {})
    for stand_ins in loans:
        if evaluation.share == 1 or not _may_be_inherited(evaluation, list(helpers.values())):
            break
        retry = Evaluation(suite, function, stand_ins)
        # On a draw, the plain reference leaves the clearest view of the answer's own fault.
        if retry.share > evaluation.share or (retry.share == evaluation.share and not borrowed):
            evaluation, borrowed = retry, True
    if evaluation.share == 1:
        return Verdict(suite.points, _praise(evaluation, borrowed), passed=True)
    mistake = None if evaluation.forbidden else diagnose(evaluation)
    return Verdict(
        round(suite.points * evaluation.share, 2),
        explain(evaluation, mistake),
        mistake.id if mistake else None,
        (mistake and mistake.section) or suite.exercise.section,
    )


def _may_be_inherited(evaluation: Evaluation, helpers: list[Evaluation | None]) -> bool:
    """Whether a fault may come from a helper.

    Even one with full marks can trip its caller, as by returning labels as floats.
    """
    if not all(helper and helper.share == 1 for helper in helpers):
        return True
    if evaluation.losses:
        return False
    raised = not all(isinstance(fault, Wrong) for fault in evaluation.faults.values())
    return raised or not all(helper and behaves_like_reference(helper) for helper in helpers)


def _praise(evaluation: Evaluation, borrowed: bool) -> str:
    remarks = ["Correct."]
    if borrowed:
        remarks.append(
            "It was marked with our versions of the earlier functions that it calls, "
            "so that a fault in one of those does not cost you twice."
        )
    if evaluation.changes_arguments:
        remarks.append("It overwrites an argument, which costs nothing here but surprises callers.")
    return " ".join(remarks)
