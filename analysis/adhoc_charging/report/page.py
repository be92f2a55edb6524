# SPDX-License-Identifier: GPL-2.0-only
"""Putting figures and tables on one self-contained page."""

import base64
import io
import warnings
from pathlib import Path

import jinja2
import matplotlib as mpl

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically, write_csv
from adhoc_charging.report import tables
from adhoc_charging.report.equation_plots import plot_break_even, plot_equation_3
from adhoc_charging.report.simulation_plots import METRICS, plot_metric, plot_route_lengths
from adhoc_charging.report.style import STYLE, Plot, scheme_colours, shorten
from adhoc_charging.report.verdict_plot import plot_verdicts
from adhoc_charging.runs import Runs
from adhoc_charging.setups import Setup, split_setups
from adhoc_charging.store import Store
from adhoc_charging.verdicts import Verdict, compared_pairs, judge


def draw_plots(setup: Setup, verdicts: list[Verdict]) -> list[Plot]:
    colours = scheme_colours(setup.costs)
    plots = [plot_route_lengths(setup)]
    if pairs := compared_pairs(setup):
        device = shorten(setup.get("device"), 60)
        plots = [
            plot_verdicts(setup, verdicts, colours),
            *plots,
            plot_equation_3(pairs, colours, device),
            plot_break_even(pairs, colours, device),
        ]
    if len(setup.charged):
        plots += [plot_metric(setup, metric, colours) for metric in METRICS]
    return plots


def save_plot(plot: Plot, setup: Setup, folder: Path, stem: str) -> dict[str, str]:
    """Write the plot as PNG, PDF and CSV, and return what the page needs of it."""
    png, pdf = io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The page and the CSV have the name.
        plot.figure.savefig(png, format="png", dpi=200)
        plot.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    write_atomically(folder / f"{stem}.png", png.getvalue())
    write_atomically(folder / f"{stem}.pdf", pdf.getvalue())
    write_csv(
        folder / f"{stem}.csv",
        plot.data.assign(**{name: setup.get(name) for name in ("device", "radio", "routing")}),
    )
    return {
        "title": plot.title,
        "caption": plot.caption,
        "stem": stem,
        "png": base64.b64encode(png.getvalue()).decode(),
    }


def write_report(folder: Path, runs: Runs) -> list[str]:
    """Write report.html and figures/, and return the answer as lines of text."""
    if runs.frame.empty:
        raise UserError(f"{folder} has no results; make some with: sweep --runs N --out DIR")
    setups = split_setups(runs)
    sections = []
    lines = []
    for number, setup in enumerate(setups, 1):
        verdicts = judge(setup)
        suffix = f"-{number}" if len(setups) > 1 else ""
        with mpl.rc_context(STYLE):
            plots = [
                save_plot(plot, setup, folder / "figures", plot.name + suffix)
                for plot in draw_plots(setup, verdicts)
            ]
        answer = tables.state_answer(setup, verdicts) or [
            "The cost table has no two schemes to choose between."
        ]
        lines += [f"With {setup.name}:", *answer] if setup.name else answer
        shown = [
            tables.tabulate_routes(setup),
            tables.tabulate_verdicts(setup, verdicts),
            tables.tabulate_costs(setup),
            tables.tabulate_settings(setup, runs.settings),
        ]
        sections.append(
            {
                "setup": setup,
                "answer": answer,
                "plots": plots,
                "tables": [table for table in shown if table.rows],
            }
        )

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("adhoc_charging", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    store = Store(folder)
    page = environment.get_template("report.html.j2").render(
        sections=sections,
        versions=runs.provenance.versions,
        commands=store.commands(),
        failures=store.count_failures(),
        run_count=len(runs.frame),
    )
    write_atomically(folder / "report.html", page)
    return lines
