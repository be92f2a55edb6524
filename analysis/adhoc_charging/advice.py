# SPDX-License-Identifier: GPL-2.0-only
"""The command recommend: from a sweep or a route length to recommendations, as JSON and as text."""

import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from adhoc_charging.costs import Cost, read_tables, signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.listings import align
from adhoc_charging.plan import is_ns3_name
from adhoc_charging.programs import SCENARIOS, Json, as_typed, ask
from adhoc_charging.recommend import Candidate, Needs, Recommendation, Routes, recommend
from adhoc_charging.runs import Runs
from adhoc_charging.setups import ONE_NETWORK, Setup, split_setups

VOICE = {"rate": 50, "packet_size": 172, "delay_budget_ms": 70, "max_signature_bytes": 172}
"""G.711. A signature should not outweigh the voice in its packet."""

TRAFFIC_SETTINGS = ("traffic", "rate", "packet_size")
NETWORK_SETTINGS = (
    "radio",
    "routing",
    "link_rate",
    "nodes",
    "mobility",
    "side",
    "min_speed",
    "max_speed",
    "pause",
    "layout",
    "movement",
    "flows",
    "flow_duration",
    "packets",
    "duration",
    "warm_up",
    "drain",
    "access_point",
    "access_point_share",
)
MIN_CONFIRMING_RUNS = 5


@dataclass(frozen=True)
class Advice:
    network: str
    device: str
    needs: Needs
    recommendation: Recommendation
    confirming_sweep: str | None
    """None if the choice and the runner-up were simulated."""


def make_needs(given: Mapping[str, Any], setup: Setup | None = None) -> Needs:
    """What the user gives overrides what the traffic implies, and that what the sweep had."""
    known: dict[str, Any] = {}
    if setup:
        numbers = {name: setup.number(name) for name in ("link_rate", "nodes", "flows")}
        known = {name: value for name, value in numbers.items() if not math.isnan(value)}
        known["traffic"] = setup.get("traffic", "udp")
    traffic = given.get("traffic", known.get("traffic", "udp"))
    known |= VOICE if traffic == "voip" else {"sign_every": (1,)} if traffic == "tcp" else {}
    if setup and traffic == known["traffic"]:
        known |= {"rate": setup.number("rate", Needs.rate), "packet_size": setup.packet_size}
        if traffic == "voip":
            known["delay_budget_ms"] = setup.number("delay_budget", VOICE["delay_budget_ms"])
    return replace(Needs(), **{**known, **given})


def load_costs(device: str) -> tuple[str, list[Cost]]:
    ((name, rows),) = read_tables(device).items()
    if costs := signature_costs(rows):
        return name, costs
    raise UserError(f"the table {name} has no scheme with both sign_ms and verify_ms")


def make_sweep(
    options: Mapping[str, object],
    device: str,
    needs: Needs,
    recommendation: Recommendation,
    runs: int,
) -> str:
    leaders = recommendation.ranking[:2] or recommendation.excluded[-1:]
    chosen = {
        "device": device,
        "protocol": "none,scp",
        "scheme": ",".join(dict.fromkeys(leader.cost.scheme for leader in leaders)),
        "sign_every": leaders[0].sign_every,
        **{name: getattr(needs, name) for name in (*TRAFFIC_SETTINGS, "link_rate")},
        "runs": max(runs, MIN_CONFIRMING_RUNS),
        "out": "results/confirm",
    }
    words = ["sweep"]
    for name, value in {**options, **chosen}.items():
        words += [
            f"--{name if is_ns3_name(name) else name.replace('_', '-')}",
            f"{value:.15g}" if isinstance(value, float) else str(value),
        ]
    return as_typed(words)


def advise_for_length(relays: float, device: str, given: Mapping[str, Any]) -> Advice:
    name, costs = load_costs(device)
    needs = make_needs(given)
    recommendation = recommend(costs, Routes(pd.DataFrame({relays: [1.0]})), needs)
    line = {
        "scenario": "line",
        "relays": ",".join(map(str, sorted({math.floor(relays), math.ceil(relays)}))),
    }
    return Advice(
        f"Routes of {relays:g} relays",
        name,
        needs,
        recommendation,
        make_sweep(line, name, needs, recommendation, 0),
    )


@functools.cache
def find_defaults(scenario: str) -> Json:
    config: Json = ask(scenario, ["--check", "--crypto=modelled"])["config"]
    return config


