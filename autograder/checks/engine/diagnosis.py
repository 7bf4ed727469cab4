"""Names the catalogued mistake that an answer's results match, if there is one."""

from typing import Any

import numpy as np

from autograder.checks.compare import Wrong, floats
from autograder.checks.engine.evaluation import UNCHANGED, Evaluation, alters, fault_in
from autograder.checks.engine.suite import Case, Group
from autograder.checks.exercise import Mistake

# What Python's own numbers raise where NumPy's give NaN or an infinity.
ARITHMETIC_ERRORS = ("ZeroDivisionError", "OverflowError")
FAILED_ARITHMETIC = (*ARITHMETIC_ERRORS, "ValueError", "StatisticsError")


def diagnose(evaluation: Evaluation) -> Mistake | None:
    """The explanation of the first failed group that has one."""
    exercise = evaluation.suite.exercise
    for group, fault in evaluation.faults.items():
        if suspects := [m for m in exercise.wrong_versions if _explains(m, group, evaluation)]:
            return max(suspects, key=lambda m: _agreement(m, evaluation))
        if isinstance(fault, Wrong) and fault.mistake:
            return exercise.mistake(fault.mistake)
        miscalculated = isinstance(fault, Wrong) or fault.name in ARITHMETIC_ERRORS
        if group.blame and miscalculated and evaluation.faults.keys() <= {group, UNCHANGED}:
            return exercise.mistake(group.blame)
    return None


def _explains(mistake: Mistake, group: Group, evaluation: Evaluation) -> bool:
    suite = evaluation.suite
    cases = list(evaluation.outcomes) if group is UNCHANGED else group.cases
    failed = [case for case in cases if case in evaluation.case_faults]
    if group is UNCHANGED:
        altered = [case for case in cases if alters(case, evaluation.outcomes[case])]
        if not any(alters(case, suite.outcome_of(mistake, case)) for case in altered):
            return False
    elif not failed:
        return False
    elif all(evaluation.outcomes[case].failure for case in failed):
        # Many bugs raise the same exception, so it counts only with the whole pattern around it.
        if group is suite.ordinary:
            return False
        cases = list(evaluation.outcomes)
    return all(
        _agrees(mistake, case, evaluation) for case in (*failed, *cases, *suite.ordinary.cases)
    )


def _agreement(mistake: Mistake, evaluation: Evaluation) -> int:
    return sum(
        _agrees(mistake, case, evaluation)
        and alters(case, outcome) == alters(case, evaluation.suite.outcome_of(mistake, case))
        for case, outcome in evaluation.outcomes.items()
    )


def _agrees(mistake: Mistake, case: Case, evaluation: Evaluation) -> bool:
    """Whether the answer and the mistake are both right on a case, or wrong in the same way."""
    ours, theirs = evaluation.suite.outcome_of(mistake, case), evaluation.outcomes[case]
    if case not in evaluation.case_faults:
        return fault_in(evaluation.suite, case, ours) is None
    if ours.failure and theirs.failure:
        return ours.failure.name == theirs.failure.name
    if theirs.failure:
        return theirs.failure.name in FAILED_ARITHMETIC and _has_no_value(ours.value)
    if ours.failure:
        return False
    canonical = evaluation.suite.exercise.canonical
    try:
        return _alike(canonical(ours.value), canonical(theirs.value))
    except Wrong:
        return False


def _has_no_value(result: Any) -> bool:
    if isinstance(result, tuple):
        return any(map(_has_no_value, result))
    return isinstance(result, float | np.floating | np.ndarray) and not np.isfinite(result).all()


def _alike(ours: Any, theirs: Any) -> bool:
    if ours is None:
        return theirs is None
    if isinstance(ours, tuple):
        matches = isinstance(theirs, tuple | list) and len(ours) == len(theirs)
        return matches and all(map(_alike, ours, theirs, strict=True))
    a, b = (np.where(np.isinf(part), np.nan, part) for part in (floats(ours), floats(theirs)))
    slack = 1e-6 * np.abs(a[np.isfinite(a)]).max(initial=0)
    return a.shape == b.shape and np.allclose(b, a, rtol=1e-5, atol=slack, equal_nan=True)
