# SPDX-License-Identifier: GPL-2.0-only
"""Running one simulation, ours or ns-2's, and measuring what it took."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from adhoc_charging.toolchain.building import find_source
from adhoc_charging.toolchain.programs import Json, find_program

FAST_MODELS = ["--radio=disk", "--routing=source"]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    """Wall time of the whole command."""
    peak_mib: float
    result: Json


def require(program: str, package: str) -> None:
    if not shutil.which(program):
        raise click.ClickException(f"{program} is missing: sudo apt-get install {package}")


def measure(command: Sequence[str], folder: Path | None = None) -> tuple[float, float, str]:
    """Wall time, peak memory in MiB and output.

    Through GNU time, since a direct child's peak memory would include this process's.
    """
    require("time", "time")
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "--format=\n%M", *command], capture_output=True, text=True, cwd=folder
    )
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise click.ClickException(f"{command[0]} failed: {done.stderr[-500:]}")
    return seconds, float(done.stderr.split()[-1]) / 1024, done.stdout


def run_ours(*options: str, scenario: str = "manet") -> Measurement:
    """The whole command ./run simulate."""
    find_program(scenario)  # So that no build is timed.
    command = [sys.executable, str(find_source() / "run"), "simulate", scenario]
    seconds, peak_mib, output = measure([*command, "--crypto=modelled", *options, "--json"])
    return Measurement(seconds, peak_mib, json.loads(output))


def run_ns2(radius: int, duration: int, seed: int, *scripts: Path) -> Measurement:
    """The time covers the simulation, and not the reading of its trace.

    The scripts, if there are any, take the place of its own random movement and flows.
    """
    require("ns", "ns2")
    script = Path(__file__).with_name("route-length.tcl")
    with tempfile.NamedTemporaryFile("r") as trace:
        seconds, peak_mib, _ = measure(
            ["ns", *map(str, (script, radius, duration, seed, trace.name, 100, 1000, *scripts))]
        )
        events = [
            fields
            for line in trace
            if len(fields := line.split()) > 6 and (fields[3], fields[6]) == ("AGT", "cbr")
        ]
    # The last field but one counts the hops that a packet has made.
    lengths = Counter(int(fields[-2]) - 1 for fields in events if fields[0] == "r")
    return Measurement(
        seconds,
        peak_mib,
        {"sent": sum(fields[0] == "s" for fields in events), "delivered_by_relays": lengths},
    )
