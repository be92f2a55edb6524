# SPDX-License-Identifier: GPL-2.0-only
"""From a sweep or a route length, and constraints, to a recommendation for each network."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from adhoc_charging.advice import confirming
from adhoc_charging.advice.recommend import Needs, Recommendation, Routes, Simulated, recommend
from adhoc_charging.costs import Cost, read_table, signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import EVERY, Setup, split_setups

VOICE = {"rate": 50, "packet_size": 172, "delay_budget_ms": 70, "max_signature_bytes": 172}
"""G.711. A signature should not outweigh the voice in its packet."""


@dataclass(frozen=True)
class Advice:
    network: str
    device: str
    needs: Needs
    recommendation: Recommendation
    basis: Literal["analytic", "simulated"]
    confirming_sweep: str | None
    signing: str = EVERY
    """The signing policy of the network's runs."""


def make_needs(given: Mapping[str, Any], setup: Setup | None = None) -> Needs:
    """What the user gives overrides what the sweep had, and that what the traffic implies."""
    swept_traffic = setup.get("traffic", "udp") if setup else "udp"
    traffic = given.get("traffic", swept_traffic)
    known: dict[str, Any] = {
        "traffic": traffic,
        "sign_every": (1,) if traffic == "tcp" else Needs.sign_every,
    }
    known |= VOICE if traffic == "voip" else {}
    if setup:
        numbers = {name: setup.number(name) for name in ("link_rate", "nodes", "flows")}
        if traffic == swept_traffic:
            numbers |= {
                "rate": setup.number("rate"),
                "packet_size": setup.packet_size,
                "delay_budget_ms": setup.number("delay_budget"),
            }
        known |= {name: value for name, value in numbers.items() if not math.isnan(value)}
        known["exempt_acks"] = bool(setup.number("exempt_acks", 0))
        known["sign_every"] = tuple(
            sorted({*known["sign_every"], int(setup.number("sign_every", 1))})
        )
    return replace(Needs(), **{**known, **given})


def require_costs(name: str, costs: list[Cost]) -> tuple[str, list[Cost]]:
    if not costs:
        raise UserError(f"the table {name} has no scheme with both sign_ms and verify_ms")
    return name, costs


def load_costs(device: str) -> tuple[str, list[Cost]]:
    name, rows = read_table(device)
    return require_costs(name, signature_costs(rows))


def advise_for_length(relays: float, device: str, given: Mapping[str, Any]) -> Advice:
    name, costs = load_costs(device)
    needs = make_needs(given)
    recommendation = recommend(costs, Routes(pd.DataFrame({relays: [1.0]})), needs)
    sweep = confirming.sweep_for_length(relays, name, needs, recommendation)
    return Advice(f"Routes of {relays:g} relays", name, needs, recommendation, "analytic", sweep)


def find_routes(setup: Setup, size: float, needs: Needs, *, is_same_device: bool = True) -> Routes:
    """What was simulated counts only for the same device and traffic."""
    if not is_same_device and (setup.route_runs(size)["protocol"] != "none").any():
        raise UserError(
            "pricing for another device needs uncharged runs without selfish nodes, as the "
            f"signatures of {setup.get('device')} have shaped the others' routes; add none to the "
            "sweep's --protocol"
        )
    swept = make_needs({}, setup)
    is_same_traffic = all(
        getattr(needs, name) == getattr(swept, name) for name in confirming.TRAFFIC_SETTINGS
    )
    charged = setup.at(size).dropna(subset="scheme")
    groups = (
        [group for _, group in charged.groupby("scheme")]
        if is_same_device and is_same_traffic
        else []
    )
    simulated = {
        (group["scheme"].iloc[0], int(group["sign_every"].iloc[0])): Simulated(
            group["cpu_drop_ratio"].mean(), group["delay_p50_ms"].astype(float).mean()
        )
        for group in groups
    }
    return Routes(setup.route_shares(size), simulated)


def advise_for_sweep(runs: Runs, device: str | None, given: Mapping[str, Any]) -> Iterator[Advice]:
    for setup in split_setups(runs):
        name, costs = (
            load_costs(device) if device else require_costs(setup.get("device"), setup.costs)
        )
        # A file may have changed since the sweep, and is then another device.
        is_same = name == setup.get("device") and costs == setup.costs
        needs = make_needs(given, setup)
        for size in setup.sizes:
            title = ", ".join(filter(None, [setup.label(size), setup.name]))
            routes = find_routes(setup, size, needs, is_same_device=is_same)
            recommendation = recommend([] if routes.shares.empty else costs, routes, needs)
            choice = recommendation.choice
            if choice and (choice.cost.scheme, choice.sign_every) in routes.simulated:
                yield Advice(title, name, needs, recommendation, "simulated", None, setup.signing)
            else:
                sweep = confirming.sweep_for_network(setup, size, name, needs, recommendation)
                yield Advice(title, name, needs, recommendation, "analytic", sweep, setup.signing)
