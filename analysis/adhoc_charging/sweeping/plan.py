# SPDX-License-Identifier: GPL-2.0-only
"""From a sweep's options to the runs that it needs, all checked before the first one starts."""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from adhoc_charging.errors import UserError
from adhoc_charging.files import as_text
from adhoc_charging.importers.arguments import (
    MIX_ENTRY,
    TABLES,
    Inputs,
    is_cost_table,
    prepare_inputs,
)
from adhoc_charging.importers.copies import Source, copy_as_it_is, find_built_in, find_source
from adhoc_charging.sweeping.grid import Grid, combine, is_ns3_name, is_number
from adhoc_charging.sweeping.jobs import Job
from adhoc_charging.toolchain import extensions
from adhoc_charging.toolchain.programs import BROADCASTS, Json, as_typed, ask, call
from adhoc_charging.toolchain.schema import Schema, read_schema

Answer = TypeVar("Answer")


def file_name(path: str) -> str:
    """Files of one name and content are one file, since a result cannot say where a path led."""
    if MIX_ENTRY.match(path):
        return MIX_ENTRY.sub(lambda entry: entry[1] + entry[2].rpartition("/")[2], path)
    return path.rpartition("/")[2]


def list_inputs(result: Json) -> dict[str, tuple[str, object]]:
    """The settings that name a file, each with its path and what the result has of its content."""
    config, inputs = result["config"], result.get("inputs", {})
    tables = result.get("cost_tables", {})
    found: dict[str, tuple[str, object]] = {}
    for name, path in config.items() if inputs else ():
        if isinstance(path, str) and path in inputs:
            found[name] = path, inputs[path]
    for name in ("device", "access_point_device"):
        if config.get(name) in tables:
            found[name] = config[name], tables[config[name]]
    if entries := MIX_ENTRY.findall(str(config.get("device_mix"))):
        found["device_mix"] = config["device_mix"], [tables.get(device) for _, device in entries]
    for name in ("layout", "movement", "topology"):
        if name in config and "places_digest" in config:
            found[name] = config[name], config["places_digest"]
    if "layout" in config and "places_digest" in config and "copies" not in result:
        # The digest that release 0.3.0 stored leaves out the layout's tables.
        own = [rows for name, rows in tables.items() if not find_built_in(name)]
        found["layout"] = config["layout"], (config["places_digest"], own)
    if config.get("extension_digest"):
        found["extension"] = config["extension"], config["extension_digest"]
    return found


def settings_key(settings: Json) -> str:
    """Equal for runs that differ only in their number, or in how a path is spelt."""
    config = {name: value for name, value in settings["config"].items() if name != "run"}
    tables = settings["cost_tables"]
    named = {file_name(path): rows for path, rows in tables.items()}
    if all(named[file_name(path)] == rows for path, rows in tables.items()):
        config |= {name: file_name(path) for name, (path, _) in list_inputs(settings).items()}
        tables = named
    return hash_json([config, tables])


def hash_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Setting:
    """One combination of options, to be run for run numbers 1 to `runs`."""

    scenario: str | Path
    """A built-in scenario, or a user's program."""
    arguments: tuple[str, ...]
    description: Json
    """The start of its results. Of a user's program, only what the sweep adds to `config`."""
    runs: int
    inputs: Inputs = field(default_factory=Inputs)

    @cached_property
    def key(self) -> str:
        if not isinstance(self.scenario, Path):
            return settings_key(self.description)
        files = {c.given: f"{file_name(c.name)}#{c.digest}" for c in self.inputs.copies}

        def identify(value: str) -> str:
            mix = MIX_ENTRY.sub(lambda entry: entry[1] + files.get(entry[2], entry[2]), value)
            return files.get(value, mix)

        split = (argument.partition("=") for argument in self.arguments)
        arguments = sorted(f"{name}={identify(value)}" for name, _, value in split)
        digest = self.description["config"]["program_digest"]
        return hash_json([digest, arguments, sorted(set(files.values()))])

    def make_job(self, run: int) -> Job:
        return Job(self.scenario, self.arguments, run, self.inputs)


def signs_messages(grid: Grid) -> bool:
    """Whether some of its runs sign their routing or broadcasts, and so need no charging for it."""
    signers = set(grid.get("sign-routing", [])) - {"none"}
    return bool(signers or set(grid.get("traffic", [])) & set(BROADCASTS))


def check_lost_options(grid: Grid, schema: Schema) -> list[str]:
    """Warn of the options that need charging if the sweep has none, and return their names."""
    if grid.get("protocol") != ["none"]:
        return []
    advice = "would be lost on uncharged runs; add a protocol such as scp to --protocol"
    if "sign-every" in grid:  # The report would price the schemes for another l, unnoticed.
        raise UserError(f"--sign-every {advice}")
    useless = schema.only_with_charging - ({"scheme", "crypto"} if signs_messages(grid) else set())
    if lost := [name for name in grid if name in useless]:
        print(f"warning: --{', --'.join(lost)} {advice}", file=sys.stderr)
    return lost


def check_all(
    check: Callable[[tuple[str, ...]], Answer], combinations: Sequence[tuple[str, ...]], jobs: int
) -> list[Answer]:
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(check, combinations))


