# SPDX-License-Identifier: GPL-2.0-only
"""Running jobs on a Dask cluster. Files go with the jobs, so no file system has to be shared."""

import collections
import sys
import uuid
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

from adhoc_charging.errors import UserError
from adhoc_charging.jobs import Ending, Job, Runner
from adhoc_charging.plan import FILE_OPTIONS, is_file

CONNECT_SECONDS = 10

RUNNERS: dict[str, Runner] = collections.defaultdict(Runner)
"""On a worker, by sweep."""


def run_on_worker(sweep: str, job: Job, files: dict[str, bytes]) -> Ending:
    return RUNNERS[sweep].run(job, files)


def stop_on_worker(sweep: str) -> None:
    RUNNERS[sweep].stop()


def list_files(job: Job) -> list[str]:
    options = [argument[2:].partition("=") for argument in job.arguments]
    if isinstance(job.scenario, Path):
        return [str(job.scenario), *(value for _, _, value in options if is_file(value))]
    return [value for name, _, value in options if name in FILE_OPTIONS and is_file(value)]


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("--scheduler needs Dask: pip install 'adhoc-charging[dask]'") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from error


def run_on_cluster(address: str, jobs: Sequence[Job]) -> Generator[tuple[int, Ending], None, None]:
    """Yield each job's index and ending. Dask repeats the jobs of a worker that dies."""
    sweep = uuid.uuid4().hex
    with connect(address) as client:
        from distributed import KilledWorker, as_completed

        if not client.nthreads():
            print("warning: the scheduler has no workers yet; waiting for some", file=sys.stderr)
        # As a task, unlike scattered data, a file outlives the worker that has it.
        needs = [list_files(job) for job in jobs]
        names = dict.fromkeys(name for files in needs for name in files)
        contents = {
            name: client.submit(bytes, Path(name).read_bytes(), pure=False) for name in names
        }
        indices = {
            client.submit(
                run_on_worker,
                sweep,
                job,
                {name: contents[name] for name in files},
                key=f"run-{sweep}-{index}",
                priority=-index,
            ): index
            for index, (job, files) in enumerate(zip(jobs, needs, strict=True))
        }
        try:
            for future in as_completed(indices, loop=client.loop):  # type: ignore[no-untyped-call]
                try:
                    ending = future.result()
                except KilledWorker:
                    ending = Ending(None, "was lost with one worker after another")
                except Exception as error:
                    raise UserError(
                        f"the cluster at {address} failed ({error!r}); its workers need this "
                        "version of adhoc-charging. Finished runs are kept"
                    ) from error
                yield indices.pop(future), ending
                future.release()
        finally:
            if indices and client.status == "running":
                client.cancel(list(indices))
                client.run(stop_on_worker, sweep, on_error="ignore")
