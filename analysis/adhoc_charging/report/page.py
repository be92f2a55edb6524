# SPDX-License-Identifier: GPL-2.0-only
"""Putting figures and tables on one self-contained page, and into files of their own."""

import base64
from pathlib import Path

import jinja2

from adhoc_charging.files import write_atomically
from adhoc_charging.report.contents import Item, list_sections
from adhoc_charging.report.latex import to_latex
from adhoc_charging.report.style import save_plot
from adhoc_charging.report.tables import Table
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.store import Store


def save_item(item: Item, folder: Path, stem: str) -> dict[str, object]:
    """Write its files, and return what the page needs of it."""
    if isinstance(item, Table):
        write_atomically(folder / "tables" / f"{stem}.tex", to_latex(item))
        return {"stem": stem, "table": item}
    plot, png = save_plot(item, folder / "figures", stem)
    return {
        "stem": stem,
        "table": None,
        "title": plot.title,
        "caption": plot.caption,
        "png": base64.b64encode(png).decode(),
    }


def write_report(folder: Path, runs: Runs) -> list[str]:
    """Write report.html, figures/ and tables/, and return the answer as lines of text."""
    sections = list_sections(folder, runs)
    saved = [
        [
            save_item(item, folder, stem)
            for stem, item in section.items.items()
            if callable(item) or item.rows
        ]
        for section in sections
    ]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("adhoc_charging", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    store = Store(folder)
    page = environment.get_template("report.html.j2").render(
        sections=list(zip(sections, saved, strict=True)),
        code=runs.provenance.code,
        commands=store.commands(),
        failures=store.count_failures(),
        run_count=len(runs.frame),
    )
    write_atomically(folder / "report.html", page)
    lines = []
    for section in sections:
        lines += (
            [f"{section.heading}:", *section.answer]
            if section.heading and section.answer
            else section.answer
        )
    return lines
