# SPDX-License-Identifier: GPL-2.0-only
"""The report's tables of one setup."""

import itertools
from collections.abc import Mapping, Sequence

import pandas as pd

from adhoc_charging.columns import Table
from adhoc_charging.costs import Pair, signature_costs
from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.figures import protocols
from adhoc_charging.report.figures.two_metrics import METRICS, predict_pairs
from adhoc_charging.results.intervals import NOT_NEGATIVE, SHARE, Estimate, estimate, find_range
from adhoc_charging.results.setups import Setup, find_route_shares, select_route_runs


def tabulate_routes(setup: Setup) -> Table:
    rows = []
    for size in setup.sizes:
        shares = find_route_shares(setup.at(size))
        delivery = estimate(
            select_route_runs(setup.at(size)).groupby("run")["useful_ratio"].mean(), SHARE
        )
        rows.append(
            [
                setup.label(size),
                str(delivery.runs),
                delivery.format(1, 100),
                estimate(shares.iloc[:, :5].sum(axis=1), SHARE).format(1, 100),
                estimate(shares.mul(list(shares.columns)).sum(axis=1), NOT_NEGATIVE).format(2),
            ]
        )
    return Table(
        "Route lengths",
        "Means over runs, with 95% intervals. Short routes have fewer than five relays.",
        ["Network", "Runs", "Delivered (%)", "On short routes (%)", "Mean relays"],
        rows,
    )


def tabulate_runs(
    setup: Setup, title: str, caption: str, columns: Mapping[str, tuple[str, int, float]]
) -> Table:
    """`columns` has, by heading, a column of the runs with its decimals and its scale."""
    runs = setup.frame.fillna({"scheme": ""})
    names_protocol = setup.signed["protocol"].nunique() > 1
    rows = [
        [
            setup.label(float(str(size))),
            f"{scheme}, {name_protocol(str(protocol))}"
            if scheme and names_protocol
            else str(scheme or "unsigned"),
            str(len(group)),
            *(
                estimate(group[column].astype(float), find_range(column)).format(decimals, scale)
                if column in group and group[column].notna().any()
                else "–"
                for column, decimals, scale in columns.values()
            ),
        ]
        for (size, protocol, scheme), group in runs.groupby([setup.axis, "protocol", "scheme"])
    ]
    return Table(title, caption, ["Network", "Scheme", "Runs", *columns], rows)


def tabulate_broadcasts(setup: Setup) -> Table:
    return tabulate_runs(
        setup,
        "Reach, delay and load",
        "Means over runs, with 95% intervals. The senders are those whose messages are meant for "
        "the mean node, and the last column says how many the slowest CPU could follow.",
        {
            "Reach (%)": ("useful_ratio", 1, 100),
            "Median delay (ms)": ("delay_p50_ms", 1, 1),
            "Mean CPU load (%)": ("broadcast_cpu_load_mean", 1, 100),
            "Busiest CPU (%)": ("broadcast_cpu_load_max", 1, 100),
            "Senders": ("broadcast_senders", 1, 1),
            "Keeps up with": ("broadcast_max_senders", 1, 1),
        },
    )


def tabulate_discovery(setup: Setup) -> Table:
    return tabulate_runs(
        setup,
        "The work of signed routing",
        "Means over runs, with 95% intervals. The counts are those of all nodes in a run. A slow "
        "scheme causes more requests, since an asker that has no reply in time asks again.",
        {
            "Signatures": ("route_signs", 0, 1),
            "Verifications": ("route_verifies", 0, 1),
            "CPU time per delivered packet (ms)": ("route_cpu_ms_per_delivered", 2, 1),
            "Mean wait for a route (ms)": ("delay_route_wait_ms", 1, 1),
            "Delivered (%)": ("useful_ratio", 1, 100),
        },
    )


def tabulate_equation_3(setup: Setup, pairs: Sequence[Pair]) -> Table:
    rows = [
        [
            setup.label(size),
            "\n".join(cost.scheme for cost in pair),
            *(
                "\n".join(estimate(getattr(one, name), NOT_NEGATIVE).format(1) for one in both)
                for name in METRICS
            ),
        ]
        for pair, predictions in predict_pairs(setup, pairs).items()
        for size, both in zip(setup.sizes, predictions, strict=True)
    ]
    return Table(
        "Eq. 3 on these routes",
        "The CPU time for a packet, with 95% intervals over the runs that gave the routes.",
        ["Network", "Schemes", "All nodes (ms)", "Mean of Eq. 3 (ms)"],
        rows,
    )


def tabulate_protocols(setup: Setup) -> Table:
    names = sorted(setup.charged["protocol"].unique())
    rows = [
        [
            setup.label(float(str(size))),
            f"{name_protocol(second)} minus {name_protocol(first)}",
            str(scheme),
            str(group["runs"].max()),
            *(
                Estimate(mean, high - mean, runs).format(1)
                for mean, high, runs in group[["mean", "high", "runs"]].itertuples(index=False)
            ),
        ]
        for first, second in itertools.combinations(names, 2)
        for (size, scheme), group in protocols.list_differences(setup, second, first).groupby(
            [setup.axis, "scheme"]
        )
    ]
    metrics = [title.replace("\n", " ") for title in protocols.METRICS.values()]
    return Table(
        "Protocol against protocol",
        f"Paired by run number, with 95% intervals. {protocols.describe_energy(setup)}",
        ["Network", "Protocols", "Scheme", "Runs", *metrics],
        rows,
    )


def tabulate_costs(setup: Setup) -> Table:
    rows = [
        [
            device.name,
            cost.scheme,
            f"{cost.sign_ms:g}",
            f"{cost.verify_ms:g}",
            str(cost.signature_bytes or "–"),
            str(cost.security_bits or "–"),
        ]
        for device in setup.devices
        for cost in signature_costs(device.table)
    ]
    headings = [
        "Device",
        "Scheme",
        "Sign (ms)",
        "Verify (ms)",
        "Signature (bytes)",
        "Security (bits)",
    ]
    return Table("What a signature costs", "", headings, rows)


def tabulate_settings(frame: pd.DataFrame, settings: Sequence[str]) -> Table:
    rows = []
    for name in settings:
        values = sorted(frame[name].dropna().unique())
        texts = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
        if name == "run" and len(values) > 2 and values[-1] - values[0] + 1 == len(values):
            texts = [f"{texts[0]} to {texts[-1]}"]
        if texts:
            rows.append([name, ", ".join(texts)])
    return Table("Settings", "", ["Setting", "Values"], rows)
