# SPDX-License-Identifier: GPL-2.0-only
"""SUMO's floating car data (FCD), as XML from sumo --fcd-output or as CSV."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from xml.parsers import expat

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.earth import project
from adhoc_charging.importers.places.tables import Column, PlaceTable, name_cells
from adhoc_charging.importers.places.timed_tables import refuse_look_alikes
from adhoc_charging.importers.places.tracks import Recorder, Trace, read_clock
from adhoc_charging.importers.rows import Row

GEO_OPTION = re.compile(r'<fcd-output\.geo value="(?i:true|t|yes|on|1|x)"')
PREFIXES = {"vehicle": "", "person": "person ", "container": "container "}
"""Of labels, since SUMO's ids are unique only within each kind."""


def read_number(attributes: dict[str, str], name: str) -> float:
    try:
        return float(attributes[name])
    except ValueError:
        raise ValueError(f"{name}='{attributes[name][:40]}' is not a number") from None


class FcdReader:
    """Handlers for expat, which unlike ElementTree keeps no tree and knows the line."""

    def __init__(self) -> None:
        self._recorder = Recorder()
        self._has_root = False
        self._is_geographic = False
        self._steps = 0
        self._seconds = -math.inf
        self._period = math.inf
        self._last_steps: dict[str, int] = {}

    def read_comment(self, text: str) -> None:
        self._is_geographic |= bool(GEO_OPTION.search(text))  # SUMO starts with its options.

    def read_element(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._has_root:
            if tag != "fcd-export":
                raise ValueError(
                    f"<{tag[:40]}> is not SUMO's <fcd-export>, which sumo --fcd-output writes"
                )
            self._has_root = True
        elif tag in PREFIXES:
            self.add_place(
                PREFIXES[tag] + attributes["id"],
                read_number(attributes, "x"),
                read_number(attributes, "y"),
                read_number(attributes, "z") if "z" in attributes else 0.0,
            )
        elif tag == "timestep":
            clock = read_clock(attributes["time"])
            self.begin_step(read_number(attributes, "time") if clock is None else clock)
        elif self._steps:
            raise ValueError(f"<{tag[:40]}> is none of timestep, {', '.join(PREFIXES)}")
        else:  # The options may be elements too.
            self.read_comment(f'<{tag} value="{attributes.get("value")}"')

    def begin_step(self, seconds: float) -> None:
        if not seconds > self._seconds:
            raise ValueError(f"the timestep at {seconds:g} s is not later than the one before")
        self._period = min(self._period, seconds - self._seconds)
        self._seconds = seconds
        self._steps += 1

    def add_place(self, label: str, x: float, y: float, z: float) -> None:
        last_step = self._last_steps.get(label)
        if not self._steps or last_step == self._steps:
            where = "twice in one timestep" if self._steps else "outside a timestep"
            raise ValueError(f"'{label[:40]}' is {where}")
        track = self._recorder.add(label, self._seconds, x, y, z)
        if last_step and last_step < self._steps - 1:  # As while SUMO teleports it.
            track.gaps[len(track) - 2] = math.nan
        self._last_steps[label] = self._steps

    def finish(self, file: str) -> Trace:
        """A node stays for the whole of its last timestep, as in SUMO's export for ns-2."""
        for label, track in self._recorder.tracks.items():
            has_left = self._last_steps[label] < self._steps
            gaps = [*track.gaps, *[len(track) - 1] * has_left]
            track.gaps = {i: round(track.numbers[4 * i] + self._period, 6) for i in gaps}
        tracks = list(self._recorder.tracks.values())
        if self._is_geographic:
            project(file, tracks)
        return Trace(tracks, self._is_geographic)


def read_fcd(file: str, blocks: Iterable[bytes]) -> Trace:
    """In the order in which they first appear, which is also how SUMO numbers them for ns-2."""
    reader, parser = FcdReader(), expat.ParserCreate()
    parser.StartElementHandler = reader.read_element
    parser.CommentHandler = reader.read_comment
    try:
        for block in blocks:
            parser.Parse(block)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise UserError(
            f"{file}, line {error.lineno}: the XML is broken or cut short "
            f"({expat.ErrorString(error.code)})"
        ) from error
    except (ValueError, LookupError) as error:
        cause = f"the attribute {error} is missing" if isinstance(error, KeyError) else error
        raise UserError(f"{file}, line {parser.CurrentLineNumber}: {cause}") from error
    return reader.finish(file)


def read_fcd_table(
    header: Row, delimiter: str, first_rows: Sequence[Row], rows: Iterable[Row]
) -> Trace:
    """Each kind of node has columns of its own, and an empty timestep has a row."""
    index = {cell: i for i, cell in enumerate(name_cells(header))}
    time = Column("time", index["timestep_time"], None)
    kinds = {}
    for tag in [tag for tag in PREFIXES if f"{tag}_id" in index]:
        for name in {f"{tag}_x", f"{tag}_y"} - index.keys():
            raise UserError(f"{header.line.place}: the column {name} is missing")
        axes = [Column(a, index[f"{tag}_{a}"], None) for a in "xyz" if f"{tag}_{a}" in index]
        kinds[tag] = index[f"{tag}_id"], axes
    if not kinds:
        raise UserError(f"{header.line.place}: the column vehicle_id is missing")
    columns = [time, *(axis for _, axes in kinds.values() for axis in axes)]
    table, reader, now = PlaceTable(header, delimiter, first_rows, columns), FcdReader(), None
    for row in rows:
        if not (seconds := table.read(row, [time])):
            continue
        try:
            if seconds != now:
                reader.begin_step(*(now := seconds))
            for tag, (node, axes) in kinds.items():
                if row.get(node) or row.get(axes[0].index):
                    if not (label := unicodedata.normalize("NFC", row.get_text(node))):
                        raise ValueError("the node has no name")
                    x, y, *z = (
                        table.read_cell(row, a) for a in axes if a.name != "z" or row.get(a.index)
                    )
                    reader.add_place(PREFIXES[tag] + label, x, y, sum(z))
        except ValueError as error:
            raise UserError(f"{row.line.place}: {error}") from error
    trace = reader.finish(header.line.file)
    refuse_look_alikes(header.line.file, (track.label for track in trace.tracks))
    return trace
