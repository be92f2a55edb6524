# SPDX-License-Identifier: GPL-2.0-only
"""The winner as a map of the networks against the levels of security."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Rectangle

from adhoc_charging.decide.samples import Entrant
from adhoc_charging.decide.verdict import Verdict
from adhoc_charging.estimate.forecast import Forecast
from adhoc_charging.protocols import name_protocol
from adhoc_charging.questions.candidates import CPU_SATURATED
from adhoc_charging.questions.policies import Level
from adhoc_charging.questions.question import AIMS
from adhoc_charging.report import answers
from adhoc_charging.report.answers import UNDECIDED, Answer, find_basis, find_rival
from adhoc_charging.report.figures.style import (
    SMALL_POINTS,
    Plot,
    fold,
    make_panels,
    scheme_colours,
    shorten,
    stamp,
)
from adhoc_charging.results.intervals import average
from adhoc_charging.results.setups import name_models

COLUMNS = 4
LINE_CHARACTERS = 44
EMPTY_COLOUR = "#bbbbbb"

Map = Sequence[Sequence[Answer]]
"""For each level of security, the answers of the networks."""


def describe_cell(one: Answer) -> dict[str, object]:
    network, choice, rival, aim = one.network, one.choice, find_rival(one), one.question.minimize
    row: dict[str, object] = {
        "network": network.title,
        network.axis: network.size,
        "security_bits": one.question.security_bits,
        "basis": find_basis(one),
        "winner": choice and choice.cost.scheme,
        "sign_every": choice and choice.level.sign_every,
        "signing": choice and choice.level.signing,
        "rival": rival and rival.cost.scheme,
        "rival_is_out": answers.name_flaw(one, rival) if rival and rival in one.excluded else None,
        "aim": aim,
        "unit": AIMS[aim].unit,
    }
    if not choice:
        return row
    own, theirs = answers.pair_means(choice, rival or choice, aim)
    gap = answers.find_difference(choice, rival or choice, aim)
    row |= {"winner_mean": own, "runs": gap.runs if isinstance(choice, Entrant) else 0}
    if rival:
        row |= {"rival_mean": theirs, "saving_percent": 100 * (1 - own / theirs) if theirs else 0}
        row |= {"difference": gap.mean, "difference_low": gap.low, "difference_high": gap.high}
    if isinstance(choice, Entrant):
        row |= {"winner_runs": choice.runs, "delivered_percent": 100 * average(choice.delivery)}
    return row | {"device": network.device}


def list_lines(one: Answer, row: dict[str, object], width: int) -> list[str]:
    if not (choice := one.choice):
        return ["undecided" if row["basis"] == UNDECIDED else "none"]
    saving = float(str(row.get("saving_percent", math.nan)))
    if row["basis"] == UNDECIDED:
        reason = "undecided"
    elif (kind := str(row["rival_is_out"] or "")) and not (kind.endswith("?") and saving > 1):
        reason = "rival overloads" if kind == CPU_SATURATED else f"rival {kind}"
    elif find_rival(one) in answers.list_too_close(one) or abs(saving) < 0.5:
        reason = "a tie"
    else:
        amount = f"{min(saving, 99):.0f}% less" if saving > 0 else "rival crowds"
        reason = "no rival" if math.isnan(saving) else amount
    level = "" if choice.level == Level(1) else choice.level.name.replace(" under ", ", ")
    return [
        fold(choice.cost.scheme, width),
        *textwrap.wrap(level, width),
        *textwrap.wrap(reason, width),
    ]


def name_row(one: Answer) -> str:
    """With the schemes of just that strength, if they are few."""
    bits = one.question.security_bits
    schemes = {
        c.cost.scheme: None for c in [*one.ranking, *one.excluded] if c.cost.security_bits == bits
    }
    names = [fold(scheme, 12) for scheme in sorted(schemes)] if len(schemes) <= 2 else []
    return "\n".join([f"{bits} bits" if bits else "any\nstrength", *names])


def draw_cell(
    panel: Axes, place: tuple[int, int], lines: list[str], colour: str, *, is_firm: bool
) -> None:
    fill = 1 - (1 - np.array(to_rgb(colour))) * (0.45 if is_firm else 0.08)
    corner = (place[0] - 0.47, place[1] - 0.46)
    edge = {"edgecolor": colour, "linestyle": "-" if is_firm else "--", "linewidth": 0.7}
    panel.add_patch(Rectangle(corner, 0.94, 0.92, facecolor=tuple(fill), **edge))  # type: ignore[arg-type]
    panel.text(*place, "\n".join(lines), size=SMALL_POINTS, linespacing=1, ha="center", va="center")


def plot_map(cells: Map) -> Plot:
    first, networks = cells[0][0], [one.network for one in cells[0]]
    colours = scheme_colours(cost for network in networks for cost in network.costs)
    rows = [[describe_cell(one) for one in row] for row in cells]
    columns = min(len(networks), COLUMNS)
    width = LINE_CHARACTERS // columns
    texts = [
        [list_lines(one, row, width) for one, row in zip(*both, strict=True)]
        for both in zip(cells, rows, strict=True)
    ]
    titles = [textwrap.fill(shorten(network.title, 5 * width), width) for network in networks]
    row_inches = 0.13 * max(3, *(len(lines) for row in texts for lines in row))
    title_inches = 0.13 * (2 + max(title.count("\n") for title in titles))
    blocks = range(0, len(networks), columns)
    figure, panels = make_panels(len(blocks), 1, title_inches + row_inches * len(cells))
    for panel, start in zip(panels, blocks, strict=True):
        for y, row in enumerate(cells):
            for x, one in enumerate(row[start : start + columns]):
                colour = colours[one.choice.cost.scheme] if one.choice else EMPTY_COLOUR
                draw_cell(
                    panel, (x, y), texts[y][start + x], colour, is_firm=find_basis(one) != UNDECIDED
                )
        shown = titles[start : start + columns]
        panel.set_xticks(range(len(shown)), shown, fontsize=SMALL_POINTS)
        panel.set_yticks(
            range(len(cells)), [name_row(row[0]) for row in cells], fontsize=SMALL_POINTS
        )
        panel.set(xlim=(-0.5, columns - 0.5), ylim=(len(cells) - 0.5, -0.5))
        panel.grid(visible=False)
        panel.tick_params(length=0)
        panel.spines[["left", "bottom"]].set_visible(False)
    if networks[0].axis == "radius":
        panels[-1].set_xlabel("Radius")

    estimated = [one.network.title for one in cells[0] if isinstance(one, Forecast)]
    source = f"by Eq. 3 at {', '.join(estimated)}" if estimated else "every cell simulated"
    parts = [
        *{
            shorten(network.device, 50)
            for network in networks[:1]
            if len({n.device for n in networks}) == 1
        },
        *dict.fromkeys(name_models(network.config) for network in networks),
        *[name_protocol(first.network.conditions.protocol)] * first.network.conditions.signs_data,
        f"least {AIMS[first.question.minimize].name}",
        "by Eq. 3, without runs of the schemes" if len(estimated) == len(networks) else source,
    ]
    if any(isinstance(one, Verdict) and one.not_run for row in cells for one in row):
        parts.append("among the schemes that were run")
    stamp(figure, "; ".join(parts))
    return Plot(
        "The winner",
        "Each cell names the winner among the schemes with at least the security of its row, and "
        "what it saves against its nearest rival of another family.",
        figure,
        pd.DataFrame([cell for row in rows for cell in row]),
    )
