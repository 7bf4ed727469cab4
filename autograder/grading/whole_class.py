"""Grades a class: what is new or changed, in parallel, through one writer."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from autograder.course import Course
from autograder.course.lock import course_lock
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.fingerprint import edition, fingerprint
from autograder.gradebook.grades import class_grades
from autograder.gradebook.recording import Recorder, apply_late_penalties
from autograder.gradebook.results import SubmissionResult
from autograder.grading.jobs import Graded, Job
from autograder.grading.storing import store
from autograder.notebooks.master import load_masters
from autograder.notebooks.status import Status
from autograder.reports.class_report import write_class_report


@dataclass
class ClassResults:
    results: dict[str, SubmissionResult]  # of every student who has submitted
    regraded: list[str]
    report: Path


def grade_class(
    course: Course,
    assignment: str,
    settings: RunSettings | None = None,
    *,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> ClassResults:
    with course_lock(course), open_gradebook(course) as gradebook:
        jobs = class_jobs(course, assignment, settings or RunSettings.of(course))
        masters = load_masters(course, assignment)
        recorder = Recorder(course, gradebook, assignment, masters)
        # A new due date or late policy changes feedback, though no test's result.
        current = recorder.recorded() - set(apply_late_penalties(course, gradebook, assignment))
        results, stale = {}, {}
        for job, student in jobs.items():
            digest = fingerprint(job.handed_in, job.edition)
            result = SubmissionResult.load(course.autograded(student, assignment))
            stands = result and result.fingerprint == digest and result.status is not Status.ERROR
            if result and stands and student in current and not force:
                results[student] = result
            else:
                stale[job] = digest
        for job, graded in _graded(list(stale), workers, scheduler):
            graded.result.fingerprint = stale[job]
            store(course, recorder, masters, jobs[job], graded)
            results[jobs[job]] = graded.result
        everyone = class_grades(course, gradebook, assignment, results)
        report = write_class_report(course, assignment, everyone)
    return ClassResults(dict(sorted(results.items())), [jobs[job] for job in stale], report)


def _graded(
    jobs: list[Job], workers: int | None, scheduler: str | None
) -> Iterator[tuple[Job, Graded]]:
    if jobs:  # or the judge's imports would be a quarter of the run
        from autograder.grading.workers import run_jobs

        yield from with_progress(run_jobs(jobs, workers, scheduler), len(jobs))


def class_jobs(course: Course, assignment: str, settings: RunSettings) -> dict[Job, str]:
    tests = edition(course, assignment, settings)
    if not (students := course.submitters(assignment)):
        raise CourseError(f"There are no submissions yet. Run `course collect {assignment}` first.")
    return {
        Job(
            course.root, assignment, settings, course.submitted(student, assignment), tests
        ): student
        for student in students
    }


def with_progress(
    finished: Iterator[tuple[Job, Graded]], total: int
) -> Iterator[tuple[Job, Graded]]:
    return iter(tqdm(finished, "Grading", total, unit=" submissions", leave=False, disable=None))
