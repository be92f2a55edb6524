# SPDX-License-Identifier: GPL-2.0-only
"""Where the network's CPU time and the mean of Eq. 3 agree on the cheaper scheme, and where not."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from adhoc_charging.advice.verdicts import Verdict
from adhoc_charging.report.style import Plot, count_runs, label_data, make_panels, shorten, stamp
from adhoc_charging.results.intervals import estimate
from adhoc_charging.results.setups import Setup

METRICS = {"network_ms": ("Network CPU", "o", "full"), "node_ms": ("Mean of Eq. 3", "s", "none")}


def plot_two_metrics(setup: Setup, verdicts: Sequence[Verdict], colours: Mapping[str, str]) -> Plot:
    count = len(verdicts) // len(setup.sizes)
    figure, panels = make_panels(count, 3, 2.0)
    places = np.arange(len(setup.sizes))
    rows = []
    for index, panel in enumerate(panels):
        a, b = (price.cost.scheme for price in verdicts[index].prices)
        for nudge, (metric, (name, marker, fill)) in zip((-0.1, 0.1), METRICS.items(), strict=True):
            ratios = [
                estimate(getattr(v.prices[1], metric) / getattr(v.prices[0], metric))
                for v in verdicts[index::count]
            ]
            rows += [
                (size, a, b, name, *ratio) for size, ratio in zip(setup.sizes, ratios, strict=True)
            ]
            panel.errorbar(
                places + nudge,
                [r.mean for r in ratios],
                [r.ci95 for r in ratios],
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
            title=f"{shorten(b, 14)} / {shorten(a, 14)}",
        )
        panel.set_xticks(places, [f"{size:g}" for size in setup.sizes])
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="upper left",
        ncols=2,
        fontsize=8,
        borderaxespad=0,
    )
    figure.supxlabel(setup.axis_label, fontsize=9)
    figure.supylabel("Ratio of CPU times", fontsize=9)
    data = pd.DataFrame(rows, columns=[setup.axis, "a", "b", "metric", "b_over_a", "ci95", "runs"])
    stamp(
        figure,
        f"{shorten(setup.get('device'), 16)}; {setup.models}; {count_runs(list(data['runs']))}",
    )
    return Plot(
        "Two ways to count",
        "The slower signer's CPU time over the faster signer's, on the routes of delivered "
        "packets. Below 1 the slower signer is cheaper. Network CPU adds up all nodes of a "
        "route, which is what batteries feel. Eq. 3 divides that by the route's nodes, and so "
        "gives long routes less weight.",
        figure,
        label_data(data, setup),
    )
