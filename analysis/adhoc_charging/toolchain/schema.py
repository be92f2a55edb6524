# SPDX-License-Identifier: GPL-2.0-only
"""A program's options, as it describes them with --schema."""

import functools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.toolchain.building import BUILD_VARIABLE
from adhoc_charging.toolchain.programs import (
    Json,
    build_libraries,
    call,
    find_program,
    require_scenario,
)

FORMAT = 1
OPTIONS_SYMBOL = b"_ZN3ns38charging7OptionsC1"
"""The constructor of the module's class Options, in every program that uses it."""


@dataclass(frozen=True)
class Schema:
    options: Mapping[str, Json] = field(default_factory=dict)
    """By name. Empty if the program prints no schema."""
    files: frozenset[str] = frozenset()
    """The options whose values are paths."""
    separators: Mapping[str, str] = field(default_factory=dict)
    """Of the options that may be repeated, what joins their values into one."""
    not_for_sweeps: Mapping[str, str] = field(default_factory=dict)
    """With what to do instead."""
    only_with_charging: frozenset[str] = frozenset()


PLAIN = Schema(
    files=frozenset({"device", "access-point-device", "layout", "movement", "topology"}),
    not_for_sweeps=dict.fromkeys(["pcap"], "run the program itself for that"),
)
"""Of a program on ns-3's own CommandLine, such as the example charging-minimal."""


def parse_schema(printed: Json) -> Schema:
    if printed["format"] != FORMAT:
        raise UserError(
            f"the program's schema has format {printed['format']}, and this version reads "
            f"{FORMAT}; upgrade adhoc-charging"
        )
    options = {option["name"]: option for option in printed["options"]}

    def collect(key: str) -> dict[str, str]:
        return {name: option[key] for name, option in options.items() if option[key]}

    return Schema(
        options,
        frozenset(name for name, option in options.items() if option["type"] == "file"),
        collect("separator"),
        collect("not_for_sweeps"),
        frozenset(name for name, option in options.items() if not option["affects_uncharged"]),
    )


@functools.cache
def ask_scenario(name: str) -> Schema:
    require_scenario(name)
    return ask_schema(find_program(name))


def ask_schema(program: Path) -> Schema:
    return parse_schema(json.loads(call(program, ["--schema"], warn=False)))


def read_schema(program: str | Path) -> Schema:
    """Of a scenario, or of a user's program at a path."""
    if isinstance(program, str):
        return ask_scenario(program)
    if not (program.is_file() and os.access(program, os.R_OK | os.X_OK)):
        raise UserError(f"--program must be an executable file, and {program} is not")
    if BUILD_VARIABLE in os.environ:  # It may link this checkout, whose sources may have changed.
        build_libraries()
    # Any other program might take --schema for a request to simulate.
    return ask_schema(program.absolute()) if OPTIONS_SYMBOL in program.read_bytes() else PLAIN
