# SPDX-License-Identifier: GPL-2.0-only
"""Drawing and saving a metric against an option."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator

from adhoc_charging.columns import Table
from adhoc_charging.costs import signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.files import format_csv, write_atomically
from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.figures.style import (
    FAMILY_COLOURS,
    MARKERS,
    OTHER_COLOURS,
    PROTOCOL_COLOURS,
    SMALL_POINTS,
    Plot,
    add_legend,
    count_runs,
    find_bars,
    fold,
    make_panels,
    render,
    scheme_colours,
    shorten,
    stamp,
    styled,
)
from adhoc_charging.report.latex import to_latex
from adhoc_charging.results.curves import ACCOUNT, METRICS, Curves
from adhoc_charging.results.intervals import Estimate, find_range, show_digits
from adhoc_charging.results.paired_options import OFFERED_LOAD, split_pair
from adhoc_charging.results.profiles import DELAY, TIME
from adhoc_charging.results.setups import label_value, show_value
from adhoc_charging.toolchain.outlines import find_options
from adhoc_charging.toolchain.programs import BROADCASTS, SCENARIOS, Json

MAX_LINES = 12
MAX_TICKS = 9
WIDE_RANGE = 30
"""Values that span more than this factor get a logarithmic axis."""
PICTURES = (".pdf", ".png", ".svg")
LINE_STYLES = ("-", "--", ":", "-.")

AXIS_LABELS = {
    "sign_every": "l (the sender signs every l-th packet)",
    "speed": "Least and greatest speed (m/s)",
    OFFERED_LOAD: "Offered load (kb/s)",
    TIME: "Time since the traffic started (s)",
    DELAY: "Delay (ms)",
}
DESCRIBED = (
    "device",
    "device_mix",
    "protocol",
    "scheme",
    "sign_every",
    "nodes",
    "relays",
    "radius",
    "traffic",
    "radio",
    "routing",
    "sign_routing",
)
"""The settings that every figure names, besides those that were swept."""


def name_setting(name: str, value: object) -> str:
    text = shorten(label_value(name, value))
    if name == "protocol" or (text == "none" and name in ("scheme", "sign_every", "signing")):
        return name_protocol(text)
    forms = {
        "sign_every": "l = {}",
        "nodes": "{} nodes",
        "radius": "radius {} m",
        "radio": "{} radio",
        "routing": "{} routing",
        "series": "intervals of {} s",
    }
    plain = (
        "{}" if name in ("device", "scheme", "traffic", ACCOUNT) else name.replace("_", " ") + " {}"
    )
    return forms.get(name, plain).replace("{}", text)


def name_line(names: list[str], values: tuple[object, ...], *, is_charged: bool = True) -> str:
    """Where no run is charged, those without a scheme lack only the signatures."""
    parts = (
        "Unsigned"
        if (name, value) == ("scheme", "none") and not is_charged
        else name_setting(name, value)
        for name, value in zip(names, values, strict=True)
    )
    return ", ".join(dict.fromkeys(parts))


def state_tied(curves: Curves) -> str:
    return f"also varying: {', '.join(curves.tied)}".replace("_", " ") if curves.tied else ""


def list_cautions(curves: Curves) -> list[str]:
    cautions = [f"The points differ in {', '.join(curves.tied)} too."] if curves.tied else []
    if not curves.is_profile and (curves.data.groupby(curves.x)["runs"].nunique() > 1).any():
        cautions.append("Some lines have fewer runs than others, and so have met other networks.")
    return cautions


def describe_setting(curves: Curves) -> str:
    names = dict.fromkeys([*DESCRIBED, *curves.chosen, *["series"] * (curves.x == TIME)])
    usual: Json = {"device_mix": "none", "sign_routing": "none"}
    if curves.fixed.get("traffic") in BROADCASTS:
        usual |= {"protocol": "none", "sign_every": 1, "routing": "source"}
    parts = [
        name_setting(name, curves.fixed[name])
        for name in names
        if name in curves.fixed and (name in curves.chosen or curves.fixed[name] != usual.get(name))
    ]
    return "; ".join(
        filter(None, [", ".join(parts), state_tied(curves), count_runs(list(curves.data["runs"]))])
    )


def label_option(curves: Curves) -> str:
    if curves.x in AXIS_LABELS:
        return AXIS_LABELS[curves.x]
    if shares := curves.cheat_shares:
        is_adjective = shares[0] in ("selfish", "rational")
        return (
            f"{shares[0].capitalize()} nodes (%)"
            if is_adjective
            else f"Nodes that play {shorten(shares[0])} (%)"
        )
    scenario = curves.fixed.get("scenario")
    unit = find_options(scenario).get(curves.x, {}).get("unit") if scenario in SCENARIOS else None
    name = curves.x if "::" in curves.x else curves.x.replace("_", " ").capitalize()
    return shorten(name, 44) + (f" ({unit})" if unit else "")


def name_figure(curves: Curves) -> str:
    option = "l" if curves.x == "sign_every" else curves.x.replace("_", " ")
    return f"{curves.metric.label.partition(' (')[0]} against {option}"


def format_x_axis(panel: Axes, option: str, values: list[object]) -> dict[object, float]:
    """Return each value's place."""
    numbers = pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(dtype=float)
    if np.isnan(numbers).any() or any(isinstance(value, bool | np.bool_) for value in values):
        name = name_setting if option == "protocol" else label_value
        texts = [fold(name(option, value), 18) for value in values]
        is_tight = sum(map(len, texts)) > 36 or len(texts) * max(map(len, texts)) > 48
        panel.set_xticks(
            range(len(values)), texts, rotation=35 * is_tight, ha="right" if is_tight else "center"
        )
        panel.set_xlim(-0.5, len(values) - 0.5)
        return {value: index for index, value in enumerate(values)}
    steps = np.diff(np.sort(numbers))
    if 0 < 10 * numbers.min() < numbers.max() and steps.max() > 3 * steps.min():
        panel.set_xscale("log")
        panel.xaxis.set_minor_locator(NullLocator())
        panel.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
    if len(values) <= MAX_TICKS:
        panel.set_xticks(
            numbers, [show_digits(number, 3 if option == OFFERED_LOAD else 6) for number in numbers]
        )
    return dict(zip(values, numbers, strict=True))


