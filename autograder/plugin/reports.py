"""What nbgrader's own commands and Formgrader's buttons use, named in nbgrader_config.py."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin
from traitlets import Set, default

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.grades import current_result, standing_of
from autograder.gradebook.marks import points_of
from autograder.gradebook.recording import apply_late_penalties
from autograder.lms.sheets.table import as_csv, grade_table
from autograder.reports.refresh import refresh_page


class FeedbackExporter(Exporter):
    """Gives `generate_feedback` our page; the stock one would print the markers' rubric."""

    penalised = Set(help="The assignments whose late penalties this run has brought up to date.")

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def from_filename(
        self, filename: str, resources: dict[str, Any] | None = None, **options: Any
    ) -> tuple[Any, dict[str, Any]]:
        assert resources and self.parent
        course, about = Course(Path(self.parent.coursedir.root)), resources["nbgrader"]
        assignment = about["assignment"]
        with open_gradebook(course) as gradebook:
            if assignment not in self.penalised:
                apply_late_penalties(course, gradebook, assignment)
                self.penalised.add(assignment)
            student = about["student"]
            submission = gradebook.find_submission(assignment, student)
            result = current_result(course, assignment, student, points_of(submission.assignment))
            if not result:
                raise ValueError(f"{filename} is out of date. Run `course grade` first.")
            path = refresh_page(course, assignment, standing_of(submission, result))
        page = path.read_text(encoding="utf-8")
        return page, {**resources, "output_extension": self.file_extension}


class GradeExport(ExportPlugin):
    """Gives `nbgrader export` our table; the stock one writes 0 for whatever has no mark."""

    def export(self, gradebook: Gradebook) -> None:
        assert self.parent
        table = grade_table(Course(Path(self.parent.coursedir.root)), map(str, self.assignment))
        if self.student:
            table = table[table.student_id.isin([str(name) for name in self.student])]
        destination = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", destination)
        destination.write_text(as_csv(table), encoding="utf-8", newline="")
