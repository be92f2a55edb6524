# SPDX-License-Identifier: GPL-2.0-only
"""The question: what a user asks of a scheme, and the rules by which the network uses it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from adhoc_charging.advice.policies import EVERY, GIVEN_UP, Level
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.toolchain.programs import BROADCASTS

Question = Mapping[str, Any]
"""The fields of Needs and Rules that a user has given, and perhaps `schemes` to choose among."""


class Aim(NamedTuple):
    name: str
    unit: str
    key: str
    """In JSON."""
    column: str
    """Of runs.csv."""


AIMS = {
    "cpu": Aim("CPU time", "ms", "cpu_ms", "cpu_ms_per_delivered"),
    "delay": Aim("delay", "ms", "delay_ms", "delay_p50_ms"),
    "airtime": Aim("air time", "ms", "airtime_ms", "airtime_ms_per_delivered"),
    "energy": Aim("energy", "mJ", "energy_mj", "energy_mj_per_delivered"),
}

VOICE = {"rate": 50, "packet_size": 172, "delay_budget_ms": 70, "max_signature_bytes": 172}
"""G.711. A signature should not outweigh the voice in its packet."""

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
    minimize: str = "cpu"
    max_loss: float = 2
    """In percentage points of delivery."""
    mtu: float = 2296
    further: tuple[Level, ...] = ()
    """What is tried under other signing policies than the network's own."""

    @property
    def returns(self) -> float:
        """For each packet, how many come back."""
        if self.traffic == "tcp":
            # TCP acknowledges every second segment, unless that takes too long to come.
            return 1 if self.rate * DELAYED_ACK_SECONDS <= 1 else 0.5
        return 1 if self.traffic == "echo" else 0

    @property
    def return_packets(self) -> float:
        """Of those, how many are signed."""
        return 0 if self.traffic == "tcp" and self.exempt_acks else self.returns


@dataclass(frozen=True)
class Rules:
    """Named as a result's settings are."""

    protocol: str = "scp"
    signing: str = EVERY
    relays_verify: bool = True
    destination_verifies: bool = True
    packet_cost: float = 0
    cpu_power_mw: float = 0
    sign_confirmations: bool = False
    confirm_every: float = 10
    confirm_timeout: float = 2
    bundle_timeout: float = 1
    k_time_bytes: float = 270
    varied: str = ""
    sign_routing: str = "none"
    verify_duplicates: bool = False

    @property
    def unknown_part(self) -> str | None:
        """What keeps the analytic model from pricing a scheme."""
        if self.protocol not in ("scp", "sprite", "none"):
            return f"the protocol {self.protocol}"
        if self.signing not in GIVEN_UP:
            return f"the signing policy {self.signing}"
        if varied := [field.name for field in fields(self) if field.name in self.varied.split()]:
            return f"{varied[0]}, which differs between nodes or over time"
        return None


def pick(kind: type[Needs] | type[Rules], values: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: values[field.name] for field in fields(kind) if field.name in values}


def make_rules(question: Question, config: Mapping[str, Any]) -> Rules:
    uncharged = {"protocol": "none"} if config.get("traffic") in BROADCASTS else {}
    return Rules(**pick(Rules, {**config, **question, **uncharged}))


def make_needs(question: Question, config: Mapping[str, Any]) -> Needs:
    """What the user gives overrides the runs' settings, and they what the traffic implies."""
    simulated_traffic = config.get("traffic", "udp")
    traffic = question.get("traffic", simulated_traffic)
    known: dict[str, Any] = {"traffic": traffic}
    known |= VOICE if traffic == "voip" else {}
    known |= {"sign_every": (1,)} if traffic == "tcp" else {}
    names = {name: name for name in ("link_rate", "mtu", "nodes", "flows")}
    if traffic == simulated_traffic:
        names |= {"rate": "rate", "packet_size": "packet_size", "delay_budget_ms": "delay_budget"}
    known |= {
        name: float(config[key])
        for name, key in names.items()
        if isinstance(config.get(key), int | float)
    }
    known["exempt_acks"] = bool(config.get("exempt_acks"))
    signs_data = make_rules(question, config).protocol != "none"
    if not signs_data:
        known.pop("max_signature_bytes", None)
    known |= pick(Needs, question)
    known |= {} if signs_data else {"sign_every": (1,), "further": ()}
    known["further"] = tuple(Level(*level) for level in known.get("further", ()))
    known["sign_every"] = tuple(sorted(set(known.get("sign_every", Needs.sign_every))))
    return Needs(**known)
