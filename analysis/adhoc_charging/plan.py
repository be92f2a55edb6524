# SPDX-License-Identifier: GPL-2.0-only
"""From a sweep's options to the runs that it needs, all checked before the first one starts."""

import itertools
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.programs import Json, ask
from adhoc_charging.store import settings_key

MAX_COMBINATIONS = 5_000
MAX_RUNS = 100_000

NOT_FOR_SWEEPS = {
    "run": "use --runs N for run numbers 1 to N",
    "RngRun": "use --runs N for run numbers 1 to N",
    "json": "every result is stored as JSON",
    "result": "every result is stored under --out",
    "pcap": "the runs would overwrite each other's files; use simulate",
    "check": "a sweep always checks its options first",
}

Grid = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Setting:
    """One combination of options, to be run for run numbers 1 to `runs`."""

    scenario: str
    arguments: tuple[str, ...]
    description: Json
    runs: int

    @property
    def key(self) -> str:
        return settings_key(self.description)


def parse_grid(words: Sequence[str]) -> dict[str, list[str]]:
    """Read `--name a,b` and `--name=a,b`; a name alone is a switch that is on."""
    grid: dict[str, list[str]] = {}
    rest = list(words)
    while rest:
        word = rest.pop(0)
        if not word.startswith("--"):
            raise UserError(
                f"unexpected argument '{word}'; options look like --name a,b, with no space in "
                "the list"
            )
        name, equals, value = word[2:].partition("=")
        if not equals:
            value = rest.pop(0) if rest and not rest[0].startswith("--") else "true"
        if name in NOT_FOR_SWEEPS or name.startswith("Print") or name == "version":
            raise UserError(
                f"--{name} is not for sweeps: {NOT_FOR_SWEEPS.get(name, 'ask simulate')}"
            )
        if name in grid:
            raise UserError(f"--{name} is given twice; list its values with commas")
        is_one_file = (
            name == "device" and "," in value and len(value) < 255 and Path(value).is_file()
        )
        grid[name] = [value] if is_one_file else [item.strip() for item in value.split(",")]
    if grid.get("protocol") == ["none"] and "sign-every" in grid:
        raise UserError(
            "--sign-every would be lost on uncharged runs; add scp or sprite to --protocol"
        )
    return grid


def plan_settings(scenario: str, grid: Grid, runs: int, jobs: int) -> list[Setting]:
    """Combinations with the same effective settings, such as two schemes under none, count once."""
    grid = {"crypto": ["modelled"], **grid}
    count = math.prod(len(values) for values in grid.values())
    if count > MAX_COMBINATIONS or count * runs > MAX_RUNS:
        raise UserError(
            f"{count:,} combinations of {runs:,} runs exceed the limit of {MAX_COMBINATIONS:,} "
            f"combinations and {MAX_RUNS:,} runs in one sweep"
        )
    combinations = list(
        itertools.product(
            *([f"--{name}={value}" for value in values] for name, values in grid.items())
        )
    )

    def check(arguments: tuple[str, ...]) -> Setting:
        description = ask(scenario, [*arguments, "--check"], warn=arguments is combinations[0])
        return Setting(scenario, arguments, description, runs)

    with ThreadPoolExecutor(jobs) as pool:
        settings = list(pool.map(check, combinations))
    return list({setting.key: setting for setting in reversed(settings)}.values())[::-1]
