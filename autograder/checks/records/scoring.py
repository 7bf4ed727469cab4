"""Turns a record into a verdict."""

from collections.abc import Mapping
from typing import Any

from autograder.checks.compare import Wrong
from autograder.checks.records.experiment import Experiment, NotFromTheData, Result, Short
from autograder.checks.records.saved import Record
from autograder.judge.verdict import Verdict

MAX_LISTED = 4
MAX_CLUSTERS = 2000


def mark(experiment: Experiment, record: Record, points: float) -> Verdict:
    rows = len(experiment.evidence.classes)
    if record.shape[0] != rows:
        message = (
            f"The record labels {record.shape[0]:,} points, and the data has {rows:,}. "
            "Give every point a label, in the order in which the data was loaded."
        )
        return Verdict(0, message, "wrong-size", experiment.section)
    results = [Result(*run, record.shape, experiment.evidence) for run in record.runs]
    faults = [fault for wanted in experiment.runs if (fault := _fault(experiment, wanted, results))]
    if not faults:
        return Verdict(points, _praise(results), passed=True)
    if copied := [fault for fault in faults if isinstance(fault[1], NotFromTheData)]:
        faults, share = copied[:1], 0.0
    else:
        share = 1 - sum(1 - _share(wrong) for _, wrong in faults) / len(experiment.runs)
    lines = [f"{which}: {str(wrong).removesuffix('.')}." for which, wrong in faults[:MAX_LISTED]]
    if len(faults) > MAX_LISTED:
        lines.append(f"{len(faults) - MAX_LISTED} more of the runs have a fault.")
    score = min(round(points * share, 2), max(points - 0.01, 0))
    return Verdict(score, "\n".join(lines), faults[0][1].mistake, experiment.section)


def _fault(
    experiment: Experiment, wanted: Mapping[str, Any], results: list[Result]
) -> tuple[str, Wrong] | None:
    """The costliest fault among the runs that have the wanted settings."""
    matching = [result for result in results if wanted.items() <= result.settings.items()]
    if not matching:
        return describe(wanted), Wrong("it is not in the record", "missing-run")
    faults = []
    for result in matching:
        try:
            if result.clusters > MAX_CLUSTERS:
                raise Wrong(f"it has more than {MAX_CLUSTERS:,} clusters", "cluster-count")
            experiment.check(result)
        except NotFromTheData as wrong:
            return describe(result.settings), wrong
        except Wrong as wrong:
            faults.append((describe(result.settings), wrong))
    return min(faults, key=lambda fault: _share(fault[1]), default=None)


def _share(wrong: Wrong) -> float:
    return wrong.share if isinstance(wrong, Short) else 0


def describe(settings: Mapping[str, Any]) -> str:
    listed = ", ".join(f"{name}={value!r}" for name, value in settings.items())
    return f"The run with {listed[:200]}" if settings else "The run"


def _praise(results: list[Result]) -> str:
    if len(results) > 1:
        return "The runs agree with the data and with ours."
    scores = f"V {results[0].score('V'):.3f} and ARI {results[0].score('ARI'):.3f}"
    return f"Your labels agree with the data, and score {scores}."
