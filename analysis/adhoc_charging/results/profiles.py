# SPDX-License-Identifier: GPL-2.0-only
"""What changes within a run: a metric over time, and the share of packets over the delay."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from adhoc_charging.errors import UserError
from adhoc_charging.results.compare import NEEDS, NEWER
from adhoc_charging.results.measures import OWN_METRIC, TRANSMIT_WATTS
from adhoc_charging.results.store import read_result
from adhoc_charging.toolchain.programs import BROADCASTS

TIME, DELAY = "time_s", "delay_ms"
BALANCE = "balance"
DELAY_STEPS = 200


def read_series(path: Path) -> pd.DataFrame:
    """A row for each interval, with the columns that runs.csv has for the whole run."""
    result = read_result(path)
    if "series" not in result:
        raise UserError("these runs have no series; sweep with --series SECONDS")
    frame = pd.DataFrame(result["series"], dtype=float).set_index(TIME)
    sent, audience, hops, receptions = (
        frame[name].replace(0, np.nan) for name in ("sent", "audience", "hops", "receptions")
    )
    joules = (
        frame.get("cpu_j", np.nan)
        + result["energy"].get("transmit_w", TRANSMIT_WATTS) * frame["transmit_s"]
    )
    traffic = result["config"].get("traffic")
    received = frame.get("received_bytes", np.nan if traffic in (None, *BROADCASTS) else 0)
    derived = frame.assign(
        useful_ratio=(received / frame["offered_bytes"].replace(0, np.nan)).clip(upper=1)
        if traffic == "tcp" and "offered_bytes" in frame
        else (frame["receptions"] - frame.get("late", 0)) / audience,
        delivery_ratio=frame["delivered"] / sent,
        delay_mean_ms=frame["delay_sum_ms"] / receptions,
        goodput_kbps=received / 125 / frame.index[0],
        overhead_bytes=frame["overhead_sum_bytes"] / hops,
        routing_load=frame["routing_packets"] / receptions,
        cpu_ms_per_delivered=frame["all_cpu_ms"] / receptions,
        airtime_ms_per_delivered=1000 * frame["transmit_s"] / receptions,
        energy_mj_per_delivered=1000 * joules / receptions,
    )
    return derived.drop(columns=["audience", "hops", "delay_sum_ms", "overhead_sum_bytes"])


def find_columns(series: Sequence[pd.DataFrame], metric: str) -> list[str]:
    """One, unless the metric is the balance, which has one for each node or group of nodes."""
    known = list(
        dict.fromkeys(str(name) for one in series for name in one.dropna(axis=1, how="all"))
    )
    name = metric.replace("-", "_")
    if name == BALANCE:
        nodes = sorted(
            (c for c in known if c.startswith("balance_node_")), key=lambda c: (len(c), c)
        )
        return nodes or [c for c in known if c.startswith("balance_")]
    if found := [column for column in (name, OWN_METRIC + name) if column in known]:
        return found[:1]
    need = f", which needs {NEEDS[name]}" if name in NEEDS else ""
    raise UserError(f"the series has no {metric}{need}; choose from {BALANCE}, {', '.join(known)}")


def read_percentiles(path: Path) -> list[float]:
    """From 0 to 100; none if nothing arrived."""
    percentiles: list[float] | None = read_result(path).get("delay_percentiles_ms")
    if percentiles is None:
        raise UserError(f"these runs have no cdf of delays, which needs {NEWER}")
    return percentiles


def tabulate_distributions(runs: Sequence[list[float]]) -> pd.DataFrame:
    """A column for each run: the share of its delivered packets that keep to each delay."""
    pooled = np.sort([delay for percentiles in runs for delay in percentiles])
    if not len(pooled):
        return pd.DataFrame()
    steps = np.quantile(pooled, np.linspace(0, 1, DELAY_STEPS), method="nearest")
    delays = np.unique([0.99 * pooled[0], *steps])
    shares = [np.searchsorted(one[1:], delays, "right") / 100 for one in runs if one]
    return pd.DataFrame(np.transpose(shares), pd.Index(delays, name=DELAY))
