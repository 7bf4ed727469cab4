"""Puts a sitting's faults into words. Only results on the public examples are ever quoted."""

import builtins
from typing import Any

import numpy as np

from autograder.checks.compare import Wrong
from autograder.checks.exercise import Mistake
from autograder.checks.paper import Case
from autograder.checks.sitting import UNCHANGED, CallFailed, Fault, Sitting, Trial, alters
from clusterlab.selfcheck import show

MAX_QUOTE = 400
BEYOND_THE_EXAMPLES = (
    "Our small examples don't show the fault, so try larger and more varied inputs of your own. "
    "Look for a fixed limit, a tolerance, or a narrow number type such as uint8."
)


def explain(sitting: Sitting, mistake: Mistake | None) -> str:
    name = sitting.paper.name
    if sitting.forbidden:
        return (
            f"`{name}` calls {_routine(sitting.forbidden.name)}, which would do the exercise "
            "for you, so it earns no marks. Write the steps yourself."
        )
    if not sitting.passed and _is_blank(sitting):
        return f"`{name}` has not been written: it raises NotImplementedError."
    verb = "is right on ordinary inputs, but not on everything." if sitting.passed else "is wrong."
    lines = [f"`{name}` {verb}"]
    lines += [f"It fails on {g.name}: {_describe(fault)}." for g, fault in sitting.faults.items()]
    cause, example = mistake.explanation if mistake else "", _counterexample(sitting)
    if not (cause or example or sitting.losses) and sitting.paper.examples and sitting.case_faults:
        cause = BEYOND_THE_EXAMPLES
    paragraphs = ["\n".join(lines), cause, example]
    return "\n\n".join(filter(None, paragraphs))


def _routine(name: str) -> str:
    """Without the private modules and methods, which the student never typed."""
    parts = (part for part in name[:MAX_QUOTE].split(".") if part.isidentifier())
    return ".".join(part for part in parts if not part.startswith("_"))


def _is_blank(sitting: Sitting) -> bool:
    fault = sitting.faults[sitting.paper.ordinary]
    return not isinstance(fault, Wrong) and fault.name == "NotImplementedError"


def _describe(fault: Fault) -> str:
    if isinstance(fault, Wrong):
        return str(fault)
    return {
        "timeout": "it did not finish in the time allowed (is there an endless loop?)",
        "crash": "it ended the Python process, or ran out of memory",
        "unsendable": "the result is not made of numbers, lists and arrays, or is far too large",
    }.get(fault.kind, f"it raises {fault.name if hasattr(builtins, fault.name) else 'an error'}")


def _counterexample(sitting: Sitting) -> str:
    paper = sitting.paper
    if sitting.losses and not sitting.passed:
        return ""
    for case in paper.examples:
        if case in sitting.case_faults:
            outcome = sitting.outcomes[case]
            actual = str(outcome.failure)[:MAX_QUOTE] if outcome.failure else show(outcome.value)
            drawn = any(isinstance(argument, np.random.Generator) for argument in case.arguments)
            expected = f"for instance, {show(case.expected)}" if drawn else show(case.expected)
            return _worked(sitting, case, {"expected": expected, "yours": actual})
    for case in paper.examples if UNCHANGED in sitting.faults else ():
        if (after_call := sitting.outcomes.get(case)) and alters(case, after_call):
            after: Any = after_call.changed
            rows = {"expected afterwards": show(case.arguments), "yours afterwards": show(after)}
            return _worked(sitting, case, rows)
    if paper.exercise.illustrate and not sitting.losses:
        try:
            return paper.exercise.illustrate(Trial(sitting, np.random.default_rng(0)))
        except CallFailed as failed:
            return f"On a small example it fails with {str(failed.failure)[:MAX_QUOTE]}"
        except Wrong:
            return ""
    return ""


def _worked(sitting: Sitting, case: Case, results: dict[str, str]) -> str:
    arguments = zip(sitting.paper.parameters, case.arguments, strict=False)
    lines = [f"{name} = {show(value)}" for name, value in arguments]
    lines += [f"{label + ':':<9} {text}" for label, text in results.items()]
    return "\n  ".join(["An example to work by hand:", *lines])
