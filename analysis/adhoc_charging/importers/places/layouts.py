# SPDX-License-Identifier: GPL-2.0-only
"""A table of nodes that stand still."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.earth import project
from adhoc_charging.importers.places.tables import PlaceTable, find_columns, find_header
from adhoc_charging.importers.places.tracks import (
    IN_METRES,
    MAX_NODES,
    Recorder,
    Track,
    says_metres,
)
from adhoc_charging.importers.rows import TOTALS, Row, format_rows, split_rows, warn_of_unknown
from adhoc_charging.importers.text import Text
from adhoc_charging.schemes import tidy_number

WHOLE = re.compile(r"\+?0*([0-9]{1,18})(?:[.,]0*)?")


@dataclass(frozen=True)
class Node:
    row: Row
    track: Track
    device: str
    """As the file has it."""


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    nodes: list[Node]
    is_in_metres: bool

    def format(self, devices: Mapping[str, str]) -> str:
        """`devices` has what is to stand for each of the file's cells."""
        rows: list[list[object]] = [
            [n.track.label, *map(tidy_number, n.track.numbers[1:]), devices.get(n.device, n.device)]
            for n in self.nodes
        ]
        width = 4 + any(node.device for node in self.nodes)
        rows.insert(0, ["name", "x", "y", "z", "device"])
        text = format_rows(row[:width] for row in rows)
        return f"{IN_METRES}\n" * self.is_in_metres + text


def order_nodes(nodes: Sequence[Node], index: int) -> list[tuple[str, Node]]:
    """With their keys: by number if all have one, and else as they come."""
    cells = (node.row.get_text(index) for node in nodes)
    keys = [number[1] if (number := WHOLE.fullmatch(cell)) else cell for cell in cells]
    firsts: dict[str, Node] = {}
    for key, node in zip(keys, nodes, strict=True):
        if not key or firsts.setdefault(key, node) is not node:
            raise UserError(f"{node.row.place(index)}: each node needs a number or name of its own")
    are_numbers = all(map(WHOLE.fullmatch, keys))
    return sorted(firsts.items(), key=lambda pair: int(pair[0]) if are_numbers else 0)


def read_layout(text: Text) -> Layout:
    if not (found := find_header(text.read_lines())):
        raise UserError(
            f"{text.name} has no header row; a layout starts with x,y or with latitude,longitude"
        )
    header, delimiter = found
    columns = find_columns(header, is_timed=False)
    figures = [columns[axis] for axis in "xyz" if axis in columns]
    below = split_rows(itertools.islice(text.read_lines(), header.line.number, None), delimiter)
    rows = list(itertools.islice(below, 2 * MAX_NODES))
    if len(rows) == 2 * MAX_NODES:
        raise UserError(f"{text.name} has more than the limit of {MAX_NODES:,} nodes")
    table, recorder = PlaceTable(header, delimiter, rows, figures), Recorder()
    nodes: list[Node] = []
    for row in rows:
        is_total = next(filter(None, row.cells)).strip("*:").lower() in TOTALS
        if not is_total and (place := table.read(row, figures)):
            try:
                track = recorder.add(str(len(nodes)), 0, *place, *[0.0] * (3 - len(place)))
            except ValueError as error:
                raise UserError(f"{row.line.place}: {error}") from error
            device = row.get_text(columns["device"].index) if "device" in columns else ""
            nodes.append(Node(row, track, device))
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