def describe_network(setup: Setup, size: float) -> dict[str, object]:
    """The options that make this network again, leaving out defaults."""
    scenario = setup.get("scenario")
    if scenario not in SCENARIOS:
        return {"program": scenario} | ({setup.axis: size} if setup.axis != ONE_NETWORK else {})
    defaults = find_defaults(scenario)
    row = setup.route_runs(size).iloc[0].dropna()
    options: dict[str, object] = {"scenario": scenario, setup.axis: size}
    for name, value in row.items():
        is_wanted = str(name) in NETWORK_SETTINGS or is_ns3_name(str(name))
        if is_wanted and value not in (
            defaults.get(str(name)),
            "default",
            "none",
            "layout",
            "movement",
        ):
            options[str(name)] = value
    return options


def find_routes(setup: Setup, size: float, device: str, needs: Needs) -> Routes:
    """What was simulated counts only for the same device and traffic."""
    runs = setup.at(size)
    swept = make_needs({}, setup)
    if device != setup.get("device"):
        if not (runs["protocol"] == "none").any():
            raise UserError(
                "pricing for another device needs uncharged runs, as the signatures of "
                f"{setup.get('device')} have shaped the others' routes; add none to the sweep's "
                "--protocol"
            )
    elif (
        all(getattr(needs, name) == getattr(swept, name) for name in TRAFFIC_SETTINGS)
        and "sign_every" in runs
    ):
        drops = (
            runs.dropna(subset="scheme")
            .groupby(["scheme", "sign_every"])["cpu_drop_ratio"]
            .mean()
            .reset_index()
        )
        return Routes(
            setup.route_shares(size),
            {(scheme, int(every)): ratio for scheme, every, ratio in drops.to_numpy()},
        )
    return Routes(setup.route_shares(size))


def advise_for_sweep(
    folder: Path, runs: Runs, device: str | None, given: Mapping[str, Any]
) -> Iterator[Advice]:
    for setup in split_setups(runs):
        name, costs = load_costs(device) if device else (setup.get("device"), setup.costs)
        if not costs:
            raise UserError(f"the table {name} has no scheme with both sign_ms and verify_ms")
        # A file may have changed since the sweep, and is then another device.
        is_same = name == setup.get("device") and costs == setup.costs
        needs = make_needs(given, setup)
        for size in setup.sizes:
            title = ", ".join(filter(None, [setup.label(size), setup.name]))
            routes = find_routes(setup, size, name if is_same else "", needs)
            if routes.shares.empty:
                raise UserError(
                    f"nothing was delivered at {title} in {folder}, so there are no routes to price"
                )
            recommendation = recommend(costs, routes, needs)
            leaders = [recommendation.choice, recommendation.margin and recommendation.margin.rival]
            is_simulated = recommendation.choice is not None and all(
                (leader.cost.scheme, leader.sign_every) in routes.cpu_drop_ratios
                for leader in leaders
                if leader
            )
            sweep = (
                None
                if is_simulated
                else make_sweep(
                    describe_network(setup, size), name, needs, recommendation, len(routes.shares)
                )
            )
            yield Advice(title, name, needs, recommendation, sweep)


def list_warnings(advice: Advice) -> list[str]:
    choice, margin = advice.recommendation.choice, advice.recommendation.margin
    if choice is None:
        return []
    warnings = []
    if (bits := choice.cost.security_bits) is None:
        warnings.append(f"The strength of {choice.cost.scheme} is unknown.")
    elif bits < SAFE_SECURITY_BITS:
        warnings.append(
            f"{choice.cost.scheme} has {bits} bits of security. Count it as broken today, when "
            f"{SAFE_SECURITY_BITS} are the least that is accepted."
        )
    if choice.sign_every > 1:
        warnings.append("With l above 1, a relay can alter the unsigned packets unnoticed.")
    if margin and margin.rival.node_ms < choice.node_ms:
        warnings.append(f"The mean of Eq. 3 favours {margin.rival.cost.scheme}.")
    return warnings


def candidate_json(candidate: Candidate) -> Json:
    entry = {
        "scheme": candidate.cost.scheme,
        "sign_every": candidate.sign_every,
        "security_bits": candidate.cost.security_bits,
        "signature_bytes": candidate.cost.signature_bytes,
        "network_cpu_ms": candidate.mean_ms,
        "node_cpu_ms": candidate.node_ms,
        "cpu_load": candidate.load,
        "delay_ms": candidate.delay_ms,
    }
    return entry | (
        dict(zip(("reason", "detail"), candidate.exclusion, strict=True))
        if candidate.exclusion
        else {}
    )


