"""Grades a class: what is new or changed, in parallel, through one writer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from tqdm import tqdm

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.fingerprint import Fingerprints
from autograder.gradebook.grades import StudentGrade, class_grades
from autograder.gradebook.recording import Recorder, store_penalties, timeout_in_force
from autograder.gradebook.results import SubmissionResult
from autograder.grading.jobs import Graded, Job, masters_of, sandbox_note
from autograder.grading.storing import store
from autograder.notebooks.status import Status
from autograder.reports import graded_folder
from autograder.reports.class_report import write_class_report
from autograder.reports.feedback import has_feedback
from autograder.reports.refresh import PageWriter
from autograder.reports.terminal import printable


@dataclass
class ClassResults:
    results: dict[str, SubmissionResult]  # of the wanted students who have submitted
    regraded: list[str]
    moved: dict[str, list[str]]  # how and why each total moved, for those that did
    report: Path
    sandboxes: set[str]

    def summary(self) -> str:
        """What the run did, for the instructor's terminal."""
        return printable("\n".join(self._lines()))

    def _lines(self) -> Iterator[str]:
        count = len(self.regraded)
        yield f"Graded {count}; {len(self.results) - count} were up to date."
        yield from sandbox_note(self.sandboxes)
        for student, result in self.results.items():
            status = "" if result.status is Status.GRADED else f"no score ({result.status})."
            if remarks := " ".join(filter(None, (status, result.message, *result.attention))):
                yield f"  {student}: {remarks}"
        if self.moved:
            yield f"Totals that moved: {len(self.moved)}."
            yield from (
                f"  {name}: {' Then '.join(self.moved[name])}" for name in sorted(self.moved)
            )
        yield f"Class report: {self.report}"


def grade_class(
    course: Course,
    assignment: str,
    settings: RunSettings | None = None,
    *,
    is_wanted: Callable[[str], bool] = lambda _: True,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> ClassResults:
    """Grades the wanted students whose result is missing or out of date, or with `force` all."""
    settings = settings or RunSettings.of(course)
    course.source(assignment)
    with course_lock(course), open_gradebook(course) as gradebook:
        earlier = timeout_in_force(gradebook, assignment)
        if not settings.timeout and earlier > settings.confinement.limits.cell_seconds:
            settings = settings.with_timeout(earlier)
        # Taken before the tests are read, so that an edit during the run withholds its results.
        on_file = Fingerprints(course, assignment, settings)
        all_jobs = class_jobs(course, assignment, settings, on_file.edition())
        masters = masters_of(course.root, assignment, on_file.edition())
        recorder = Recorder(course, gradebook, assignment, masters)
        everyone = class_grades(course, gradebook, assignment, on_file)
        wanted = [grade for grade in everyone if grade.handed_in and is_wanted(grade.student.id)]
        stale = [g for g in wanted if force or not _is_current(course, assignment, g, on_file)]
        _refresh_pages(course, gradebook, assignment, {*wanted} - {*stale})
        names = {grade.student.id for grade in stale}
        jobs = {job: name for job, name in all_jobs.items() if name in names}
        sandboxes = set()
        if jobs:
            fingerprints = {name: on_file.of(name) for name in jobs.values()}
            del everyone, wanted, stale  # or each commit would pass over the whole class's rows
            for job, graded in _graded(list(jobs), workers, scheduler):
                store(course, recorder, masters, jobs[job], graded, fingerprints[jobs[job]])
                sandboxes.add(graded.sandbox)
            everyone = class_grades(course, gradebook, assignment, on_file)
        report = write_class_report(course, assignment, everyone)
        results = {g.student.id: g.result for g in everyone if g.result and is_wanted(g.student.id)}
        moved = recorder.take_unreported()
        return ClassResults(results, list(jobs.values()), moved, report, sandboxes)


def _is_current(
    course: Course, assignment: str, grade: StudentGrade, on_file: Fingerprints
) -> bool:
    """Whether grading again would add nothing: no new result, and no missing graded notebook."""
    if not (grade.result and grade.fingerprint) or grade.result.status is Status.ERROR:
        return False
    name = grade.student.id
    if on_file.of(name).reasons_to_regrade(grade.fingerprint):
        return False
    return graded_folder.shows(course.autograded(name, assignment), grade)


def _refresh_pages(
    course: Course, gradebook: Gradebook, assignment: str, current: Iterable[StudentGrade]
) -> None:
    """Writes the feedback that is missing, or that a new due date or policy has changed."""
    writer = PageWriter(course, assignment)
    outdated = [
        grade
        for grade in current
        if grade.has_new_penalty or not has_feedback(course, assignment, grade)
    ]
    for grade in outdated:
        writer.write(grade)
    store_penalties(gradebook, outdated)


def _graded(
    jobs: list[Job], workers: int | None, scheduler: str | None
) -> Iterator[tuple[Job, Graded]]:
    # Imported late, or the judge's libraries would be a quarter of a run with nothing to grade.
    from autograder.grading.workers import run_jobs

    return with_progress(run_jobs(jobs, workers, scheduler), len(jobs))


def class_jobs(
    course: Course, assignment: str, settings: RunSettings, edition: str
) -> dict[Job, str]:
    """A job for everyone who has submitted, with the student's id."""
    if not (students := course.submitters(assignment)):
        raise CourseError(f"There are no submissions yet. Run `course collect {assignment}` first.")
    return {
        Job(course.root, assignment, settings, course.submitted(name, assignment), edition): name
        for name in students
    }


def with_progress(
    finished: Iterator[tuple[Job, Graded]], total: int
) -> Iterator[tuple[Job, Graded]]:
    return iter(tqdm(finished, "Grading", total, unit=" submissions", leave=False, disable=None))
