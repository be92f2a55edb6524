# SPDX-License-Identifier: GPL-2.0-only
"""The protocols side by side, and what each changes against no charging."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.ticker import MaxNLocator

from adhoc_charging.protocols import KEYED_HASHES, name_protocol
from adhoc_charging.report.figures.curves import describe_setting, scale_data
from adhoc_charging.report.figures.style import (
    MARKERS,
    PROTOCOL_COLOURS,
    Plot,
    add_legend,
    count_runs,
    find_bars,
    fold,
    label_data,
    make_panels,
    shorten,
    stamp,
    stamp_setup,
)
from adhoc_charging.results.curves import Curves
from adhoc_charging.results.intervals import COLUMNS, estimate
from adhoc_charging.results.measures import TRANSMIT_WATTS
from adhoc_charging.results.setups import Setup

COMPARED = ("delivery", "delay", "overhead", "cpu")
METRICS = {
    "delivery": "Delivered\n(points)",
    "delay": "Median delay\n(ms)",
    "bytes": "Bytes on air per\npacket sent",
    "energy": "Energy per\npacket sent (mJ)",
}


def can_pair(setup: Setup) -> bool:
    return bool((setup.frame["protocol"] == "none").any())


def knows_cpu_energy(setup: Setup) -> bool:
    return "cpu_j" in setup.frame and bool(setup.frame["cpu_j"].notna().all())


def measure(setup: Setup) -> pd.DataFrame:
    runs = setup.frame
    radio_j = runs["transmit_w"] * runs["transmit_s"] if "transmit_s" in runs else float("nan")
    joules = radio_j + (runs["cpu_j"].astype(float) if knows_cpu_energy(setup) else 0)
    return runs[[setup.axis, "protocol", "scheme", "run"]].assign(
        delivery=100 * runs["useful_ratio"],
        delay=runs["delay_p50_ms"].astype(float),
        bytes=(runs["data_bytes_on_air"] + runs["other_bytes_on_air"]) / runs["sent"],
        energy=1000 * joules / runs["sent"],
    )


def list_differences(setup: Setup, protocol: str, baseline: str) -> pd.DataFrame:
    runs = measure(setup)
    own, theirs = (runs[runs["protocol"] == name] for name in (protocol, baseline))
    both_sign = baseline != "none" and all(part["scheme"].notna().all() for part in (own, theirs))
    pairs = own.merge(
        theirs, on=[setup.axis, "run", *["scheme"] * both_sign], suffixes=("", "_base")
    )
    if not both_sign:
        pairs["scheme"] = pairs["scheme"].fillna(pairs["scheme_base"]).fillna(KEYED_HASHES)
    rows = [
        (
            size,
            scheme,
            protocol,
            baseline,
            metric,
            *estimate(group[metric] - group[f"{metric}_base"]).list_figures(),
            METRICS[metric].replace("\n", " "),
        )
        for (size, scheme), group in pairs.groupby([setup.axis, "scheme"])
        for metric in METRICS
    ]
    return pd.DataFrame(
        rows, columns=[setup.axis, "scheme", "protocol", "minus", "metric", *COLUMNS, "unit"]
    )


def describe_energy(setup: Setup) -> str:
    radio = f"Energy is the radios' time on air at {setup.number('transmit_w', TRANSMIT_WATTS):g} W"
    if not knows_cpu_energy(setup):
        return f"{radio}. The table has none for the CPUs; --cpu-power-mw would add theirs."
    is_derived = setup.frame["cpu_j_is_derived"].any()
    basis = "derived from time and --cpu-power-mw" if is_derived else "from the table"
    return f"{radio}, and the CPUs' work, {basis}."


def plot_protocols(setup: Setup, colours: Mapping[str, str]) -> Plot:
    names = sorted(setup.charged["protocol"].unique())
    data = pd.concat([list_differences(setup, name, "none") for name in names])
    schemes = [*setup.choose_examples(2), KEYED_HASHES]
    ran = set(zip(data["scheme"], data["protocol"], strict=True))
    series = [(s, p) for s, p in itertools.product(schemes, enumerate(names)) if (s, p[1]) in ran]
    figure, panels = make_panels(len(METRICS), 2, 0.9 + 0.08 * len(series) * len(setup.sizes))
    for panel, (metric, title) in zip(panels, METRICS.items(), strict=True):
        for index, (scheme, (number, name)) in enumerate(series):
            rows = data[
                (data["metric"] == metric) & (data["scheme"] == scheme) & (data["protocol"] == name)
            ]
            places = [
                setup.sizes.index(size) + 0.7 * ((index + 0.5) / len(series) - 0.5)
                for size in rows[setup.axis]
            ]
            panel.errorbar(
                rows["mean"].astype(float),
                places,
                xerr=find_bars(rows),
                linestyle="",
                color=colours.get(scheme, "black"),
                marker=MARKERS[number % len(MARKERS)],
                fillstyle="none" if number % 2 else "full",
                markersize=4.5,
                linewidth=0.9,
                label=f"{name_protocol(name)}, {fold(scheme, 14)}",
            )
        panel.axvline(0, color="black", linewidth=0.8)
        panel.set(
            xlabel=title.replace("Energy", "Energy" if knows_cpu_energy(setup) else "Radio energy"),
            ylim=(len(setup.sizes) - 0.5, -0.5),
        )
        panel.set_yticks(
            range(len(setup.sizes)),
            [setup.label(size) if panel in panels[::2] else "" for size in setup.sizes],
        )
        panel.xaxis.set_major_locator(MaxNLocator(3))
    add_legend(figure)
    stamp_setup(figure, setup, "minus the run without charging", count_runs(list(data["runs"])))
    return Plot(
        "What charging changes",
        f"Each run minus the uncharged run of the same number. {describe_energy(setup)} The CSV "
        "file has every scheme.",
        figure,
        label_data(data, setup),
    )


def plot_comparison(metrics: Sequence[Curves]) -> Plot:
    names = list(dict.fromkeys(name for curves in metrics for name in curves.data["protocol"]))
    figure, panels = make_panels(len(metrics), 2, 0.6 + 0.16 * len(names))
    for panel, curves in zip(panels, metrics, strict=True):
        rows = scale_data(curves)
        panel.barh(
            rows["protocol"].map(names.index),
            rows["mean"].astype(float),
            xerr=find_bars(rows),
            color=[PROTOCOL_COLOURS.get(name, "#56B4E9") for name in rows["protocol"]],
            error_kw={"linewidth": 0.8, "capsize": 2},
        )
        labels = [shorten(name_protocol(name), 16) * (panel in panels[::2]) for name in names]
        panel.set_yticks(range(len(names)), labels)
        panel.set(xlabel=textwrap.fill(curves.metric.label, 21), ylim=(len(names) - 0.5, -0.5))
        panel.xaxis.set_major_locator(MaxNLocator(3))
        panel.grid(axis="y", visible=False)
    stamp(figure, describe_setting(metrics[0]))
    return Plot("The protocols", "", figure, pd.concat(map(scale_data, metrics)))
