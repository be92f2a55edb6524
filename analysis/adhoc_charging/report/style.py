# SPDX-License-Identifier: GPL-2.0-only
"""What all figures share."""

import io
import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from adhoc_charging.costs import Cost, Pair, is_equally_strong
from adhoc_charging.files import write_atomically, write_csv
from adhoc_charging.results.setups import Setup

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
    "text.parse_math": False,  # A scheme's name may contain dollar signs.
}

WIDTH_INCHES = 7.2

# Okabe and Ito's palette, which colour-blind readers can tell apart.
FAMILY_COLOURS = {"ecdsa": "#0072B2", "rsa": "#D55E00"}
OTHER_COLOURS = ["#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vP*X"


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    figure: Figure
    data: pd.DataFrame


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The page and the CSV have the name.
        yield


def render(figure: Figure, kind: str) -> bytes:
    """Without a date, so that the same results give the same file."""
    undated: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=200, metadata=undated.get(kind))
    figure.set_layout_engine("none")  # Half the time of a drawing, and the next has the same.
    return content.getvalue()


def save_plot(draw: Callable[[], Plot], folder: Path, stem: str) -> tuple[Plot, bytes]:
    """Write it as PNG, PDF and CSV, and return it with its PNG."""
    with styled():
        plot = draw()
        png, pdf = render(plot.figure, "png"), render(plot.figure, "pdf")
    write_atomically(folder / f"{stem}.png", png)
    write_atomically(folder / f"{stem}.pdf", pdf)
    write_csv(folder / f"{stem}.csv", plot.data)
    return plot, png


def label_data(data: pd.DataFrame, setup: Setup) -> pd.DataFrame:
    """Say in a figure's CSV what made it."""
    return data.assign(**{name: setup.get(name) for name in ("device", "radio", "routing")})


def name_protocol(protocol: str) -> str:
    return {"scp": "SCP", "sprite": "Sprite", "none": "No charging"}.get(protocol, protocol)


def scheme_colours(costs: Iterable[Cost]) -> dict[str, str]:
    """A scheme has its family's colour in every figure."""
    families = dict(FAMILY_COLOURS)
    spare = itertools.cycle(OTHER_COLOURS)
    colours = {}
    for cost in costs:
        if cost.family not in families:
            families[cost.family] = next(spare)
        colours[cost.scheme] = families[cost.family]
    return colours


def make_panels(
    count: int, columns: int, row_inches: float, *, share: bool = False
) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((WIDTH_INCHES, rows * row_inches + 0.5), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, sharex=share, sharey=share).flat)
    for index in range(count, len(panels)):
        panels[index].remove()
        panels[index - columns].tick_params(labelbottom=True)
    return figure, panels[:count]


def stamp(figure: Figure, text: str) -> None:
    """Say what made a figure within it, since figures travel without their page."""
    figure.suptitle(text, fontsize=7.5, color="#555555", x=0.995, ha="right", wrap=True)


def shorten(name: str, limit: int = 24) -> str:
    return name if len(name) <= limit else f"{name[: limit // 2 - 1]}…{name[-limit // 2 :]}"


def pair_label(pair: Pair) -> str:
    names = "\n".join(shorten(cost.scheme) for cost in pair)
    return f"{names}\n({pair[0].security_bits} bits)" if is_equally_strong(pair) else names


def count_runs(counts: Sequence[int]) -> str:
    low, high = min(counts, default=0), max(counts, default=0)
    if high < 2:
        return "one run, so no intervals"
    return f"{high if low == high else f'{low} to {high}'} runs, 95% intervals"
