# SPDX-License-Identifier: GPL-2.0-only
"""What layouts and timed tables share: headings, units, and cells of lengths, degrees and times."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from adhoc_charging.errors import UserError
from adhoc_charging.importers import numbers
from adhoc_charging.importers.headings import parse_unit, split_words
from adhoc_charging.importers.places.tracks import read_clock
from adhoc_charging.importers.rows import (
    DELIMITERS,
    EMPHASIS,
    RULE,
    TOTALS,
    UNMEASURED,
    Row,
    split_rows,
)
from adhoc_charging.importers.text import COMMENT, Line, Text, warn

NAMES = {
    **dict.fromkeys(("time", "t", "timestamp"), "time"),
    **dict.fromkeys(("node", "node id", "nodeid"), "node"),
    **dict.fromkeys(("name", "node name", "label"), "name"),
    **dict.fromkeys(("longitude", "lon", "lng", "long"), "longitude"),
    **dict.fromkeys(("latitude", "lat"), "latitude"),
    **{
        "id": "id",
        "device": "device",
        "price": "price",
        "x": "x",
        "y": "y",
        "z": "z",
        "height": "z",
    },
}
METRES = {
    **dict.fromkeys(("m", "metres", "meters"), 1.0),
    **dict.fromkeys(("ft", "feet"), 0.3048),
    **{"km": 1000.0, "cm": 0.01, "mm": 0.001},
}
DEGREES = {"longitude": {"": 1.0, "e": 1.0, "w": -1.0}, "latitude": {"": 1.0, "n": 1.0, "s": -1.0}}
LONG_TIMES = {"min": 60.0, "minutes": 60.0, "h": 3600.0, "hours": 3600.0}
HEADER_WITHIN = 200
"""Lines that are neither blank nor comments."""
SAME_DIGITS = str.maketrans("23456789", "11111111")
DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")


@dataclass
class Column:
    name: str
    index: int
    scale: float | None
    """The seconds, metres or degrees in its unit, if the file states one."""


def find_scale(name: str, text: str) -> float | None:
    words = " ".join(word for word in split_words(text) if word not in ("in", "per"))
    if name in DEGREES:
        return DEGREES[name].get(re.sub(r"°|º|\b(?:deg|degrees?|decimal|wgs ?84)\b| ", "", words))
    if name != "time":
        return METRES.get(words) if name in "xyz" else None
    unit = parse_unit(" ".join(word for word in split_words(text) if word != "in"))
    return (
        unit.scale / 1e3 if unit and unit.scale and unit.column == "ms" else LONG_TIMES.get(words)
    )


def list_columns(header: Row) -> Iterator[Column]:
    for index, cell in enumerate(header.cells):
        glued = re.sub(r"^([xyz])(?=[ckm]?m$|ft$)", r"\1 ", cell[:100].lower().strip("#"))
        words = split_words(glued)
        for length in range(1, min(len(words), 2) + 1):
            name, unit = NAMES.get(" ".join(words[:length])), " ".join(words[length:])
            if name and (not unit or find_scale(name, unit)):
                yield Column(name, index, find_scale(name, unit) if unit else None)


def name_cells(header: Row) -> list[str]:
    return ["_".join(split_words(cell)) for cell in header.cells]


def is_sumos(header: Row) -> bool:
    return "timestep_time" in name_cells(header)


def find_header(lines: Iterable[Line]) -> tuple[Row, str] | None:
    """The first of the rows that name the most columns, with its delimiter."""
    found = []
    top = itertools.islice((line for line in lines if line.text), HEADER_WITHIN)
    worded = [line for line in top if re.search("(?i)x|y|lat|lon|time|node", line.text)]
    for delimiter in f"{DELIMITERS} ":
        for row in (row for line in worded for row in split_rows([line], delimiter)):
            names = {column.name for column in list_columns(row)}
            has_place = {"x", "y"} <= names or DEGREES.keys() <= names
            if len(names) >= 2 or is_sumos(row):
                # Among spaces, a title's words may pass for headings.
                found.append(((has_place, delimiter != " ", len(names)), row, delimiter))
    return max(found, key=lambda entry: entry[0])[1:] if found else None


def find_columns(header: Row, *, is_timed: bool) -> dict[str, Column]:
    """Longitude and latitude are under x and y, unless the table has those with a unit."""
    listed = [
        c
        for c in list_columns(header)
        if c.name not in (("device", "price") if is_timed else ("time",))
    ]
    names = {column.name for column in listed}
    # Beside them, a map's X and Y are often degrees too, or the stretched metres of a web map.
    has_unit = any(column.name == "x" and column.scale for column in listed)
    is_geographic = DEGREES.keys() <= names and not has_unit
    is_geographic |= bool(DEGREES.keys() & names) and not {"x", "y"} <= names
    axes = ("longitude", "latitude") if is_geographic else ("x", "y")
    columns: dict[str, Column] = {}
    for column in listed:
        if column.name in ("x", "y", *DEGREES) and column.name not in axes:
            continue
        if columns.setdefault(column.name, column) is not column and column.name != "name":
            raise UserError(f"{header.line.place}: the column {column.name} is there twice")
    for name in [name for name in (*["time"] * is_timed, *axes) if name not in columns]:
        raise UserError(
            f"{header.line.place}: the column {name} is missing; the table needs "
            f"{'time (in s, ms, us, min or h), node, and ' * is_timed}x and y (in m, km, cm, mm or "
            "ft) or latitude and longitude"
        )
    for index, cell in enumerate(header.cells):
        if is_timed and "z" not in columns and NAMES.get("".join(split_words(cell)[:1])) == "z":
            raise UserError(f"{header.place(index)}: '{cell[:40]}' has no known unit; use m or ft")
    x, y = (columns.pop(name) for name in axes)
    return columns | {"x": x, "y": y}


def split_below(text: Text, header: Row, delimiter: str) -> Iterator[Row]:
    """The rows under the header. A name such as #2 makes a comment of its row."""
    is_named = any(c.index == 0 and c.name in ("name", "node", "id") for c in list_columns(header))
    hidden = []

    def watch() -> Iterator[Line]:
        for line in itertools.islice(text.read_lines(), header.line.number, None):
            if is_named and line.comment[1:2].strip() and line.comment.count(delimiter) > 1:
                hidden.append(line)
            yield line

    yield from split_rows(watch(), delimiter)
    if hidden:
        warn(
            f"{hidden[0].place}: leaving out {len(hidden)} in all whose line starts with #; if "
            "that is a part of a name, put the name in quotes"
        )