def format_y_axis(panel: Axes, curves: Curves) -> None:
    means = curves.data["mean"] * curves.metric.scale
    if curves.metric == METRICS["fairness"]:
        panel.set_ylim(0, 1.01)
    elif curves.metric.scale == 100:
        panel.set_ylim(max(0, panel.get_ylim()[0] - 1), 101)
    elif means.min() > 0 and means.max() > WIDE_RANGE * means.min():
        panel.set(yscale="log", ylim=(means.min() / 2, means.max() * 2))
        panel.yaxis.set_major_locator(
            LogLocator(subs=(1, 3) if means.max() < 1000 * means.min() else (1,))
        )
        panel.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:g}"))
        panel.yaxis.set_minor_formatter(NullFormatter())
    elif means.min() >= 0 and curves.metric != METRICS["operator"]:
        panel.set_ylim(0, 1.05 * panel.get_ylim()[1])
    else:
        panel.axhline(0, color="black", linewidth=0.8)


def scale_data(curves: Curves) -> pd.DataFrame:
    """In the unit of the figure."""
    scaled = {name: curves.metric.scale * curves.data[name] for name in ("mean", "low", "high")}
    quantity, _, unit = curves.metric.label.removesuffix(")").partition(" (")
    return curves.data.assign(**scaled, quantity=quantity, unit=unit)


def place_points(panel: Axes, curves: Curves) -> tuple["pd.Series[float]", bool]:
    """Set up the x axis. Return each row's place on it, and whether those are categories."""
    values = curves.data[curves.x]
    if curves.is_profile:
        if curves.x == DELAY and 0 < WIDE_RANGE * values.min() < values.max():
            panel.set_xscale("log")
            panel.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
            panel.xaxis.set_minor_formatter(NullFormatter())
        return values, False
    speeds = {value: split_pair("speed", value) for value in values if curves.x == "speed"}
    middles = {value: sum(pair) / 2 for value, pair in speeds.items() if pair}
    if speeds and len(set(middles.values())) == len(speeds) <= MAX_TICKS:
        panel.set_xticks(list(middles.values()), list(middles))
        return values.map(middles), False
    values = values.map(shares[1]) if (shares := curves.cheat_shares) else values
    places = format_x_axis(panel, curves.x, list(values.drop_duplicates()))
    return values.map(places), not pd.api.types.is_numeric_dtype(values) or values.dtype == bool


