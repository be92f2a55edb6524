# SPDX-License-Identifier: GPL-2.0-only
"""Each scheme's runs, side by side."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from adhoc_charging.protocols import KEYED_HASHES, name_protocol
from adhoc_charging.report.figures.equation_3 import find_data_cpu_ms, predict_cpu_ms
from adhoc_charging.report.figures.style import (
    MARKERS,
    Plot,
    add_legend,
    count_runs,
    find_bars,
    label_data,
    make_panels,
    shorten,
    stamp_setup,
)
from adhoc_charging.results.intervals import COLUMNS, estimate, find_range
from adhoc_charging.results.setups import Setup


@dataclass(frozen=True)
class Metric:
    name: str
    column: str
    title: str
    axis_label: str
    caption: str
    scale: float = 1
    logarithmic: bool = True


METRICS = [
    Metric(
        "simulated-cpu",
        "cpu_ms_per_delivered",
        "Simulated CPU time",
        "CPU time of all nodes per delivered packet (ms)",
        "Unlike a price from route lengths, this includes the work spent on packets that were "
        "lost later.",
    ),
    Metric(
        "cpu-over-prediction",
        "cpu_over_prediction",
        "Simulation against Eq. 3",
        "Simulated CPU time over the prediction",
        "At 1 the simulation spends what Eq. 3 predicts for the routes of its delivered packets. "
        "Above 1 is the work on packets that were lost later.",
        1,
        False,
    ),
    Metric(
        "delivery",
        "useful_ratio",
        "Delivery",
        "Packets delivered (%)",
        "Voice counts only if it is in time, and TCP by its goodput's share of the offered rate.",
        100,
        False,
    ),
    Metric(
        "delay",
        "delay_p50_ms",
        "Delay",
        "Median delay of delivered packets (ms)",
        "Each run's median, as the mean over runs. Seconds of delay are spent waiting for a route, "
        "or in a saturated CPU's queue.",
    ),
]


def summarize(setup: Setup, metric: Metric) -> pd.DataFrame:
    # Uncharged runs beyond the charged ones' numbers would meet other networks.
    runs = setup.frame[setup.frame["run"].isin(setup.charged["run"])]
    absent = runs["protocol"].map(lambda name: "" if name == "none" else KEYED_HASHES)
    runs = runs.assign(scheme=runs["scheme"].fillna(absent))
    if metric.column not in runs:
        runs[metric.column] = find_data_cpu_ms(runs) / predict_cpu_ms(setup, runs)
    groups = runs.groupby([setup.axis, "protocol", "scheme"])[metric.column]
    possible = find_range(metric.column)
    rows = [
        (*keys, *estimate(values.astype(float), possible).list_figures(metric.scale))
        for keys, values in groups
    ]
    return pd.DataFrame(rows, columns=[setup.axis, "protocol", "scheme", *COLUMNS])


def format_value_axis(panel: Axes, metric: Metric, means: "pd.Series[float]") -> None:
    positive = means[means > 0]
    if metric.logarithmic and len(positive):
        low, high = positive.min() / 2, positive.max() * 2
        panel.set(xscale="log", xlim=(low, high))
        panel.xaxis.set_major_locator(
            LogLocator(subs=(1,) if high / low > 50 else (1, 3), numticks=12)
        )
        panel.xaxis.set_major_formatter(lambda x, _: f"{x / 1000:g}k" if x >= 1000 else f"{x:g}")
        panel.xaxis.set_minor_formatter(NullFormatter())
    elif metric.scale == 100:
        panel.set_xlim(0, 104)
    elif len(positive):
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set_xlim(0.9 * min(1, positive.min()), 1.15 * max(1, positive.max()))


def plot_metric(setup: Setup, metric: Metric, colours: Mapping[str, str]) -> Plot:
    data = summarize(setup, metric)
    data = data[(data["scheme"] != KEYED_HASHES) | (data["runs"] > 0)]  # Eq. 3 has none for them.
    by_strength = sorted(setup.costs, key=lambda cost: (cost.security_bits or 0, cost.scheme))
    names = [*(cost.scheme for cost in by_strength), KEYED_HASHES]
    schemes = [name for name in names if name in set(data["scheme"])]
    markers = dict(zip(sorted(set(data["protocol"]) - {"none"}), itertools.cycle(MARKERS)))
    hashing = set(data["protocol"][data["scheme"] == KEYED_HASHES])
    offsets = {
        name: min(0.32, 0.8 / len(names)) * (index - (len(names) - 1) / 2)
        for names in (hashing, markers.keys() - hashing)
        for index, name in enumerate(sorted(names))
    }
    fills = {name: "none" if index % 2 else "full" for index, name in enumerate(markers)}
    baseline = data[(data["protocol"] == "none") & (data["mean"] > 0)]

    figure, panels = make_panels(
        len(setup.sizes), 2, 0.5 + (0.2 + 0.05 * len(hashing)) * len(schemes), share=True
    )
    for panel, size in zip(panels, setup.sizes, strict=True):
        for row in data[(data[setup.axis] == size) & (data["protocol"] != "none")].to_dict(
            "records"
        ):
            protocol = row["protocol"]
            panel.errorbar(
                row["mean"],
                schemes.index(row["scheme"]) + offsets[protocol],
                xerr=find_bars(pd.DataFrame([row])),
                color=colours.get(row["scheme"], "black"),
                marker=markers[protocol],
                fillstyle=fills[protocol],
                markersize=4.5,
                linewidth=0.9,
            )
        for mean in baseline[baseline[setup.axis] == size]["mean"]:
            panel.axvline(mean, color="black", linestyle=":", linewidth=1)
        panel.set_title(setup.label(size))
        format_value_axis(panel, metric, data["mean"])
    panels[0].set_yticks(range(len(schemes)), [shorten(scheme, 26) for scheme in schemes])
    panels[0].set_ylim(len(schemes) - 0.5, -0.5)

    legend = [
        Line2D(
            [],
            [],
            color="black",
            linestyle="",
            marker=marker,
            fillstyle="none" if fills[name] == "none" else "full",
            markersize=4.5,
            label=name_protocol(name),
        )
        for name, marker in markers.items()
    ]
    if len(baseline):
        legend.append(
            Line2D([], [], color="black", linestyle=":", linewidth=1, label="No charging")
        )
    add_legend(figure, legend)
    panels[0].figure.supxlabel(metric.axis_label)
    counts = list(data[data["protocol"] != "none"]["runs"])
    stamp_setup(figure, setup, count_runs(counts))
    return Plot(
        metric.title,
        metric.caption,
        figure,
        label_data(data.assign(unit=metric.axis_label.partition(" (")[2][:-1] or "ratio"), setup),
    )
