"""Grades a class: what is new or changed, in parallel, through one writer."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from autograder.course import Course
from autograder.errors import CourseError
from autograder.fingerprint import edition, fingerprint
from autograder.jobs import Graded, Job
from autograder.master import load_masters
from autograder.recording import Recorder, apply_late_penalties
from autograder.reports.class_report import write_class_report
from autograder.reports.standing import standings
from autograder.results import Result, Status
from autograder.settings import Setting
from autograder.storing import sole_writer, store


@dataclass
class Run:
    results: dict[str, Result]  # of every student who has submitted
    regraded: list[str]
    report: Path


def grade_class(
    course: Course,
    assignment: str,
    setting: Setting | None = None,
    *,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Run:
    with sole_writer(course), course.gradebook() as gradebook:
        jobs = class_jobs(course, assignment, setting or Setting.of(course))
        masters = load_masters(course, assignment)
        recorder = Recorder(course, gradebook, assignment, masters)
        # A new due date or late policy changes feedback, though no test's result.
        current = recorder.recorded() - set(apply_late_penalties(course, gradebook, assignment))
        results, stale = {}, {}
        for job, student in jobs.items():
            digest = fingerprint(job.handed_in, job.edition)
            result = Result.load(course.autograded(student, assignment))
            stands = result and result.fingerprint == digest and result.status is not Status.ERROR
            if result and stands and student in current and not force:
                results[student] = result
            else:
                stale[job] = digest
        for job, graded in _graded(list(stale), workers, scheduler):
            graded.result.fingerprint = stale[job]
            store(course, recorder, masters, jobs[job], graded)
            results[jobs[job]] = graded.result
        everyone = standings(course, gradebook, assignment, results)
        report = write_class_report(course, assignment, everyone)
    return Run(dict(sorted(results.items())), [jobs[job] for job in stale], report)


def _graded(
    jobs: list[Job], workers: int | None, scheduler: str | None
) -> Iterator[tuple[Job, Graded]]:
    if jobs:  # or the judge's imports would be a quarter of the run
        from autograder.workers import run_jobs

        yield from with_progress(run_jobs(jobs, workers, scheduler), len(jobs))


def class_jobs(course: Course, assignment: str, setting: Setting) -> dict[Job, str]:
    tests = edition(course, assignment, setting)
    if not (students := course.submitters(assignment)):
        raise CourseError(f"There are no submissions yet. Run `course collect {assignment}` first.")
    return {
        Job(course.root, assignment, setting, course.submitted(student, assignment), tests): student
        for student in students
    }


def with_progress(
    finished: Iterator[tuple[Job, Graded]], total: int
) -> Iterator[tuple[Job, Graded]]:
    return iter(tqdm(finished, "Grading", total, unit=" submissions", leave=False, disable=None))
