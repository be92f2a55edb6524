# SPDX-License-Identifier: GPL-2.0-only
"""A folder of results: one JSON file for each finished run."""

import fcntl
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.programs import Json

FORMAT = 1


def settings_key(settings: Json) -> str:
    """Equal for runs that differ only in their number."""
    config = {name: value for name, value in settings["config"].items() if name != "run"}
    text = json.dumps([config, settings["cost_tables"]], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_result(path: Path) -> Json:
    try:
        result = json.loads(path.read_bytes())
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
    """What the results in one folder must share: the code, and each device's figures."""

    def __init__(self) -> None:
        self.versions: tuple[str, str] | None = None
        self.cost_tables: dict[str, list[Json]] = {}

    def find_conflict(self, result: Json) -> str | None:
        """Take note of a result, and say how it contradicts the earlier ones if it does."""
        versions = (result["config"]["module_version"], result["config"]["ns3_version"])
        self.versions = self.versions or versions
        if versions != self.versions:
            return " and ".join(f"module {v[0]} on ns-{v[1]}" for v in (self.versions, versions))
        for device, rows in result["cost_tables"].items():
            if self.cost_tables.setdefault(device, rows) != rows:
                return f"two different cost tables named {device}"
        return None


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._commands = folder / "commands.txt"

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
        write_atomically(
            self._commands,
            "".join(f"{line}\n" for line in dict.fromkeys([*self.commands(), command])),
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second sweep out; the lock ends with the process, however that ends."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = (self.folder / ".lock").open("w")
        except OSError as error:
            raise UserError(
                f"cannot use {self.folder} as a results folder: {error.strerror}"
            ) from error
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UserError(f"another sweep is writing to {self.folder}") from None
            yield

    def _failure_path(self, name: str) -> Path:
        return self.folder / "failed" / f"{name}.txt"
