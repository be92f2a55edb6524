# SPDX-License-Identifier: GPL-2.0-only
"""Which scheme, key size and l suit one network, what rules the others out, and how firmly."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from adhoc_charging.costs import UDP_HEADER_BYTES, Cost
from adhoc_charging.equations import break_even_relays, network_cpu_ms, node_cpu_ms
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.results.intervals import Estimate, estimate

MAX_CPU_DROP_RATIO = 0.05
HEADER_BYTES = 20 + 9 + UDP_HEADER_BYTES
HOPS_SHARING_THE_AIR = 3

DELAYED_ACK_SECONDS = 0.2


@dataclass(frozen=True)
class Needs:
    security_bits: int = SAFE_SECURITY_BITS
    traffic: str = "udp"
    rate: float = 5
    packet_size: float = 512
    link_rate: float = 2
    exempt_acks: bool = False
    delay_budget_ms: float | None = None
    max_signature_bytes: int | None = None
    joins_per_hour: float = 0
    nodes: float = 100
    flows: float = 8
    sign_every: tuple[int, ...] = (1, 2)

    @property
    def return_packets(self) -> float:
        """For each packet, how many signed ones come back."""
        if self.traffic == "tcp" and not self.exempt_acks:
            # TCP acknowledges every second segment, unless that takes too long to come.
            return 1 if self.rate * DELAYED_ACK_SECONDS <= 1 else 0.5
        return 1 if self.traffic == "echo" else 0


@dataclass(frozen=True)
class Simulated:
    cpu_drop_ratio: float
    median_delay_ms: float


@dataclass(frozen=True)
class Routes:
    """What is known of one network."""

    shares: pd.DataFrame
    """Of delivered packets, by run number (rows) and number of relays (columns)."""
    simulated: dict[tuple[str, int], Simulated] = field(default_factory=dict)
    """By scheme and l, where these were simulated with the same device and traffic."""

    @property
    def mean_relays(self) -> float:
        return float(self.shares.mul(list(self.shares.columns)).sum(axis=1).mean())


@dataclass(frozen=True)
class Candidate:
    cost: Cost
    sign_every: int
    network_ms: "pd.Series[float]"
    """By run number: all nodes' CPU time per packet, newcomers' certificates included."""
    node_ms: float
    """The mean of Eq. 3."""
    load: float
    """The share of its busiest CPU that one flow needs."""
    delay_ms: float
    """Of a signed packet on the mean route: at least its signature work and its air time.

    Where the simulated median is longer, it is that.
    """
    exclusion: tuple[str, str] | None
    """The kind of reason, and the reason."""

    @property
    def mean_ms(self) -> float:
        return float(self.network_ms.mean())

    @property
    def name(self) -> str:
        return f"{self.cost.scheme} with l = {self.sign_every}"


@dataclass(frozen=True)
class Margin:
    """How far the choice is from the runner-up."""

    rival: Candidate
    difference: Estimate
    all_costs: float | None
    """The factor on the choice's times at which the rival would draw level."""
    signing: float | None
    verifying: float | None
    relays: float | None


@dataclass(frozen=True)
class Recommendation:
    routes: Routes
    ranking: list[Candidate]
    excluded: list[Candidate]
    too_close: list[Candidate]
    """Those that cannot be told from the first."""
    margin: Margin | None

    @property
    def choice(self) -> Candidate | None:
        return self.ranking[0] if self.ranking else None


def weigh(shares: pd.DataFrame, values: Sequence[float]) -> "pd.Series[float]":
    """For each run, the mean over its packets of a value that depends on the number of relays."""
    return shares.mul(list(values)).sum(axis=1)


def count_join_verifications(needs: Needs) -> float:
    """Per data packet: every node checks each newcomer's certificate once."""
    return (
        needs.joins_per_hour * needs.nodes / (3600 * needs.flows * needs.rate)
        if needs.joins_per_hour
        else 0
    )


def find_load(cost: Cost, sign_every: int, relays: float, needs: Needs) -> float:
    back = needs.return_packets
    roles = [cost.sign_ms + back * cost.verify_ms, cost.verify_ms + back * cost.sign_ms]
    if relays > 0:
        roles.append((1 + back) * cost.verify_ms)
    return (
        needs.rate / sign_every * max(roles) + needs.joins_per_hour / 3600 * cost.verify_ms
    ) / 1000


def air_ms(size: float, needs: Needs) -> float:
    return 8 * (size + HEADER_BYTES) / needs.link_rate / 1000


