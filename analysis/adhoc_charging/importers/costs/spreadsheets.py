# SPDX-License-Identifier: GPL-2.0-only
"""Cost tables as people save them: with titles, totals, rates, other units and other marks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from adhoc_charging.errors import UserError
from adhoc_charging.importers import numbers
from adhoc_charging.importers.costs import figures
from adhoc_charging.importers.costs.checks import LIMITS, MAX_ROWS, check_figure, check_name
from adhoc_charging.importers.headings import NAMES, Heading, parse_heading, parse_unit, split_words
from adhoc_charging.importers.rows import (
    DELIMITERS,
    EMPHASIS,
    RULE,
    TOTALS,
    UNMEASURED,
    Row,
    split_rows,
    warn_of_unknown,
)
from adhoc_charging.importers.text import Line, warn
from adhoc_charging.schemes import find_scheme, name_scheme
from adhoc_charging.toolchain.programs import Json

PLAIN_FORMS = str.maketrans({**dict.fromkeys("\u2011–—−", "-"), "\u2019": "'"})
"""Word processors put these where plain ones are meant."""


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]
    delimiter: str

    @property
    def has_clean_headings(self) -> bool:
        return {"scheme", "sign_ms", "verify_ms"} <= set(map(name_plainly, self.header.cells))


def name_plainly(heading: str) -> str:
    """sign_ms for "Sign (ms)"."""
    return "_".join(re.findall("[a-z0-9]+", re.sub("[\u00b5\u03bc]", "u", heading.lower())))


def find_names(header: Row) -> int | None:
    """The index of the column of schemes."""
    headings = [name_plainly(cell).replace("_", " ") for cell in header.cells]
    return next((headings.index(name) for name in NAMES if name in headings), None)


def list_operations(row: Row) -> set[str]:
    return {heading.operation for heading in map(parse_heading, row.cells) if heading}


def list_headers(lines: Sequence[Line]) -> Iterator[Table]:
    """A table for each row that speaks of signing or verifying, as far as one can be."""
    for delimiter in DELIMITERS:
        rows = list(split_rows(lines, delimiter))
        for index, row in enumerate(rows):
            if len(row.cells) > 1 and re.search("sign|verif", row.line.text, re.IGNORECASE):
                yield Table(row, rows[index + 1 : index + 4 * MAX_ROWS], delimiter)


def find_table(lines: Sequence[Line]) -> Table | None:
    """A title may look like a header, so the header of a cost table proper goes first."""
    first = None
    for table in list_headers(lines):
        if table.has_clean_headings:
            return table
        if not first and find_names(table.header) is not None:
            first = table if len(list_operations(table.header)) == 2 else None
    return first


def refuse_near_miss(lines: Sequence[Line]) -> None:
    """Say what a table lacks that seems to be meant as one of costs."""
    for header in (table.header for table in list_headers(lines)):
        operations, has_names = list_operations(header), find_names(header) is not None
        if len(operations) + has_names < 2:
            continue
        lacks = [f"the column {name}_ms" for name in ("sign", "verify") if name not in operations]
        if not has_names:
            lacks.append("a column scheme, with a row for each scheme and key size, as rsa-2048")
        if not any(
            re.search(r"\b(?:[mun]?s|secs?|hz)\b", " ".join(split_words(c))) for c in header.cells
        ):
            lacks.append("a unit in its headings, as in sign_ms or sign/s")
        raise UserError(f"{header.line.place}: the table lacks {', and '.join(lacks)}")


def find_own_columns(header: Row) -> dict[str, int]:
    """Those that have the names of a clean table."""
    own: dict[str, int] = {}
    for index, name in enumerate(map(name_plainly, header.cells)):
        if name in ("scheme", *LIMITS, "source") and own.setdefault(name, index) != index:
            raise UserError(f"{header.place(index)}: the column {name} appears twice")
    return own


def find_columns(header: Row, own: dict[str, int]) -> dict[int, Heading]:
    """Those of times, rates and energy. Beside sign_ms, another time of signing is not needed."""
    named = {i: h for name, i in own.items() if (h := parse_heading(name))}
    headings = {i: h for i, cell in enumerate(header.cells) if (h := parse_heading(cell))}
    is_clean = {"sign_ms", "verify_ms"} <= own.keys()
    others = {
        i: h
        for i, h in headings.items()
        if name_column(h) not in own and (h.unit_text or not is_clean)
    }
    columns = {
        i: h for i, h in (others | named).items() if not h.unit_text or parse_unit(h.unit_text)
    }
    for operation in {"sign", "verify"} - {h.operation for h in columns.values()}:
        index = next(i for i, h in headings.items() if h.operation == operation)
        raise UserError(
            f"{header.place(index)}: '{header.cells[index]}' has no known unit; use s, ms, us or "
            f"ns, or a rate as in {operation}/s"
        )
    return dict(sorted(columns.items()))


def is_note(row: Row) -> bool:
    """A lone cell is a subheading or a footnote, unless it is a row with other delimiters."""
    first, *others = filter(None, row.cells)
    is_other_row = len(re.findall("[,;\t]", first)) > 1 and first[-1].isdigit()
    is_row = others or is_other_row or find_scheme(name_scheme(first[:200]))
    return row.cells[0].startswith("#") or not is_row


def select_rows(table: Table, names: int, columns: dict[int, Heading]) -> list[Row]:
    """Without rules, notes, totals and a post's prose. A row of units goes into `columns`."""
    header, rows = table.header, []
    for row in table.rows:
        row.require_closed()
        cells = {i: row.get(i) for i in columns if not UNMEASURED.fullmatch(row.get(i))}
        is_outside = header.line.is_quoted > row.line.is_quoted or (
            header.line.is_fenced > row.line.is_fenced
        )
        if (
            (is_outside and not any(cell[0].isdigit() for cell in cells.values()))
            or [*filter(None, row.cells)] == [*filter(None, header.cells)]
            or RULE.fullmatch(row.line.text)
            or all(map(UNMEASURED.fullmatch, row.cells))
            or name_plainly(row.get(names)) in TOTALS
            or is_note(row)
        ):
            continue
        if not (cells and all(map(parse_unit, cells.values()))):
            plain = [EMPHASIS.sub(r"\2", cell).translate(PLAIN_FORMS) for cell in row.cells]
            rows.append(replace(row, cells=plain))
            continue
        for index, cell in cells.items():
            if parse_unit(columns[index].unit_text or cell) != parse_unit(cell):
                raise UserError(f"{row.place(index)}: '{cell}' is not the unit of its heading")
            columns[index] = replace(columns[index], unit_text=cell)
    if len(rows) > MAX_ROWS or len(table.rows) >= 4 * MAX_ROWS - 1:
        raise UserError(f"{header.line.file} has more than the limit of {MAX_ROWS} rows")
    if not rows:
        raise UserError(f"{header.line.file} has no rows under its header")
    return rows


