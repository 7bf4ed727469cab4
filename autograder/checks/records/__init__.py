"""The hidden tests of long experiments: `check_record(name)` marks the labels that one saved.

Each experiment is described in `<assignment>/experiments.py` under `autograder/checks`, or in
`checks/experiments.py` of a course.
"""

import os

from autograder.checks.records.registry import find_experiment, find_test
from autograder.checks.records.saved import Unusable, fresh_record, parse_record
from autograder.checks.records.scoring import mark
from autograder.course import MATERIAL, NOTEBOOKS, Course
from autograder.judge import context
from autograder.judge.verdict import NoMarks, Verdict
from clusterlab.records import made

PRACTICE = (
    "This record was made in practice mode, on stand-in data, which earns no marks. "
    "Turn practice mode off, run the notebook from the top and save it."
)


def check_record(name: str) -> Verdict:
    """The verdict on the record of that name. Raises NoMarks for a zero."""
    if grading := context.current.get():
        master, points = find_test(name, [grading.master])
    else:
        folders = Course.here_or_packaged().solutions, MATERIAL / "solutions"
        master, points = find_test(name, [p for f in folders for p in sorted(f.glob(NOTEBOOKS))])
    experiment = find_experiment(name, master.parents[2])
    try:
        if grading:
            record = fresh_record(name, grading.submission)
        elif name in made:  # a plain kernel has just run the experiment
            record = parse_record(made[name])
        else:
            raise Unusable.missing(name)
    except Unusable as problem:
        raise NoMarks(Verdict(0, str(problem), problem.mistake)) from None
    if not record.practice:
        verdict = mark(experiment, record, points)
    else:
        verdict = Verdict(0, PRACTICE, "practice-record")
        if not grading and "NBGRADER_EXECUTION" not in os.environ:
            return verdict  # nobody is marking, so a practice run may go on to its end
    if verdict.score == 0:
        raise NoMarks(verdict)
    return verdict
