# SPDX-License-Identifier: GPL-2.0-only
"""From a sweep's options to the runs that it needs, all checked before the first one starts."""

import hashlib
import itertools
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.programs import Json, ask, find_program, require_scenario
from adhoc_charging.store import hash_json, settings_key

MAX_COMBINATIONS = 5_000
MAX_RUNS = 100_000

FILE_OPTIONS = ("device", "access-point-device", "layout", "movement")
NOT_FOR_SWEEPS = {
    "run": "use --runs N for run numbers 1 to N",
    "RngRun": "use --runs N for run numbers 1 to N",
    "json": "every result is stored as JSON",
    "result": "every result is stored under --out",
    "pcap": "the runs would overwrite each other's files; use simulate",
    "picture": "use simulate",
    "routes": "use simulate",
    "check": "a sweep always checks its options first; see --dry-run",
}

Grid = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Setting:
    """One combination of options, to be run for run numbers 1 to `runs`."""

    scenario: str | Path
    """A built-in scenario, or a user's program."""
    arguments: tuple[str, ...]
    description: Json
    """The start of its results. Of a user's program, only what the sweep adds to `config`."""
    runs: int

    @property
    def key(self) -> str:
        if isinstance(self.scenario, Path):
            return hash_json([self.description["config"]["program_digest"], sorted(self.arguments)])
        return settings_key(self.description)


def count_cores() -> int:
    return len(os.sched_getaffinity(0))


def is_ns3_name(name: str) -> bool:
    return "::" in name or not name.islower()


def make_grid(options: Mapping[str, object]) -> dict[str, list[str]]:
    """From the values of a study file or a notebook; `sign_every` is `sign-every`."""

    def to_text(value: object) -> str:
        if not isinstance(value, str | int | float | Path):
            raise UserError(f"an option takes a number, a text or a list of them, not {value!r}")
        return str(value).lower() if isinstance(value, bool) else str(value)

    grid = {}
    for name, values in options.items():
        option = name if is_ns3_name(name) else name.replace("_", "-")
        is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        # numpy's numbers turn into Python's through item().
        items = [
            getattr(v, "item", lambda v=v: v)()
            for v in (values if is_list and isinstance(values, Iterable) else [values])
        ]
        if option in grid or not items:
            raise UserError(f"{name} {'is given twice' if items else 'has an empty list'}")
        grid[option] = [to_text(item) for item in items]
    return grid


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
        is_one_file = name in FILE_OPTIONS and "," in value and is_file(value)
        values = [value] if is_one_file else [item.strip() for item in value.split(",")]
        if name == "cheat" and name in grid:  # As with simulate, both cheats are in one run.
            pairs = itertools.product(grid[name], values)
            values = ["+".join(c for c in pair if c != "none") or "none" for pair in pairs]
        elif name in grid:
            raise UserError(f"--{name} is given twice; list its values with commas")
        grid[name] = values
    return grid


def is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 - Path.is_file raises for a name that is too long


def combine(grid: Grid, runs: int) -> list[tuple[str, ...]]:
    for name in grid:
        if name in NOT_FOR_SWEEPS or name.startswith("Print") or name == "version":
            raise UserError(
                f"--{name} is not for sweeps: {NOT_FOR_SWEEPS.get(name, 'ask simulate')}"
            )
    count = math.prod(len(values) for values in grid.values())
    if runs < 1:
        raise UserError("a sweep needs at least one run")
    if count > MAX_COMBINATIONS or count * runs > MAX_RUNS:
        raise UserError(
            f"{count:,} combinations of {runs:,} runs exceed the limit of {MAX_COMBINATIONS:,} "
            f"combinations and {MAX_RUNS:,} runs in one sweep"
        )
    choices = ([f"--{name}={value}" for value in values] for name, values in grid.items())
    return list(dict.fromkeys(itertools.product(*choices)))


def refuse_lost_options(grid: Grid) -> None:
    if grid.get("protocol") == ["none"] and "sign-every" in grid:
        raise UserError(
            "--sign-every would be lost on uncharged runs; add scp or sprite to --protocol"
        )


def plan_sweep(scenario: str | Path, grid: Grid, runs: int, jobs: int) -> list[Setting]:
    if isinstance(scenario, Path):
        return plan_program(scenario, grid, runs)
    refuse_lost_options(grid)
    return plan_settings(scenario, grid, runs, jobs)


def plan_settings(scenario: str, grid: Grid, runs: int, jobs: int) -> list[Setting]:
    """Combinations with the same effective settings, such as two schemes under none, count once."""
    require_scenario(scenario)
    combinations = combine({"crypto": ["modelled"], **grid}, runs)
    find_program(scenario)  # If that takes a build, not in several threads.

    def check(arguments: tuple[str, ...]) -> Setting:
        description = ask(scenario, [*arguments, "--check"], warn=arguments is combinations[0])
        return Setting(scenario, arguments, description, runs)

    with ThreadPoolExecutor(jobs) as pool:
        settings = list(pool.map(check, combinations))
    return list({setting.key: setting for setting in reversed(settings)}.values())[::-1]


def plan_program(program: Path, grid: Grid, runs: int) -> list[Setting]:
    """A user's program cannot be asked what its options mean, so they are recorded as given."""
    if not (program.is_file() and os.access(program, os.X_OK)):
        raise UserError(f"--program must be an executable file, and {program} is not")
    combinations = combine(grid, runs)
    keys = {name: name if is_ns3_name(name) else name.replace("-", "_") for name in grid}
    shared = {
        "scenario": program.name,
        "program_path": str(program.resolve()),
        "program_digest": digest_file(program),
        "program_options": " ".join(keys.values()),
    }
    inputs = {
        value: digest_file(Path(value))
        for values in grid.values()
        for value in values
        if is_file(value)
    }
    settings = []
    for arguments in combinations:
        config: Json = dict(shared)
        for argument in arguments:
            name, _, text = argument[2:].partition("=")
            is_numeric = all(map(is_number, grid[name]))
            config[keys[name]] = float(text) if is_numeric else text
        settings.append(
            Setting(program.absolute(), arguments, {"config": config, "inputs": inputs}, runs)
        )
    return settings


def digest_file(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
