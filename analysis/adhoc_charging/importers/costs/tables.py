# SPDX-License-Identifier: GPL-2.0-only
"""Telling which tool a file of costs is from, and making a clean cost table of it."""

import functools
from collections.abc import Sequence

from adhoc_charging.errors import UserError
from adhoc_charging.importers.costs import libraries, openssl, spreadsheets
from adhoc_charging.importers.costs.benchmarks import Benchmark
from adhoc_charging.importers.costs.checks import MAX_ROWS, complete_row
from adhoc_charging.importers.rows import format_rows
from adhoc_charging.importers.text import Text
from adhoc_charging.schemes import read_own_table
from adhoc_charging.toolchain.building import find_source
from adhoc_charging.toolchain.programs import Json

BENCHMARKS = {
    "wolfSSL's benchmark": libraries.read_wolfssl,
    "Mbed TLS's benchmark": libraries.read_mbed_tls,
    "botan speed": libraries.read_botan,
    "bssl speed": libraries.read_boringssl,
    "liboqs's speed_sig": libraries.read_liboqs,
    "openssl speed": openssl.read_speed,
}


class NoCostsError(UserError):
    """Nothing in the file looks like costs."""


@functools.cache
def list_built_in() -> list[str]:
    """Those of other operations than signatures have a slash in their name."""
    paths = sorted(find_source().glob("model/*/tables/*.csv"), key=lambda path: path.stem)
    return [f"{path.parent.parent.name}/{path.stem}".removeprefix("cost/") for path in paths]


def read_built_in(name: str) -> list[Json]:
    part, _, stem = name.rpartition("/")
    path = find_source() / "model" / (part or "cost") / "tables" / f"{stem}.csv"
    return [complete_row(row) for row in read_own_table(path)]


def read_rows(text: Text) -> list[Json]:
    lines = list(text.read_lines())
    table, benchmark = spreadsheets.find_table(lines), Benchmark(lines)
    tools = {} if table and table.has_clean_headings else BENCHMARKS
    found = {source: timings for source, read in tools.items() if (timings := [*read(benchmark)])}
    if table and found:
        source, timings = next(iter(found.items()))
        raise UserError(
            f"{table.header.line.place} starts a table, and line {timings[0].line.number} is from "
            f"{source}; keep one benchmark in a file"
        )
    if not (rows := spreadsheets.read_table(table) if table else benchmark.tabulate(found)):
        spreadsheets.refuse_near_miss(lines)
        raise NoCostsError(
            f"{text.name} has no header row; a cost table starts with scheme,sign_ms,verify_ms, or "
            f"is the output of {', '.join(BENCHMARKS)}"
        )
    if len(rows) > MAX_ROWS:
        raise UserError(f"{text.name} has more than the limit of {MAX_ROWS} rows")
    return [complete_row(row) for row in rows]


def list_columns(rows: Sequence[Json]) -> list[str]:
    """The two times come first, even if the first row lacks one."""
    names = dict.fromkeys(["scheme", "sign_ms", "verify_ms", *(key for row in rows for key in row)])
    return sorted(names, key="source".__eq__)


def format_table(rows: Sequence[Json]) -> str:
    columns = list_columns(rows)
    return format_rows([columns, *([row.get(name, "") for name in columns] for row in rows)])
