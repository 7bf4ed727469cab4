"""Reference functions that take the place of a student's own helpers.

Their later code was written against their helper, so it may pass it lists and expect lists back.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks.engine.evaluation import Evaluation, StandIns
from autograder.checks.engine.suite import Suite

ARRAY_LIKE = (list, tuple, range, pd.Series, pd.DataFrame, np.matrix)


def stand_ins_for(suite: Suite, helpers: Mapping[str, Evaluation | None]) -> list[StandIns]:
    """The sets of reference helpers to try in turn.

    The first gives arrays, and the next the student's own containers. The last replaces only the
    faulty helpers, since a sound one may take arguments that the reference doesn't.
    """
    samples = {name: helper and helper.sample for name, helper in helpers.items()}
    styles = [dict.fromkeys(samples), *[samples] * any(map(_is_unusual, samples.values()))]
    faulty = {name: samples[name] for name, h in helpers.items() if not h or h.share < 1}
    if len(faulty) < len(samples):
        styles.append(faulty)
    return [
        {name: _standing_in(suite.helpers[name], sample) for name, sample in style.items()}
        for style in styles
        if style
    ]


def behaves_like_reference(helper: Evaluation) -> bool:
    """Whether a helper is so like the reference that swapping them could change nothing."""
    outcomes = helper.outcomes.items()
    same = (not got.changed and _is_twin(got.value, case.expected) for case, got in outcomes)
    return bool(outcomes) and all(same)


def _is_twin(value: Any, expected: Any) -> bool:
    if isinstance(expected, tuple):
        fits = isinstance(value, tuple) and len(value) == len(expected)
        return fits and all(map(_is_twin, value, expected, strict=True))
    if type(value) not in (np.ndarray, np.float64, np.int64, float, int):
        return False
    ours, theirs = np.asarray(expected), np.asarray(value)
    alike = (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape) and ours.dtype.kind in "biuf"
    return alike and np.allclose(theirs, ours, rtol=1e-12, atol=0)


def _is_unusual(sample: Any) -> bool:
    parts = sample if isinstance(sample, tuple) else [sample]
    return any(isinstance(part, list | pd.Series | pd.DataFrame) for part in parts)


def _standing_in(reference: Callable[..., Any], sample: Any) -> Callable[..., Any]:
    def stand_in(*arguments: Any, **named: Any) -> Any:
        named = {name: _as_array(value) for name, value in named.items()}
        return _held_like(sample, reference(*map(_as_array, arguments), **named))

    return stand_in


def _as_array(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, ARRAY_LIKE) else value


def _held_like(sample: Any, value: Any) -> Any:
    match sample, value:
        case tuple() | list(), tuple() if len(sample) == len(value):
            return tuple(map(_held_like, sample, value, strict=True))
        case [np.ndarray(), *_], np.ndarray():
            return list(value)
        case list(), np.ndarray():
            return value.tolist()
        case (pd.Series(), np.ndarray(ndim=1)) | (pd.DataFrame(), np.ndarray(ndim=2)):
            return type(sample)(value)
    return value
