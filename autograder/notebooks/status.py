"""Whether a submission could be graded, and if not, why."""

from enum import StrEnum


class Status(StrEnum):
    GRADED = "graded"
    MISSING = "missing"  # no notebook was handed in
    UNREADABLE = "unreadable"  # not a notebook, damaged, or past the size limit
    WRONG_ASSIGNMENT = "wrong-assignment"
    TOO_SLOW = "too-slow"  # past the time limit for a whole submission
    ERROR = "error"  # the grader's own failure
