# SPDX-License-Identifier: GPL-2.0-only
"""The report's sentences and tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from adhoc_charging.advice.networks import find_routes, make_needs
from adhoc_charging.advice.output import state_choice
from adhoc_charging.advice.recommend import MAX_CPU_DROP_RATIO, recommend
from adhoc_charging.advice.verdicts import Verdict
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.results.intervals import estimate
from adhoc_charging.results.setups import Setup

NOTABLE_DEPARTURE = 0.1


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    headings: list[str]
    rows: list[list[str]]


def introduce(setup: Setup) -> str:
    rate = (
        f" at {setup.number('rate'):g} packets a second in each flow"
        if "rate" in setup.frame
        else ""
    )
    scenario = "" if "program_digest" in setup.frame else f"the scenario {setup.get('scenario')}, "
    return f"For the device {setup.get('device')}{rate} ({scenario}{setup.models}):"


def state_safe_choice(setup: Setup) -> list[str]:
    """What the command recommend says without constraints, if any scheme is strong enough."""
    if all((cost.security_bits or 0) < SAFE_SECURITY_BITS for cost in setup.costs):
        return []
    needs = make_needs({}, setup)
    choices: dict[str, list[str]] = {}
    for size in setup.sizes:
        routes = find_routes(setup, size, needs)
        if not routes.shares.empty:
            choices.setdefault(state_choice(recommend(setup.costs, routes, needs)), []).append(
                setup.label(size)
            )
    parts = [f"{choice} at {', '.join(sizes)}" for choice, sizes in choices.items()]
    return (
        [f"For today's security, of {SAFE_SECURITY_BITS} bits or more: {'; '.join(parts)}."]
        if parts
        else []
    )


def state_answer(setup: Setup, verdicts: Sequence[Verdict]) -> list[str]:
    """One sentence for each pair of schemes, the strongest first."""
    by_pair: dict[str, dict[str, list[str]]] = {}
    for verdict in reversed(verdicts):
        a, b = (price.cost for price in verdict.prices)
        level = f"{a.scheme} or {b.scheme}"
        if a.security_bits and b.security_bits:
            bits = min(a.security_bits, b.security_bits)
            level += f" ({bits} bits{'' if bits >= SAFE_SECURITY_BITS else ', too weak today'})"
        choice = f"use {verdict.winner.scheme}" if verdict.winner else verdict.reason
        by_pair.setdefault(level, {}).setdefault(choice, []).insert(0, setup.label(verdict.size))
    return [
        f"{level}: "
        + "; ".join(
            f"{choice} at {', '.join(sizes)}" for choice, sizes in reversed(choices.items())
        )
        + "."
        for level, choices in by_pair.items()
    ]


def tabulate_routes(setup: Setup) -> Table:
    rows = []
    for size in setup.sizes:
        shares = setup.route_shares(size)
        delivery = estimate(setup.route_runs(size).groupby("run")["delivery_ratio"].mean())
        rows.append(
            [
                setup.label(size),
                str(delivery.runs),
                delivery.format(1, 100),
                estimate(shares.iloc[:, :5].sum(axis=1)).format(1, 100),
                estimate(shares.mul(list(shares.columns)).sum(axis=1)).format(2),
            ]
        )
    return Table(
        "Route lengths",
        "Means over runs, with 95% intervals. Short routes have fewer than five relays.",
        ["Network", "Runs", "Delivered (%)", "On short routes (%)", "Mean relays"],
        rows,
    )


def tabulate_verdicts(setup: Setup, verdicts: Sequence[Verdict]) -> Table:
    rows = []
    for verdict in verdicts:
        a, b = verdict.prices
        rows.append(
            [
                setup.label(verdict.size),
                f"{a.cost.scheme}\n{b.cost.scheme}",
                *(
                    "\n".join(estimate(values).format(1) for values in both)
                    for both in (
                        (a.network_ms, b.network_ms),
                        (a.node_ms, b.node_ms),
                        (a.simulated_ms, b.simulated_ms),
                    )
                ),
                verdict.winner.scheme if verdict.winner else verdict.reason,
                " ".join(verdict.caveats),
            ]
        )
    return Table(
        "The figures behind each choice",
        "Milliseconds of CPU, with 95% intervals over runs. The choice follows the first figure, "
        "all nodes' time per signed packet, which is what batteries feel. The second is the mean "
        "of Eq. 3 over the same packets. The third is simulated time per delivered packet, over "
        "all protocols.",
        ["Network", "Schemes", "Network CPU", "Eq. 3", "Simulated", "Choice", "Remarks"],
        rows,
    )


def tabulate_departures(setup: Setup) -> Table:
    runs = setup.charged
    runs = runs.assign(ratio=runs["cpu_ms_per_delivered"] / setup.predict_cpu_ms(runs))
    rows = []
    for (size, scheme), group in runs.groupby([setup.axis, "scheme"]):
        by_run = group.groupby("run")[["ratio", "delivery_ratio", "cpu_drop_ratio"]].mean()
        ratio = estimate(by_run["ratio"])
        if abs(ratio.mean - 1) > NOTABLE_DEPARTURE:
            dropped, delivered = by_run["cpu_drop_ratio"].mean(), by_run["delivery_ratio"].mean()
            cause = (
                "saturation"
                if dropped > MAX_CPU_DROP_RATIO
                else "loss"
                if ratio.mean > 1 and delivered < 0.99
                else "other work, or less"
            )
            rows.append(
                [
                    setup.label(float(str(size))),
                    str(scheme),
                    str(ratio.runs),
                    ratio.format(2),
                    f"{100 * delivered:.0f}",
                    f"{100 * dropped:.0f}",
                    cause,
                ]
            )
    return Table(
        "Where simulation and Eq. 3 part",
        f"By more than {NOTABLE_DEPARTURE:.0%}, over all protocols, with 95% intervals. A "
        "saturated CPU drops packets that other nodes have worked on already.",
        [
            "Network",
            "Scheme",
            "Runs",
            "Simulated / predicted",
            "Delivered (%)",
            "Dropped by a CPU (%)",
            "Cause",
        ],
        rows,
    )


def tabulate_costs(setup: Setup) -> Table:
    rows = [
        [
            cost.scheme,
            f"{cost.sign_ms:g}",
            f"{cost.verify_ms:g}",
            str(cost.signature_bytes or "–"),
            str(cost.security_bits or "–"),
        ]
        for cost in setup.costs
    ]
    return Table(
        f"Costs on {setup.get('device')}",
        "",
        ["Scheme", "Sign (ms)", "Verify (ms)", "Signature (bytes)", "Security (bits)"],
        rows,
    )


def tabulate_settings(setup: Setup, settings: Sequence[str]) -> Table:
    rows = []
    for name in settings:
        values = sorted(setup.frame[name].dropna().unique())
        texts = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
        if name == "run" and len(values) > 2 and values[-1] - values[0] + 1 == len(values):
            texts = [f"{texts[0]} to {texts[-1]}"]
        if texts:
            rows.append([name, ", ".join(texts)])
    return Table("Settings", "", ["Setting", "Values"], rows)
