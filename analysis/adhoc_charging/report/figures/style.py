# SPDX-License-Identifier: GPL-2.0-only
"""What all figures share."""

import io
import itertools
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from adhoc_charging.columns import Table
from adhoc_charging.costs import Cost, Pair
from adhoc_charging.files import format_csv
from adhoc_charging.outputs import OutputFolder
from adhoc_charging.protocols import PROTOCOLS
from adhoc_charging.results.setups import Setup

SMALL_POINTS = 7
"""The smallest type, as a figure is printed at its own size."""

STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "figure.labelsize": 8,
    "legend.fontsize": SMALL_POINTS,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
    "text.parse_math": False,  # A scheme's name may contain dollar signs.
    "text.usetex": False,  # Whatever the user's matplotlibrc says.
    "axes.formatter.use_mathtext": False,
}

COLUMN_INCHES = 3.5
STAMP_CHARACTERS = 62

# Okabe and Ito's palette, which colour-blind readers can tell apart.
FAMILY_COLOURS = {"ecdsa": "#0072B2", "rsa": "#D55E00"}
OTHER_COLOURS = ["#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
PROTOCOL_COLOURS = {
    **dict(zip(PROTOCOLS, ["#009E73", "#CC79A7", "#E69F00", "#0072B2", "#D55E00"], strict=True)),
    "none": "#777777",
}
MARKERS = "osD^vP*X"


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    figure: Figure
    data: pd.DataFrame

    def __post_init__(self) -> None:
        # This makes the ticks that matplotlib would make later, when a notebook has its own style.
        for text in self.figure.findobj(Text):
            text.set_parse_math(False)


Item = Table | Callable[[], Plot]
"""Of a report. A figure is drawn only when it is asked for."""


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The page and the CSV have the name.
        yield


def render(figure: Figure, kind: str) -> bytes:
    """Without a date, so that the same results give the same file."""
    undated: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=300, metadata=undated.get(kind))
    figure.set_layout_engine("none")  # Half the time of a drawing, and the next has the same.
    return content.getvalue()


@dataclass(frozen=True)
class Drawing:
    """A plot as the contents of its files, which can pass between processes."""

    title: str
    caption: str
    files: dict[str, bytes]
    """By their suffix."""
    data: pd.DataFrame

    def save(self, folder: OutputFolder, stem: str) -> None:
        folder.claim(name_files(stem))
        for kind, content in self.files.items():
            folder.write(f"{stem}.{kind}", content)


def name_files(stem: str) -> list[str]:
    """Those of a drawing."""
    return [f"{stem}.{kind}" for kind in ("png", "pdf", "csv")]


def make_drawing(draw: Callable[[], Plot]) -> Drawing:
    with styled():
        plot = draw()
        pictures = {kind: render(plot.figure, kind) for kind in ("png", "pdf")}
    table = format_csv(plot.data).encode(errors="replace")
    return Drawing(plot.title, plot.caption, pictures | {"csv": table}, plot.data)


def label_data(data: pd.DataFrame, setup: Setup) -> pd.DataFrame:
    """Say in a figure's CSV what made it."""
    names = {"device": setup.device} | {name: setup.get(name) for name in ("radio", "routing")}
    return data.assign(**names, **({"setting": setup.name} if setup.name else {}))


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
    """The panels have a subfigure, whose labels then keep clear of the legend and the stamp."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((COLUMN_INCHES, rows * row_inches + 0.3), layout="constrained")
    inner = figure.add_subfigure(figure.add_gridspec()[0])
    panels = list(inner.subplots(rows, columns, squeeze=False, sharex=share, sharey=share).flat)
    for index in range(count, len(panels)):
        panels[index].remove()
        panels[index - columns].tick_params(labelbottom=True)
    return figure, panels[:count]


def add_lines(figure: Figure, count: int) -> None:
    """Make room for so many lines of small type."""
    figure.set_figheight(figure.get_figheight() + count * 1.4 * SMALL_POINTS / 72)


def add_legend(
    figure: Figure, handles: Sequence[Artist] | None = None, title: str | None = None
) -> None:
    """Below the panels, in as many columns as fit. By default it has the first panel's entries."""
    keys = list(figure.axes[0].get_legend_handles_labels()[0] if handles is None else handles)
    labels = [str(key.get_label()) for key in keys]
    columns = max(1, STAMP_CHARACTERS // (max(map(len, labels), default=0) + 7))
    figure.legend(
        keys,
        labels,
        loc="outside lower center",
        ncols=columns,
        title=title,
        title_fontsize=SMALL_POINTS,
        columnspacing=1,
        handletextpad=0.5,
        labelspacing=0.3,
    )
    add_lines(figure, -(-len(keys) // columns) + bool(title))


def stamp(figure: Figure, text: str, width: int = STAMP_CHARACTERS) -> None:
    """Say what made a figure within it, since figures travel without their page."""
    lines = textwrap.wrap(text, width)
    figure.suptitle("\n".join(lines), fontsize=SMALL_POINTS, color="#555555", x=0.01, ha="left")
    add_lines(figure, len(lines))


def stamp_setup(figure: Figure, setup: Setup, *remarks: str) -> None:
    parts = [
        " and ".join(shorten(device.name) for device in setup.devices),
        setup.models,
        setup.name,
        *remarks,
    ]
    stamp(figure, "; ".join(filter(None, parts)))


def shorten(name: str, limit: int = 24) -> str:
    name = "".join(c if c.isprintable() else " " for c in name)  # SVG has no control characters.
    return name if len(name) <= limit else f"{name[: limit // 2 - 1]}…{name[-limit // 2 :]}"


def fold(scheme: str, width: int) -> str:
    """In several lines, since long names such as SLH-DSA's and hybrids' differ in their middle."""
    if len(scheme) <= width:
        return shorten(scheme, width)
    parts = shorten(scheme, 3 * width).replace("-", "- ").split("+")
    return "+\n".join(textwrap.fill(part, width + 2).replace("- ", "-") for part in parts)


def pair_label(pair: Pair) -> str:
    return "\n".join(fold(cost.scheme, 14) for cost in pair)


def find_bars(rows: pd.DataFrame) -> list["pd.Series[float]"]:
    """How far the intervals reach below and above the means."""
    return [(rows["mean"] - rows["low"]).astype(float), (rows["high"] - rows["mean"]).astype(float)]


def count_runs(counts: Sequence[int]) -> str:
    low, high = min(counts, default=0), max(counts, default=0)
    if high < 2:
        return "one run, so no intervals"
    return f"{high if low == high else f'{low} to {high}'} runs, 95% intervals"
