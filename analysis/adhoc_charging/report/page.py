# SPDX-License-Identifier: GPL-2.0-only
"""Putting figures and tables on one self-contained page, and into files of their own."""

import base64
import shlex
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import jinja2

from adhoc_charging.columns import Table
from adhoc_charging.outputs import OutputFolder
from adhoc_charging.pricing import break_even
from adhoc_charging.report.contents import plan_report
from adhoc_charging.report.figures.style import Drawing, make_drawing, name_files
from adhoc_charging.report.forking import run_forked
from adhoc_charging.report.latex import to_latex
from adhoc_charging.report.sections.section import Section
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.store import Store
from adhoc_charging.toolchain.programs import as_typed

PAGE = "report.html"
MEDIA_TYPES = {"png": "image/png", "pdf": "application/pdf", "csv": "text/csv", "tex": "text/plain"}


def embed(kind: str, content: bytes) -> str:
    """As an address, so that the page needs no other file."""
    return f"data:{MEDIA_TYPES[kind]};base64,{base64.b64encode(content).decode()}"


def save_item(item: Table | Drawing, folder: OutputFolder, stem: str) -> dict[str, object]:
    """Write its files, and return what the page needs of it."""
    if isinstance(item, Table):
        latex = to_latex(item).encode(errors="replace")
        folder.write(f"tables/{stem}.tex", latex)
        return {"table": item, "files": {f"{stem}.tex": embed("tex", latex)}}
    item.save(folder, f"figures/{stem}")
    return {
        "table": None,
        "title": item.title,
        "caption": item.caption,
        "picture": embed("png", item.files["png"]),
        "files": {f"{stem}.{kind}": embed(kind, item.files[kind]) for kind in ("pdf", "csv")},
    }


def list_commands(folder: Path) -> list[str]:
    """Each is aimed at the folder by its present name, since that may have been moved."""
    commands = []
    for line in Store(folder).commands():
        with suppress(ValueError):  # A line that someone has edited stays as it is.
            words = [part for word in shlex.split(line) for part in split_out(word)]
            is_out = [word == "--out" for word in words]
            kept = [
                w
                for w, *flags in zip(words, is_out, [False, *is_out], strict=False)
                if not any(flags)
            ]
            line = shlex.join([*kept, "--out", str(folder)])
        commands.append(line)
    confirming = [break_even.format_command(folder)] * (folder / break_even.FOLDER).exists()
    return [*commands, *confirming, as_typed(["report", str(folder)])] if commands else []


def split_out(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--out=") else [word]


def save_sections(
    sections: Sequence[Section], folder: OutputFolder, jobs: int
) -> list[tuple[Section, list[dict[str, object]]]]:
    folder.claim(
        name
        for section in sections
        for stem, item in section.items.items()
        for name in (name_files(f"figures/{stem}") if callable(item) else [f"tables/{stem}.tex"])
    )
    figures = [item for section in sections for item in section.items.values() if callable(item)]
    drawings = iter(run_forked([partial(make_drawing, figure) for figure in figures], jobs))
    return [
        (
            section,
            [
                save_item(next(drawings) if callable(item) else item, folder, stem)
                for stem, item in section.items.items()
                if callable(item) or item.rows
            ],
        )
        for section in sections
    ]


def write_report(folder: Path, runs: Runs, jobs: int = 1) -> list[str]:
    """Write report.html, figures/ and tables/, and return the answer as lines of text."""
    store, output = Store(folder), OutputFolder(folder)
    store.claim(PAGE)
    report = plan_report(folder, runs)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("adhoc_charging", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    answer, *rest = save_sections(
        [report.answer, *report.sections, *report.appendices], output, jobs
    )
    sections, appendices = rest[: len(report.sections)], rest[len(report.sections) :]
    page = environment.get_template("report.html.j2").render(
        answer=answer,
        sections=[(section, items) for section, items in sections if items or section.sentences],
        appendices=appendices,
        code=runs.provenance.code,
        commands=list_commands(folder),
        copies=sorted(runs.provenance.copies.items()),
        failures=store.count_failures(),
        run_count=len(runs.frame),
    )
    output.write(PAGE, page)
    return report.answer.sentences + report.answer.notes
