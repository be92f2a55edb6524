# SPDX-License-Identifier: GPL-2.0-only
"""The built-in sweeps."""

import math
import time
from collections.abc import Sequence

from adhoc_charging.costs import find_cost, read_table, signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.sweeping.grid import Grid
from adhoc_charging.sweeping.jobs import Job
from adhoc_charging.sweeping.plan import Setting, check_lost_options, plan_settings
from adhoc_charging.sweeping.runner import Means, run_jobs
from adhoc_charging.toolchain.schema import read_schema

NETWORK: Grid = {"radio": ["disk"], "routing": ["source"], "radius": ["100", "150", "200", "250"]}
MIDDLE_MINUTE: Grid = {"warm-up": ["120"], "duration": ["60"]}
"""Of the scenario's time. A race gains more from five such runs than from one whole."""
PROTOCOLS = ["none", "scp", "sprite"]
UNCHARGED_RUNS = 20
STUDYS_SECURITY_BITS = 80

PAPER: Grid = {
    "radio": ["wifi"],
    "routing": ["aodv"],
    "protocol": ["none"],
    "radius": ["100", "250"],
}
PAPER_RUNS = 120
PILOT_SECONDS = 20


def usable_schemes(devices: Sequence[str]) -> list[str]:
    """The schemes that can be simulated on every one of the devices."""
    tables = [read_table(device)[1] for device in devices]
    usable = [
        [cost.scheme for cost in signature_costs(rows) if cost.signature_bytes] for rows in tables
    ]
    schemes = [scheme for scheme in usable[0] if all(scheme in others for others in usable)]
    if not schemes:
        raise UserError(
            f"no scheme in {', '.join(devices)} has sign_ms, verify_ms and a known signature_bytes"
        )
    return schemes


def list_strengths(changes: Grid) -> list[int]:
    """Today's strength, or the most that the schemes have. On the study's PDA, its own too."""
    tables = [read_table(device)[1] for device in changes.get("device", ["zaurus"])]
    strengths = [
        max(
            (cost.security_bits or 0)
            for cost in [find_cost(rows, name) for name in changes.get("scheme", [])]
            or signature_costs(rows)
        )
        for rows in tables
        if signature_costs(rows)
    ]
    today = min([SAFE_SECURITY_BITS, *strengths])
    return [today] if changes.keys() & {"device", "scheme"} else [today, STUDYS_SECURITY_BITS]


def complete_race(changes: Grid) -> dict[str, Sequence[str]]:
    has_own_time = changes.keys() & {*MIDDLE_MINUTE, "movement"}
    return {**NETWORK, **({} if has_own_time else MIDDLE_MINUTE), **changes}


def plan_study(changes: Grid, runs: int | None, jobs: int) -> list[Setting]:
    """Every scheme under every protocol, where a race is not wanted."""
    grid = {**NETWORK, "protocol": PROTOCOLS, **changes}
    check_lost_options(grid, read_schema("manet"))
    if "scheme" not in grid:
        grid["scheme"] = usable_schemes(grid.get("device", ["zaurus"]))
    settings = []
    for protocol in dict.fromkeys(grid["protocol"]):
        part = {**grid, "protocol": [protocol]}
        if protocol == "none" and "scheme" not in changes:
            del part["scheme"]
        settings += plan_settings("manet", part, runs or UNCHARGED_RUNS, jobs)
    return settings


def plan_paper(changes: Grid, runs: int | None, jobs: int) -> list[Setting]:
    if fixed := sorted(changes.keys() & PAPER.keys() - {"radius"}):
        raise UserError(f"--paper fixes --{', --'.join(fixed)}; use sweep to vary them")
    return plan_settings("manet", {**PAPER, **changes}, runs or PAPER_RUNS, jobs)


def estimate_minutes(settings: Sequence[Setting], jobs: int) -> int:
    """Extrapolate from a short pilot run of each setting on this machine."""
    seconds = 0.0
    for setting in settings:
        duration = setting.description["config"]["duration"]
        pilot = min(PILOT_SECONDS, duration)
        start = time.perf_counter()
        arguments = (*setting.arguments, f"--duration={pilot}")
        job = Job(setting.scenario, arguments, inputs=setting.inputs)
        list(run_jobs([job], Means(1), math.inf))
        seconds += (time.perf_counter() - start) * duration / pilot * setting.runs
    return math.ceil(seconds / jobs / 60)
