# SPDX-License-Identifier: GPL-2.0-only
"""A folder of results: one JSON file for each finished run."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from adhoc_charging.errors import UserError
from adhoc_charging.files import is_file, write_atomically
from adhoc_charging.outputs import OutputFolder, holds_results
from adhoc_charging.schemes import add_hybrids
from adhoc_charging.toolchain.programs import Json

FORMAT = 1
INPUTS = "inputs"

DIGESTS = {
    "layout": "places_digest",
    "movement": "places_digest",
    "topology": "places_digest",
    "scenario": "program_digest",
    "extension": "extension_digest",
}
"""The settings that name a file, each with the setting that has its digest."""


def describe_code(config: Json) -> str:
    """Results of version 0.1.0 have no digest."""
    digest = f" (sources {config['source_digest']})" if "source_digest" in config else ""
    return f"module {config['module_version']}{digest} on ns-{config['ns3_version']}"


def read_result(path: Path) -> Json:
    try:
        result = orjson.loads(path.read_bytes())  # Parsing is most of loading a large folder.
    except (OSError, ValueError) as error:
        raise UserError(
            f"cannot read {path}: {error}; delete it, and the sweep repeats that run"
        ) from error
    if not isinstance(result, dict) or "format" not in result:
        raise UserError(f"{path} is not a result of adhoc-charging; move it out of that folder")
    if result["format"] != FORMAT:
        raise UserError(
            f"{path} has format {result['format']}, and this version reads {FORMAT}; upgrade "
            "adhoc-charging"
        )
    return result


class Provenance:
    """What the results in one folder must share: the code, and the content of each file."""

    def __init__(self) -> None:
        self.code: str | None = None
        self._digests: dict[tuple[str, str], str] = {}
        self.cost_tables: dict[str, list[Json]] = {}
        self.copies: dict[str, str] = {}
        """Where the folder keeps each file that its runs read."""
        self._schemes: set[str] = set()

    @property
    def priced_tables(self) -> dict[str, list[Json]]:
        """With a row for each hybrid that ran."""
        schemes = sorted(self._schemes)
        return {name: add_hybrids(rows, schemes) for name, rows in self.cost_tables.items()}

    @property
    def names(self) -> set[str]:
        """Of the files and tables that the runs read."""
        return {name for _, name in self._digests} | self.cost_tables.keys()

    def find_changed_file(self, result: Json) -> str | None:
        """Take note of a result's files, and say which one differs from the earlier results'."""
        config = result["config"]
        files = {("input", name): digest for name, digest in result.get("inputs", {}).items()}
        for kind, digest in DIGESTS.items():
            if kind in config and config.get(digest):
                files[kind, config[kind]] = config[digest]
        for device, rows in result.get("cost_tables", {}).items():
            if self.cost_tables.setdefault(device, rows) != rows:
                return f"two different cost tables named {device}"
        for file, digest in files.items():
            if self._digests.setdefault(file, digest) != digest:
                return f"two different files named {file[1]}"
        return None

    def find_other_spelling(self, path: str, digest: str) -> str | None:
        """A name under which the file at that path had another content."""
        for (kind, name), known in self._digests.items():
            if kind == "input" and known != digest and is_file(name) and Path(name).samefile(path):
                return name
        return None

    def find_conflict(self, result: Json) -> str | None:
        """Take note of a result, and say how it contradicts the earlier ones if it does."""
        config = result["config"]
        self.copies |= result.get("copies", {})
        if "+" in (config.get("scheme") or ""):
            self._schemes.add(config["scheme"])
        if "cost_tables" in result or "program_digest" not in config:  # Or it has yet to run.
            code = describe_code(config)
            self.code = self.code or code
            if code != self.code:
                return f"{self.code} and {code}"
        return self.find_changed_file(result)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._commands = folder / "commands.txt"
        self._lock = folder / ".lock"

    def paths(self) -> list[Path]:
        # macOS leaves hidden "._" companions beside copied files.
        return sorted(
            path for path in (self.folder / "runs").glob("*.json") if not path.name.startswith(".")
        )

    def save(self, name: str, result: str) -> None:
        write_atomically(self.folder / "runs" / f"{name}.json", result)
        self._failure_path(name).unlink(missing_ok=True)

    def save_failure(self, name: str, description: str) -> None:
        write_atomically(self._failure_path(name), description)

    def count_failures(self) -> int:
        return len(list((self.folder / "failed").glob("*.txt")))

    def commands(self) -> list[str]:
        """The commands that filled this folder."""
        return (
            self._commands.read_text(errors="replace").splitlines()
            if self._commands.exists()
            else []
        )

    def note_command(self, command: str) -> None:
        """In their order, since what a race runs depends on what it finds."""
        if self.commands()[-1:] != [command]:
            earlier = self._commands.read_bytes() if self._commands.exists() else b""
            lines = [*earlier.splitlines(), os.fsencode(command), b""]
            write_atomically(self._commands, b"\n".join(lines))

    def claim(self, *more: str) -> None:
        """Refuse, before any work, a folder in which sweeps would overwrite another's files."""
        OutputFolder(self.folder).claim(["runs.csv", "nodes.csv", *more])
        if self.commands() and not (holds_results(self.folder) or self._lock.exists()):
            raise UserError(
                f"{self._commands} is not from a sweep; move it away, or choose another folder"
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second sweep out; the lock ends with the process, however that ends."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = self._lock.open("a")
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise UserError(f"cannot use {self.folder} as a results folder: {cause}") from error
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UserError(f"another sweep is writing to {self.folder}") from None
            for leftover in self.folder.glob("runs/.*-run*.json.*.part"):  # Of a killed sweep.
                leftover.unlink(missing_ok=True)
            yield

    def _failure_path(self, name: str) -> Path:
        return self.folder / "failed" / f"{name}.txt"