def name_column(heading: Heading) -> str:
    unit = parse_unit(heading.unit_text)
    return f"{heading.operation}{'_sd' * heading.is_spread}_{unit.column if unit else 'ms'}"


def read_figure(row: Row, index: int, heading: Heading, mark: str | None) -> figures.Figure | None:
    cell, place = row.get(index), row.place(index)
    number, suffix = numbers.split_unit(cell)
    plain = numbers.make_plain(number or cell, mark, place)
    unit = parse_unit(suffix or heading.unit_text)
    if not (suffix or unit):
        raise UserError(
            f"{place}: '{cell}' has no unit; give it in the heading, as in {heading.operation}_ms "
            f"or {heading.operation}/s"
        )
    is_other = heading.unit_text and unit != parse_unit(heading.unit_text)
    if not unit or is_other or not name_column(heading).endswith(unit.column):
        raise UserError(f"{place}: '{cell[:40]}' is not in the unit of its column")
    if heading.is_spread and not unit.scale:
        raise UserError(f"{place}: a standard deviation must be a time, not a rate")
    if unit == parse_unit("s") and not heading.is_spread and not float(plain):
        return None  # It was rounded away, and would win as a free operation.
    return figures.from_amount(plain, unit.scale) if unit.scale else figures.from_rate(plain)


def read_amount(row: Row, index: int, name: str, mark: str | None) -> float:
    """Of a column that has one unit only, which ends its name."""
    cell, place = row.get(index), row.place(index)
    number, suffix = numbers.split_unit(cell)
    plain = numbers.make_plain(number or cell, mark, place)
    if name_plainly(suffix) != (name.rpartition("_")[2] if suffix else ""):
        raise UserError(f"{place}: '{cell[:40]}' is not in the unit of its column")
    return float(plain)


