# SPDX-License-Identifier: GPL-2.0-only
"""A picture of one run: the links, the routes that packets took, and the balances."""

import itertools
from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import NDArray
from scipy.spatial import KDTree

from adhoc_charging.files import write_atomically
from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.figures.node_places import place_nodes
from adhoc_charging.report.figures.style import render, shorten, stamp, styled
from adhoc_charging.results.paired_options import split_pair
from adhoc_charging.results.setups import IDEAL_ROUTING
from adhoc_charging.toolchain.programs import Json

WIDTH_INCHES = 7.2
LINE_RADIUS = 250
NUMBERED_NODES = 40
MAX_LINKS = 200_000
GREY = "#777777"
GOOD_QUALITY = 0.9
GOOD_LINK: Json = {"color": "#cccccc", "linewidth": 0.4, "zorder": 1}
POOR_LINK: Json = {"color": "#D55E00", "linewidth": 0.4, "linestyle": "--", "zorder": 2.5}


def find_links(nodes: list[Json], radius: float) -> NDArray[np.intp]:
    """Pairs of nodes that are present and in range when traffic ends, heights counted."""
    present = np.flatnonzero([node.get("present_at_end", True) for node in nodes])
    places = np.array([[*node["end_position"], node.get("end_height", 0)] for node in nodes])
    return present[KDTree(places[present]).query_pairs(radius, output_type="ndarray")[:MAX_LINKS]]


def draw_links(panel: Axes, result: Json, places: NDArray[np.float64]) -> list[Line2D]:
    """Return their keys."""
    if (rows := result.get("links")) is None:
        radius = result["config"].get("radius", LINE_RADIUS)
        kinds = {f"Link within {radius:g} m": (find_links(result["nodes"], radius), GOOD_LINK)}
    else:
        table = np.array(rows[:MAX_LINKS]).reshape(-1, 4)
        ends, is_good = table[:, :2].astype(int), table[:, 2:].min(axis=1) >= GOOD_QUALITY
        kinds = {
            f"Link of quality {GOOD_QUALITY} or more": (ends[is_good], GOOD_LINK | {"color": GREY}),
            "Poorer link": (ends[~is_good], POOR_LINK),
        }
    for links, style in kinds.values():
        panel.add_collection(LineCollection(list(places[links]), **style))
    return [
        Line2D([], [], label=label, color=style["color"], linestyle=style.get("linestyle", "-"))
        for label, (_, style) in kinds.items()
    ]


def name_nodes(panel: Axes, nodes: list[Json], places: NDArray[np.float64]) -> None:
    """Short names go into the markers. Long ones go below them, as do heights that differ."""
    names = [shorten(str(node.get("label", node["id"])), 16) for node in nodes]
    are_short = all(len(name) <= 3 for name in names)
    has_heights = len({node.get("end_height") for node in nodes}) > 1
    for node, name, (x, y) in zip(nodes, names, places, strict=True):
        if are_short:
            panel.text(x, y, name, ha="center", va="center_baseline", size=7)
        notes = [] if are_short else [name]
        notes += [f"z = {node['end_height']:.0f} m"] if has_heights else []
        if notes:
            panel.annotate(
                "\n".join(notes),
                (x, y),
                (0, -8),
                textcoords="offset points",
                ha="center",
                va="top",
                size=7,
            )


def make_key(label: str, marker: str, colour: str) -> Line2D:
    return Line2D([], [], color=colour, marker=marker, fillstyle="none", linestyle="", label=label)


