# SPDX-License-Identifier: GPL-2.0-only
"""A sweep written down in TOML."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from adhoc_charging.errors import UserError
from adhoc_charging.files import is_file
from adhoc_charging.importers.arguments import MIX_ENTRY
from adhoc_charging.importers.text import read_small_text
from adhoc_charging.sweeping.grid import make_grid
from adhoc_charging.toolchain.schema import Schema

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SWEEP_KEYS: dict[str, tuple[type, ...]] = {
    "scenario": (str,),
    "program": (str,),
    "runs": (int,),
    "out": (str,),
    "jobs": (int,),
    "timeout": (int, float),
}


@dataclass(frozen=True)
class StudyFile:
    sweep: dict[str, Any]
    """The sweep's own options."""
    grid: dict[str, list[str]]
    """Those of the scenario, with paths as they are written."""
    folder: Path = Path()
    parts: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """Sweeps with a subfolder each, whose options replace the shared ones."""

    def resolve_grids(self, schema: Schema) -> dict[str, dict[str, list[str]]]:
        """By subfolder. Paths are in full, so that it does not matter where a sweep starts."""

        def resolve(value: str) -> str:
            beside = str(self.folder.resolve() / value)
            return beside if is_file(beside) else value

        def resolve_option(name: str, value: str) -> str:
            if name == "device-mix":
                return MIX_ENTRY.sub(lambda entry: entry[1] + resolve(entry[2]), value)
            return resolve(value) if name in schema.files else value

        return {
            part: {
                name: [resolve_option(name, value) for value in values]
                for name, values in (self.grid | own).items()
            }
            for part, own in (self.parts or {"": {}}).items()
        }


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_small_text(str(path), path).open().read())
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}") from error


def read_part(name: str, options: object) -> dict[str, list[str]]:
    if not (isinstance(options, dict) and re.fullmatch(r"\w[\w-]{0,99}", name)):
        raise UserError(f"a part is a table such as [parts.load], named by one word, not '{name}'")
    for key in options.keys() & SWEEP_KEYS:
        raise UserError(f"{key} belongs at the top, and not under [parts.{name}]")
    return make_grid(options)


def read_study_file(path: Path) -> StudyFile:
    """Options stand at the top or under [options]. Paths are relative to the file."""
    entries = read_toml(path)
    sweep = {key: entries.pop(key) for key in SWEEP_KEYS if key in entries}
    for key, value in sweep.items():
        is_text = SWEEP_KEYS[key] == (str,)
        if type(value) not in SWEEP_KEYS[key] or not (is_text or value > 0):
            wanted = (
                "a text"
                if is_text
                else "a number above 0"
                if key == "timeout"
                else "a whole number from 1"
            )
            raise UserError(f"{path}: {key} must be {wanted}, not {value!r}")
    for key in sweep.keys() & {"program", "out"}:
        sweep[key] = path.parent / sweep[key]

    table = entries.pop("options") if isinstance(entries.get("options"), dict) else {}
    tables = entries.pop("parts") if isinstance(entries.get("parts"), dict) else {}
    try:
        parts = {name: read_part(name, options) for name, options in tables.items()}
        for name in table.keys() & SWEEP_KEYS:
            raise UserError(f"{name} belongs above [options]")
        for name in [name for name, value in entries.items() if isinstance(value, dict)]:
            raise UserError(f"the only tables are [options] and [parts.NAME], not [{name}]")
        grid, more = make_grid(entries), make_grid(table)
        for name in grid.keys() & more:
            raise UserError(f"{name} is given twice")
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    return StudyFile(sweep, grid | more, path.parent, parts)
