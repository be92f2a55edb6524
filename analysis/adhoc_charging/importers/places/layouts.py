# SPDX-License-Identifier: GPL-2.0-only
"""A table of nodes that stand still."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.earth import project
from adhoc_charging.importers.places.tables import (
    Column,
    PlaceTable,
    find_columns,
    find_header,
    split_below,
)
from adhoc_charging.importers.places.tracks import (
    IN_METRES,
    MAX_NODES,
    Recorder,
    Track,
    says_metres,
)
from adhoc_charging.importers.rows import TOTALS, Row, format_rows, warn_of_unknown
from adhoc_charging.importers.text import Text, warn
from adhoc_charging.schemes import tidy_number

MAX_PRICE = 10_000
WHOLE = re.compile(r"\+?0*([0-9]{1,18})(?:[.,]0*)?")


@dataclass(frozen=True)
class Node:
    row: Row
    track: Track
    device: str
    """As the file has it."""
    price: float | None


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    nodes: list[Node]
    is_in_metres: bool

    def format(self, devices: Mapping[str, str]) -> str:
        """`devices` has what is to stand for each of the file's cells."""
        has_devices = any(node.device for node in self.nodes)
        # No name comes first in a line, where it might pass for a comment or a total.
        rows: list[list[object]] = [["x", "y", "z", "name", "device", "price"]]
        rows += [
            [
                *map(tidy_number, n.track.numbers[1:]),
                n.track.label,
                devices.get(n.device, n.device),
                "" if n.price is None else tidy_number(n.price),
            ]
            for n in self.nodes
        ]
        has_prices = any(node.price is not None for node in self.nodes)
        text = format_rows(row[: 6 if has_prices else 4 + has_devices] for row in rows)
        return f"{IN_METRES}\n" * self.is_in_metres + text


def order_nodes(nodes: Sequence[Node], index: int) -> list[tuple[str, Node]]:
    """With their keys: by number if all have one, and else as they come."""
    cells = (node.row.get_text(index) for node in nodes)
    keys = [number[1] if (number := WHOLE.fullmatch(cell)) else cell for cell in cells]
    firsts: dict[str, Node] = {}
    for key, node in zip(keys, nodes, strict=True):
        if not key or firsts.setdefault(key, node) is not node:
            raise UserError(f"{node.row.place(index)}: each node needs a number or name of its own")
    named = [node for key, node in firsts.items() if not WHOLE.fullmatch(key)]
    if 0 < len(named) < len(keys) / 2:  # A slip would put all nodes in another order.
        raise UserError(
            f"{named[0].row.place(index)}: most nodes have a whole number, and this one has none; "
            "for names, head the column as name"
        )
    return sorted(firsts.items(), key=lambda pair: 0 if named else int(pair[0]))


def read_price(table: PlaceTable, row: Row, column: Column) -> float | None:
    if not row.get(column.index):
        return None
    if not 0 <= (price := table.read_cell(row, column)) <= MAX_PRICE:
        raise UserError(
            f"{row.place(column.index)}: a price must be from 0 to {MAX_PRICE:,} credits a byte"
        )
    return price


def read_layout(text: Text) -> Layout:
    if not (found := find_header(text.read_lines())):
        raise UserError(
            f"{text.name} has no header row; a layout starts with x,y or with latitude,longitude"
        )
    header, delimiter = found
    columns = find_columns(header, is_timed=False)
    figures = [columns[axis] for axis in "xyz" if axis in columns]
    prices = [columns["price"]] if "price" in columns else []
    below = split_below(text, header, delimiter)
    rows = list(itertools.islice(below, 2 * MAX_NODES))
    if len(rows) == 2 * MAX_NODES:
        raise UserError(f"{text.name} has more than the limit of {MAX_NODES:,} nodes")
    table, recorder = PlaceTable(header, delimiter, rows, [*figures, *prices]), Recorder()
    nodes: list[Node] = []
    for row in rows:
        if place := table.read(row, figures):
            try:
                track = recorder.add(str(len(nodes)), 0, *place, *[0.0] * (3 - len(place)))
            except ValueError as error:
                raise UserError(f"{row.line.place}: {error}") from error
            device = row.get_text(columns["device"].index) if "device" in columns else ""
            nodes.append(
                Node(row, track, device, read_price(table, row, prices[0]) if prices else None)
            )
    while nodes and next(filter(None, nodes[-1].row.cells)).strip("*:").lower() in TOTALS:
        warn(f"{nodes.pop().row.line.place} is taken for a row of totals, and not for a node")
    is_in_metres = table.finish() or says_metres(text.head)
    if len(nodes) < 2:
        raise UserError(f"{text.name} must have from 2 to {MAX_NODES} nodes, not {len(nodes)}")
    key = columns.get("node") or columns.get("id")
    if key:
        ordered = order_nodes(nodes, key.index)
        for label, node in ordered:
            node.track.label = label
        nodes = [node for _, node in ordered]
    for node in nodes if "name" in columns else ():
        node.track.label = node.row.get_text(columns["name"].index) or node.track.label
    if table.is_geographic:
        project(text.name, [node.track for node in nodes])
    warn_of_unknown(header, [c.index for c in columns.values() if c is key or c.name != "id"])
    return Layout(text.name, nodes, is_in_metres)
