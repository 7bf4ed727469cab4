"""Late penalties, from the plugin that nbgrader's configuration names."""

from collections.abc import Mapping

from nbgrader.preprocessors import AssignLatePenalties

from autograder.course import Course


class LatePolicy:
    def __init__(self, course: Course) -> None:
        step = AssignLatePenalties(config=course.config)
        step.init_plugin()
        self._plugin = step.plugin_inst

    def penalties(self, student: str, late: float, scores: Mapping[str, float]) -> dict[str, float]:
        """The penalty on each notebook's score, which as in nbgrader is at most that score."""
        if not late:
            return {}
        found = {}
        for notebook, score in scores.items():
            if penalty := self._plugin.late_submission_penalty(student, score, late):
                found[notebook] = min(max(penalty, 0), score)
        return found