def find_exclusion(
    cost: Cost, sign_every: int, load: float, delay_ms: float, routes: Routes, needs: Needs
) -> tuple[str, str] | None:
    size = cost.signature_bytes or 0
    hops = min(routes.mean_relays + 1, HOPS_SHARING_THE_AIR)
    air_load = hops * needs.rate * air_ms(needs.packet_size + size / sign_every, needs) / 1000
    simulated = routes.simulated.get((cost.scheme, sign_every), Simulated(0, 0))
    dropped = simulated.cpu_drop_ratio
    if needs.security_bits > 0 and cost.security_bits is None:
        return "too weak", "its strength is unknown; give it in the column security_bits"
    if (cost.security_bits or 0) < needs.security_bits:
        return "too weak", f"{cost.security_bits} bits, and {needs.security_bits} are needed"
    if needs.max_signature_bytes is not None and not 0 < size <= needs.max_signature_bytes:
        return (
            "too large",
            f"{size or 'unknown'} bytes, and {needs.max_signature_bytes} are allowed",
        )
    if load >= 1:
        return "CPU saturated", f"one flow needs {load:.0%} of a CPU"
    if dropped > MAX_CPU_DROP_RATIO:
        return "CPU saturated", f"full CPU queues dropped {dropped:.0%} of the simulated packets"
    if air_load >= 1:
        return "too large", f"one flow needs {air_load:.0%} of the channel"
    if needs.delay_budget_ms is not None and delay_ms > needs.delay_budget_ms:
        subject = (
            "the median simulated packet"
            if delay_ms == simulated.median_delay_ms
            else "a signed packet"
        )
        return (
            "too slow",
            f"{subject} takes {delay_ms:.1f} ms, and {needs.delay_budget_ms:g} are allowed",
        )
    return None


def assess(cost: Cost, sign_every: int, routes: Routes, needs: Needs) -> Candidate:
    join_ms = count_join_verifications(needs) * cost.verify_ms
    cost = cost.for_segment(needs.packet_size + UDP_HEADER_BYTES)
    lengths, relays = list(map(float, routes.shares.columns)), routes.mean_relays
    load = find_load(cost, sign_every, relays, needs)
    delay_ms = network_cpu_ms(cost, relays) + (relays + 1) * air_ms(
        needs.packet_size + (cost.signature_bytes or 0), needs
    )
    if simulated := routes.simulated.get((cost.scheme, sign_every)):
        delay_ms = max(delay_ms, simulated.median_delay_ms)
    return Candidate(
        cost,
        sign_every,
        weigh(routes.shares, [network_cpu_ms(cost, n, sign_every) for n in lengths]) + join_ms,
        float(weigh(routes.shares, [node_cpu_ms(cost, n, sign_every) for n in lengths]).mean()),
        load,
        delay_ms,
        find_exclusion(cost, sign_every, load, delay_ms, routes, needs),
    )


def is_too_close(first: Candidate, other: Candidate) -> bool:
    difference = estimate(other.network_ms - first.network_ms)
    return abs(difference.mean) <= 1e-12 * first.mean_ms or (
        difference.runs > 1 and not difference.excludes_zero
    )


def find_margin(choice: Candidate, rival: Candidate, needs: Needs) -> Margin:
    def factor(part_ms: float) -> float | None:
        return 1 + (rival.mean_ms - choice.mean_ms) / part_ms if part_ms > 0 else None

    signing_ms = choice.cost.sign_ms / choice.sign_every
    # Newcomers' certificates weigh as much as so many more relays.
    equal_at = break_even_relays(choice.cost, rival.cost)
    relays = (
        None if equal_at is None else equal_at - count_join_verifications(needs) * choice.sign_every
    )
    return Margin(
        rival,
        estimate(rival.network_ms - choice.network_ms),
        factor(choice.mean_ms),
        factor(signing_ms),
        factor(choice.mean_ms - signing_ms),
        relays if relays is not None and relays >= 0 else None,
    )


def recommend(costs: Sequence[Cost], routes: Routes, needs: Needs) -> Recommendation:
    """The smallest l comes first, as unsigned packets are unprotected; then the least CPU time."""
    candidates = [
        assess(cost, sign_every, routes, needs) for sign_every in needs.sign_every for cost in costs
    ]
    ranking = sorted(
        (c for c in candidates if not c.exclusion), key=lambda c: (c.sign_every, c.mean_ms)
    )
    rivals = [c for c in ranking[1:] if c.sign_every == ranking[0].sign_every]
    return Recommendation(
        routes,
        ranking,
        [c for c in candidates if c.exclusion],
        [rival for rival in rivals if is_too_close(ranking[0], rival)],
        find_margin(ranking[0], rivals[0], needs) if rivals else None,
    )
