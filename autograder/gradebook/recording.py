"""Writes results to nbgrader's gradebook. Manual marks and comments are never touched."""

from collections.abc import Collection, Mapping
from datetime import datetime

from nbgrader import api
from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import text

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.results import SubmissionResult
from autograder.notebooks.master import Master

# nbgrader has none on these, so each look-up would read the whole class's rows.
INDEXED = (
    ("grade", "notebook_id"),
    ("comment", "notebook_id"),
    ("submitted_notebook", "assignment_id"),
    ("submitted_assignment", "student_id"),
)


class Recorder:
    """The one writer. Making it brings the gradebook's points into line with the solutions."""

    def __init__(
        self, course: Course, gradebook: Gradebook, assignment: str, masters: list[Master]
    ) -> None:
        self._gradebook = gradebook
        self._penalties = _late_penalties(course)
        try:
            self._assignment = gradebook.find_assignment(assignment)
        except MissingEntry:
            raise CourseError(
                f"Release the assignment first: `course release {assignment}`."
            ) from None
        points = {
            (m.name, c.grade_id): c.points for m in masters for c in m.cells if c.points is not None
        }
        stored = {
            (notebook.name, cell.name): cell
            for notebook in self._assignment.notebooks
            for cell in (*notebook.grade_cells, *notebook.task_cells)
        }
        if differing := sorted(str(name) for _, name in points.keys() ^ stored.keys()):
            raise CourseError(
                f"Graded cells were added, removed or renamed since {assignment} was released: "
                f"{', '.join(differing)}. If nobody is graded yet, release it again. Otherwise "
                "restore them; to drop a question, set its points to 0."
            )
        for key, cell in stored.items():
            cell.max_score = points[key]
        self._cells = {
            cell.id: (notebook.name, cell.name)
            for notebook in self._assignment.notebooks
            for cell in (*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells)
        }
        self._name = assignment
        if gradebook.engine.name == "sqlite":
            for table, column in INDEXED:
                index = f"CREATE INDEX IF NOT EXISTS ix_{table}_{column} ON {table} ({column})"
                gradebook.db.execute(text(index))
        gradebook.db.commit()

    def recorded(self) -> set[str]:
        rows = self._gradebook.db.query(SubmittedAssignment.student_id)
        return {student for (student,) in rows.filter_by(assignment_id=self._assignment.id)}

    def record(
        self,
        student: str,
        result: SubmissionResult,
        timestamp: datetime | None,
        unchanged: Mapping[str, Collection[str]],
        blank: Mapping[str, Collection[str]],
    ) -> SubmittedAssignment:
        """`unchanged` and `blank` name, for each notebook, the answers that are so.

        A mark given to an answer that has since changed is kept, and flagged for the marker.
        """
        gradebook = self._gradebook
        if gradebook.db.get(api.Student, student) is None:
            gradebook.db.add(api.Student(id=student))
        try:
            submission = gradebook.find_submission(self._name, student)
        except MissingEntry:
            with gradebook.db.no_autoflush:
                submission = gradebook.add_submission(self._name, student)
        submission.timestamp = timestamp
        for notebook in submission.notebooks:
            for grade in notebook.grades:
                name, grade_id = self._cells[grade.cell_id]
                cell = result.notebooks.get(name, {}).get(grade_id)
                score = cell.score if cell else None
                if grade.manual_score is None:
                    grade.needs_manual_grade = score is None
                elif score != grade.auto_score or grade_id not in unchanged.get(name, ()):
                    grade.needs_manual_grade = True
                grade.auto_score = score
            for comment in notebook.comments:
                name, grade_id = self._cells[comment.cell_id]
                comment.auto_comment = "No response." if grade_id in blank.get(name, ()) else None
        _penalise(submission, self._penalties, gradebook)
        gradebook.db.commit()
        return submission


def apply_late_penalties(course: Course, gradebook: Gradebook, assignment: str) -> list[str]:
    """Again, since due dates and marks change. Returns the students whose penalty did."""
    penalties = _late_penalties(course)
    found = gradebook.find_assignment(assignment)
    rows = gradebook.db.query(SubmittedAssignment).filter_by(assignment_id=found.id)
    penalised = SubmittedAssignment.late_submission_penalty > 0
    late = SubmittedAssignment.timestamp > found.duedate if found.duedate else False
    changed = [
        s.student_id for s in rows.filter(penalised | late) if _penalise(s, penalties, gradebook)
    ]
    gradebook.db.commit()
    return changed


def _late_penalties(course: Course) -> AssignLatePenalties:
    penalties = AssignLatePenalties(config=course.config)
    penalties.init_plugin()
    return penalties


def _penalise(
    submission: SubmittedAssignment, penalties: AssignLatePenalties, gradebook: Gradebook
) -> bool:
    late, changed = submission.total_seconds_late, False
    for notebook in submission.notebooks:
        penalty = None
        if late > 0:
            gradebook.db.flush()
            gradebook.db.refresh(notebook, ["score"])
            plugin = penalties.plugin_inst
            penalty = plugin.late_submission_penalty(submission.student_id, notebook.score, late)
        if penalty is not None:
            penalty = min(max(penalty, 0), notebook.score)
        changed |= penalty != notebook.late_submission_penalty
        notebook.late_submission_penalty = penalty
    return changed
