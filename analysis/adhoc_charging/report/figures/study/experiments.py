# SPDX-License-Identifier: GPL-2.0-only
"""The figures of the fixed experiments."""

import math

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullLocator

from adhoc_charging import membership
from adhoc_charging.key_sizes import STUDY_CERTIFICATE_BYTES
from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.figures.style import (
    FAMILY_COLOURS,
    MARKERS,
    OTHER_COLOURS,
    SMALL_POINTS,
    Plot,
    add_legend,
    count_runs,
    find_bars,
    make_panels,
    stamp,
)
from adhoc_charging.results.intervals import COLUMNS, SHARE, estimate

ROLES = ["sen-\nder", "relay\n1", "relay\n2", "relay\n3", "recei-\nver", "idle\nnode"]


def name_ratio(sign_every: float) -> str:
    return "No SCP" if pd.isna(sign_every) else f"l = {sign_every:g}"


def plot_demonstrator(data: pd.DataFrame, echoes: int) -> Plot:
    figure, panels = make_panels(2, 1, 1.7, share=True)
    trips = data.dropna(subset="bytes")
    for panel, (profile, title) in zip(
        panels, (("table_ii", "Predicted from Table II"), ("calibrated", "Calibrated")), strict=True
    ):
        for index, (_, rows) in enumerate(trips.groupby("sign_every", dropna=False)):
            sizes, mean = rows["bytes"] * 1.06 ** (index - 1), rows[profile]
            spread = [mean - rows[f"{profile}_min"], rows[f"{profile}_max"] - mean]
            panel.errorbar(
                sizes,
                mean,
                spread,
                color=OTHER_COLOURS[index],
                marker="o",
                markersize=3.5,
                capsize=2,
                linewidth=1,
                label=name_ratio(rows["sign_every"].iloc[0]),
            )
            panel.plot(
                sizes,
                rows["measured"],
                "*",
                color=OTHER_COLOURS[index],
                markeredgecolor="black",
                markeredgewidth=0.5,
                markersize=9,
                zorder=3,
                label=None if index else "Measured by the study",
            )
        panel.set(xscale="log", title=title)
        panel.set_xticks(
            sorted(set(trips["bytes"])), [f"{size:g}" for size in sorted(set(trips["bytes"]))]
        )
        panel.xaxis.set_minor_locator(NullLocator())
    panels[0].set_ylim(bottom=0)
    panels[0].figure.supylabel("Round trip (ms)")
    panels[0].figure.supxlabel("Payload of an echo (bytes)")
    add_legend(figure)
    stamp(
        figure, f"zaurus, ecdsa-163; ns-3 802.11b; one run: least, mean and most of {echoes} echoes"
    )
    return Plot(
        "The demonstrator",
        "Four PDAs in a line, all within earshot. At l = 2 every other echo is signed, hence the "
        "spread. As the study's Fig. 6.",
        figure,
        data.assign(unit=np.where(data["bytes"].isna(), "kB/s", "ms")),
    )


def plot_cheats(data: pd.DataFrame, packets: int) -> Plot:
    cases = [rows for _, rows in data.groupby(["protocol", "case"], sort=False)]
    gains = np.array([rows["gain"] for rows in cases]) / packets
    figure, (panel,) = make_panels(1, 1, 0.5 + 0.29 * len(cases))
    limit = np.abs(gains).max() or 1
    for place, rows in enumerate(cases):
        first = rows.iloc[0]
        ratio = f" (l = {first['sign_every']})" if first["sign_every"] > 1 else ""
        title = f"{name_protocol(first['protocol'])}: {first['case']}{ratio}"
        panel.text(-0.5, place - 0.28, title, size=SMALL_POINTS, va="bottom")
        for node, cheats in enumerate(rows["cheats"]):
            gain = gains[place, node]
            shade = colormaps["PuOr_r"](0.5 + gain / limit / 3.6)
            panel.add_patch(
                Rectangle(
                    (node - 0.47, place - 0.24),
                    0.94,
                    0.48,
                    facecolor=shade,
                    edgecolor="black" if cheats else "none",
                    linewidth=0.8,
                )
            )
            text = f"{gain:+.3g}" if gain else "0"
            panel.text(node, place + 0.03, text, ha="center", va="center", size=SMALL_POINTS)
        altered = "*" if first["altered"] else ""
        delivered = f"{first['delivered_honestly']} → {first['delivered']}{altered}"
        if "utility_gain" in rows:
            utility = rows["utility_gain"][rows["cheats"]].sum() / packets
            panel.text(
                len(ROLES) + 2.6,
                place + 0.03,
                f"{round(utility):+d}",
                ha="right",
                va="center",
                size=SMALL_POINTS,
            )
        panel.text(len(ROLES) - 0.4, place + 0.03, delivered, va="center", size=SMALL_POINTS)
    panel.set_xticks(
        [*range(len(ROLES)), len(ROLES) + 0.4, len(ROLES) + 2.1],
        [*ROLES, "delivered", "cheats'\nutility"],
        fontsize=SMALL_POINTS,
    )
    panel.set(
        xlim=(-0.5, len(ROLES) + 2.7),
        ylim=(len(cases) - 0.6, -0.8),
        yticks=[],
        xlabel=(
            "Gain against honest play (credits per packet sent).\nCheats are framed; * marks "
            "altered packets."
        ),
    )
    panel.tick_params(length=0, labeltop=True, labelbottom=False)
    panel.grid(visible=False)
    panel.spines[["left", "bottom"]].set_visible(False)
    stamp(figure, f"A line with three relays; one paired run of {packets} packets, so no intervals")
    return Plot(
        "What cheats gain",
        "A sender that pays less has gained only if its packets still arrive. The CSV file also "
        "has the CPU and air time that each node saved, which is all the gain of those who pass "
        "on receipts instead of messages. Utility counts that energy too.",
        figure,
        data.assign(gain_credits_per_packet=data["gain"] / packets),
    )


