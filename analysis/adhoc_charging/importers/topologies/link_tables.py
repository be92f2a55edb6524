# SPDX-License-Identifier: GPL-2.0-only
"""A table with a row for each link, or for each direction of one."""

import itertools
import math
import unicodedata
from collections.abc import Iterable

from adhoc_charging.errors import UserError
from adhoc_charging.importers.headings import split_words
from adhoc_charging.importers.places.tables import HEADER_WITHIN
from adhoc_charging.importers.rows import DELIMITERS, RULE, Row, split_rows, warn_of_unknown
from adhoc_charging.importers.text import Line, Text, warn
from adhoc_charging.importers.topologies.graph import MAX_LINKS, Graph, Site

NAMES = {
    **dict.fromkeys(("source", "from", "src"), "source"),
    **dict.fromkeys(("target", "to", "dst", "destination"), "target"),
    **dict.fromkeys(("quality", "link quality", "source tq"), "quality"),
    **dict.fromkeys(("reverse", "reverse quality", "target tq"), "reverse"),
    **{name: name for name in ("x", "y", "gateway")},
}
YES, NO = ("1", "true", "yes"), ("", "0", "false", "no")


def name_columns(header: Row) -> list[str | None]:
    return [NAMES.get(" ".join(split_words(cell.replace("%", "")))) for cell in header.cells]


def fold_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def find_header(lines: Iterable[Line]) -> tuple[Row, str] | None:
    """With its delimiter."""
    for line in itertools.islice((line for line in lines if line.text), HEADER_WITHIN):
        for delimiter in f"{DELIMITERS} ":
            for row in split_rows([line], delimiter):
                names = name_columns(row)
                # Among spaces, a title's words may pass for headings.
                if {"source", "target"} <= {*names} and (delimiter != " " or all(names)):
                    return row, delimiter
    return None


class LinkTable:
    def __init__(self, header: Row) -> None:
        self.header, self.graph = header, Graph(header.line.file)
        self.columns: dict[str, int] = {}
        for index, name in enumerate(name_columns(header)):
            if name and self.columns.setdefault(name, index) != index:
                raise UserError(f"{header.line.place}: the column {name} is there twice")
        self.qualities: dict[tuple[str, str], float] = {}
        """Of each direction that a row gives."""
        self.described: set[str] = set()
        self.spellings: dict[str, str] = {}

    def get(self, row: Row, name: str) -> str:
        return row.get_text(self.columns[name]) if name in self.columns else ""

    def read_number(self, row: Row, name: str) -> float | None:
        """No quality reaches a thousand, so either mark is the decimal one."""
        if not (cell := self.get(row, name)):
            return None
        index, is_share = self.columns[name], name in ("quality", "reverse")
        try:
            value = float(cell.removesuffix("%").replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        value /= 100 if "%" in cell + self.header.cells[index] else 1
        if not (0 <= value <= 1 if is_share else abs(value) <= 1e8):
            wanted = "a share from 0 to 1, or a percentage with %" if is_share else "in metres"
            raise UserError(f"{row.place(index)}: {name} must be {wanted}, not '{cell[:40]}'")
        return value

    def add_node(self, row: Row, name: str) -> None:
        x, y = self.read_number(row, "x"), self.read_number(row, "y")
        gateway = self.get(row, "gateway").lower()
        if self.get(row, "quality") or self.get(row, "reverse") or not (gateway or x is not None):
            raise UserError(f"{row.line.place}: the link has no target")
        if name in self.described or (x is None) != (y is None) or gateway not in YES + NO:
            raise UserError(
                f"{row.line.place}: a node has one row, with both x and y or neither, and with 0 "
                "or 1 under gateway"
            )
        self.described.add(name)
        if self.spellings.setdefault(fold_name(name), name) not in self.described:
            self.add_end(row, name)
        self.graph.sites[name] = Site(
            name, None if x is None or y is None else (x, y), gateway in YES
        )

    def add_end(self, row: Row, name: str) -> None:
        """A name that is typed in two ways would make two nodes."""
        known = self.spellings.setdefault(fold_name(name), name)
        if name not in self.graph.sites and known != name:
            raise UserError(
                f"{row.line.place}: '{name[:40]}' is nearly the node '{known[:40]}'; spell them "
                "alike, or further apart"
            )
        self.graph.sites.setdefault(name, Site(name))

    def add(self, row: Row) -> None:
        row.require_closed()
        row.require_within(self.header)
        source, target = self.get(row, "source"), self.get(row, "target")
        if not source or source == target:
            raise UserError(f"{row.line.place}: a link needs two different nodes")
        if not target:
            self.add_node(row, source)
            return
        if any(self.get(row, name) for name in ("x", "y", "gateway")):
            raise UserError(f"{row.line.place}: x, y and gateway belong in a row without a target")
        for name in (source, target):
            self.add_end(row, name)
        quality, reverse = self.read_number(row, "quality"), self.read_number(row, "reverse")
        if quality is None and "quality" in self.columns:
            raise UserError(f"{row.line.place}: the quality is empty; a perfect link has 1")
        given = {(source, target): 1 if quality is None else quality, (target, source): reverse}
        for (a, b), value in given.items():
            if value is not None and self.qualities.setdefault((a, b), value) != value:
                raise UserError(
                    f"{row.line.place}: the link from '{a[:40]}' to '{b[:40]}' has the quality "
                    f"{self.qualities[a, b]:g} already"
                )
        if len(self.qualities) > 2 * MAX_LINKS:
            raise UserError(f"{self.graph.file} has more than the limit of {MAX_LINKS:,} links")

    def finish(self) -> Graph:
        for (a, b), quality in self.qualities.items():
            if (b, a) not in self.graph.links:
                self.graph.link(a, b, quality, self.qualities.get((b, a), quality))
        self.graph.keep_largest_island()
        return self.graph


def read_link_table(text: Text) -> Graph:
    if not (found := find_header(text.read_lines())):
        raise UserError(
            f"{text.name} has no header row; a table of links starts with source,target"
        )
    header, delimiter = found
    table = LinkTable(header)
    if (
        unknown := warn_of_unknown(header, table.columns.values())
    ) and "quality" not in table.columns:
        warn(f"{text.name}: all links are perfect; if {unknown[0]} tells their quality, head it so")
    below = list(itertools.islice(text.read_lines(), header.line.number, None))
    for line in below:
        if line.comment[1:2].strip() and delimiter in line.comment:
            warn(f"{line.place} starts with #; if that is a part of a name, put the name in quotes")
            break
    for row in split_rows(below, delimiter):
        if not RULE.fullmatch(row.line.text) and row.cells != header.cells:
            table.add(row)
    return table.finish()
