# SPDX-License-Identifier: GPL-2.0-only
"""Filling a results folder with the runs of a sweep that it lacks."""

import json
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.costs import read_table
from adhoc_charging.errors import UserError
from adhoc_charging.files import is_file
from adhoc_charging.results.csv_files import csv_files_on_failure, write_csv_files
from adhoc_charging.results.runs import RunReader, Runs, run_name
from adhoc_charging.results.store import INPUTS, Provenance, Store
from adhoc_charging.sweeping.jobs import Ending
from adhoc_charging.sweeping.plan import Setting, require_unchanged, settings_key
from adhoc_charging.sweeping.progress import say
from adhoc_charging.sweeping.runner import Means, run_jobs


@dataclass(frozen=True)
class Wanted:
    name: str
    setting: Setting
    run: int


@dataclass(frozen=True)
class Outcome:
    runs: Runs
    """Everything in the folder, earlier sweeps included."""
    failures: int


def list_wanted(settings: Sequence[Setting]) -> list[Wanted]:
    """Run number by run number, so that an interrupted sweep has covered every setting alike."""
    keyed = [(setting.key, setting) for setting in settings]
    return [
        Wanted(run_name(key, run), setting, run)
        for run in range(1, max(setting.runs for setting in settings) + 1)
        for key, setting in keyed
        if run <= setting.runs
    ]


def require_same_files(settings: Sequence[Setting], folder: Path, stored: Runs) -> None:
    for setting in settings:
        conflict = stored.provenance.find_conflict(setting.description)
        for copy in (copy for copy in setting.inputs.copies if is_file(copy.given)):
            if name := stored.provenance.find_other_spelling(copy.given, copy.digest):
                conflict = conflict or f"two different files named {name}"
        if conflict:
            raise UserError(f"{folder} would mix results of {conflict}; choose another --out")
    # A user's program may name a table in its source, where no option shows it.
    if any(isinstance(setting.scenario, Path) for setting in settings):
        for name, rows in stored.provenance.cost_tables.items():
            if (
                name not in stored.provenance.copies
                and is_file(name)
                and read_table(name)[1] != rows
            ):
                raise UserError(
                    f"{folder} has results of another cost table named {name}; choose another --out"
                )


def find_missing(
    settings: Sequence[Setting], folder: Path, stored: Runs
) -> tuple[list[Wanted], str]:
    """The runs that the folder lacks, and a sentence on them."""
    require_same_files(settings, folder, stored)
    wanted = list_wanted(settings)
    missing = [run for run in wanted if run.name not in stored.names]
    return missing, f"{len(wanted)} runs, of which {len(wanted) - len(missing)} are already stored"


def accept(wanted: Wanted, ending: Ending, provenance: Provenance) -> Ending:
    """Make sure that a result is the one that was asked for."""
    if ending.result is None:
        return ending
    setting = wanted.setting
    try:
        result = json.loads(ending.result)
        if result["config"]["run"] != wanted.run:
            return Ending(None, "did not take its number from --RngRun")
        if setting.inputs.copies:
            result["inputs"] = setting.description["inputs"]
            result["copies"] = {c.name: f"{INPUTS}/{c.place}" for c in setting.inputs.copies}
        is_as_checked = settings_key(result) == setting.key
    except (ValueError, KeyError, TypeError):
        return Ending(None, "wrote something other than a result")
    if isinstance(setting.scenario, Path):
        result["config"] = (
            setting.description["config"]
            | result["config"]
            | {"scenario": setting.description["config"]["scenario"]}
        )
        result |= {"sweep_key": setting.key, "inputs": setting.description["inputs"]}
        require_unchanged(setting)
        is_as_checked = True
    if setting.inputs.copies or isinstance(setting.scenario, Path):
        ending = Ending(json.dumps(result))
    conflict = provenance.find_conflict(result)
    if conflict or not is_as_checked:
        raise UserError(
            f"the sweep would mix results of {conflict or 'other settings than it checked'}: a "
            "file has changed, or a worker has other code. Finished runs are kept"
        )
    return ending


def run_missing(
    store: Store,
    missing: Sequence[Wanted],
    means: Means,
    provenance: Provenance,
    bar_after: float = 0,
) -> int:
    """Return how many failed."""
    jobs = [wanted.setting.make_job(wanted.run) for wanted in missing]
    for copy in {copy for job in jobs for copy in job.inputs.copies}:
        copy.keep_in(store.folder / INPUTS)
    failures = 0
    with closing(run_jobs(jobs, means, bar_after)) as endings:
        for index, raw in endings:
            ending = accept(missing[index], raw, provenance)
            if ending.result is None:
                failures += 1
                repeat = jobs[index].format_repeat(store.folder / INPUTS)
                failure = f"a run {ending.failure}; repeat it with: {repeat}\n{ending.messages}"
                store.save_failure(missing[index].name, failure)
                say(f"warning: {failure.strip()}")
            else:
                store.save(missing[index].name, ending.result)
    return failures


def sweep(settings: Sequence[Setting], folder: Path, means: Means, command: str) -> Outcome:
    """Run what the folder lacks, and write its CSV files."""
    store = Store(folder)
    store.claim()
    with store.locked():
        reader = RunReader(folder)
        stored = reader.read()
        missing, summary = find_missing(settings, folder, stored)
        print(summary, file=sys.stderr)
        store.note_command(command)
        with csv_files_on_failure(folder):
            failures = run_missing(store, missing, means, stored.provenance) if missing else 0
            runs = reader.read() if missing else stored
            write_csv_files(folder, runs)
    return Outcome(runs, failures)
