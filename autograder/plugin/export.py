"""Puts our table behind `nbgrader export`."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from autograder.course import Course
from autograder.errors import CourseError, file_errors_explained
from autograder.files import whole_file
from autograder.lms.sheets.table import as_csv, grade_table


class GradeExport(ExportPlugin):
    """Leaves a total that is not final empty, where the stock table would write 0."""

    def export(self, gradebook: Gradebook) -> None:
        assert self.parent
        course, destination = (
            Course(Path(self.parent.coursedir.root)),
            Path(self.to or "grades.csv"),
        )
        self.log.info("Exporting grades to %s", destination)
        try:
            with file_errors_explained(), whole_file(destination) as draft:
                table = grade_table(course, map(str, self.assignment))
                if self.student:
                    table = table[table.student_id.isin([str(name) for name in self.student])]
                draft.write_bytes(as_csv(table).encode())
        except CourseError as error:
            self.parent.fail("%s", error.message)
