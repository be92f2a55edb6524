# SPDX-License-Identifier: GPL-2.0-only
"""The recommendation as a map of network size against key size."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.patches import Rectangle

from adhoc_charging.advice.recommend import MAX_CPU_DROP_RATIO
from adhoc_charging.advice.verdicts import Verdict
from adhoc_charging.report.style import (
    Plot,
    count_runs,
    label_data,
    make_panels,
    pair_label,
    shorten,
    stamp,
)
from adhoc_charging.results.intervals import estimate
from adhoc_charging.results.setups import Setup

UNDECIDED_COLOUR = "#e0e0e0"


def verdict_row(setup: Setup, verdict: Verdict) -> dict[str, object]:
    a, b = verdict.prices
    difference = estimate(a.network_ms - b.network_ms)
    return {
        setup.axis: verdict.size,
        "a": a.cost.scheme,
        "b": b.cost.scheme,
        "choice": verdict.winner.scheme if verdict.winner else None,
        "reason": verdict.reason,
        "a_network_cpu_ms": a.network_ms.mean(),
        "b_network_cpu_ms": b.network_ms.mean(),
        "difference_ms": difference.mean,
        "difference_ci95": difference.ci95,
        "runs": difference.runs,
        "simulated": verdict.is_simulated,
    }


def plot_verdicts(setup: Setup, verdicts: Sequence[Verdict], colours: Mapping[str, str]) -> Plot:
    sizes = setup.sizes
    columns = len(verdicts) // len(sizes)
    figure, (panel,) = make_panels(1, 1, 0.9 + 0.55 * len(sizes))
    font = 8.5 if columns <= 5 else 44 / columns
    for index, verdict in enumerate(verdicts):
        row, column = divmod(index, columns)
        winner = verdict.winner
        colour = colours[winner.scheme] if winner else UNDECIDED_COLOUR
        panel.add_patch(
            Rectangle(
                (column - 0.5, row - 0.5), 1, 1, facecolor=colour, edgecolor="white", linewidth=2
            )
        )
        reason = shorten(verdict.reason, 22) + ("" if verdict.is_simulated else " *")
        if winner:
            panel.text(
                column,
                row - 0.04,
                shorten(winner.scheme, 16),
                color="white",
                weight="bold",
                size=font + 1,
                ha="center",
                va="bottom",
            )
            panel.text(
                column, row + 0.06, reason, color="white", size=font - 1, ha="center", va="top"
            )
        else:
            panel.text(column, row, reason, size=font - 1, ha="center", va="center")
    labels = [pair_label((v.prices[0].cost, v.prices[1].cost)) for v in verdicts[:columns]]
    panel.set_xticks(range(columns), labels, fontsize=font)
    panel.set_yticks(range(len(sizes)), [setup.label(size) for size in sizes])
    panel.set(
        xlim=(-0.5, columns - 0.5),
        ylim=(len(sizes) - 0.5, -0.5),
        xlabel="Key sizes (security level)",
        ylabel={"radius": "Radius", "relays": "Route"}.get(setup.axis, ""),
    )
    panel.grid(visible=False)
    panel.tick_params(length=0)
    panel.spines[["left", "bottom"]].set_visible(False)

    unsimulated = (
        ""
        if all(verdict.is_simulated for verdict in verdicts)
        else "; * schemes priced, not simulated"
    )
    runs = count_runs([len(verdict.prices[0].network_ms) for verdict in verdicts])
    stamp(figure, f"{shorten(setup.get('device'))}; {setup.models}; {runs}{unsimulated}")
    return Plot(
        "Which scheme to use",
        "The scheme that takes less of the network's CPU time per packet on the routes that "
        "packets were delivered over. It is too close to call if the 95% interval of the per-run "
        "differences includes zero. A scheme overloads if one flow needs a whole CPU, or if full "
        f"CPU queues dropped over {MAX_CPU_DROP_RATIO:.0%} of the packets in its simulations.",
        figure,
        label_data(pd.DataFrame([verdict_row(setup, verdict) for verdict in verdicts]), setup),
    )
