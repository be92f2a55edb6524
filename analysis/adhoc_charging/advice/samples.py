# SPDX-License-Identifier: GPL-2.0-only
"""What the runs of one scheme show, arranged so that runs of the same number pair up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from adhoc_charging.advice.needs import AIMS
from adhoc_charging.results.intervals import Values
from adhoc_charging.results.measures import DEVICE_USES, STOPPING_RULES, name_drops

MIN_RUNS = 3
MIN_PACKETS = 100
MIN_PACKETS_IN_A_RUN = 10
"""With fewer, a run shows a flow's start and no queues, however many runs there are."""

NOTABLE_SHARE = 0.01


def average(values: Values) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else math.nan


@dataclass(frozen=True)
class Sample:
    """Each array has a value for every run number from 1, which is NaN if the run is missing."""

    sent: Values
    delivery: Values
    aims: Mapping[str, Values]
    cpu_drops: Values
    channel_drops: Values
    """Beyond those of the uncharged run."""
    billed: tuple[int, int] = (0, 0)
    """So many packets, of so many that should have been."""
    stopped: tuple[float, str] = (0, "")
    """The share that a rule such as the credit limit dropped, and its name."""
    devices: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """If the nodes differ: for each device, what its queues dropped and its busiest node's load."""

    @property
    def busiest_device(self) -> str:
        """Empty if the nodes are alike, or the runs do not tell."""
        known = {name: (drops, np.nan_to_num(load)) for name, (drops, load) in self.devices.items()}
        return max(known, key=known.__getitem__) if any(map(any, known.values())) else ""

    @property
    def on_device(self) -> str:
        return f", most of them on {self.busiest_device}" * bool(self.busiest_device)

    @property
    def runs(self) -> int:
        return int(np.isfinite(self.sent).sum())

    @property
    def last_run(self) -> int:
        return int(np.flatnonzero(np.isfinite(self.sent))[-1]) + 1

    def has_short_runs(self, sign_every: int) -> bool:
        return average(self.sent) < max(MIN_PACKETS_IN_A_RUN, 2 * sign_every)

    def is_enough(self, sign_every: int) -> bool:
        has_packets = np.nansum(self.sent) >= MIN_PACKETS and not self.has_short_runs(sign_every)
        return bool(self.runs >= MIN_RUNS and has_packets)

    @property
    def bottleneck(self) -> str | None:
        cpu, channel = average(self.cpu_drops), average(self.channel_drops)
        if self.stopped[0] > max(NOTABLE_SHARE, cpu, channel):
            return "that {:.0%} of the packets were dropped as {}".format(*self.stopped)
        if cpu > NOTABLE_SHARE and not channel > cpu:
            return f"a saturated CPU, whose queue dropped {cpu:.0%} of the packets{self.on_device}"
        if channel > NOTABLE_SHARE:
            return f"a full channel, on which radios dropped {channel:.0%} of the packets"
        return None

    @property
    def trouble(self) -> str:
        """Why the runs depart from a model without waiting and loss."""
        lost = 1 - average(self.delivery)
        return self.bottleneck or (
            f"work on the {lost:.0%} of the packets that were lost"
            if lost > NOTABLE_SHARE
            else "routes or work that differ from the model's"
        )


def by_run(runs: pd.DataFrame, column: str, last_run: int) -> Values:
    values = np.full(last_run, math.nan)
    if column in runs:
        values[runs["run"].to_numpy() - 1] = runs[column].to_numpy(dtype=float, na_value=math.nan)
    return values


def take_sample(runs: pd.DataFrame, uncharged: pd.DataFrame, last: int) -> Sample:
    """`last` is the network's last run number."""

    def read(column: str) -> Values:
        return by_run(runs, column, last)

    def find_share(reason: str) -> float:
        return float(np.nansum(read(name_drops(reason))) / max(1, runs["sent"].sum()))

    delivered = np.where(read("delivered") > 0, read("delivered"), math.nan)
    aims = {name: read(aim.column) for name, aim in AIMS.items()}
    aims["cpu"] += read("control_cpu_ms") / delivered
    usual_drops = average(by_run(uncharged, "channel_drop_ratio", last))
    billed = int(runs["billed_packets"].sum())
    has_free_packets = "exempt_acks" in runs and runs["exempt_acks"].any()
    due = billed + runs["unbilled_packets"].sum() if has_free_packets else runs["delivered"].sum()
    uses = [use for use in runs[DEVICE_USES] if len(use) > 1]
    devices = {
        name: (
            float(sum(use[name].cpu_drops for use in uses if name in use)),
            average(np.array([use[name].load for use in uses if name in use])),
        )
        for name in (uses[0] if uses else ())
    }
    return Sample(
        read("sent"),
        read("useful_ratio"),
        aims,
        read("cpu_drop_ratio"),
        read("channel_drop_ratio") - np.nan_to_num(usual_drops),
        (billed, int(due) * bool((runs["protocol"] != "none").any())),
        max((find_share(reason), reason) for reason in STOPPING_RULES),
        devices,
    )