def draw_curves(curves: Curves, panel: Axes) -> list[Artist]:
    """Return what the legend shows."""
    places, is_categorical = place_points(panel, curves)
    data = scale_data(curves).assign(place=places)
    lines = list(data.groupby(curves.by, sort=False)) if curves.by else [((), data)]
    if len(lines) > MAX_LINES:
        raise UserError(
            f"{len(lines)} lines are more than the {MAX_LINES} that a figure can show; narrow "
            "them with --where, or write a .csv"
        )
    of_scheme = scheme_colours(signature_costs(curves.table))
    palette = itertools.cycle([*FAMILY_COLOURS.values(), *OTHER_COLOURS[:-1]])
    used: list[str] = []
    handles: list[Artist] = []
    for index, (values, rows) in enumerate(lines):
        named = dict(zip(curves.by, values, strict=True))
        colour = (
            PROTOCOL_COLOURS["none"]
            if named.get("scheme", named.get("protocol")) == "none"
            else of_scheme.get(str(named.get("scheme")))
            or PROTOCOL_COLOURS.get(str(named.get("protocol")))
            or next(palette)
        )
        nudge = 0.4 * ((index + 0.5) / len(lines) - 0.5) * is_categorical
        rows = rows.assign(place=rows["place"] + nudge).sort_values("place")
        is_dense = curves.x == DELAY or (curves.is_profile and len(rows) > MAX_TICKS)
        step = "post" if curves.x == DELAY else None
        drawn = panel.errorbar(
            rows["place"],
            rows["mean"],
            None if is_dense else find_bars(rows),
            color=colour,
            marker=MARKERS[index % len(MARKERS)],
            markevery=(0.03 * index, 0.25) if is_dense else None,
            linestyle="" if is_categorical else LINE_STYLES[used.count(colour) % len(LINE_STYLES)],
            drawstyle="steps-post" if step else "default",
            markersize=3.5,
            capsize=2,
            linewidth=1,
            label=name_line(curves.by, values, is_charged=curves.is_charged),
        )
        if is_dense:
            ends = rows["low"], rows["high"]
            panel.fill_between(rows["place"], *ends, step=step, color=colour, alpha=0.15, lw=0)  # type: ignore[arg-type]
        used.append(colour)
        handles += [drawn] * bool(curves.by)  # type: ignore[list-item]
    panel.set(xlabel=label_option(curves), ylabel=curves.metric.label.replace(" per ", " per\n", 1))
    format_y_axis(panel, curves)
    return handles


def draw_into(curves: Curves, panel: Axes) -> None:
    """A user's panel keeps its style, and has the legend inside."""
    if handles := draw_curves(curves, panel):
        panel.legend(handles=handles, fontsize=SMALL_POINTS)
    for text in panel.findobj(Text):
        if "$" in text.get_text() and text is not panel.title:  # A name is no formula.
            text.set_parse_math(False)


def plot_curves(curves: Curves, caption: str = "") -> Plot:
    figure, (panel,) = make_panels(1, 1, 2.1)
    if handles := draw_curves(curves, panel):
        add_legend(figure, handles)
    stamp(figure, describe_setting(curves))
    caption = " ".join([caption, *list_cautions(curves)])
    return Plot(name_figure(curves), caption, figure, scale_data(curves))


def tabulate_curves(curves: Curves) -> Table:
    scale, keys = curves.metric.scale, [curves.x, *curves.by]
    possible = find_range(curves.metric.column)
    rows = [
        [
            *map(show_value, values),
            Estimate(mean, max(high - mean, mean - low), runs, possible).format_significant(scale),
            str(runs),
        ]
        for *values, mean, low, high, runs in curves.data.itertuples(index=False)
    ]
    headings = ["l" if key == "sign_every" else key.replace("_", " ").capitalize() for key in keys]
    return Table(
        name_figure(curves),
        f"{describe_setting(curves)}.",
        [*headings, curves.metric.label, "Runs"],
        rows,
    )


def save_curves(curves: Curves, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        write_atomically(path, format_csv(curves.data))
    elif suffix == ".tex":
        write_atomically(path, to_latex(tabulate_curves(curves), "table"))
    elif suffix in PICTURES:
        with styled():
            write_atomically(path, render(plot_curves(curves).figure, suffix[1:]))
    else:
        raise UserError(f"--out must end in {', '.join(PICTURES)}, .csv or .tex, not '{path.name}'")
