# SPDX-License-Identifier: GPL-2.0-only
"""The work that users wait for longest, beside another commit."""

import statistics
import tempfile
from pathlib import Path

from adhoc_charging.toolchain.building import find_source
from utils.benchmark.features import ROUNDS, VEHICLES, Table
from utils.benchmark.first_answer import clone, time_run

SIMULATE = "simulate manet --crypto=modelled --radio=disk --routing=source"
WAITS = {
    "Beacons": f"{SIMULATE} --link-rate=6 --duration=60 --{VEHICLES.replace(' ', ' --')}",
    "Floods": f"{SIMULATE} --traffic=flood --duration=60",
    "1,000 nodes": f"{SIMULATE} --nodes=1000 --side=3162 --flows=80 --duration=60",
    "Real RSA-2240": "simulate manet --radio=disk --routing=source --scheme=rsa-2240 --duration=60",
    "200 runs of line": "sweep --scenario=line --runs=200 --out={}",
}


def compare_with(revision: str) -> Table:
    """Medians of whole commands, which the two checkouts run in turns."""
    table = [["Work", "This checkout", revision, "Share"]]
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = find_source(), clone(revision, Path(scratch, "other"))
        for checkout in checkouts:
            for scenario in ("line", "manet"):  # So that no build is timed.
                time_run(checkout, "simulate", scenario, "--check")
        for name, command in WAITS.items():
            rounds = [
                [
                    time_run(one, *command.format(tempfile.mkdtemp(dir=scratch)).split())
                    for one in checkouts
                ]
                for _ in range(ROUNDS)
            ]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            table.append([name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.0%}"])
    return table
