# SPDX-License-Identifier: GPL-2.0-only
"""The commands that draw stored results."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from adhoc_charging.cli.options import folder_argument, jobs_option
from adhoc_charging.errors import UserError
from adhoc_charging.outputs import claim_file
from adhoc_charging.results import experiments
from adhoc_charging.results.store import Store
from adhoc_charging.sweeping.runner import count_cores

if TYPE_CHECKING:
    from adhoc_charging.results.runs import Runs


def claim_report(folder: Path) -> None:
    """For a command that runs first. The names of the other figures follow from its runs."""
    first = [f"figures/recommendation.{kind}" for kind in ("png", "pdf", "csv")]
    Store(folder).claim("report.html", *first)


def show_report(folder: Path, runs: "Runs", jobs: int | None = None) -> None:
    from adhoc_charging.report.page import write_report

    answer = write_report(folder, runs, jobs or count_cores())
    click.echo("\n".join([*answer, ""] if answer else []) + f"\nReport: {folder / 'report.html'}")


@click.command()
@folder_argument
@jobs_option
def report(folder: Path, jobs: int | None) -> None:
    """Write DIR/report.html, each figure as PNG, PDF and CSV, and each table as LaTeX."""
    from adhoc_charging.results.csv_files import write_csv_files
    from adhoc_charging.results.runs import load_runs, require_runs

    runs = (load_runs if experiments.load_experiments(folder) else require_runs)(folder)
    show_report(folder, runs, jobs)
    write_csv_files(folder, runs)


@click.command()
@folder_argument
@click.option(
    "--x",
    required=True,
    metavar="OPTION",
    help="What was swept, such as sign-every; or offered-load, time or delay.",
)
@click.option(
    "--y",
    required=True,
    metavar="METRIC",
    help="delivery, delay, throughput, cpu, airtime, energy, overhead, routing-load, fairness, "
    "utility, or any column of runs.csv. Over time also balance, and over the delay cdf.",
)
@click.option("--by", multiple=True, metavar="OPTION", help="Draw a line for each of its values.")
@click.option("--where", multiple=True, metavar="OPTION=VALUE", help="Use only these runs.")
@click.option(
    "--out", type=Path, required=True, metavar="FILE", help="A .pdf, .png, .svg, .csv or .tex."
)
def plot(
    folder: Path, x: str, y: str, by: tuple[str, ...], where: tuple[str, ...], out: Path
) -> None:
    """Draw any metric against any option, for one column of a paper."""
    from adhoc_charging.report.figures.curves import list_cautions, save_curves
    from adhoc_charging.results.curves import find_curves
    from adhoc_charging.results.runs import require_runs

    conditions = {}
    for condition in where:
        name, equals, value = condition.partition("=")
        if not equals or name in conditions:
            raise UserError(f"--where takes OPTION=VALUE, once for each option, not '{condition}'")
        conditions[name] = value
    lines = [name for names in by for name in names.split(",")]
    runs = require_runs(folder)
    claim_file(out, runs.provenance.names)
    curves = find_curves(runs, x, y, lines, conditions)
    save_curves(curves, out)
    for caution in list_cautions(curves):
        click.echo(f"warning: {caution}", err=True)
    click.echo(out)


COMMANDS = [report, plot]
