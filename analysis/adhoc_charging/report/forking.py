# SPDX-License-Identifier: GPL-2.0-only
"""Drawing on several cores. A figure's task holds runs and closures, so workers are forks."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from adhoc_charging.errors import UserError

MAX_WORKERS = 8
"""Each may come to copy the runs' memory, and a report has few figures for more."""

Result = TypeVar("Result")

_inherited: list[Callable[[], Any]] = []


def start_worker(tasks: Sequence[Callable[[], Any]]) -> None:
    _inherited[:] = tasks
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # Only the parent reports these.
        if callable(signal.getsignal(ending)):
            signal.signal(ending, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def run_inherited(index: int) -> Any:
    return _inherited[index]()


def run_forked(tasks: Sequence[Callable[[], Result]], jobs: int) -> list[Result]:
    """The results are in the order of the tasks. These may be killed, and so must write nothing."""
    workers = min(jobs, len(tasks), MAX_WORKERS)
    pool = None
    with suppress(OSError):  # Some containers have no semaphores.
        if workers > 1:
            pool = ProcessPoolExecutor(
                workers, multiprocessing.get_context("fork"), start_worker, (tasks,)
            )
    if pool is None:
        return [task() for task in tasks]
    try:
        return list(pool.map(run_inherited, range(len(tasks))))
    except BaseException as error:
        for worker in multiprocessing.active_children():
            worker.kill()
        if isinstance(error, BrokenProcessPool | OSError):
            raise UserError(
                f"a process that draws figures failed; try --jobs 1 ({error})"
            ) from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)
