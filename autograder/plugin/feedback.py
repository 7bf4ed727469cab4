"""Puts our pages behind nbgrader's feedback commands and Formgrader's buttons."""

from pathlib import Path

from nbgrader.converters import GenerateFeedback

from autograder.course import Course
from autograder.lms.delivery import came_by_exchange
from autograder.lms.exchange_errors import failing_in_one_message
from autograder.lms.outbound import FeedbackRelease
from autograder.plugin.converter import InPlaceOfConverter, chosen_students
from autograder.reports.refresh import refresh


class FeedbackExporter(InPlaceOfConverter):
    """Gives `generate_feedback` our page; the stock one would print the markers' rubric."""

    def run(self, course: Course, assignment: str, converter: GenerateFeedback) -> None:
        is_wanted = chosen_students(converter.coursedir)
        if not (students := set(filter(is_wanted, course.submitters(assignment)))):
            return
        pages = refresh(course, assignment, is_wanted).pages
        for student in pages:
            converter.set_permissions(assignment, student)
        if waiting := ", ".join(sorted(students - pages.keys())):
            converter.log.warning("No page until they are graded: %s.", waiting)


class FreshFeedbackRelease(FeedbackRelease):
    """Writes each page from the gradebook before releasing it, so that none is out of date."""

    def copy_files(self) -> None:
        if self.pages is None:
            course, assignment = Course(Path(self.coursedir.root)), self.coursedir.assignment_id
            with failing_in_one_message(self):
                pages = refresh(course, assignment, chosen_students(self.coursedir)).pages
            self.pages = [page for page in pages.values() if came_by_exchange(page.parent)]
            if others := ", ".join(name for name, page in pages.items() if page not in self.pages):
                self.log.warning(
                    "Not released, as their work did not come through the exchange: %s. Hand "
                    "those pages back with `course feedback %s --zip FILE`.",
                    others,
                    assignment,
                )
        super().copy_files()
