# SPDX-License-Identifier: GPL-2.0-only
"""Stored results as a table with one row for each run."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_csv
from adhoc_charging.results.store import Provenance, Store, read_result
from adhoc_charging.sweeping.plan import settings_key
from adhoc_charging.toolchain.programs import Json

SHORT_ROUTE_RELAYS = 5
ROUTE_LENGTHS = "delivered_by_relays"
ACCOUNTS = "accounts"
UNSET = "unset_settings"
"""The settings that a run records as null, which a data frame cannot tell from absent ones."""

CPU_QUEUE_FULL = "cpu-queue-full"

PREFIXED_GROUPS = {
    "uploads": "upload_",
    "membership": "certificates_",
    "voice": "voice_",
    "round_trip_ms": "round_trip_",
}


@dataclass(frozen=True)
class Accounts:
    """One run's nodes, in the order of their ids."""

    balances: NDArray[np.float64]
    cheats: NDArray[np.bool_]
    distances: NDArray[np.float64]
    """From the middle of all nodes, halfway between start and end; NaN without positions."""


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
        return self.frame.drop(columns=[ROUTE_LENGTHS, ACCOUNTS, UNSET], errors="ignore")


def run_name(key: str, run: int) -> str:
    return f"{key}-run{run}"


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def read_accounts(nodes: list[Json]) -> Accounts:
    nowhere = [math.nan] * 2
    ends = np.array(
        [node.get("start_position", nowhere) + node.get("end_position", nowhere) for node in nodes],
        dtype=float,
    )
    places = (ends[:, :2] + ends[:, 2:]) / 2
    return Accounts(
        np.array([node["balance"] for node in nodes], dtype=float),
        np.array(["behaviour" in node for node in nodes]),
        np.hypot(*(places - places.mean(axis=0)).T),
    )


def optional_measures(result: Json) -> Json:
    """Those of some settings only, or of results from version 0.2 on."""
    measures: Json = dict(result.get("energy", {}))
    if "altered" in result:
        measures["altered"] = result["altered"]
    for group, prefix in PREFIXED_GROUPS.items():
        for name, value in (result.get(group) or {}).items():
            unit = "_ms" if group == "round_trip_ms" and name != "count" else ""
            measures[prefix + name + unit] = value
    return measures


def measures(result: Json) -> Json:
    """A result's scalar figures, its route lengths and its accounts."""
    nodes = result["nodes"]
    lengths = {int(relays): count for relays, count in result[ROUTE_LENGTHS].items()}
    cpu_ms = math.fsum(node["cpu_ms"] for node in nodes)
    short = sum(count for relays, count in lengths.items() if relays < SHORT_ROUTE_RELAYS)
    return {
        "sent": result["sent"],
        "delivered": result["delivered"],
        "dropped": sum(result["dropped"].values()),
        "in_flight": result["in_flight"],
        "delivery_ratio": ratio(result["delivered"], result["sent"]),
        "mean_relays": result["mean_relays"],
        "share_below_5_relays": ratio(short, result["delivered"]),
        **{f"delay_{name}_ms": value for name, value in result["delay_ms"].items()},
        "jitter_ms": result["jitter_ms"],
        "goodput_kbps": result.get("goodput_kbps"),
        "signs": sum(node["signs"] for node in nodes),
        "verifies": sum(node["verifies"] for node in nodes),
        "cpu_ms": cpu_ms,
        "cpu_ms_per_delivered": ratio(cpu_ms, result["delivered"]),
        "saturated_nodes": sum(node["saturated"] for node in nodes),
        "cpu_drop_ratio": ratio(result["dropped"].get(CPU_QUEUE_FULL, 0), result["sent"]),
        "data_bytes_on_air": result["bytes_on_air"]["data"],
        "other_bytes_on_air": result["bytes_on_air"]["other"],
        **result["billing"],
        "operator_balance": result["operator_balance"],
        "sent_bytes": result["sent_bytes"],
        **optional_measures(result),
        ROUTE_LENGTHS: lengths,
        ACCOUNTS: read_accounts(nodes),
    }


def load_runs(folder: Path) -> Runs:
    provenance = Provenance()
    rows: dict[str, Json] = {}  # A file that was copied within the folder counts once.
    settings: dict[str, None] = {}
    reasons: set[str] = set()
    for path in Store(folder).paths():
        result = read_result(path)
        try:
            conflict = provenance.find_conflict(result)
            figures = measures(result)
            config = {
                f"{name}_option" if name in figures else name: str(value)
                if isinstance(value, list)
                else value
                for name, value in result["config"].items()
            }
            drops = {
                f"dropped_{reason.replace('-', '_')}": count
                for reason, count in result["dropped"].items()
            }
            identity = run_name(
                result.get("sweep_key") or settings_key(result), result["config"]["run"]
            )
            unset = frozenset(name for name, value in config.items() if value is None)
            rows[identity] = config | figures | drops | {UNSET: unset}
        except (KeyError, TypeError, AttributeError, ValueError, IndexError) as error:
            raise UserError(
                f"{path} is not a whole result ({error!r}); delete it, and the sweep repeats that "
                "run"
            ) from error
        if conflict:
            raise UserError(f"{folder} mixes results of {conflict}; keep them in separate folders")
        settings |= dict.fromkeys(config)
        reasons.update(drops)
    frame = pd.DataFrame(rows.values())
    if rows:
        frame = frame.fillna(dict.fromkeys(reasons, 0)).astype(dict.fromkeys(reasons, int))
        results = [name for name in frame.columns if name not in settings and name not in reasons]
        order = [*(name for name in settings if name != "run"), "run"]
        frame = frame[[*order, *results, *sorted(reasons)]].sort_values(order, ignore_index=True)
    return Runs(frame, list(settings), set(rows), provenance)


def require_runs(folder: Path) -> Runs:
    runs = load_runs(folder)
    if runs.frame.empty:
        raise UserError(f"{folder} has no results; make some with: sweep --runs N --out DIR")
    return runs


def write_runs_csv(folder: Path, runs: Runs) -> Path:
    path = folder / "runs.csv"
    write_csv(path, runs.scalars)
    return path
