# SPDX-License-Identifier: GPL-2.0-only
"""How many senders of broadcasts a CPU can follow."""

import itertools
from collections.abc import Mapping

import numpy as np
import pandas as pd

from adhoc_charging.costs import Cost, find_cost
from adhoc_charging.estimate.broadcasts import count_checks, find_load, find_max_checks
from adhoc_charging.questions.networks import find_network
from adhoc_charging.report.figures.curves import LINE_STYLES
from adhoc_charging.report.figures.style import (
    MARKERS,
    Plot,
    add_legend,
    count_runs,
    find_bars,
    fold,
    label_data,
    make_panels,
    stamp_setup,
)
from adhoc_charging.results.intervals import COLUMNS, NOT_NEGATIVE, estimate
from adhoc_charging.results.setups import Setup

MAX_SCHEMES = 8


def plot_density(setup: Setup, colours: Mapping[str, str]) -> Plot:
    """The lines are for the largest network, since duplicates grow with it."""
    network = find_network(setup, setup.sizes[-1], None)
    own, simulated = network.conditions, set(setup.signed["scheme"])
    checks = count_checks(network.runs, own)

    def find_limit(cost: Cost) -> float:
        return find_max_checks(cost, own) / checks

    limits = {
        cost.scheme: min((find_cost(d.table, cost.scheme) for d in network.devices), key=find_limit)
        for cost in sorted(network.costs, key=lambda c: c.scheme not in simulated)[:MAX_SCHEMES]
    }
    here = setup.frame.groupby(setup.axis)["broadcast_senders"].mean()
    furthest = max(10 * here.max(), *(min(2 * find_limit(c), 1e6) for c in limits.values()))
    senders = np.geomspace(min(1, here.min() or 1), furthest, 60)
    figure, (panel,) = make_panels(1, 1, 2.2)
    rows: list[tuple[object, ...]] = []
    used: list[str] = []
    for (scheme, slowest), marker in zip(limits.items(), itertools.cycle(MARKERS)):
        colour = colours[scheme]
        loads = [100 * find_load(slowest, own, checks * count) for count in senders]
        style = LINE_STYLES[used.count(colour) % len(LINE_STYLES)]
        used.append(colour)
        panel.plot(senders, loads, color=colour, linestyle=style, linewidth=1)
        runs = setup.signed[setup.signed["scheme"] == scheme].groupby(setup.axis)
        points = [
            (here[size], estimate(group["broadcast_cpu_load_mean"], NOT_NEGATIVE).list_figures(100))
            for size, group in runs
        ] * (len(setup.devices) == 1)
        for x, load in points:
            bars = find_bars(pd.DataFrame([load], columns=COLUMNS))
            panel.errorbar(x, load[0], bars, color=colour, marker=marker, markersize=4)
        panel.plot(
            [],
            [],
            color=colour,
            linestyle=style,
            linewidth=1,
            markersize=4,
            marker=marker if points else "",
            label=fold(scheme, 14),
        )
        limit = find_limit(slowest)
        rows += [(scheme, limit, "runs", x, *load) for x, load in points]
        rows += [(scheme, limit, "formula", *point) for point in zip(senders, loads, strict=True)]
    panel.axhline(100, color="black", linewidth=0.8)
    panel.set(xscale="log", yscale="log", xlim=(senders[0], senders[-1]))
    panel.set(
        ylim=(panel.get_ylim()[0], 300), xlabel="Senders that a node follows", ylabel="CPU load (%)"
    )
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter(lambda value, _: f"{value:g}")
    add_legend(figure)
    counts = setup.signed.groupby([setup.axis, "scheme"]).size()
    stamp_setup(
        figure,
        setup,
        f"{own.rate:g} messages a second from each",
        count_runs(list(counts)) if len(counts) and len(setup.devices) == 1 else "",
    )
    columns = ["scheme", "max_senders", "source", "senders", *COLUMNS]
    return Plot(
        "Where a CPU falls behind",
        "Each line is the load of the slowest device at a node that sends too, and it can no "
        "longer keep up where that passes 100%. Where all nodes are alike, the points are the "
        "simulated mean. They lie below the line when messages collide, or not every node sends. "
        f"The channel may fill first. At most {MAX_SCHEMES} schemes are shown, the simulated "
        "first.",
        figure,
        label_data(
            pd.DataFrame(
                [dict(zip(columns, row, strict=False)) for row in rows], columns=columns
            ).assign(unit="% of a CPU"),
            setup,
        ),
    )