def plot_signing(data: pd.DataFrame) -> Plot:
    names = {"every": "Every l-th packet", "bundle": "Bundle of l", "k-time": "k-time, k = l"}
    metrics = {
        "cpu_ms_per_packet": "CPU per packet (ms)",
        "bytes_per_hop": "IP bytes per packet",
        "jitter_ms": "Jitter (ms)",
        "delay_ms": "Mean delay (ms)",
    }
    ratios = sorted(set(data["sign_every"]))
    figure, panels = make_panels(len(metrics), 2, 1.6)
    for panel, (metric, title) in zip(panels, metrics.items(), strict=True):
        for index, (policy, name) in enumerate(names.items()):
            rows = data[data["policy"] == policy]
            panel.plot(
                np.arange(len(rows)) + 0.1 * (index - 1),
                rows[metric],
                color=OTHER_COLOURS[index],
                marker=MARKERS[index],
                markersize=4,
                linewidth=1,
                label=name,
            )
        panel.set(ylabel=title, xlabel="l (packets)", ylim=(0, None))
        panel.set_xticks(range(len(ratios)), list(map(str, ratios)))
    add_legend(figure)
    stamp(
        figure,
        "G.711 over two relays; zaurus, ecdsa-163, SCP; disk radio; one run, so no intervals",
    )
    return Plot(
        "Ways to save signatures",
        "All three sign once in l packets. Bundles and k-time signatures also protect the other "
        "packets: bundles at the price of buffering, k-time signatures at that of bytes. Their "
        "hashing is free here, as in the study.",
        figure,
        data,
    )


def plot_newcomer(data: pd.DataFrame) -> Plot:
    figure, (panel,) = make_panels(1, 1, 2.2)
    data = data.assign(
        study_flood_bytes=[
            membership.certificate_flood_bytes(row["rings"], STUDY_CERTIFICATE_BYTES[row["scheme"]])
            for row in data.to_dict("records")
        ]
    )
    for scheme, rows in data.groupby("scheme"):
        colour = FAMILY_COLOURS[str(scheme).split("-")[0]]
        panel.plot(
            rows["members"],
            rows["flood_bytes"] / 1000,
            "o-",
            color=colour,
            markersize=4,
            label=f"{scheme} certificate, simulated flood",
        )
        panel.plot(
            rows["members"],
            rows["study_flood_bytes"] / 1000,
            "s:",
            color=colour,
            markersize=4,
            fillstyle="none",
            label=f"{scheme} certificate, by Table V",
        )
    panel.plot(
        rows["members"],
        rows["pairwise_bytes"] / 1000,
        "D-",
        color="black",
        markersize=3.5,
        label="Pairwise keys, by Eq. 4",
    )
    panel.set(
        xlabel="Members",
        ylabel="Bytes on air for one newcomer (kB)",
        xlim=(0, None),
        ylim=(0, None),
    )
    add_legend(figure)
    stamp(figure, "A grid with four neighbours; disk radio; one run, so no intervals")
    return Plot(
        "What it costs to join",
        "In the simulated flood every member passes the certificate on, under 29 bytes of "
        "headers. Table V assumes that only chosen nodes do, and it and Eq. 4 count no headers.",
        figure,
        data.join(
            (data.filter(like="_bytes") / 1000).rename(columns=lambda n: n.replace("bytes", "kB"))
        ),
    )


def plot_selfish(data: pd.DataFrame) -> Plot:
    figure, (panel,) = make_panels(1, 1, 2.2)
    groups = data.groupby(["case", "battery_j"], sort=False)["delivery_ratio"]
    means = pd.DataFrame(
        [(*keys, *estimate(values, SHARE).list_figures(100)) for keys, values in groups],
        columns=["case", "battery_j", *COLUMNS],
    ).assign(unit="% delivered")
    colours = ["#000000", "#999999", *OTHER_COLOURS[:4], "#D55E00"]
    for index, (case, rows) in enumerate(means.groupby("case", sort=False)):
        panel.errorbar(
            rows["battery_j"] * math.pow(1.025, index - 2),
            rows["mean"],
            find_bars(rows),
            color=colours[index],
            marker=MARKERS[index],
            markersize=4,
            capsize=2,
            linewidth=1.1,
            label=case,
        )
    batteries = sorted(set(means["battery_j"]))
    panel.set(xscale="log", xlabel="Battery (J)", ylabel="Packets delivered (%)", ylim=(0, 104))
    panel.set_xticks(batteries, list(map(str, batteries)))
    panel.xaxis.set_minor_locator(NullLocator())
    add_legend(figure, title="Nodes are")
    stamp(
        figure,
        "50 nodes for 100 s; zaurus at 400 mW, SCP; disk radio, source routing; "
        f"{count_runs(list(means['runs']))}",
    )
    return Plot(
        "Nodes that relay while they need credits",
        "Unpaid, selfish nodes deliver only to their neighbours. Under charging they forward until "
        "their credits would buy more packets than their battery can send. So the price of sending "
        "keeps them relaying, and a higher reward lets them stop sooner. A line that says only "
        "“paid” is from a release that raised the prices together with the reward.",
        figure,
        means,
    )
