# SPDX-License-Identifier: GPL-2.0-only
"""Where the network's CPU time and the mean of Eq. 3 agree on the cheaper scheme, and where not."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from adhoc_charging.costs import Pair
from adhoc_charging.estimate.routes import Prediction, RouteModel
from adhoc_charging.questions.networks import find_network
from adhoc_charging.report.figures.equation_3 import find_level
from adhoc_charging.report.figures.style import (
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
from adhoc_charging.results.setups import Setup, find_route_shares

METRICS = {"network_ms": ("Network CPU", "o", "full"), "node_ms": ("Mean of Eq. 3", "s", "none")}


def predict_pairs(setup: Setup, pairs: Sequence[Pair]) -> dict[Pair, list[list[Prediction]]]:
    """For each pair and size of network, both schemes on the routes of each run."""
    networks = [find_network(setup, size, None) for size in setup.sizes]
    models = [
        RouteModel(n.devices[0].table, find_route_shares(n.runs), n.conditions) for n in networks
    ]
    level = find_level(networks[0])
    return {
        pair: [[model.predict(cost, level) for cost in pair] for model in models] for pair in pairs
    }


def plot_two_metrics(setup: Setup, pairs: Sequence[Pair], colours: Mapping[str, str]) -> Plot:
    figure, panels = make_panels(len(pairs), 2, 1.4)
    places = np.arange(len(setup.sizes))
    rows = []
    for panel, (pair, predictions) in zip(panels, predict_pairs(setup, pairs).items(), strict=True):
        a, b = (cost.scheme for cost in pair)
        for nudge, (metric, (name, marker, fill)) in zip((-0.1, 0.1), METRICS.items(), strict=True):
            ratios = [
                estimate(
                    getattr(second, metric) / getattr(first, metric), NOT_NEGATIVE
                ).list_figures()
                for first, second in predictions
            ]
            rows += [(size, a, b, name, *r) for size, r in zip(setup.sizes, ratios, strict=True)]
            shown = pd.DataFrame(ratios, columns=COLUMNS)
            panel.errorbar(
                places + nudge,
                shown["mean"],
                find_bars(shown),
                color="black",
                marker=marker,
                fillstyle=fill,
                markersize=4,
                linewidth=0.8,
                label=name,
            )
        top = 1.1 * max(panel.get_ylim()[1], 1.2)
        panel.axhspan(0, 1, color=colours[b], alpha=0.15, linewidth=0)
        panel.axhspan(1, top, color=colours[a], alpha=0.15, linewidth=0)
        panel.set(
            ylim=(0, top),
            xlim=(-0.5, len(places) - 0.5),
            title=(" / " if len(a + b) <= 22 else " /\n").join([fold(b, 22), fold(a, 22)]),
        )
        panel.set_xticks(places, [f"{size:g}" for size in setup.sizes])
    add_legend(figure)
    panels[0].figure.supxlabel(setup.axis_label)
    panels[0].figure.supylabel("Ratio of CPU times")
    data = pd.DataFrame(rows, columns=[setup.axis, "a", "b", "metric", *COLUMNS]).assign(
        unit="b over a"
    )
    stamp_setup(figure, setup, count_runs(list(data["runs"])))
    return Plot(
        "Two ways to count",
        "The slower signer's CPU time over the faster signer's, on the routes of delivered "
        "packets. Below 1 the slower signer is cheaper. Network CPU adds up all nodes of a "
        "route, which is what batteries feel. Eq. 3 divides that by the route's nodes, and so "
        "gives long routes less weight.",
        figure,
        label_data(data, setup),
    )
