# SPDX-License-Identifier: GPL-2.0-only
"""The commands for the other three papers. They have nothing to do with charging."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adhoc_charging import costs
from adhoc_charging.cli.options import POSITIVE, Number, jobs_option, json_option
from adhoc_charging.columns import align
from adhoc_charging.outputs import OutputFolder
from adhoc_charging.sweeping.runner import Means, count_cores

if TYPE_CHECKING:
    import pandas as pd

out_option = click.option(
    "--out", type=Path, metavar="DIR", help="Write the plot there, as PNG, PDF and CSV."
)


@click.group()
def papers() -> None:
    """Other uses of the cost model: network coding, handshakes and short messages."""


def show(data: "pd.DataFrame", as_json: bool, *remarks: str) -> None:
    rows: list[dict[str, Any]] = json.loads(data.to_json(orient="records"))
    if as_json:
        click.echo(json.dumps({"rows": rows}, indent=2))
        return
    cells = [
        [
            "" if value is None else f"{value:.5g}" if isinstance(value, float) else str(value)
            for value in row.values()
        ]
        for row in rows
    ]
    click.echo("\n\n".join([align([list(data.columns), *cells]), *remarks]))


@papers.command()
@click.option("--device", default="ipaq", show_default=True, help="A built-in table or a file.")
@click.option(
    "--hops",
    type=click.IntRange(0, 1000),
    default=0,
    show_default=True,
    help="Between the parties.",
)
@click.option(
    "--hop-ms",
    type=Number(0, 1e6),
    default=1.6,
    show_default=True,
    help="For each message and hop.",
)
@click.option("--link-rate", type=POSITIVE, default=2, show_default=True, help="Mb/s.")
@out_option
@json_option
def handshakes(
    device: str, hops: int, hop_ms: float, link_rate: float, out: Path | None, as_json: bool
) -> None:
    """Price IKE, TLS and S/MIME by a cost table."""
    from adhoc_charging.papers import handshakes as paper
    from adhoc_charging.report.figures.style import make_drawing

    name, rows = costs.read_table(device)
    path = paper.Path(hops, hop_ms, link_rate)
    data = paper.price_exchanges(name, rows, path)
    if out:
        make_drawing(lambda: paper.plot_exchanges(data, name, path)).save(
            OutputFolder(out), "handshakes"
        )
    show(data, as_json)


@papers.command()
@click.option("--message-bytes", type=click.IntRange(0, 10**6), default=90, show_default=True)
@click.option(
    "--header-bytes",
    type=click.IntRange(0, 139),
    default=0,
    show_default=True,
    help="In each part of a longer message.",
)
@out_option
@json_option
def sms(message_bytes: int, header_bytes: int, out: Path | None, as_json: bool) -> None:
    """Give the time, energy and segments of a signed short message."""
    from adhoc_charging.papers import sms as paper
    from adhoc_charging.report.figures.style import make_drawing

    data = paper.price_messages(message_bytes, header_bytes)
    if out:
        make_drawing(lambda: paper.plot_messages(data, message_bytes)).save(
            OutputFolder(out), "sms"
        )
    verdicts = [
        f"{library}: "
        + "; ".join(
            f"{family} signs faster at {', '.join(map(str, bits))} bits"
            for family, bits in faster.items()
        )
        for library, faster in paper.find_faster(data).items()
    ]
    show(data, as_json, "\n".join(verdicts))


@papers.command(context_settings={"ignore_unknown_options": True})
@click.option("--runs", type=click.IntRange(1, 1000), default=5, show_default=True)
@click.option("--out", type=Path, default=Path("results/coding"), show_default=True, metavar="DIR")
@jobs_option
@json_option
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="[OPTIONS OF charging-coding]")
def coding(runs: int, out: Path, jobs: int | None, as_json: bool, options: tuple[str, ...]) -> None:
    """Sweep secure network coding over hops and modulus size, and plot the download delay."""
    from adhoc_charging.files import format_csv
    from adhoc_charging.papers import coding as paper
    from adhoc_charging.report.figures.style import make_drawing, name_files
    from adhoc_charging.results.store import Store

    folder = OutputFolder(out)
    folder.claim(["coding-runs.csv", *name_files("coding")])
    with Store(out).locked():
        results = paper.sweep_coding(runs, options, Means(jobs or count_cores()))
        folder.write("coding-runs.csv", format_csv(results.drop(columns=paper.DELAYS)))
    plot = make_drawing(lambda: paper.plot_coding(results))
    plot.save(folder, "coding")
    rows = plot.data if as_json else plot.data[plot.data["hops"] == paper.HOPS[-1]]
    show(rows, as_json, f"All hops: {out / 'coding.png'} and {out / 'coding.csv'}")
