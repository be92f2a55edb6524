# SPDX-License-Identifier: GPL-2.0-only
"""The analytic model: what a scheme would take on given routes, if no packet waited or was lost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from adhoc_charging.advice.link import Link
from adhoc_charging.advice.needs import Needs, Rules
from adhoc_charging.advice.policies import HASH_CHAIN
from adhoc_charging.costs import UDP_HEADER_BYTES, Cost, signature_costs
from adhoc_charging.equations import role_probability
from adhoc_charging.results.fleet import Device, find_row
from adhoc_charging.results.measures import TRANSMIT_WATTS
from adhoc_charging.toolchain.programs import Json

TCP_HEADER_BYTES = 32
CHARGING_BYTES = 26
"""The charging header, and SCP's without its relays. Sprite's is a few bytes shorter."""
HASH_BYTES, K_TIME_KEY_BYTES = 16, 32
HASH_ROW = "hmac-sha256"

SENSE_FACTOR = 2.2
HOPS_THAT_TAKE_TURNS = 3
"""A node cannot send while either of the two before it does, however the route runs."""
HOPS_IN_EARSHOT = 5


class Load(NamedTuple):
    """The share of one device's CPU that the traffic needs."""

    most: float
    """At a node in the most demanding role."""
    certain: float
    """At some node, wherever the device's nodes are."""
    device: str = ""
    """Empty if the network has one."""


class Discovery(NamedTuple):
    """The work of signed routing."""

    signs: float = 0
    verifications: float = 0
    """These two are for each delivered packet."""
    packets_per_node_s: float = 0


@dataclass(frozen=True)
class Prediction:
    network_ms: "pd.Series[float]"
    """By run number: all nodes' CPU time per packet, newcomers' certificates included."""
    node_ms: "pd.Series[float]"
    """By run number: the mean of Eq. 3."""
    signing_ms: float
    verifying_ms: float
    """These two are the parts of the network's time that grow with the scheme's times."""
    loads: list[Load]
    """What one flow needs of each device."""
    channel: float
    """The share of the channel that one flow needs at least."""
    crowd: float
    """The share that all hops and flows within earshot of a node would take."""
    aims: dict[str, float]
    """Delay is that of a signed packet on the mean route. Energy is NaN if it is unknown."""
    demand: str = "one flow"
    """What the loads and the share of the channel are for."""
    max_senders: float | None = None
    """Of broadcasts: how many a node of the slowest device could follow."""

    @property
    def load(self) -> float:
        return max(load.most for load in self.loads)