def plan_sweep(scenario: str | Path, grid: Grid, runs: int, jobs: int) -> list[Setting]:
    if isinstance(scenario, Path):
        settings, lost = plan_program(scenario, grid, runs, jobs), []
    else:
        settings = plan_settings(scenario, grid, runs, jobs)
        lost = check_lost_options(grid, read_schema(scenario))
    used = {argument for setting in settings for argument in setting.arguments}
    merged = [
        name
        for name, values in grid.items()
        if len(set(values)) > 1 and sum(f"--{name}={value}" in used for value in set(values)) == 1
    ]
    for name in [name for name in merged if name not in lost]:
        print(
            f"warning: the values of --{name} give the same settings, so only the first runs",
            file=sys.stderr,
        )
    return settings


def plan_settings(
    scenario: str, grid: Grid, runs: int, jobs: int, *, warn: bool = True
) -> list[Setting]:
    """Combinations with the same effective settings, such as two schemes under none, count once."""
    schema = read_schema(scenario)
    combinations = combine({"crypto": ["modelled"], **grid}, runs, schema)

    # Before the threads, which would each convert and warn.
    inputs = {words: prepare_inputs(words, files=schema.files) for words in combinations}

    def check(arguments: tuple[str, ...]) -> Setting:
        words = [*inputs[arguments].replace(arguments), "--check"]
        description = ask(scenario, words, warn=warn and arguments is combinations[0])
        description["inputs"] = {copy.name: copy.digest for copy in inputs[arguments].copies}
        return Setting(scenario, arguments, description, runs, inputs[arguments])

    return drop_repeats(check_all(check, combinations, jobs))


def drop_repeats(settings: Sequence[Setting]) -> list[Setting]:
    return list({setting.key: setting for setting in reversed(settings)}.values())[::-1]


def prepare_own_inputs(arguments: Sequence[str], schema: Schema) -> Inputs:
    """For a user's program, any of whose values may name a file."""
    values = dict(argument[2:].partition("=")[::2] for argument in arguments)
    understood = {name for name in TABLES if is_cost_table(values.get(name, ""))}
    understood |= {"device-mix", extensions.OPTION} & schema.options.keys()
    # Another reader, such as ns-3's, would skip the switches of a converted trace unnoticed.
    if {"movement", "layout", "mobility"} <= schema.options.keys():
        understood |= {"movement", "layout", "topology"}
    return prepare_inputs(arguments, understood, values)


def plan_program(program: Path, grid: Grid, runs: int, jobs: int) -> list[Setting]:
    """A user's program does not say what its options amount to, so they are recorded as given."""
    schema = read_schema(program)
    inputs = {words: prepare_own_inputs(words, schema) for words in combine(grid, runs, schema)}

    def check(arguments: tuple[str, ...]) -> None:
        call(program.absolute(), [*inputs[arguments].replace(arguments), "--schema"], warn=False)

    if schema.options:  # It then refuses a bad option before it prints its schema.
        check_all(check, list(inputs), jobs)
    keys = {name: name if is_ns3_name(name) else name.replace("-", "_") for name in grid}
    shared = {
        "scenario": as_text(program.name),
        "program_path": as_text(str(program.resolve())),
        "program_digest": digest_program(program),
        "program_options": " ".join(keys.values()),
    }
    settings = []
    for arguments, own in inputs.items():
        config: Json = dict(shared)
        names = {copy.given: copy.name for copy in own.copies}
        for argument in arguments:
            name, _, text = argument[2:].partition("=")
            is_numeric = all(map(is_number, grid[name]))
            config[keys[name]] = float(text) if is_numeric else names.get(text, as_text(text))
        description = {"config": config, "inputs": {c.name: c.digest for c in own.copies}}
        settings.append(Setting(program.absolute(), arguments, description, runs, own))
    return drop_repeats(settings)


@functools.cache
def list_libraries(program: Source) -> list[str]:
    """Those that the system's loader finds for it. A script has none."""
    listed = subprocess.run(["ldd", program.path], capture_output=True).stdout
    return [os.fsdecode(path) for path in re.findall(rb"(?m)^\t(?:.* => )?(.*/.*) \(0x", listed)]


def digest_program(program: Path) -> str:
    """With its libraries, which may be built anew while the program's own file stays."""
    own = find_source(str(program.absolute()))
    return hash_json(
        [copy_as_it_is(s).digest for s in (own, *map(find_source, list_libraries(own)))]
    )


def require_unchanged(setting: Setting) -> None:
    """A user's program, and the files that it reads in place, must be as they were planned."""
    if digest_program(Path(setting.scenario)) != setting.description["config"]["program_digest"]:
        raise UserError(
            f"{setting.scenario} or a library of it has changed. Finished runs are kept"
        )
    for copy in (copy for copy in setting.inputs.copies if copy.given in setting.inputs.others):
        if copy_as_it_is(find_source(copy.given)).digest != copy.digest:
            raise UserError(
                f"{copy.name} has changed during the sweep. Finished runs are kept. If the program "
                "writes that file, move it away first, so that it is not taken for an input"
            )


def as_command(
    scenario: str,
    program: str | Path | None,
    grid: Grid,
    runs: int,
    out: str | Path,
) -> str:
    options = [f"--{name}={','.join(values)}" for name, values in grid.items()]
    what = f"--program={program}" if program else f"--scenario={scenario}"
    return as_typed(["sweep", what, *options, f"--runs={runs}", f"--out={out}"])
