# SPDX-License-Identifier: GPL-2.0-only
"""The report's figures of what was swept: one for each metric and option."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd

from adhoc_charging.protocols import ALL_PRICES
from adhoc_charging.report.figures.curves import MAX_LINES, describe_setting, name_line, plot_curves
from adhoc_charging.report.figures.style import SMALL_POINTS, Plot, add_legend, make_panels, stamp
from adhoc_charging.results.curves import CANDIDATE, METRICS, Curves, Metric, list_swept, summarize
from adhoc_charging.results.intervals import show_digits
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import is_signed, show_value, spell_out_settings

PRICE_OPTIONS = {*ALL_PRICES, "opening_balance", "credit_limit"}
READABLE_LINES = 6
MAX_BARS = 24

CAPTIONS = {
    "delivery": "The share of the packets that arrived: for voice in time, and for TCP the "
    "goodput's share of the offered rate. For broadcasts, the share "
    "of the receptions that were due.",
    "delay": "Each run's median, as the mean over runs.",
    "cpu": "All nodes together, with the work on packets that were lost later.",
    "airtime": "How long all radios sent, with routing, acknowledgements and retries.",
    "energy": "The CPUs' work, and the radios' sending.",
    "overhead": "The headers and the signature that travel with a packet, from IP upwards.",
    "routing": "All nodes' work on signed route requests and replies.",
    "load": "The share of the traffic's time for which the busiest CPU worked.",
    "operator": "What the operator keeps in a run. Below zero it pays out more than it takes.",
}
WITH_UNCHARGED = ("delivery", "delay", "airtime", "overhead")
PARTS = {
    "cpu": ("On a CPU", "#0072B2"),
    "cpu_wait": ("Waiting for a CPU", "#56B4E9"),
    "network": ("In the network", "#E69F00"),
}


def list_axes(runs: Runs) -> list[str]:
    """The swept options, prices and long lists first. The scheme counts only if it is alone."""
    frame = spell_out_settings(runs)
    swept = list_swept(frame, runs.settings)
    options = [name for name in swept if name not in CANDIDATE] or swept[:1]
    return sorted(options, key=lambda name: (name not in PRICE_OPTIONS, -frame[name].nunique()))


def choose_lines(runs: Runs, x: str) -> tuple[pd.DataFrame, list[str]]:
    """Other swept options get lines while these stay readable, and then their commonest value."""
    frame = spell_out_settings(runs)
    frame = frame if x == "scheme" else frame[frame[x].notna()]
    by: list[str] = []
    charged = frame[is_signed(frame)]
    others = [name for name in list_swept(frame, runs.settings) if name != x]
    for name in sorted(others, key=lambda name: name != "scheme"):
        if name == "protocol" and charged[name].nunique() < 2 and "scheme" in (x, *by):
            continue  # The uncharged runs stand apart by having no scheme.
        count = len(frame[[*by, name]].drop_duplicates())
        if count <= (MAX_LINES if name == "scheme" else READABLE_LINES):
            by.append(name)
        else:
            is_free = frame[name].isna() | (~is_signed(frame) & (name == "protocol"))
            frame = frame[is_free | (frame[name] == frame[name][~is_free].mode().iloc[0])]
    if frame["protocol"].nunique() > 1 and not {"scheme", "protocol"} & {x, *by}:
        by.append("protocol")
    return frame, by


def name_file(slug: str, curves: Curves) -> str:
    where = [
        f"{name}-{show_value(value)}" for name, value in curves.chosen.items() if name != "protocol"
    ]
    stem = "-".join([slug, "by", curves.x, *["at"] * bool(where), *where])
    return re.sub(r"[^a-z0-9.]+", "-", stem.lower())[:120]


def plot_delay_parts(parts: dict[str, Curves]) -> Plot:
    first = parts["cpu"]
    keys = [first.x, *first.by]
    data = pd.concat({name: c.data.set_index(keys)["mean"] for name, c in parts.items()}, axis=1)
    shown = data.reset_index().iloc[:MAX_BARS]
    figure, (panel,) = make_panels(1, 1, 0.5 + 0.17 * len(shown))
    ends = pd.Series(0.0, shown.index)
    for name, (label, colour) in PARTS.items():
        panel.barh(shown.index, shown[name], left=ends, color=colour, label=label)
        ends = ends + shown[name]
    for place, (end, waited) in enumerate(zip(ends, shown["route_wait"], strict=True)):
        text = f" + {show_digits(waited, 2)}" if waited else ""
        panel.text(end, place, text, va="center", size=SMALL_POINTS)
    names = [
        name_line(keys, values, is_charged=first.is_charged).removeprefix("radius ")
        for values in shown[keys].itertuples(index=False)
    ]
    panel.set_yticks(shown.index, names, fontsize=SMALL_POINTS)
    panel.set(xlim=(0, 1.35 * ends.max() or 1), ylim=(len(shown) - 0.4, -0.6))
    waits = "; after the +, the wait for a route" * bool(shown["route_wait"].any())
    panel.figure.supxlabel(f"Mean delay (ms){waits}")
    panel.grid(axis="y", visible=False)
    add_legend(figure)
    stamp(figure, describe_setting(first).removesuffix(", 95% intervals"))
    more = f" The CSV file has all {len(data)} bars." if len(data) > MAX_BARS else ""
    return Plot(
        "The parts of the delay",
        "The wait for a route is given as a number, because in a split network it would hide the "
        f"rest.{more}",
        figure,
        data.add_suffix("_ms").reset_index(),
    )


def list_swept_figures(runs: Runs, x: str) -> dict[str, Callable[[], Plot]]:
    frame, by = choose_lines(runs, x)
    charged = frame[is_signed(frame)]
    figures: dict[str, Callable[[], Plot]] = {}
    slugs = (
        ["operator", "delivery"] if x in PRICE_OPTIONS else [s for s in CAPTIONS if s != "operator"]
    )
    for slug in slugs:
        metric, part = METRICS[slug], frame if slug in WITH_UNCHARGED else charged
        signs_no_data = slug == "cpu" and "route_signs" in part and not part[metric.column].any()
        if metric.column in part and part[metric.column].notna().any() and not signs_no_data:
            curves = summarize(runs, part, x, metric, by)
            figures[name_file(slug, curves)] = partial(plot_curves, curves, CAPTIONS[slug])
    if x not in PRICE_OPTIONS and "delay_cpu_ms" in frame and frame["delay_cpu_ms"].notna().any():
        columns = {name: Metric(f"delay_{name}_ms", name) for name in ("route_wait", *PARTS)}
        parts = {name: summarize(runs, frame, x, metric, by) for name, metric in columns.items()}
        figures[name_file("delay-parts", parts["cpu"])] = partial(plot_delay_parts, parts)
    return figures
