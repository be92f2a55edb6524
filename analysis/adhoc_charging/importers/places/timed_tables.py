# SPDX-License-Identifier: GPL-2.0-only
"""A table of times, nodes and places."""

import itertools
import re
import unicodedata
from array import array
from collections.abc import Iterable, Mapping, Sequence

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.earth import project
from adhoc_charging.importers.places.tables import Column, PlaceTable, find_columns, name_cells
from adhoc_charging.importers.places.tracks import Recorder, Trace, Track
from adhoc_charging.importers.rows import Row, warn_of_unknown

NOON = 12 * 3600


def may_pass_midnight(tracks: Sequence[Track]) -> bool:
    """Whether the longest pause would be shorter if the morning came after the evening."""
    times = [track.numbers[::4] for track in tracks]
    morning = max((t for t in itertools.chain(*times) if t < NOON), default=NOON)
    evening = min((t for t in itertools.chain(*times) if t >= NOON), default=NOON)
    return evening - morning > NOON and max(map(max, times)) < 2 * NOON


def order_naturally(label: str) -> tuple[list[tuple[int, str]], str]:
    """So that bus2 comes before bus10, whatever the order of the rows."""
    parts = re.split("([0-9]+)", label)
    parts[1::2] = [digits.lstrip("0") for digits in parts[1::2]]
    return [(len(part) if i % 2 else 0, part) for i, part in enumerate(parts)], label


def refuse_look_alikes(file: str, labels: Iterable[str]) -> None:
    """A slip in one row would split a node in two, and take each half out of the network."""
    seen: dict[str, str] = {}
    for label in labels:
        plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
        key = re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", plain)
        if seen.setdefault(key, label) != label:
            raise UserError(
                f"{file}: '{seen[key][:40]}' and '{label[:40]}' may be one node or two; spell them "
                "alike, or rename one"
            )


def put_in_order(file: str, track: Track) -> None:
    samples = [sample for sample, _ in itertools.groupby(sorted(track))]
    for first, second in itertools.pairwise(samples):
        if first[0] == second[0]:
            raise UserError(
                f"{file}: node '{track.label[:40]}' has two places at {first[0]:.15g} s; keep one"
            )
    track.numbers = array("d", itertools.chain.from_iterable(samples))


def choose_node(header: Row, columns: Mapping[str, Column], first_rows: Sequence[Row]) -> Column:
    """A column id may count the rows, as a database's does."""
    if "node" in columns:
        return columns["node"]
    if "id" in columns:
        ids, times = ({r.get(columns[name].index) for r in first_rows} for name in ("id", "time"))
        counts_rows = len(ids) == len(first_rows) and len(times) > 1
        if not counts_rows or sum(map(bool, header.cells)) == len(columns.keys() - {"name"}):
            return columns["id"]
    if "name" in columns:
        return columns["name"]
    cause = "each row has another id" if "id" in columns else "the column node is missing"
    raise UserError(f"{header.line.place}: {cause}; head the column that names the nodes as node")


def read_table(
    header: Row, delimiter: str, first_rows: Sequence[Row], rows: Iterable[Row]
) -> Trace:
    """A node leaves with its last sample, unless that is its only one or the table's last."""
    file, columns = header.line.file, find_columns(header, is_timed=True)
    node = choose_node(header, columns, first_rows)
    name = columns.get("name", node)
    figures = [columns[key] for key in ("time", "x", "y", "z") if key in columns]
    table, recorder = PlaceTable(header, delimiter, first_rows, figures), Recorder()
    height, labels = [0.0] * (4 - len(figures)), dict[str, str]()
    dates = {i: set[str]() for i, cell in enumerate(name_cells(header)) if cell in ("date", "day")}
    for row in rows:
        if sample := table.read(row, figures):
            for index, seen in dates.items():
                seen.add(row.get(index))
            # An accent may be stored in two ways.
            key = unicodedata.normalize("NFC", row.get_text(node.index))
            if not key:
                raise UserError(f"{row.line.place}: the node has no name")
            if key not in labels:
                labels[key] = unicodedata.normalize("NFC", row.get_text(name.index)) or key
            try:
                recorder.add(key, *sample, *height)
            except ValueError as error:
                raise UserError(f"{row.line.place}: {error}") from error
    is_in_metres = table.finish()
    refuse_look_alikes(file, recorder.tracks)
    tracks = sorted(recorder.tracks.values(), key=lambda track: order_naturally(track.label))
    if table.has_times_of_day and any(len(seen) > 1 for seen in dates.values()):
        raise UserError(f"{file} has several days; give each time with its date, in one column")
    if table.has_times_of_day and tracks and may_pass_midnight(tracks):
        raise UserError(f"{file}: the times of day seem to pass midnight; give their dates too")
    end = max((max(track.numbers[::4]) for track in tracks), default=0)
    for track in tracks:
        put_in_order(file, track)
        track.label = labels[track.label]
        if len(track) > 1 and track.numbers[-4] < end:
            track.gaps[len(track) - 1] = track.numbers[-4]
    if table.is_geographic:
        project(file, tracks)
    warn_of_unknown(header, [column.index for column in (*figures, node, name)])
    return Trace(tracks, is_in_metres)
