# SPDX-License-Identifier: GPL-2.0-only
"""Eq. 3 beside the runs: the study's Figs. 3 and 4."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from adhoc_charging.costs import Pair, is_equally_strong, rival_pairs
from adhoc_charging.equations import break_even_relays, node_cpu_ms
from adhoc_charging.estimate.forecast import find_obstacle
from adhoc_charging.estimate.routes import RouteModel
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.questions.networks import Network, find_network
from adhoc_charging.questions.policies import Level
from adhoc_charging.report.figures.style import (
    SMALL_POINTS,
    Plot,
    add_legend,
    fold,
    label_data,
    make_panels,
    pair_label,
    shorten,
    stamp,
    stamp_setup,
)
from adhoc_charging.results.setups import Setup

MAX_PLOTTED_RELAYS = 100
MAX_PAIRS = 12


def list_pairs(setup: Setup) -> list[Pair]:
    """The table's rival pairs at the packets' size; if too many, the simulated and safe ones.

    None if Eq. 3 cannot follow the network.
    """
    networks = [find_network(setup, size, None) for size in setup.sizes]
    if any(find_obstacle(network, find_level(network)) for network in networks):
        return []
    size = networks[0].conditions.segment_bytes
    pairs = rival_pairs([cost.for_segment(size) for cost in setup.costs])
    simulated = set(setup.signed["scheme"])

    def rank(pair: Pair) -> tuple[int, bool]:
        is_weak = any((cost.security_bits or 0) < SAFE_SECURITY_BITS for cost in pair)
        return -sum(cost.scheme in simulated for cost in pair), is_weak

    kept = sorted(pairs, key=rank)[:MAX_PAIRS]
    return [pair for pair in pairs if pair in kept]


def find_level(network: Network) -> Level:
    """Of a setup, which has only one."""
    return next((level for _, level in network.signed), Level(1))


def predict_cpu_ms(setup: Setup, runs: pd.DataFrame) -> "pd.Series[float]":
    """For charged runs: the formula's time of all nodes, over each one's own delivered routes."""
    costs = {cost.scheme: cost for cost in setup.costs}
    predictions = pd.Series(math.nan, runs.index)
    charged = runs[runs["protocol"] != "none"]
    for (protocol, scheme), group in charged.groupby(["protocol", "scheme"]):
        network = find_network(setup, group[setup.axis].iloc[0], str(protocol))
        if scheme in costs and not find_obstacle(network, level := find_level(network)):
            shares = pd.DataFrame(np.eye(2))  # The time is linear in the number of relays.
            model = RouteModel(network.devices[0].table, shares, network.conditions)
            none, one = model.predict(costs[str(scheme)], level).network_ms
            predictions[group.index] = none + (one - none) * group["mean_relays"].astype(float)
    return predictions


def find_data_cpu_ms(runs: pd.DataFrame) -> "pd.Series[float]":
    """For each delivered packet, without the other messages, of which the formula knows nothing."""
    return runs["cpu_ms"].astype(float) / runs["delivered"].astype(float).where(lambda n: n > 0)


def find_simulated(setup: Setup, scheme: str) -> list[tuple[float, float]]:
    """Each network's simulated time per signed packet, shared among the nodes of its mean route."""
    runs = setup.charged[setup.charged["scheme"] == scheme]
    means = (
        runs.assign(data_ms=find_data_cpu_ms(runs))[[setup.axis, "mean_relays", "data_ms"]]
        .astype(float)
        .groupby(setup.axis)
        .mean()
    )
    signed_ms = means["data_ms"] * setup.number("sign_every", 1)
    return list(zip(means["mean_relays"], signed_ms / (means["mean_relays"] + 2), strict=True))


