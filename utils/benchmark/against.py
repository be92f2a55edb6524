# SPDX-License-Identifier: GPL-2.0-only
"""The work that users wait for longest, beside another commit."""

import tempfile
from functools import partial
from pathlib import Path

from adhoc_charging.toolchain.building import find_source
from utils.benchmark.features import VEHICLES, time_in_turns
from utils.benchmark.first_answer import clone, time_run
from utils.benchmark.timings import Table

SIMULATE = "simulate manet --crypto=modelled --radio=disk --routing=source"
WAITS = {
    "Beacons": f"{SIMULATE} --link-rate=6 --duration=60 --{VEHICLES.replace(' ', ' --')}",
    "Floods": f"{SIMULATE} --traffic=flood --duration=60",
    "1,000 nodes": f"{SIMULATE} --nodes=1000 --side=3162 --flows=80 --duration=60",
    "Real RSA-2240": "simulate manet --radio=disk --routing=source --scheme=rsa-2240 --duration=60",
    "200 runs of line": "sweep --scenario=line --runs=200 --out={}",
}


def time_afresh(checkout: Path, command: str, scratch: str) -> float:
    """In a new folder, or a sweep would find its runs stored."""
    return time_run(checkout, *command.format(tempfile.mkdtemp(dir=scratch)).split())


def compare_with(revision: str) -> Table:
    """Medians of whole commands, which the two checkouts run in turns."""
    table = [["Work", "This checkout", revision, "Share"]]
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = find_source(), clone(revision, Path(scratch, "other"))
        for checkout in checkouts:
            for scenario in ("line", "manet"):  # So that no build is timed.
                time_run(checkout, "simulate", scenario, "--check")
        for name, command in WAITS.items():
            ours, theirs = time_in_turns(
                *(partial(time_afresh, one, command, scratch) for one in checkouts)
            )
            table.append([name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.0%}"])
    return table
