"""Everything that nbgrader calls. A course's nbgrader_config.py names these classes."""

from autograder.lms.inbound import SafeCollect
from autograder.plugin.autograde import GradeSubmission
from autograder.plugin.lateness import DailyPenalty
from autograder.plugin.reports import FeedbackExporter, GradeExport

__all__ = ["DailyPenalty", "FeedbackExporter", "GradeExport", "GradeSubmission", "SafeCollect"]
