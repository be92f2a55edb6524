# SPDX-License-Identifier: GPL-2.0-only
"""The analytic model of beacons and floods, whose figures are for each reception."""

import math
from dataclasses import dataclass, field

import pandas as pd

from adhoc_charging.advice.model import Load, Model, Prediction
from adhoc_charging.costs import Cost
from adhoc_charging.results.measures import DEVICE_USES, TRANSMIT_WATTS, ratio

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


def measure_spread(runs: pd.DataFrame, rate: float) -> Spread:
    receptions, sent = runs["broadcast_receptions"].sum(), runs["sent"].sum()
    uses = list(runs[DEVICE_USES])
    return Spread(
        ratio(receptions, sent),
        ratio(runs["broadcast_transmissions"].sum(), sent),
        ratio(runs["broadcast_copies"].sum(), receptions),
        float((runs["broadcast_senders"] * runs["useful_ratio"]).mean()),
        {
            name: sum(use[name].receptions_per_s for use in uses if name in use) / len(uses) / rate
            for name in uses[0]
        },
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

    def find_load(self, cost: Cost, senders: float) -> float:
        """Of a node that follows so many senders. Unless all send, it may not do both jobs."""
        cost = cost.for_segment(self.segment_bytes)
        parts = (cost.sign_ms, senders * self.checks * cost.verify_ms)
        all_send = self.needs.flows >= self.needs.nodes
        return self.needs.rate * (sum(parts) if all_send else max(parts)) / 1000

    def find_max_senders(self, cost: Cost) -> float:
        """How many a node can follow while it sends too."""
        cost = cost.for_segment(self.segment_bytes)
        spare_ms = max(0, 1000 / self.needs.rate - cost.sign_ms)
        return spare_ms / (self.checks * cost.verify_ms) if cost.verify_ms else math.inf

    def list_loads(self, cost: Cost, served: float) -> list[Load]:
        heard = self.spread.most_senders
        loads: list[Load] = []
        for name, _, own in self.split(cost):
            senders = heard.get(name, max(heard.values()))
            most = self.find_load(own, senders)
            # A device of few nodes need not be a sender's.
            unsigning = Cost(own.scheme, 0, own.verify_ms, per_byte_us=own.per_byte_us)
            may_be_silent = loads and self.needs.flows < self.needs.nodes
            loads.append(
                Load(most, self.find_load(unsigning, senders) if may_be_silent else most, name)
            )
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
