"""Everything that nbgrader calls. A course's nbgrader_config.py names these classes."""

from importlib import import_module

# Each is imported when it is named, so that a late penalty doesn't wait for the whole grader.
_MODULES = {
    "AssignmentExporter": "autograder.plugin.generate",
    "AutogradeExporter": "autograder.plugin.autograde",
    "DailyPenalty": "autograder.plugin.lateness",
    "FeedbackExporter": "autograder.plugin.feedback",
    "FreshFeedbackRelease": "autograder.plugin.feedback",
    "GradeExport": "autograder.plugin.export",
    "GradeSubmission": "autograder.plugin.autograde",
    "SafeCollect": "autograder.lms.inbound",
    "SafeRelease": "autograder.lms.outbound",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> type:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(_MODULES[name]), name)