def plot_equation_3(setup: Setup, pairs: Sequence[Pair], colours: Mapping[str, str]) -> Plot:
    figure, panels = make_panels(len(pairs), 2, 1.6)
    rows: list[tuple[str, str, float, float]] = []
    for panel, pair in zip(panels, pairs, strict=True):
        crossing = break_even_relays(*pair)
        longest = min(MAX_PLOTTED_RELAYS, max(10, math.ceil(1.4 * (crossing or 0))))
        relays = np.linspace(0, longest, 200)
        for cost, line in zip(pair, ("-", "--"), strict=True):
            panel.plot(
                relays,
                [node_cpu_ms(cost, n) for n in relays],
                line,
                color=colours[cost.scheme],
                label=fold(cost.scheme, 16),
            )
            points = find_simulated(setup, cost.scheme)
            for point in points:
                panel.plot(*point, "x", color=colours[cost.scheme], markersize=5)
            rows += [(cost.scheme, "Eq. 3", n, node_cpu_ms(cost, n)) for n in range(longest + 1)]
            rows += [(cost.scheme, "runs", *point) for point in points]
        if crossing is not None and crossing <= longest:
            panel.plot(
                crossing,
                node_cpu_ms(pair[0], crossing),
                "o",
                color="black",
                markersize=4,
                label=f"equal at {crossing:.1f}",
            )
        panel.set(
            xlim=(0, longest),
            title=f"{pair[0].security_bits}-bit security" if is_equally_strong(pair) else "",
        )
        panel.set_ylim(
            0, 1.7 * max(node_cpu_ms(cost, n) for cost in pair for n in (0, longest)) or 1
        )
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        panel.legend(loc="upper right", labelspacing=0.1, borderpad=0, handlelength=1.5)
    panels[0].figure.supxlabel("Relays on the route")
    gap = "\n" if len(panels) == 1 else " "  # One panel is not as high as the label is long.
    panels[0].figure.supylabel(f"CPU time per node{gap}and packet (ms)", ma="center")
    counts = setup.charged.groupby([setup.axis, "scheme"])["run"].nunique()
    crosses = f"; crosses: simulated, means of up to {counts.max()} runs" if len(counts) else ""
    stamp_setup(figure, setup, f"lines: Eq. 3{crosses}")
    return Plot(
        "CPU time per node over route length",
        "Eq. 3 shares one signing and n + 1 verifications among the n + 2 nodes of a route. The "
        "faster signer wins on short routes, and the faster verifier on long ones. As the "
        "study's Fig. 3.",
        figure,
        label_data(
            pd.DataFrame(
                rows, columns=["scheme", "source", "relays", "node_cpu_ms"]
            ).drop_duplicates(),
            setup,
        ),
    )


def plot_break_even(setup: Setup, pairs: Sequence[Pair], colours: Mapping[str, str]) -> Plot:
    figure, (panel,) = make_panels(1, 1, 2.4)
    crossings = [break_even_relays(*pair) for pair in pairs]
    heights = np.array([math.nan if crossing is None else crossing for crossing in crossings])
    top = 2.5 * max([4, *filter(None, crossings)])
    places = np.arange(len(pairs))
    panel.set_yscale("symlog", linthresh=1, linscale=0.4)
    panel.plot(places, heights, "o-", color="black")
    for place, pair, crossing in zip(places, pairs, crossings, strict=True):
        # The faster verifier wins above the crossing, or everywhere if there is none.
        above, below = sorted(pair, key=lambda cost: (cost.verify_ms, cost.sign_ms))
        for cost, start, end in ((below, 0, crossing or 0), (above, crossing or 0, top)):
            panel.bar(
                place,
                end - start,
                bottom=start,
                width=0.7,
                color=colours[cost.scheme],
                alpha=0.25,
                label=f"{shorten(cost.family)} is cheaper",
            )
        text = "never equal" if crossing is None else f"{crossing:.1f}"
        panel.annotate(
            text, (place, crossing or 0), (0, 7), textcoords="offset points", ha="center"
        )
    panel.set_xticks(
        places,
        [pair_label(pair) for pair in pairs],
        fontsize=SMALL_POINTS,
        rotation=0 if len(pairs) <= 4 else 90,
    )
    panel.set_yticks(
        [
            0,
            *(
                step * 10**power
                for power in range(7)
                for step in (1, 2, 5)
                if step * 10**power <= top
            ),
        ]
    )
    panel.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    panel.yaxis.set_minor_formatter(NullFormatter())
    panel.set(
        ylim=(0, top),
        xlabel="Schemes",
        ylabel="Relays (logarithmic above 1)",
    )
    panel.grid(axis="x", visible=False)
    handles, labels = panel.get_legend_handles_labels()
    add_legend(figure, list(dict(zip(labels, handles, strict=True)).values()))
    stamp(figure, f"Eq. 3 with the costs of {shorten(setup.device, 60)}")
    return Plot(
        "Break-even route length over key size",
        "The number of relays at which two schemes take the same CPU time, by Eq. 3. As the "
        "study's Fig. 4.",
        figure,
        pd.DataFrame(
            {
                "a": [a.scheme for a, _ in pairs],
                "b": [b.scheme for _, b in pairs],
                "relays": heights,
            }
        ).pipe(label_data, setup),
    )
