"""Reruns a class's projects in the sandbox. It changes no grade."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import psutil
from joblib import cpu_count

from autograder.checks.records.comparison import Finding, Outcome, compare, require_records
from autograder.checks.records.resources import fetch, rerun_environment
from autograder.course import Course
from autograder.course.settings import RunSettings
from autograder.errors import CourseError
from autograder.files import text_digest, write_whole
from autograder.gradebook.fingerprint import Fingerprints, work_digest
from autograder.grading.jobs import Graded, Job
from autograder.grading.submission import grader_for
from autograder.grading.whole_class import class_jobs, with_progress
from autograder.grading.workers import run_jobs
from autograder.notebooks.master import load_masters
from autograder.notebooks.selection import files_in
from autograder.notebooks.status import Status
from autograder.runner.limits import MB

DISK_MB = 4096  # of memory, and only as far as the notebook fills it
PROCESSES = 64


def audit_settings(
    course: Course,
    assignment: str,
    *,
    minutes: float,
    memory_mb: int,
    networks: Sequence[str] = (),
    sandbox: bool = True,
) -> RunSettings:
    """The course's settings, with room for experiments and with their data in view."""
    require_records(course, assignment)
    resources = fetch(load_masters(course, assignment), networks)
    settings = RunSettings.of(course, sandbox=sandbox)
    usual = settings.confinement.limits
    limits = replace(
        usual,
        cell_seconds=60 * minutes,
        submission_seconds=60 * minutes,
        memory_mb=memory_mb,
        disk_mb=max(usual.disk_mb, DISK_MB),
        processes=max(usual.processes, PROCESSES),
    )
    confinement = replace(
        settings.confinement,
        limits=limits,
        readable=tuple(map(str, resources.readable)),
        # Each runner starts with an empty cache of its own.
        environment=tuple((resources.environment | rerun_environment(Path(".cache"))).items()),
    )
    return replace(settings, confinement=confinement, run_experiments=True)


def findings_folder(course: Course, assignment: str) -> Path:
    return course.root / "reports" / f"{assignment}-audit"


def audit_class(
    course: Course,
    assignment: str,
    settings: RunSettings,
    students: Sequence[str] = (),
    *,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> dict[str, list[Finding]]:
    """The findings for everyone, or for `students`. Each is saved as soon as it is known."""
    edition = Fingerprints(course, assignment, settings).edition()
    jobs = class_jobs(course, assignment, settings, edition)
    if unknown := set(students) - set(jobs.values()):
        raise CourseError(f"No {assignment} has been collected from {', '.join(sorted(unknown))}.")
    folder = findings_folder(course, assignment)
    folder.mkdir(parents=True, exist_ok=True)
    audited, stale = {}, {}
    for job, student in jobs.items():
        if student in students or not students:
            digest = text_digest(work_digest(job.handed_in), edition, settings.confinement.readable)
            if not force and (findings := _load(folder / f"{student}.json", digest)):
                audited[student] = findings
            else:
                stale[job] = digest
    finished = run_jobs(list(stale), workers or _as_many_as_fit(settings), scheduler)
    for job, graded in with_progress(finished, len(stale)):
        audited[jobs[job]] = _findings(job, graded)
        _save(folder / f"{jobs[job]}.json", stale[job], audited[jobs[job]])
    return dict(sorted(audited.items()))


def _as_many_as_fit(settings: RunSettings) -> int:
    each = settings.confinement.limits.memory_mb * MB
    return max(1, min(cpu_count(), psutil.virtual_memory().total // each))


def _save(path: Path, digest: str, findings: list[Finding]) -> None:
    stored = {"findings": list(map(asdict, findings)), "fingerprint": digest}
    write_whole(path, json.dumps(stored, indent=1).encode())


def _load(path: Path, digest: str) -> list[Finding] | None:
    """Findings that still stand. A submission that could not be rerun is tried again."""
    if not path.is_file() or (stored := json.loads(path.read_text()))["fingerprint"] != digest:
        return None
    findings = [
        Finding(f["record"], Outcome(f["outcome"]), f["detail"]) for f in stored["findings"]
    ]
    return None if any(found.outcome is Outcome.NOT_RERUN for found in findings) else findings


def _findings(job: Job, graded: Graded) -> list[Finding]:
    if graded.result.status is not Status.GRADED:
        cause = " ".join((graded.result.message, *graded.result.attention))
        return [Finding(job.assignment, Outcome.NOT_RERUN, cause)]
    grader = grader_for(job)
    handed_in = grader.select_notebooks(files_in(job.handed_in)).notebooks
    findings = []
    for master in grader.masters:
        placed = handed_in[master.name].cells if master.name in handed_in else []
        saved = [one.cell for one in placed]
        findings += compare(master.path, saved, graded.notebooks[master.name].cells)
    return findings