@dataclass(frozen=True)
class Model:
    table: Sequence[Json]
    shares: pd.DataFrame
    """Of delivered packets, by run number (rows) and number of relays (columns)."""
    needs: Needs
    rules: Rules
    near_flows: float = 1
    """How many whole routes lie within earshot of one node."""
    devices: tuple[Device, ...] = ()
    """If the nodes differ. `table` is then that of the mean node."""
    discovery: Discovery = field(default_factory=Discovery)

    @property
    def is_equation_3(self) -> bool:
        return self.rules.protocol != "none" and self.rules.sign_routing == "none"

    @property
    def name(self) -> str:
        return "Eq. 3" if self.is_equation_3 else "the model"

    @property
    def link(self) -> Link:
        return Link(self.needs.link_rate, self.needs.mtu)

    @property
    def charging_bytes(self) -> int:
        return 0 if self.rules.protocol == "none" else CHARGING_BYTES

    def under(self, signing: str) -> "Model":
        return replace(self, rules=replace(self.rules, signing=signing))

    def split(self, cost: Cost) -> list[tuple[str, "Model", Cost]]:
        """Each device's name, model and cost; for a network of one device, its own, unnamed."""
        return [
            (
                device.name,
                replace(self, table=device.table, devices=()),
                signature_costs([find_row(device.table, cost.scheme)])[0],
            )
            for device in self.devices
        ] or [("", self, cost)]

    @property
    def mean_relays(self) -> float:
        return float((self.shares @ self.shares.columns.to_numpy(dtype=float)).mean())

    @property
    def segment_bytes(self) -> float:
        return self.needs.packet_size + UDP_HEADER_BYTES

    @property
    def signed_share(self) -> float:
        """Of the packets in both directions."""
        return (1 + self.needs.return_packets) / (1 + self.needs.returns)

    @property
    def join_verifications(self) -> float:
        """For each packet: every node checks each newcomer's certificate once."""
        needs = self.needs
        packets_per_hour = 3600 * needs.flows * needs.rate * (1 + needs.returns)
        return needs.joins_per_hour * needs.nodes / packets_per_hour if needs.joins_per_hour else 0

    def look_up(self, scheme: str, column: str, default: float = 0) -> float:
        return float(find_row(self.table, scheme).get(column, default))

    def find_millijoules(self, cost: Cost) -> tuple[float, float]:
        """Of one signing and one verification."""
        watts = self.rules.cpu_power_mw / 1000 or math.nan
        return (
            self.look_up(cost.scheme, "sign_mj", watts * cost.sign_ms),
            self.look_up(cost.scheme, "verify_mj", watts * cost.verify_ms),
        )

    def count_verifiers(self, relays: float) -> float:
        return relays * self.rules.relays_verify + self.rules.destination_verifies

    def count_served(self, sign_every: int) -> float:
        """The packets for each signature. A slow flow's bundle is closed before it is full."""
        if self.rules.signing != "bundle":
            return sign_every
        return min(sign_every, max(1, math.ceil(self.rules.bundle_timeout * self.needs.rate)))

    def count_operations(self, sign_every: int, relays: float) -> tuple[float, float]:
        """The signings and verifications of all nodes, for each packet."""
        rules, confirmations = self.rules, 0.0
        route_signs, route_verifications, _ = self.discovery
        if rules.protocol == "none":
            return route_signs, route_verifications
        if rules.protocol == "scp" and rules.sign_confirmations:
            in_time = math.ceil(rules.confirm_timeout * self.needs.rate)
            confirmations = self.signed_share / max(1, min(rules.confirm_every, in_time))
        signs = self.signed_share / self.count_served(sign_every)
        verifications = signs * self.count_verifiers(relays) + self.join_verifications
        return (
            signs + confirmations + route_signs,
            verifications + confirmations + route_verifications,
        )

    def count_frames(self, cost: Cost, served: float) -> float:
        unsigned, signed = (
            self.link.count_fragments(self.segment_bytes + self.charging_bytes + more)
            for more in (0, cost.signature_bytes or 0)
        )
        return unsigned + self.signed_share * (signed - unsigned) / served

    def find_other_ms(self, cost: Cost, served: float) -> tuple[float, float, float]:
        """What the sender, a relay and the destination spend on a packet besides signatures."""
        rules = self.rules

        def spend(row: str, column: str, size: float = self.segment_bytes) -> float:
            return self.look_up(row, column) + self.look_up(row, "per_byte_us") * size / 1000

        link_ms = spend(HASH_ROW, "sign_ms", HASH_BYTES)
        proving, checking = {
            "bundle": [spend(HASH_ROW, "sign_ms")] * 2,
            "k-time": [spend("k-time", "sign_ms"), spend("k-time", "verify_ms")],
            HASH_CHAIN: [link_ms, link_ms * (served - 1) / served],
        }.get(rules.signing, (0, 0))
        chain = self.look_up(HASH_ROW, "sign_ms") if rules.protocol == "scp" else 0
        share, fixed = self.signed_share, 1000 * rules.packet_cost
        frames = self.count_frames(cost, served)  # A relay handles each one.
        return (
            fixed + share * (chain + proving),
            fixed * frames + share * (chain + checking * rules.relays_verify),
            share * checking * rules.destination_verifies,
        )

    def find_hop_ms(self, cost: Cost, served: float, gaps_ms: float) -> tuple[float, float]:
        """On one hop: a signed packet, and the mean packet with those that come back for it."""
        needs, signing = self.needs, self.rules.signing
        proof = {
            "bundle": HASH_BYTES * max(0, 2 * served - 3) / served,
            "k-time": self.rules.k_time_bytes,
            HASH_CHAIN: HASH_BYTES,
        }.get(signing, 0)
        signature = (cost.signature_bytes or 0) + (K_TIME_KEY_BYTES if signing == "k-time" else 0)
        header = TCP_HEADER_BYTES if needs.traffic == "tcp" else UDP_HEADER_BYTES

        def send(payload: float) -> tuple[float, float]:
            size = payload + header + self.charging_bytes + proof
            signed, unsigned = (
                self.link.find_exchange_ms(size + s, gaps_ms) for s in (signature, 0)
            )
            return signed, (signed + (served - 1) * unsigned) / served

        signed_ms, forth_ms = send(needs.packet_size)
        back_ms = (
            send(0 if needs.traffic == "tcp" else needs.packet_size)[1]
            if needs.return_packets
            else self.link.find_exchange_ms(header, gaps_ms)
        )
        return signed_ms, forth_ms + needs.returns * back_ms

    def for_data(self, cost: Cost) -> Cost:
        """What a data packet pays, which is nothing if only the routing is signed."""
        is_free = self.rules.protocol == "none"
        return Cost(cost.scheme, 0, 0) if is_free else cost.for_segment(self.segment_bytes)

    def list_loads(self, cost: Cost, served: float) -> list[Load]:
        """The commonest device has every role somewhere. Others may be spared their hardest."""
        loads: list[Load] = []
        for name, model, own in self.split(cost):
            roles = model.list_role_loads(model.for_data(own), served)
            # The discoveries of a short run need not go on, so they are never certain.
            most = max(roles) + self.find_routing_load(own)
            loads.append(Load(most, min(roles) if loads else max(roles), name))
        return loads

    def find_routing_load(self, cost: Cost) -> float:
        """At the mean node."""
        signs, verifications, packets_per_s = self.discovery
        return packets_per_s * (signs * cost.sign_ms + verifications * cost.verify_ms) / 1000

    def find_routing_air_ms(self, cost: Cost) -> float:
        """For each packet. A node passes on about as many signatures as it verifies."""
        size, link = cost.signature_bytes or 0, self.link.for_requests()
        return self.discovery.verifications * link.find_air_ms(size, size / link.mtu)

    def list_role_loads(self, cost: Cost, served: float) -> list[float]:
        needs, rules, back = self.needs, self.rules, self.needs.return_packets
        sending, relaying, receiving = self.find_other_ms(cost, served)
        sending += cost.sign_ms / served
        relaying += rules.relays_verify * cost.verify_ms / served
        receiving += rules.destination_verifies * cost.verify_ms / served
        roles = [sending + back * receiving, receiving + back * sending]
        roles += [(1 + back) * relaying] if self.mean_relays > 0 else []
        joining_ms = needs.joins_per_hour / 3600 * cost.verify_ms
        return [(needs.rate * role + joining_ms) / 1000 for role in roles]

    def predict(self, cost: Cost, sign_every: int) -> Prediction:
        needs, relays, served = self.needs, self.mean_relays, self.count_served(sign_every)
        loads, data, link = self.list_loads(cost, served), self.for_data(cost), self.link
        cost = cost if self.rules.protocol == "none" else data
        sending, relaying, receiving = self.find_other_ms(data, served)

        def find_cpu_ms(length: float) -> float:
            signs, verifications = self.count_operations(sign_every, length)
            other_ms = sending + length * relaying + receiving
            return signs * cost.sign_ms + verifications * cost.verify_ms + other_ms

        lengths = self.shares.columns.to_numpy(dtype=float)
        cpu_ms = np.array([find_cpu_ms(length) for length in lengths])
        own_ms = cpu_ms - self.join_verifications * cost.verify_ms
        signs, verifications = self.count_operations(sign_every, relays)
        other_ms, hops = sending + relays * relaying + receiving, relays + 1

        signed_ms, busy_ms = self.find_hop_ms(data, served, link.gaps_ms)
        busy_share = needs.rate * busy_ms / 1000
        air_ms = hops * self.find_hop_ms(data, served, 0)[1] / (1 + needs.returns)
        air_ms += self.find_routing_air_ms(cost)
        filling_ms = 500 * (served - 1) / needs.rate if self.rules.signing == "bundle" else 0
        # A relay handles a packet's first fragments while the others are on the air.
        overlap_ms = relays * 1000 * self.rules.packet_cost * (self.count_frames(data, served) - 1)
        signing_ms = data.sign_ms + self.count_verifiers(relays) * data.verify_ms
        work_ms = signing_ms + other_ms - overlap_ms
        sign_mj, verify_mj = self.find_millijoules(cost)
        cpu_mj = signs * sign_mj + verifications * verify_mj
        return Prediction(
            self.shares @ cpu_ms,
            self.shares @ (own_ms * [role_probability(length) for length in lengths]),
            signs * cost.sign_ms,
            verifications * cost.verify_ms,
            loads,
            busy_share * min(hops, HOPS_THAT_TAKE_TURNS),
            busy_share
            * max(min(hops, HOPS_IN_EARSHOT), hops * self.near_flows * (self.near_flows > 1)),
            {
                "cpu": find_cpu_ms(relays),
                # The last frame's acknowledgement and the backoffs need not delay a lone packet.
                "delay": filling_ms
                + work_ms
                + hops * (signed_ms - link.gaps_ms - link.preamble_ms),
                "airtime": air_ms,
                "energy": cpu_mj
                + other_ms * self.rules.cpu_power_mw / 1000
                + TRANSMIT_WATTS * air_ms,
            },
        )
