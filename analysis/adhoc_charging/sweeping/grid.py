# SPDX-License-Identifier: GPL-2.0-only
"""A grid: the options of a sweep, each with the list of its values."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.files import is_file
from adhoc_charging.toolchain.programs import SCENARIOS
from adhoc_charging.toolchain.schema import Schema, read_schema

MAX_COMBINATIONS = 5_000
MAX_RUNS = 100_000

NEVER_SWEPT = {
    **dict.fromkeys(("run", "RngRun"), "use --runs N for run numbers 1 to N"),
    "result": "every result is stored under --out",
    **dict.fromkeys(("picture", "schema", "version"), "ask simulate"),
}
"""Whatever the program: what a sweep sets itself, and what would take the place of a run."""

Grid = Mapping[str, Sequence[str]]


def is_ns3_name(name: str) -> bool:
    return "::" in name or not name.islower()


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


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


def parse_grid(words: Sequence[str], schema: Schema) -> dict[str, list[str]]:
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
        is_one_file = name in schema.files and "," in value and is_file(value)
        values = [value] if is_one_file else [item.strip() for item in value.split(",")]
        if name in grid and (separator := schema.separators.get(name)):
            # As with simulate, both values are in one run.
            pairs = itertools.product(grid[name], values)
            values = [separator.join(v for v in pair if v != "none") or "none" for pair in pairs]
        elif name in grid:
            raise UserError(f"--{name} is given twice; list its values with commas")
        grid[name] = values
    return grid


def find_other_scenarios_option(grid: Grid, schema: Schema) -> tuple[str, str] | None:
    """An option that this schema's scenario lacks, and the scenario that has it."""
    unknown = [name for name in grid if name not in schema.options and not is_ns3_name(name)]
    # A user's program has a schema of its own, even if it is a copy of a scenario.
    if not unknown or not schema.options or all(schema is not read_schema(s) for s in SCENARIOS):
        return None
    found = ((name, s) for name in unknown for s in SCENARIOS if name in read_schema(s).options)
    return next(found, None)


def combine(grid: Grid, runs: int, schema: Schema) -> list[tuple[str, ...]]:
    refused = {**NEVER_SWEPT, **schema.not_for_sweeps}
    for name in grid:
        if name in refused or name.startswith("Print"):
            raise UserError(f"--{name} is not for sweeps: {refused.get(name, 'ask simulate')}")
    if stray := find_other_scenarios_option(grid, schema):
        name, scenario = stray
        raise UserError(
            f"only the scenario {scenario} has the option {name}; sweep it with --scenario "
            f'{scenario}, or with scenario = "{scenario}" in a study file'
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
