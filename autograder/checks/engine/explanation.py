"""Puts an evaluation's faults into words. Only results on the public examples are ever quoted."""

import builtins
from typing import Any

import numpy as np

from autograder.checks.compare import Wrong
from autograder.checks.engine.evaluation import (
    UNCHANGED,
    CallFailed,
    Evaluation,
    Fault,
    Trial,
    alters,
)
from autograder.checks.engine.suite import Case
from autograder.checks.exercise import Mistake
from clusterlab.selfcheck import show

MAX_QUOTE = 400
BEYOND_THE_EXAMPLES = (
    "Our small examples don't show the fault, so try larger and more varied inputs of your own. "
    "Look for a fixed limit, a tolerance, or a narrow number type such as uint8."
)


def explain(evaluation: Evaluation, mistake: Mistake | None) -> str:
    name = evaluation.suite.name
    if evaluation.forbidden:
        return (
            f"`{name}` calls {_routine(evaluation.forbidden.name)}, which would do the exercise "
            "for you, so it earns no marks. Write the steps yourself."
        )
    if not evaluation.passed and _is_blank(evaluation):
        return f"`{name}` has not been written: it raises NotImplementedError."
    verb = (
        "is right on ordinary inputs, but not on everything." if evaluation.passed else "is wrong."
    )
    lines = [f"`{name}` {verb}"]
    lines += [
        f"It fails on {g.name}: {_describe(fault)}." for g, fault in evaluation.faults.items()
    ]
    cause, example = mistake.explanation if mistake else "", _counterexample(evaluation)
    if (
        not (cause or example or evaluation.losses)
        and evaluation.suite.examples
        and evaluation.case_faults
    ):
        cause = BEYOND_THE_EXAMPLES
    paragraphs = ["\n".join(lines), cause, example]
    return "\n\n".join(filter(None, paragraphs))


def _routine(name: str) -> str:
    """A routine's name without its private parts, which the student never typed."""
    parts = (part for part in name[:MAX_QUOTE].split(".") if part.isidentifier())
    return ".".join(part for part in parts if not part.startswith("_"))


def _is_blank(evaluation: Evaluation) -> bool:
    fault = evaluation.faults[evaluation.suite.ordinary]
    return not isinstance(fault, Wrong) and fault.name == "NotImplementedError"


def _describe(fault: Fault) -> str:
    if isinstance(fault, Wrong):
        return str(fault)
    return {
        "timeout": "it did not finish in the time allowed (is there an endless loop?)",
        "crash": "it ended the Python process, or ran out of memory",
        "unsendable": "the result is not made of numbers, lists and arrays, or is far too large",
    }.get(fault.kind, f"it raises {fault.name if hasattr(builtins, fault.name) else 'an error'}")


def _counterexample(evaluation: Evaluation) -> str:
    suite = evaluation.suite
    if evaluation.losses and not evaluation.passed:
        return ""
    for case in suite.examples:
        if case in evaluation.case_faults:
            outcome = evaluation.outcomes[case]
            actual = str(outcome.failure)[:MAX_QUOTE] if outcome.failure else show(outcome.value)
            drawn = any(isinstance(argument, np.random.Generator) for argument in case.arguments)
            expected = f"for instance, {show(case.expected)}" if drawn else show(case.expected)
            return _worked(evaluation, case, {"expected": expected, "yours": actual})
    for case in suite.examples if UNCHANGED in evaluation.faults else ():
        if (after_call := evaluation.outcomes.get(case)) and alters(case, after_call):
            after: Any = after_call.changed
            rows = {"expected afterwards": show(case.arguments), "yours afterwards": show(after)}
            return _worked(evaluation, case, rows)
    if suite.exercise.illustrate and not evaluation.losses:
        try:
            return suite.exercise.illustrate(Trial(evaluation, np.random.default_rng(0)))
        except CallFailed as failed:
            return f"On a small example it fails with {str(failed.failure)[:MAX_QUOTE]}"
        except Wrong:
            return ""
    return ""


def _worked(evaluation: Evaluation, case: Case, results: dict[str, str]) -> str:
    arguments = zip(evaluation.suite.parameters, case.arguments, strict=False)
    lines = [f"{name} = {show(value)}" for name, value in arguments]
    lines += [f"{label + ':':<9} {text}" for label, text in results.items()]
    return "\n  ".join(["An example to work by hand:", *lines])
