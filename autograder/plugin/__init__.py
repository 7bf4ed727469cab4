"""Everything that nbgrader calls. A course's nbgrader_config.py names these classes."""

from autograder.lms.inbound import SafeCollect
from autograder.lms.outbound import SafeRelease
from autograder.plugin.autograde import AutogradeExporter, GradeSubmission
from autograder.plugin.export import GradeExport
from autograder.plugin.feedback import FeedbackExporter, FreshFeedbackRelease
from autograder.plugin.generate import AssignmentExporter
from autograder.plugin.lateness import DailyPenalty

__all__ = [
    "AssignmentExporter",
    "AutogradeExporter",
    "DailyPenalty",
    "FeedbackExporter",
    "FreshFeedbackRelease",
    "GradeExport",
    "GradeSubmission",
    "SafeCollect",
    "SafeRelease",
]
