# SPDX-License-Identifier: GPL-2.0-only
"""Running the missing runs of a sweep on the local cores."""

import json
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from adhoc_charging.errors import UserError
from adhoc_charging.plan import Setting
from adhoc_charging.programs import as_typed, find_program
from adhoc_charging.runs import Runs, load_runs, run_name, write_runs_csv
from adhoc_charging.store import Store


@dataclass(frozen=True)
class Job:
    name: str
    scenario: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    runs: Runs
    """Everything in the folder, earlier sweeps included."""
    failures: int


class Workers:
    """Runs jobs from several threads, and can end them all at once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._children: set[subprocess.Popen[str]] = set()
        self._stopped = False

    def run(self, job: Job) -> str | None:
        """Store the job's result, or else return a description of its failure."""
        command = [str(find_program(job.scenario)), *job.arguments, "--json"]
        with self._lock:
            if self._stopped:
                return None
            child = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            )
            self._children.add(child)
        result, messages = child.communicate()
        with self._lock:
            self._children.remove(child)
        if child.returncode == 0 and is_json(result):
            self._store.save(job.name, result)
            return None
        if self._stopped:
            return None
        repeat = as_typed(["simulate", job.scenario, *job.arguments])
        failure = f"a run ended with status {child.returncode}; repeat it with: {repeat}\n"
        failure += messages[-2000:]
        self._store.save_failure(job.name, failure)
        return failure

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children:
                child.kill()


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def list_jobs(settings: Sequence[Setting]) -> list[Job]:
    """Run number by run number, so that an interrupted sweep has covered every setting alike."""
    keyed = [(setting.key, setting) for setting in settings]
    return [
        Job(run_name(key, run), setting.scenario, (*setting.arguments, f"--run={run}"))
        for run in range(1, max(setting.runs for setting in settings) + 1)
        for key, setting in keyed
        if run <= setting.runs
    ]


def run_jobs(store: Store, missing: Sequence[Job], jobs: int) -> int:
    """Return how many failed."""
    workers = Workers(store)
    failures = 0
    seconds_between_updates = 0.2 if sys.stderr.isatty() else 15
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(workers.run, job) for job in missing]
        for future in tqdm(
            as_completed(futures),
            total=len(missing),
            unit="run",
            smoothing=0,
            mininterval=seconds_between_updates,
            maxinterval=60,
        ):
            if failure := future.result():
                failures += 1
                tqdm.write(f"warning: {failure.strip()}", file=sys.stderr)
    finally:
        workers.stop()
        pool.shutdown(cancel_futures=True)
    return failures


def sweep(settings: Sequence[Setting], folder: Path, jobs: int, command: str) -> Outcome:
    """Run what the folder lacks, and write its runs.csv."""
    store = Store(folder)
    with store.locked():
        stored = load_runs(folder)
        for setting in settings:
            if conflict := stored.provenance.find_conflict(setting.description):
                raise UserError(f"{folder} would mix results of {conflict}; choose another --out")
        wanted = list_jobs(settings)
        missing = [job for job in wanted if job.name not in stored.names]
        print(
            f"{len(wanted)} runs, of which {len(wanted) - len(missing)} are already stored",
            file=sys.stderr,
        )
        store.note_command(command)
        failures = run_jobs(store, missing, jobs) if missing else 0
        runs = load_runs(folder) if missing else stored
        write_runs_csv(folder, runs)
    return Outcome(runs, failures)
