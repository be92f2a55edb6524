# SPDX-License-Identifier: GPL-2.0-only
"""The command that saves a user's file in the form that a C++ script reads."""

from pathlib import Path

import click

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.importers import copies
from adhoc_charging.importers.arguments import MAX_TRACE_MIB
from adhoc_charging.importers.copies import Source
from adhoc_charging.importers.costs.tables import format_table
from adhoc_charging.importers.text import MIB, Text
from adhoc_charging.outputs import claim_file


def find_kind(source: Source) -> str:
    from adhoc_charging.importers.places import movement, tables
    from adhoc_charging.importers.topologies import link_tables

    with source.path.open("rb") as file:
        start = file.read(MIB)
    if movement.is_zipped(source.path) or movement.XML.match(start):
        return "trace"
    is_large = source.path.stat().st_size > MIB
    text = Text(source.name, start)
    lines = [line for line in text.read_lines() if line.text.strip()]
    if text.is_json or link_tables.find_header(lines):
        return "topology"
    if is_large:
        return "trace"
    found = tables.find_header(lines)
    names = {column.name for column in tables.list_columns(found[0])} if found else set()
    if found and tables.is_sumos(found[0]):
        return "trace"
    if names & {"x", "y", *tables.DEGREES}:
        return "trace" if "time" in names else "layout"
    is_trace = movement.NS2.search(text.head) or (
        lines and movement.NUMBERS.fullmatch(lines[0].text)
    )
    return "trace" if is_trace else "table"


@click.command()
@click.argument("file")
@click.option("--out", type=Path, required=True, metavar="CLEAN", help="Where to save it.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(["table", "layout", "trace", "topology"]),
    help="[default: what the content shows]",
)
def convert(file: str, out: Path, kind: str | None) -> None:
    """Save a cost table, a layout, a trace or a topology in the form that a C++ script reads."""
    claim_file(out, [file])
    source = copies.find_source(file, MAX_TRACE_MIB)
    kind = kind or find_kind(source)
    if kind == "table":
        write_atomically(out, format_table(copies.read_table(source)[1]))
    elif kind in ("trace", "topology"):
        copy = copies.copy_trace(source) if kind == "trace" else copies.copy_topology(source)
        write_atomically(out, copy.path.read_bytes().partition(b"\n")[2])
    else:
        named = copies.copy_layout_tables(source)
        claim_file(out, [table.given for table in named.values()])
        if named and out.exists() and not out.is_file():
            raise UserError(f"the layout's tables are saved beside it, so {out} must be a file")
        for table in named.values():
            table.keep_in(out.parent)
            click.echo(f"{out.with_name(table.place)}: the table {table.name}", err=True)
        places = {cell: table.place for cell, table in named.items()}
        write_atomically(out, copies.read_layout(source).format(places))
    click.echo(f"{out}: the {kind}", err=True)
