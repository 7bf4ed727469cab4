"""Puts this grader behind `nbgrader autograde` and Formgrader's button."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.fingerprint import edition, fingerprint
from autograder.gradebook.recording import Recorder
from autograder.grading.jobs import Graded, Job
from autograder.grading.storing import store
from autograder.grading.submission import grader_for
from autograder.grading.workers import run_jobs

# nbgrader asks for an assignment's notebooks one by one, but they are graded together.
_unclaimed: dict[tuple[Job, str, str], NotebookNode] = {}


class GradeSubmission(NbGraderPreprocessor):
    """Stands for all of nbgrader's clean-up, execution and scoring steps."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        student, assignment, name = (
            resources["nbgrader"][key] for key in ("student", "assignment", "notebook")
        )
        course = Course(Path.cwd())  # nbgrader converts from the root of the course
        settings = RunSettings.of(course)
        folder = course.submitted(student, assignment)
        job = Job(course.root, assignment, settings, folder, edition(course, assignment, settings))
        digest = fingerprint(folder, job.edition)
        if (job, digest, name) not in _unclaimed:
            _unclaimed.clear()
            graded = _grade_and_store(course, job, student, digest)
            _unclaimed.update({(job, digest, key): book for key, book in graded.notebooks.items()})
            if name not in graded.notebooks:
                raise CourseError(" ".join((graded.result.message, *graded.result.attention)))
        return _unclaimed.pop((job, digest, name)), resources


def _grade_and_store(course: Course, job: Job, student: str, digest: str) -> Graded:
    # In a worker, so that no test's imports or cached answers stay in a long-lived Formgrader.
    ((_, graded),) = run_jobs([job])
    graded.result.fingerprint = digest
    masters = grader_for(job).masters
    with course_lock(course), open_gradebook(course) as gradebook:
        store(
            course, Recorder(course, gradebook, job.assignment, masters), masters, student, graded
        )
    return graded
