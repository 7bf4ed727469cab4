"""Spreads grading jobs over this machine's cores, or over a Dask cluster."""

import gc
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from autograder.errors import CourseError
from autograder.grading.jobs import Graded, Job, failed
from autograder.grading.submission import grade, grader_for
from autograder.judge.server import warm_server

Finished = Iterator[tuple[Job, Graded]]


def run_jobs(
    jobs: Sequence[Job], workers: int | None = None, scheduler: str | None = None
) -> Finished:
    """Each job with its outcome, in the order that they finish."""
    if scheduler:
        return _on_dask(jobs, scheduler)
    for job in jobs:  # made before the fork, to be shared
        warm_server(job.settings.confinement)
        grader_for(job)
    return _on_cores(deque(jobs), min(workers or cpu_count(), len(jobs)))


def _on_cores(waiting: deque[Job], workers: int, last_chance: bool = False) -> Finished:
    while waiting:
        running: dict[Future[Graded], Job] = {}
        scratch = tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        fork = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(workers, fork, _prepare_worker, (scratch.name,))
        try:
            while waiting or running:
                # Few jobs are out at once, so that finished notebooks can't pile up in memory.
                while waiting and len(running) < 2 * workers:
                    running[pool.submit(grade, waiting[0])] = waiting[0]
                    waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    graded = future.result()
                    yield running.pop(future), graded
        except BrokenProcessPool:
            for job in running.values():
                if last_chance:
                    yield job, failed("the process that was judging it died")
                else:
                    yield from _on_cores(deque([job]), 1, last_chance=True)
        finally:
            for process in list((pool._processes or {}).values()) if running else ():
                process.kill()
            pool.shutdown()
            scratch.cleanup()


def _prepare_worker(scratch: str) -> None:
    tempfile.tempdir = scratch  # so that even a killed worker leaves no copy of the tests
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)
    gc.freeze()
    threading.Thread(target=_die_with_parent, args=(scratch,), daemon=True).start()


def _die_with_parent(scratch: str) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)


def _on_dask(jobs: Sequence[Job], scheduler: str) -> Finished:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise CourseError('--scheduler needs Dask: run `pip install ".[dask]"`.') from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(
            f"No Dask scheduler answers at {scheduler} ({error}). Start one with `dask scheduler`."
        ) from error
    with client:
        if not client.nthreads():
            raise CourseError(f"The scheduler has no workers. Run `dask worker {scheduler}`.")
        futures = {client.submit(grade, job, pure=False): job for job in jobs}
        for future in as_completed(list(futures), loop=client.loop):
            try:
                graded = future.result()
            except KilledWorker:
                graded = failed("the workers that were judging it died")
            yield futures.pop(future), graded
            future.release()
