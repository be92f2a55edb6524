# SPDX-License-Identifier: GPL-2.0-only
"""Running jobs on a Dask cluster. Files go with the jobs, so no file system has to be shared."""

import asyncio
import logging
import math
import os
import queue
import time
import uuid
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from adhoc_charging.errors import UserError
from adhoc_charging.sweeping.jobs import Children, Ending, Job
from adhoc_charging.sweeping.progress import say

CONNECT_SECONDS = 10
POLL_SECONDS = 0.5
WAIT_VARIABLE = "ADHOC_CHARGING_WORKER_WAIT"
WAIT_SECONDS = 60
RESUME = "Finished runs are kept, and the same command runs the rest"

STAFFED: set[str] = set()
"""The schedulers that have had workers. A race connects anew for each round."""


def run_on_worker(job: Job, timeout: float | None, files: dict[str, bytes]) -> Ending:
    """Dask cancels the tasks of a client that has gone, but leaves their threads running."""
    from distributed import Reschedule, Status, get_worker

    worker, children = get_worker(), Children()
    task = worker.state.tasks[worker.get_current_task()]
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(children.run, job, timeout, files)
        while not wait([run], POLL_SECONDS).done:
            if task.state == "cancelled" or worker.status in (Status.closing, Status.closed):
                children.stop()
                raise Reschedule  # Not a failed run, should Dask want it after all.
        return run.result()


def read_wait_seconds() -> float:
    text = os.environ.get(WAIT_VARIABLE, str(WAIT_SECONDS))
    if not (text.isdecimal() or text == "inf"):
        raise UserError(f"{WAIT_VARIABLE} must be a whole number of seconds or inf, not '{text}'")
    return float(text)


class WorkerWatch:
    """The first worker may take any time, as in a batch queue. A replacement may not."""

    def __init__(self, address: str) -> None:
        self._address, self._seconds = address, read_wait_seconds()
        self._deadline: float | None = None

    def ask(self, client: Any) -> None:
        """A scheduler that stays silent for as long as a worker may take is lost."""
        seconds = max(self._seconds, CONNECT_SECONDS) if math.isfinite(self._seconds) else None
        self.note(bool(client.nthreads(callback_timeout=seconds)))

    def note(self, has_workers: bool) -> None:
        if has_workers:
            STAFFED.add(self._address)
            self._deadline = None
        elif self._deadline is None and self._address in STAFFED:
            self._deadline = time.monotonic() + self._seconds
            limit = f" {self._seconds:g} s" if math.isfinite(self._seconds) else ""
            say(f"warning: the last worker has left; waiting{limit} for another ({WAIT_VARIABLE})")
        elif self._deadline is None:
            self._deadline = math.inf
            say("warning: the scheduler has no workers yet; waiting for some")
        elif time.monotonic() >= self._deadline:
            STAFFED.remove(self._address)
            raise UserError(f"the Dask scheduler at {self._address} has no workers left. {RESUME}")


@contextmanager
def quiet_client() -> Iterator[None]:
    """Dask's client logs tracebacks for a lost scheduler, which gets one message here."""

    def drop(_: logging.LogRecord) -> bool:
        return False

    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("distributed.client", "distributed.batched")):
            logger.addFilter(drop)
            stack.callback(logger.removeFilter, drop)
        yield


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("--scheduler needs Dask: pip install 'adhoc-charging[dask]'") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from error


def submit(client: Any, jobs: Sequence[Job], timeout: float | None) -> list[Any]:
    sweep = uuid.uuid4().hex
    # As a task, unlike scattered data, a file outlives the worker that has it.
    paths = dict.fromkeys(path for job in jobs for path in job.files)
    contents = {path: client.submit(bytes, read_file(path), pure=False) for path in paths}
    return [
        client.submit(
            run_on_worker,
            job,
            timeout,
            {path: contents[path] for path in job.files},
            key=f"run-{sweep}-{index}",
            priority=-index,
        )
        for index, job in enumerate(jobs)
    ]


def read_file(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error


def collect(
    client: Any, futures: Sequence[Any], watch: WorkerWatch
) -> Generator[tuple[int, Ending], None, None]:
    """Future.result would block for good if the last worker left with a finished run."""
    from distributed import KilledWorker

    arrived: queue.SimpleQueue[tuple[int, Ending | Exception]] = queue.SimpleQueue()

    async def fetch(index: int) -> None:
        try:
            arrived.put((index, await futures[index]))
        except KilledWorker:
            arrived.put((index, Ending(None, "was lost with one worker after another")))
        except Exception as error:
            arrived.put((index, error))

    for index in range(len(futures)):
        client.loop.add_callback(fetch, index)
    left = len(futures)
    while left:
        try:
            index, ending = arrived.get(timeout=POLL_SECONDS)
        except queue.Empty:
            watch.ask(client)
            continue
        if isinstance(ending, Exception):
            raise ending
        watch.note(has_workers=True)
        futures[index].release()
        left -= 1
        yield index, ending


def run_on_cluster(
    address: str, jobs: Sequence[Job], timeout: float | None
) -> Generator[tuple[int, Ending], None, None]:
    """Yield each job's index and ending. Dask repeats the jobs of a worker that dies."""
    watch = WorkerWatch(address)
    with quiet_client(), connect(address) as client:
        try:
            watch.ask(client)
            yield from collect(client, submit(client, jobs, timeout), watch)
        except UserError:
            raise
        except Exception as error:
            is_lost = isinstance(error, CancelledError | OSError | asyncio.TimeoutError)
            if is_lost or client.status != "running":
                raise UserError(f"lost the Dask scheduler at {address}. {RESUME}") from error
            raise UserError(
                f"the cluster at {address} failed ({error!r}); its workers need this version of "
                f"adhoc-charging. {RESUME}"
            ) from error