def draw_network(result: Json) -> Figure:
    config, nodes = result["config"], result["nodes"]
    places = place_nodes(result)
    is_there = np.array([node.get("present_at_end", True) for node in nodes])
    # Most vehicles of a long trace take no part in a short run.
    is_shown = is_there | [node.get("present_s", 0) > 0 for node in nodes]
    count = int(is_shown.sum())
    area = split_pair("area", config.get("area"))
    width, height = area or np.maximum(np.ptp(places[is_shown] if count else places, axis=0), 1)
    figure = Figure(
        (WIDTH_INCHES, float(np.clip(5.6 * height / width, 1, 6)) + 1.4), layout="constrained"
    )
    panel = figure.subplots()
    if area:
        panel.add_patch(Rectangle((0, 0), width, height, fill=False, color=GREY, linestyle=":"))
    keys = draw_links(panel, result, places)

    hops: Counter[tuple[int, ...]] = Counter()
    for route in result["routes"]:
        for hop in itertools.pairwise(route["nodes"]):
            hops[tuple(sorted(hop))] += route["packets"]
    most = max(hops.values(), default=1)
    panel.add_collection(
        LineCollection(
            [places[list(hop)] for hop in hops],
            colors="#009E73",
            alpha=0.75,
            linewidths=[0.3 + 3.2 * count / most for count in hops.values()],
            zorder=2,
        )
    )

    is_broadcast = "broadcast" in result
    values = np.array([node["receptions" if is_broadcast else "balance"] for node in nodes], float)
    limit = np.abs(values).max() or 1
    cheats = np.array(["behaviour" in node for node in nodes])
    size = 130 if count <= NUMBERED_NODES else max(6, 4500 / count)
    has_left = is_shown & ~is_there
    for marker, chosen in (("o", is_there & ~cheats), ("s", is_there & cheats), ("D", has_left)):
        dots = panel.scatter(
            places[chosen, 0],
            places[chosen, 1],
            c=values[chosen],
            s=0.7 * size if marker == "D" else size,
            marker=marker,
            cmap="Wistia" if is_broadcast else "PuOr_r",
            vmin=0 if is_broadcast else -1.4 * limit,
            vmax=limit if is_broadcast else 1.4 * limit,
            edgecolors=GREY if marker == "D" else "black",
            linewidths=0.5,
            zorder=3,
        )
    if count <= NUMBERED_NODES:
        name_nodes(panel, list(itertools.compress(nodes, is_shown)), places[is_shown])
        panel.margins(0.08)
    figure.colorbar(
        dots, label="Messages accepted" if is_broadcast else "Balance (credits)", shrink=0.9
    )
    panel.set_aspect("equal", adjustable="datalim")
    panel.set(xlabel="x (m)", ylabel="y (m)")
    panel.grid(visible=False)
    unplaced = sum("end_position" not in node for node in nodes)
    if unplaced == len(nodes):
        panel.set_axis_off()
    keys += [
        Line2D(
            [],
            [],
            color="#009E73",
            linewidth=3.5,
            label=f"Hop of a route; this wide for {most} delivered packets",
        ),
    ]
    if is_broadcast:
        senders = [row["source"] for row in result["connections"] if is_shown[row["source"]]]
        x, y = places[senders].T
        panel.scatter(x, y, s=2.5 * size, facecolors="none", edgecolors="#009E73")
        keys[-1] = make_key("Sender", "o", "#009E73")
    if (is_there & cheats).any():
        keys.append(make_key("Cheat", "s", "black"))
    if (gateways := np.array(["access_point" in node for node in nodes])).any():
        x, y = places[gateways].T
        panel.scatter(
            x, y, s=3.5 * size, marker="^", facecolors="none", edgecolors="black", zorder=4
        )
        keys.append(make_key("Access point", "^", "black"))
    if has_left.any():
        keys.append(make_key("Has left", "D", GREY))
    routes = "ideal routes" if config["routing"] == IDEAL_ROUTING else "routes"
    unseen = len(nodes) - count
    figure.legend(
        handles=keys, loc="outside lower center", ncols=2 if len(keys) == 4 else 3, fontsize=8
    )
    stamp(
        figure,
        f"{config['traffic'].capitalize() if is_broadcast else name_protocol(config['protocol'])}, "
        f"run {config['run']}; places and links when traffic ends, "
        f"{'messages' if is_broadcast else routes} over the whole run"
        + f"; not shown: {unseen} absent throughout" * (unseen > 0)
        + f"; {unplaced} without a known place, drawn by their links" * (unplaced > 0),
        width=120,
    )
    return figure


def save_picture(result: Json, path: Path) -> None:
    with styled():
        write_atomically(path, render(draw_network(result), path.suffix[1:].lower()))
