# SPDX-License-Identifier: GPL-2.0-only
"""The analytic model of beacons and floods, whose figures are for each reception."""

import math
from dataclasses import dataclass, field

import pandas as pd

from adhoc_charging.advice.model import Load, Model, Prediction
from adhoc_charging.advice.samples import NOTABLE_SHARE
from adhoc_charging.costs import Cost
from adhoc_charging.results.measures import DEVICE_USES, TRANSMIT_WATTS, ratio
from adhoc_charging.toolchain.programs import Json

SIGNED_HEADER_BYTES = 11
HEADER_BYTES = SIGNED_HEADER_BYTES + 2
PIECE_HEADER_BYTES = 4
MEAN_JITTER_MS = 5


@dataclass(frozen=True)
class Spread:
    """How far the messages of some runs got."""

    receivers: float = math.nan
    transmissions: float = math.nan
    """These two are for each message."""
    copies: float = math.nan
    """Heard for each reception."""
    senders: float = math.nan
    """Whose messages the mean node accepted."""
    most_senders: dict[str, float] = field(default_factory=dict)
    """The same for the busiest node of each device."""
    senders_of_senders: dict[str, float] = field(default_factory=dict)
    """The same for its busiest sender, if a run has drawn one."""
    is_assumed: bool = False
    """Whether full CPUs have hidden the spread, so that it is that of a lossless network."""


def measure_spread(runs: pd.DataFrame, config: Json) -> Spread:
    """From unsigned runs, or else from those of the scheme that reached most."""
    groups = [group for _, group in runs.groupby("scheme", dropna=False)]
    runs = max(groups, key=lambda group: group["broadcast_receptions"].mean())
    receptions, sent = runs["broadcast_receptions"].sum(), runs["sent"].sum()
    is_assumed = bool(receptions and runs["cpu_drop_ratio"].mean() > NOTABLE_SHARE)
    scale = runs["broadcast_audience"].sum() / receptions if is_assumed else 1
    receivers = scale * ratio(receptions, sent)
    lossless = receivers + 1 if config["traffic"] == "flood" else 1
    uses = list(runs[DEVICE_USES])

    def count_followed(figure: str) -> dict[str, float]:
        rates = [{name: getattr(one, figure) for name, one in use.items()} for use in uses]
        means = pd.DataFrame(rates, dtype=float).mean().dropna()
        return {str(name): scale * mean / config["rate"] for name, mean in means.items()}

    return Spread(
        receivers,
        lossless if is_assumed else ratio(runs["broadcast_transmissions"].sum(), sent),
        ratio(runs["broadcast_copies"].sum(), receptions)
        if config["traffic"] == "flood" or not is_assumed
        else 1,
        scale * float((runs["broadcast_senders"] * runs["useful_ratio"]).mean()),
        count_followed("receptions_per_s"),
        count_followed("senders_receptions_per_s"),
        is_assumed,
    )


@dataclass(frozen=True)
class BroadcastModel(Model):
    spread: Spread = field(default_factory=Spread)

    @property
    def segment_bytes(self) -> float:
        return self.needs.packet_size + SIGNED_HEADER_BYTES

    @property
    def checks(self) -> float:
        """The verifications for each reception."""
        return self.spread.copies if self.rules.verify_duplicates else 1

    def count_operations(self, sign_every: int, relays: float) -> tuple[float, float]:
        return 1 / self.spread.receivers, self.checks

    def find_message_ms(self, cost: Cost) -> float:
        """On the air, in as many pieces as it takes."""
        size, link = HEADER_BYTES + self.needs.packet_size + (cost.signature_bytes or 0), self.link
        if size <= link.mtu:
            return link.find_air_ms(size, 1)
        pieces = math.ceil(size / (link.mtu - PIECE_HEADER_BYTES))
        return link.find_air_ms(size + pieces * PIECE_HEADER_BYTES, pieces)

    def find_load(self, cost: Cost, senders: float, *, sends: bool) -> float:
        """Of a node that follows so many senders."""
        cost = cost.for_segment(self.segment_bytes)
        each_ms = sends * cost.sign_ms + senders * self.checks * cost.verify_ms
        return self.needs.rate * each_ms / 1000

    def find_max_senders(self, cost: Cost) -> float:
        """How many a node can follow while it sends too."""
        cost = cost.for_segment(self.segment_bytes)
        spare_ms = max(0, 1000 / self.needs.rate - cost.sign_ms)
        return spare_ms / (self.checks * cost.verify_ms) if cost.verify_ms else math.inf

    def list_loads(self, cost: Cost, served: float) -> list[Load]:
        loads = []
        for name, _, own in self.split(cost):
            roles = [
                self.find_load(own, heard[name] if name else max(heard.values()), sends=sends)
                for heard, sends in (
                    (self.spread.most_senders, False),
                    (self.spread.senders_of_senders, True),
                )
                if (name in heard if name else heard)
            ]
            loads.append(Load(max(roles), max(roles), name))
        return loads

    def predict(self, cost: Cost, sign_every: int) -> Prediction:
        spread, each = self.spread, cost.for_segment(self.segment_bytes)
        signs, verifications = self.count_operations(sign_every, 0)
        cpu_ms = signs * each.sign_ms + verifications * each.verify_ms
        sign_mj, verify_mj = self.find_millijoules(each)
        message_ms = self.find_message_ms(cost)
        air_ms = message_ms * spread.transmissions / spread.receivers
        channel = self.needs.rate * spread.senders * spread.copies * message_ms / 1000
        relays = self.mean_relays / 2  # The mean reception is about halfway to the furthest.
        by_run = pd.Series(cpu_ms, self.shares.index)
        return Prediction(
            by_run,
            by_run,
            signs * each.sign_ms,
            verifications * each.verify_ms,
            self.list_loads(cost, 1),
            channel,
            channel,
            {
                "cpu": cpu_ms,
                "delay": each.sign_ms
                + (relays + 1) * (message_ms + each.verify_ms)
                + relays * MEAN_JITTER_MS * self.link.slowdown,
                "airtime": air_ms,
                "energy": signs * sign_mj + verifications * verify_mj + TRANSMIT_WATTS * air_ms,
            },
            "the traffic",
            min(self.find_max_senders(own) for _, _, own in self.split(cost)),
        )
