# SPDX-License-Identifier: GPL-2.0-only
"""The range of rewards that work, against the size of the network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from adhoc_charging.pricing.range_tables import name_unit
from adhoc_charging.pricing.reward_range import RewardRange
from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.figures.style import (
    FAMILY_COLOURS,
    Plot,
    add_legend,
    count_runs,
    find_bars,
    fold,
    make_panels,
    shorten,
    stamp,
)
from adhoc_charging.results.intervals import COLUMNS
from adhoc_charging.results.setups import (
    ONE_NETWORK,
    name_models,
    show_value,
)

MAX_PANELS = 12
WORKS: dict[str, Any] = {"color": "#009E73", "alpha": 0.25, "linewidth": 0}


def tabulate_ranges(ranges: Sequence[RewardRange], axis: str) -> pd.DataFrame:
    rows = []
    for found in ranges:
        config = found.economy.config
        others = [
            part for part in found.economy.name.split(", ") if not part.startswith(f"{axis} ")
        ]
        line = ", ".join(part.removeprefix("scheme ").removeprefix("protocol ") for part in others)
        for end, reward in (
            ("least", found.least),
            ("break-even", found.economy.break_even_reward),
        ):
            protocol, scheme = config["protocol"], config.get("scheme")
            names = (line or scheme or protocol, protocol, scheme, config.get(axis, 1))
            rows += [(*names, end, *reward.list_figures(), name_unit(found))] * bool(reward.runs)
    return pd.DataFrame(
        rows, columns=["setting", "protocol", "scheme", axis, "end", *COLUMNS, "unit"]
    )


def shade_range(panel: Axes, ends: pd.DataFrame, top: float) -> None:
    """Without a break-even, up to the panel's top. At a single size the band is a bar."""
    if len(ends) == 1:
        size = ends.index[0]
        panel.set_xlim(size - 2, size + 2)
        ends = pd.concat([ends, ends]).set_axis([size - 0.5, size + 0.5])
    least, most = ends["least"], ends.get("break-even", top)
    panel.fill_between(ends.index, least, most, least < most, interpolate=True, **WORKS)
    panel.set_ylim(0, top)


def plot_reward_ranges(ranges: Sequence[RewardRange]) -> Plot:
    config = ranges[0].economy.config
    axis = "relays" if config["scenario"] == "line" else "radius"
    axis = axis if all(axis in found.economy.config for found in ranges) else ONE_NETWORK
    data = tabulate_ranges(ranges, axis)
    groups = list(data.groupby("setting", sort=False))
    shown = groups[:MAX_PANELS]
    has_one_unit = data["unit"].nunique() == 1
    figure, panels = make_panels(len(shown), 2, 1.5 + 0.5 * (len(shown) == 1), share=has_one_unit)
    handles: dict[str, Any] = {}
    for panel, (title, rows) in zip(panels, shown, strict=True):
        ends = {end: part.sort_values(axis) for end, part in rows.groupby("end")}
        for end, label, colour, marker in (
            ("break-even", "Operator breaks even", "black", "s"),
            ("least", "Relaying starts to pay", FAMILY_COLOURS["rsa"], "o"),
        ):
            if end in ends:
                handles[end] = panel.errorbar(
                    ends[end][axis],
                    ends[end]["mean"],
                    find_bars(ends[end]),
                    color=colour,
                    marker=marker,
                    label=label,
                    markersize=3.5,
                    capsize=2,
                    linewidth=1,
                )
        unit = "" if has_one_unit else f"\n({rows['unit'].iloc[0]})"
        panel.set_title(fold(str(title), 24) + unit)
        sizes = sorted(set(rows[axis]))
        if len(sizes) <= 5:
            sizes *= axis != ONE_NETWORK
            panel.set_xticks(sizes, list(map(show_value, sizes)))
    for panel, (_, rows) in zip(panels, shown, strict=True):
        highest = np.nanmax((data if has_one_unit else rows)[["mean", "high"]].to_numpy(float))
        shade_range(panel, rows.pivot_table("mean", axis, "end"), 1.3 * highest)
    add_legend(figure, [*handles.values(), Patch(label="Rewards that work", **WORKS)])
    panels[0].figure.supxlabel({"relays": "Relays", "radius": "Radius (m)"}.get(axis, ""))
    panels[0].figure.supylabel("Reward" + f" ({data['unit'].iloc[0]})" * has_one_unit)
    shared = {
        name: {show_value(found.economy.config[name]) for found in ranges}
        for name in ("device", "protocol", "energy_price")
    }
    forms = {
        "device": shorten,
        "protocol": name_protocol,
        "energy_price": "{} credits a joule".format,
    }
    parts = [forms[name](*values) for name, values in shared.items() if len(values) == 1]
    stamp(figure, "; ".join([*parts, name_models(config), count_runs(list(data["runs"]))]))
    more = f" The CSV file has all {len(groups)} settings." * (len(groups) > MAX_PANELS)
    return Plot(
        "The rewards that work",
        "Below the least reward, a relay is better off refusing. Above the break-even, the "
        f"operator pays out more than it takes in.{more}",
        figure,
        data,
    )