def group_columns(header: Row, columns: dict[int, Heading]) -> dict[str, list[int]]:
    """By the cost table's column. One operation may have both a time and a rate."""
    groups: dict[str, list[int]] = {}
    kinds = set()
    for index, heading in columns.items():
        if heading.may_be_rate:
            raise UserError(
                f"{header.place(index)}: '{header.cells[index]}' may be a time or a rate; write "
                f"{heading.operation} (s) or {heading.operation}/s"
            )
        name, unit = name_column(heading), parse_unit(heading.unit_text)
        if (kind := (name, unit is not None and unit.scale is None)) in kinds:
            raise UserError(f"{header.place(index)}: a second column gives {name}; remove one")
        kinds.add(kind)
        groups.setdefault(name, []).append(index)
    return groups


def ungroup_thousands(row: Row, columns: Iterable[int], mark: str) -> Row:
    """With a warning, since one slip of the mark would be wrong a thousandfold."""
    cells = list(row.cells)
    for index in columns:
        number, unit = numbers.split_unit(row.get(index))
        if (plain := numbers.ungroup(number, mark)) != number:
            warn(f"{row.place(index)}: '{number}' is read as {plain}")
            cells[index] = plain + unit
    return replace(row, cells=cells)


class TableReader:
    def __init__(self, table: Table) -> None:
        self._header = header = table.header
        self._names = find_names(header) or 0
        self._own = find_own_columns(header)
        self._columns = find_columns(header, self._own)
        self.rows = select_rows(table, self._names, self._columns)
        self._groups = group_columns(header, self._columns)
        self._groups |= {name: [i] for name, i in self._own.items() if name in LIMITS}
        self.known = [self._names, *self._columns, *self._own.values()]
        indices = [index for group in self._groups.values() for index in group]
        amounts = [numbers.split_unit(row.get(i))[0] for row in self.rows for i in indices]
        self._mark = numbers.find_mark(amounts, table.delimiter)
        if self._mark and numbers.find_proven_marks(amounts):
            self.rows = [ungroup_thousands(row, indices, self._mark) for row in self.rows]
        self.timings: list[figures.Timing] = []
        """Those that were converted, and so may have been rounded badly."""
        self._firsts: dict[str, Row] = {}

    def read_row(self, row: Row) -> Json:
        row.require_within(self._header)
        index = self._names
        try:
            read: Json = {"scheme": self._read_name(row)}
            for name, indices in self._groups.items():
                if filled := [i for i in indices if not UNMEASURED.fullmatch(row.get(i))]:
                    index = filled[0]
                    if (value := self._read_value(row, name, filled)) is not None:
                        read[name] = check_figure(name, value)
        except ValueError as error:
            raise UserError(f"{row.place(index)}: {error}") from error
        return read | (
            {"source": row.get_text(self._own["source"])} if "source" in self._own else {}
        )

    def _read_name(self, row: Row) -> str:
        given = row.get_text(self._names)
        check_name(scheme := name_scheme(given))
        if (first := self._firsts.setdefault(scheme, row)) is not row:
            other = first.get_text(self._names)
            both = f", as '{other}' and '{given}' name one scheme; remove or rename one of them"
            raise ValueError(
                f"{scheme} is already on line {first.line.number}{both * (other != given)}"
            )
        return scheme

    def _read_value(self, row: Row, name: str, filled: list[int]) -> float | None:
        if filled[0] not in self._columns:
            return read_amount(row, filled[0], name, self._mark)
        read = [read_figure(row, i, self._columns[i], self._mark) for i in filled]
        # A time of 0 on its own is meant.
        best = figures.most_exact(read) or (read[0] if len(read) == 1 else None)
        if name in ("sign_ms", "verify_ms") and name not in self._own:
            self.timings.append(figures.Timing(row.line, row.get(self._names), name[:-3], best))
        return best.value if best else None


def read_table(table: Table) -> list[Json]:
    table.header.require_closed()
    reader = TableReader(table)
    rows = [reader.read_row(row) for row in reader.rows]
    warn_of_unknown(table.header, reader.known)
    figures.warn_of_weak_figures(reader.timings)
    return rows
