# SPDX-License-Identifier: GPL-2.0-only
"""Who earns and who pays."""

import itertools

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from adhoc_charging.pricing.economy import FIFTHS, is_by_node, split_by_place
from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.figures.style import (
    MARKERS,
    PROTOCOL_COLOURS,
    Plot,
    add_legend,
    count_runs,
    find_bars,
    label_data,
    make_panels,
    shorten,
    stamp_setup,
)
from adhoc_charging.results.intervals import COLUMNS, estimate
from adhoc_charging.results.measures import ACCOUNTS, Accounts
from adhoc_charging.results.setups import (
    Setup,
)


def example_runs(setup: Setup) -> pd.DataFrame:
    schemes = setup.charged["scheme"]
    return setup.charged[schemes.isna() | schemes.isin(setup.choose_examples(1))]


def group_balances(accounts: Accounts, by_node: bool) -> list[float]:
    return [accounts.balances[nodes].mean() for nodes in split_by_place(accounts, by_node)]


def plot_balances(setup: Setup) -> Plot:
    runs, by_node = example_runs(setup), is_by_node(setup.charged)
    names = sorted(runs["protocol"].unique())
    figure, panels = make_panels(len(setup.sizes), 2, 1.5, share=True)
    rows = []
    for panel, size in zip(panels, setup.sizes, strict=True):
        for index, (name, marker) in enumerate(zip(names, itertools.cycle(MARKERS))):
            chosen = runs[(runs[setup.axis] == size) & (runs["protocol"] == name)]
            table = pd.DataFrame(
                [group_balances(accounts, by_node) for accounts in chosen[ACCOUNTS]]
            )
            means = [estimate(table[group]).list_figures(1e-3) for group in table.columns]
            groups = np.arange(len(means)) + (0 if by_node else 1)
            rows += [(size, name, group, *mean) for group, mean in zip(groups, means, strict=True)]
            shown = pd.DataFrame(means, columns=COLUMNS)
            panel.errorbar(
                groups + 0.16 * (index - (len(names) - 1) / 2),
                shown["mean"],
                find_bars(shown),
                color=PROTOCOL_COLOURS.get(name, "black"),
                marker=marker,
                markersize=4,
                linewidth=1,
                label=name_protocol(name),
            )
        panel.axhline(0, color="black", linewidth=0.8)
        panel.set_title(setup.label(size))
        panel.xaxis.set_major_locator(MaxNLocator(len(FIFTHS) + 1, integer=True))
    add_legend(figure)
    panels[0].figure.supxlabel(
        "Node" if by_node else "Fifth of the nodes, from the middle (1) to the edge (5)"
    )
    panels[0].figure.supylabel("Balance (1000 credits)")
    data = pd.DataFrame(
        rows,
        columns=[setup.axis, "protocol", "node" if by_node else "fifth", *COLUMNS],
    ).assign(unit="1000 credits")
    schemes = map(shorten, runs["scheme"].dropna()[:1])
    stamp_setup(figure, setup, *schemes, count_runs(list(data["runs"])))
    return Plot(
        "Who earns and who pays",
        "The change of the accounts over a run."
        + (
            ""
            if by_node
            else " A node's place is taken to be halfway between where it starts and ends."
        ),
        figure,
        label_data(data, setup),
    )