def advice_json(advice: Advice) -> Json:
    result = advice.recommendation
    margin = result.margin
    return {
        "network": advice.network,
        "device": advice.device,
        "basis": "analytic" if advice.confirming_sweep else "simulated",
        "mean_relays": result.routes.mean_relays,
        "runs": len(result.routes.shares),
        "needs": asdict(advice.needs),
        "choice": result.choice and candidate_json(result.choice),
        "too_close_to_call": [candidate.cost.scheme for candidate in result.too_close],
        "ranking": [candidate_json(candidate) for candidate in result.ranking],
        "excluded": [candidate_json(candidate) for candidate in result.excluded],
        "margin": margin
        and {
            "rival": margin.rival.cost.scheme,
            "difference_ms": margin.difference.mean,
            "difference_ci95": margin.difference.ci95 if margin.difference.runs > 1 else None,
            "cost_factor": margin.all_costs,
            "sign_factor": margin.signing,
            "verify_factor": margin.verifying,
            "break_even_relays": margin.relays,
        },
        "warnings": list_warnings(advice),
        "confirm_with": advice.confirming_sweep,
    }


def state_choice(result: Recommendation) -> str:
    if result.choice is None:
        return "no scheme meets the constraints"
    if result.too_close:
        schemes = " and ".join(c.cost.scheme for c in [result.choice, *result.too_close])
        return f"too close to call between {schemes}, with l = {result.choice.sign_every}"
    return f"use {result.choice.name}"


def explain_margin(result: Recommendation) -> list[str]:
    choice, margin = result.choice, result.margin
    if choice is None:
        return []
    lines = (
        [f"One flow would saturate a CPU if its times were {1 / choice.load:.3g} times as long."]
        if choice.load > 0
        else []
    )
    if margin and margin.all_costs:
        alone = [
            f"{what} alone {factor:.3g} times"
            for what, factor in (("signing", margin.signing), ("verifying", margin.verifying))
            if factor
        ]
        lines.insert(
            0,
            f"{margin.rival.cost.scheme} would draw level if {choice.cost.scheme} took "
            f"{margin.all_costs:.3g} times as long ({' or '.join(alone)})"
            + (
                f", or at {margin.relays:.1f} relays."
                if margin.relays is not None
                else "; no route length would do it."
            ),
        )
    return lines


def list_exclusions(result: Recommendation) -> list[list[str]]:
    """A line for each reason, naming l only where the reason depends on it."""
    groups: dict[tuple[str, ...], dict[str, None]] = {}
    for candidate in result.excluded:
        if exclusion := candidate.exclusion:
            name = candidate.cost.scheme if is_out(candidate, result) else candidate.name
            groups.setdefault(exclusion, {})[name] = None
    return [
        [f"  {kind}", f"{', '.join(names)}: {detail}"] for (kind, detail), names in groups.items()
    ]


def is_out(candidate: Candidate, result: Recommendation) -> bool:
    """Whether its scheme is excluded for the same reason at every l."""
    others = [c for c in result.ranking + result.excluded if c.cost.scheme == candidate.cost.scheme]
    return all(other.exclusion == candidate.exclusion for other in others)


def advice_text(advice: Advice) -> str:
    result, needs = advice.recommendation, advice.needs
    runs = len(result.routes.shares)
    lines = [
        f"{advice.network} on {advice.device}: {state_choice(result)}.",
        f"{'Analytic' if advice.confirming_sweep else 'Simulated'}; "
        f"{result.routes.mean_relays:.2f} relays on average"
        + (f" over {runs} runs" if runs > 1 else "")
        + f"; {needs.traffic}, {needs.rate:g} packets a second of {needs.packet_size:g} bytes"
        + f"; {needs.security_bits} bits or more.",
    ]
    if result.ranking:
        rows = [
            ["  Scheme", "l", "Bits", "Network CPU (ms)", "Eq. 3 (ms)", "CPU load", "Delay (ms)"]
        ]
        rows += [
            [
                f"  {c.cost.scheme}",
                str(c.sign_every),
                str(c.cost.security_bits or "?"),
                f"{c.mean_ms:.4g}",
                f"{c.node_ms:.4g}",
                f"{c.load:.1%}",
                f"{c.delay_ms:.1f}",
            ]
            for c in result.ranking
        ]
        lines += ["", align(rows)]
    if result.excluded:
        lines += ["", "Excluded:", align(list_exclusions(result))]
    lines += [
        "",
        *explain_margin(result),
        *(f"Warning: {warning}" for warning in list_warnings(advice)),
    ]
    if advice.confirming_sweep:
        lines.append(f"To confirm it by simulation: {advice.confirming_sweep}")
    return "\n".join(lines)
