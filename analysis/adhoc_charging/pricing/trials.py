# SPDX-License-Identifier: GPL-2.0-only
"""Runs in which one node leaves honest play, each beside the honest run of the same number."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from adhoc_charging.results.measures import ratio
from adhoc_charging.results.runs import run_name
from adhoc_charging.toolchain.programs import Json

FOLDER = "trials"
REFUSAL = "refuse"
ROUTE_CHEATS = ("pad-route", "cut-route", "share-keys")
RELAY_CHEATS = {
    "scp": ("withhold", *ROUTE_CHEATS),
    "sprite": ("withhold", "receipt-only"),
    "salem": ROUTE_CHEATS,
    "nuglets": ("raid-purse",),
    "pay-per-forward": ("withhold",),
}
"""Besides those that mean something under every protocol."""


@dataclass(frozen=True)
class Trial:
    role: str
    """Under a refusal the relay's device, and else "relay", "sender" or "destination"."""
    behaviour: str
    players: tuple[int, ...]
    """The node that plays it, and its partner if it has one."""

    @property
    def option(self) -> str:
        """As --cheat takes it."""
        node, *partners = self.players
        return ":".join([str(node), self.behaviour, *(f"Partner={other}" for other in partners)])


class Gain(NamedTuple):
    """Of the players together, in credits and against the honest run."""

    earned: float
    paid: float
    energy: float
    """What they have spent more on it."""
    turnover: float
    """What they earn, pay and spend on energy when they are honest."""
    own_delivery: float
    """The change in the share of their own packets that arrive; NaN if they have none."""


def name_trial(key: str, run: int, option: str) -> str:
    return run_name(f"{key}-{hashlib.sha256(option.encode()).hexdigest()[:8]}", run)


def locate_trial(folder: Path, key: str, run: int, option: str) -> Path:
    return folder / FOLDER / "runs" / f"{name_trial(key, run, option)}.json"


def list_free_nodes(honest: Json) -> list[Json]:
    """Those that do not cheat already and are not the operator's, the busiest relay first."""
    nodes = [node for node in honest["nodes"] if not node.keys() & {"behaviour", "access_point"}]
    return sorted(nodes, key=lambda node: -node["relayed_bytes"])


def list_refusals(honest: Json) -> list[Trial]:
    """By the busiest relay of each device, since each spends its own energy on a packet."""
    relays = [node for node in list_free_nodes(honest) if node["relayed"]]
    busiest = {node.get("device", ""): node["id"] for node in reversed(relays)}
    return [Trial(device, REFUSAL, (node,)) for device, node in busiest.items()]


def find_busiest_end(honest: Json, end: str) -> Iterator[int]:
    free = {node["id"] for node in list_free_nodes(honest)}
    delivered = Counter[int]()
    for flow in honest["flows"]:
        delivered[flow[end]] += flow["delivered_bytes"] * (flow[end] in free)
    return (node for node, amount in delivered.most_common(1) if amount)


def list_cheats(honest: Json) -> list[Trial]:
    """Each by the node that has the most to gain from it."""
    protocol, nodes = honest["config"]["protocol"], list_free_nodes(honest)
    skips_signatures = honest["config"]["sign_every"] > 1 and protocol in ("scp", "sprite")
    ends = {flow[end] for flow in honest["flows"] for end in ("source", "destination")}
    idle = [node["id"] for node in nodes if not node["relayed"] and node["id"] not in ends]
    names = ["drop", "tamper", "replay", *RELAY_CHEATS[protocol]]
    names += ["overstate"] * (skips_signatures and protocol == "sprite")
    trials = [
        Trial("relay", name, (node["id"], *idle[:1] * (name == "share-keys")))
        for node in nodes[:1]
        for name in names
        if node["relayed"] and (idle or name != "share-keys")
    ]
    for node in find_busiest_end(honest, "source") if skips_signatures else ():
        trials += [Trial("sender", name, (node,)) for name in ("free-ride", "sign-rarely")]
    for node in find_busiest_end(honest, "destination"):
        trials += [Trial("destination", "withhold", (node,))] * (
            protocol in ("scp", "sprite", "salem")
        )
    return trials


def measure_gain(honest: Json, played: Json, trial: Trial) -> Gain:
    def add_up(result: Json) -> tuple[float, float, float, float]:
        nodes = [node for node in result["nodes"] if node["id"] in trial.players]
        own = [f for f in result["flows"] if {f["source"], f["destination"]} & {*trial.players}]
        return (
            math.fsum(node["earned"] for node in nodes),
            math.fsum(node["paid"] for node in nodes),
            math.fsum(node["balance"] - node["utility"] for node in nodes),
            ratio(sum(flow["delivered"] for flow in own), sum(flow["sent"] for flow in own)),
        )

    before, after = add_up(honest), add_up(played)
    earned, paid, energy, own_delivery = (b - a for a, b in zip(before, after, strict=True))
    return Gain(earned, paid, energy, sum(map(abs, before[:3])), own_delivery)