def read_date(cell: str, place: str) -> float:
    try:
        moment = datetime.fromisoformat(cell.replace("Z", "+00:00"))
    except ValueError:
        raise UserError(
            f"{place}: '{cell[:40]}' is not a time such as 2024-05-17 07:00:00"
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()


def split_cell(cell: str) -> tuple[int, str, str]:
    """Its sign, its number and its unit."""
    plain = EMPHASIS.sub(r"\2", cell)
    is_negative = plain.startswith(("-", "−", "–", "—", "\u2011"))
    return -1 if is_negative else 1, *numbers.split_unit(plain[is_negative:])


class PlaceTable:
    """Reads the figures in the rows under one header."""

    def __init__(
        self, header: Row, delimiter: str, first_rows: Sequence[Row], columns: Sequence[Column]
    ) -> None:
        """The first rows decide on the decimal mark, so that a large file is read only once."""
        self._header, self._columns = header, columns
        cells = (row.get(column.index) for row in first_rows for column in columns)
        shapes = {cell.translate(SAME_DIGITS) for cell in cells}
        self._mark = numbers.find_mark((split_cell(cell)[1] for cell in shapes), delimiter)
        self._degrees = [column for column in columns if column.name in DEGREES]
        self.is_geographic = bool(self._degrees)
        self.has_times_of_day = self._has_samples = self._states_metres = False
        self._unplaced: list[Line] = []

    def read(self, row: Row, columns: Sequence[Column]) -> list[float] | None:
        """None for a row that is no sample."""
        row.require_closed()
        try:
            figures = [self.read_cell(row, column) for column in columns]
        except UserError:
            if self._take_units(row) or self._is_no_sample(row) or self._lacks_fix(row):
                return None
            if all(map(UNMEASURED.fullmatch, row.cells)):
                self._unplaced.append(row.line)
                return None
            raise
        row.require_within(self._header)
        self._has_samples = True
        return None if self.is_geographic and self._lacks_fix(row) else figures

    def read_cell(self, row: Row, column: Column) -> float:
        cell = row.get(column.index)
        is_plain = self._mark == "." or cell.isdecimal() or (self._mark and "." not in cell)
        if is_plain and "_" not in cell and column.scale != -1:
            try:  # Most cells are this plain, and the rest takes ten times as long.
                return float(cell.replace(self._mark or ".", ".")) * (column.scale or 1)
            except ValueError:
                pass
        place = row.place(column.index)
        if column.name == "time" and DATE.match(cell):
            return read_date(cell, place)
        if column.name == "time" and (seconds := read_clock(cell)) is not None:
            self.has_times_of_day = True
            return seconds
        if not cell:
            raise UserError(f"{place}: {column.name} is empty")
        sign, number, unit = split_cell(cell)
        if column.name in DEGREES:  # They have no thousands.
            plain = numbers.make_plain(number.replace(",", ".") or cell, ".", place)
        else:
            plain = numbers.make_plain(number or cell, self._mark, place)
            if self._mark and self._mark not in numbers.list_marks(number):
                raise UserError(f"{place}: '{cell}' has another decimal mark than the first rows")
        if not (scale := find_scale(column.name, unit) if unit else column.scale or 1):
            raise UserError(f"{place}: '{cell[:40]}' is not in a unit of its column")
        if sign < 0 and scale < 0:
            raise UserError(f"{place}: '{cell}' has a minus and is south or west; keep one of them")
        self._states_metres |= bool(unit) and column.name == "x"
        return sign * float(plain) * scale

    def _lacks_fix(self, row: Row) -> bool:
        """A GPS without a fix, and a map of a node without a place, give nothing or 0,0."""
        cells = [row.get(column.index) for column in self._degrees]
        if cells and all(re.fullmatch(r"[-0.,°]*|#?n/?a|null|none|nan", c.lower()) for c in cells):
            self._unplaced.append(row.line)
            return True
        return False

    def _take_units(self, row: Row) -> bool:
        """Whether it is a row of units, which then hold for their columns."""
        cells = [(column, row.get(column.index)) for column in self._columns]
        cells = [(column, cell) for column, cell in cells if not UNMEASURED.fullmatch(cell)]
        scales = [find_scale(column.name, cell) for column, cell in cells]
        if self._has_samples or not any(scales) or re.search(r"\d", "".join(row.cells)):
            return False
        for (column, cell), scale in zip(cells, scales, strict=True):
            if not scale or scale != (column.scale or scale):
                raise UserError(
                    f"{row.place(column.index)}: the unit '{cell[:40]}' is unknown, or is not that "
                    "of its heading"
                )
            column.scale = scale
        return True

    def _is_no_sample(self, row: Row) -> bool:
        """A rule, the heading again, a total, a note, or the prose around a quoted table."""
        header, line = self._header.line, row.line
        first, *others = filter(None, row.cells)
        is_outside = header.is_quoted > line.is_quoted or header.is_fenced > line.is_fenced
        has_figure = any(
            numbers.list_marks(split_cell(row.get(column.index))[1]) for column in self._columns
        )
        is_text = not has_figure and not first[0].isdigit()
        is_lone = not others and first[0] != "#" and (is_text or not first[-1].isdigit())
        if is_lone and not RULE.fullmatch(first) and len(row.cells) == len(self._header.cells):
            self._unplaced.append(line)  # It may be a node's name.
        return (
            bool(RULE.fullmatch(line.text) or COMMENT.match(row.cells[0]))
            or [first, *others] == [*filter(None, self._header.cells)]
            or " ".join(split_words(first)) in TOTALS
            or is_lone
            or (is_outside and is_text)
        )

    def finish(self) -> bool:
        """Return whether the places are sure to be in metres, once they are projected."""
        file = self._header.line.file
        if self._unplaced:
            lines = ", ".join(str(line.number) for line in self._unplaced[:10])
            count, more = len(self._unplaced), " and more" * (len(self._unplaced) > 10)
            warn(f"{file}: leaving out {count} without a place, or at 0,0: line {lines}{more}")
        if self.is_geographic:
            return True
        x, y = (column.scale for column in self._columns if column.name in ("x", "y"))
        if None in (x, y) and (x or y or 1) != 1:
            raise UserError(f"{file}: only one of x and y has a unit; give both theirs")
        return bool(x or self._states_metres)
