# SPDX-License-Identifier: GPL-2.0-only
"""The one place where many simulations are run: for sweeps, studies and experiments alike."""

import json
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import dataclass

from adhoc_charging.errors import UserError
from adhoc_charging.sweeping.jobs import Children, Ending, Job
from adhoc_charging.sweeping.progress import Progress, say
from adhoc_charging.toolchain.programs import Json, explain_failure, find_program

Endings = Generator[tuple[int, Ending], None, None]
"""Each with its job's index, in the order in which the jobs end. Closing it stops the rest."""


@dataclass(frozen=True)
class Means:
    """How runs are run."""

    jobs: int
    timeout: float | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise UserError(f"a timeout must be above 0 seconds, not {self.timeout}")


def count_cores() -> int:
    return len(os.sched_getaffinity(0))


def build_programs(jobs: Sequence[Job]) -> None:
    """A build that fails is then one error at once, and not one for each run."""
    for name in {job.program for job in jobs if isinstance(job.program, str)}:
        find_program(name)


def run_locally(jobs: Sequence[Job], means: Means) -> Endings:
    build_programs(jobs)
    children = Children()
    pool = ThreadPoolExecutor(means.jobs)
    try:
        indices = {
            pool.submit(children.serve, job, means.timeout): index for index, job in enumerate(jobs)
        }
        for future in as_completed(indices):
            yield indices.pop(future), future.result()
    finally:
        children.stop()
        pool.shutdown(cancel_futures=True)
        children.close()


def run_jobs(jobs: Sequence[Job], means: Means, bar_after: float = 0) -> Endings:
    """A bar shows the progress once `bar_after` seconds have passed."""
    if not jobs:
        return
    if means.scheduler:
        from adhoc_charging.sweeping.cluster import run_on_cluster  # asyncio is slow to import.

        endings = run_on_cluster(means.scheduler, jobs, means.timeout)
    else:
        endings = run_locally(jobs, means)
    with closing(endings), closing(Progress(len(jobs), bar_after)) as progress:
        for ended in endings:
            yield ended
            progress.advance()


def require_result(job: Job, ending: Ending, warned: set[str]) -> Json:
    """Its messages are shown, unless they are among those already `warned` of."""
    if ending.result is None:
        cause = explain_failure(ending.status, ending.messages)
        raise UserError(cause or f"a run of charging-{job.program} {ending.failure}")
    if ending.messages and ending.messages not in warned:
        warned.add(ending.messages)
        say(ending.messages.rstrip())
    result: Json = json.loads(ending.result)
    return result


def run_for_results(jobs: Sequence[Job], means: Means) -> Generator[tuple[int, Json], None, None]:
    """For callers that need every result: the first failure is an error, and stops the rest."""
    warned: set[str] = set()
    with closing(run_jobs(jobs, means)) as endings:
        for index, ending in endings:
            yield index, require_result(jobs[index], ending, warned)


@contextmanager
def run_beside(job: Job) -> Iterator[Callable[[], Json]]:
    """Start a job, and give a function that waits for its result.

    The job ends with the block at the latest.
    """
    build_programs([job])
    children = Children()
    with ThreadPoolExecutor(1) as pool:
        try:
            ending = pool.submit(children.run, job, None)
            yield lambda: require_result(job, ending.result(), set())
        finally:
            children.stop()
