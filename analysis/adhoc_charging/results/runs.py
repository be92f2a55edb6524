# SPDX-License-Identifier: GPL-2.0-only
"""Stored results as a table with one row for each run."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from adhoc_charging.errors import UserError
from adhoc_charging.results.measures import (
    ACCOUNTS,
    DEVICE_USES,
    ROUTE_LENGTHS,
    measures,
    name_drops,
)
from adhoc_charging.results.paired_options import join_parts
from adhoc_charging.results.store import Provenance, Store, read_result
from adhoc_charging.sweeping.plan import file_name, list_inputs, settings_key
from adhoc_charging.toolchain.programs import Json

UNSET = "unset_settings"
"""The settings that a run records as null, which a data frame cannot tell from absent ones."""
KEY = "settings_key"
PATH = "result_path"


@dataclass(frozen=True)
class Runs:
    frame: pd.DataFrame
    settings: list[str]
    """The columns that are settings; the others are results."""
    names: set[str]
    """Each run's settings and number, whatever its file is called."""
    provenance: Provenance

    @property
    def scalars(self) -> pd.DataFrame:
        return self.frame.drop(
            columns=[ROUTE_LENGTHS, ACCOUNTS, DEVICE_USES, UNSET, KEY, PATH], errors="ignore"
        )

    def drop_crypto_twins(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Real and modelled cryptography give the same run, which must count once."""
        return frame.drop_duplicates([name for name in self.settings if name != "crypto"])

    def with_options(self, names: Iterable[str]) -> "Runs":
        """With `area`, `speed` and `offered_load` as settings, if they are among the names."""
        frame, settings = self.frame, self.settings
        for name in names:
            frame, settings = join_parts(frame, settings, name)
        return replace(self, frame=frame, settings=settings)


def run_name(key: str, run: int) -> str:
    return f"{key}-run{run}"


@dataclass(frozen=True)
class _Row:
    config: Json
    results: Json
    spellings: dict[str, set[str]]
    """For each setting that names a file, all the paths under which the folder has that file."""

    def flatten(self) -> Json:
        shortest = {name: min(sorted(paths), key=len) for name, paths in self.spellings.items()}
        return self.config | shortest | self.results


class RunReader:
    """Reads each file of a folder once. The table is the same in whatever order they came."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: set[Path] = set()
        self._provenance = Provenance()
        self._rows: dict[str, _Row] = {}  # A file that was copied within the folder counts once.
        self._runs: Runs | None = None
        self._reasons: set[str] = set()
        self._spellings: dict[str, list[tuple[object, set[str]]]] = {}

    def read(self) -> Runs:
        new = [path for path in Store(self._folder).paths() if path not in self._seen]
        for path in new:
            self._seen.add(path)
            self._add(path)
        if new or self._runs is None:
            self._runs = self._tabulate()
        return self._runs

    def _tabulate(self) -> Runs:
        rows = [row for _, row in sorted(self._rows.items())]
        rows.sort(key=lambda row: (-len(row.config), *row.config))  # The fullest sets the columns.
        settings = list(dict.fromkeys(name for row in rows for name in row.config))
        reasons = self._reasons
        frame = pd.DataFrame([row.flatten() for row in rows])
        for own in {"routing_scheme", "broadcast_scheme"} & {
            *settings
        }:  # Named only if it differs.
            frame[own] = frame[own].fillna(frame["scheme"])
        if "area" in frame and frame["area"].notna().any():  # Squares are then areas too.
            frame, settings = join_parts(frame, settings, "area")
        if self._rows:
            frame = frame.fillna(dict.fromkeys(reasons, 0)).astype(dict.fromkeys(reasons, int))
            results = [name for name in frame if name not in settings and name not in reasons]
            order = [*(name for name in settings if name != "run"), "run"]
            frame = frame[[*order, *results, *sorted(reasons)]]
            frame = frame.sort_values(
                order, ignore_index=True
            ).copy()  # In one block for each type.
        return Runs(frame, settings, set(self._rows), self._provenance)

    def _note_spelling(self, path: str, content: object) -> set[str]:
        """The paths of that file, which later results add to."""
        known = self._spellings.setdefault(file_name(path), [])
        for other, paths in known:
            if other == content:
                paths.add(path)
                return paths
        paths = {path}
        known.append((content, paths))
        return paths

    def _add(self, path: Path) -> None:
        result = read_result(path)
        try:
            conflict = self._provenance.find_conflict(result)
            figures = measures(result)
            columns = {
                name: f"{name}_option" if name in figures else name for name in result["config"]
            }
            config = {
                columns[name]: str(value) if isinstance(value, list) else value
                for name, value in result["config"].items()
            }
            spellings = {
                columns[name]: self._note_spelling(*file)
                for name, file in list_inputs(result).items()
            }
            drops = {name_drops(reason): count for reason, count in result["dropped"].items()}
            key = result.get("sweep_key") or settings_key(result)
            unset = frozenset(name for name, value in config.items() if value is None)
            self._rows[run_name(key, result["config"]["run"])] = _Row(
                config, figures | drops | {UNSET: unset, KEY: key, PATH: path}, spellings
            )
        except (KeyError, TypeError, AttributeError, ValueError, IndexError) as error:
            raise UserError(
                f"{path} is not a whole result ({error!r}); delete it, and the sweep repeats that "
                "run"
            ) from error
        if conflict:
            raise UserError(
                f"{self._folder} mixes results of {conflict}; keep them in separate folders"
            )
        self._reasons.update(drops)


def load_runs(folder: Path) -> Runs:
    return RunReader(folder).read()


def require_runs(folder: Path) -> Runs:
    runs = load_runs(folder)
    if runs.frame.empty:
        inner = ", ".join(str(path.parent) for path in sorted(folder.glob("*/runs.csv")))
        advice = f"choose one of {inner}" if inner else "make some with: sweep --runs N --out DIR"
        raise UserError(f"{folder} has no results; {advice}")
    return runs
