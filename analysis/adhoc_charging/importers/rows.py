# SPDX-License-Identifier: GPL-2.0-only
"""Rows of cells: as spreadsheets and editors save them, and as a clean file has them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from adhoc_charging.errors import UserError
from adhoc_charging.files import defuse
from adhoc_charging.importers.text import Line, warn

DELIMITERS = ",;\t|"
UNMEASURED = re.compile(r"[-–—−_\s]*|#?n/?a", re.IGNORECASE)
RULE = re.compile(r"[\s|:]*[-=][\s|:=-]*")
EMPHASIS = re.compile(r"^(\*\*|`)(.+)\1$")
TOTALS = ("total", "sum", "average")
END = "\ue000"
"""Fed to the reader after the last line, where only a quote that is still open takes it in."""


@dataclass(frozen=True)
class Row:
    line: Line
    cells: list[str]

    def get(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def get_text(self, index: int) -> str:
        """In one line, without Markdown's emphasis or the apostrophe that guards a formula."""
        cell = self.get(index)
        if cell.isalnum():
            return cell
        return re.sub(r"^'(?=[=+@-])", "", " ".join(EMPHASIS.sub(r"\2", cell).splitlines()))

    def place(self, index: int) -> str:
        return f"{self.line.place}, column {index + 1}"

    def require_closed(self) -> None:
        if self.cells[-1].endswith(END):
            raise UserError(
                f"{self.line.place}: a quote is never closed, or a cell is far too long"
            )

    def require_within(self, header: "Row") -> None:
        if any(self.cells[len(header.cells) :]):
            raise UserError(
                f"{self.line.place}: it has more cells than there are headings; with decimal "
                "commas, separate cells by semicolons"
            )


def split_rows(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Without blank rows. A space as the delimiter stands for any blanks."""
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield f"{line.text.expandtabs(1).strip() if delimiter == ' ' else line.text}\n"
        yield END

    try:
        for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            stripped = [cell.strip() for cell in cells]
            if taken and any(stripped):
                yield Row(taken[0], stripped)
            taken.clear()
    except csv.Error:
        yield Row(taken[0], [END])


def warn_of_unknown(header: Row, known: Iterable[int]) -> list[str]:
    """A misspelt column would otherwise change results without a word. Return their headings."""
    unknown = [cell for i, cell in enumerate(header.cells) if cell and i not in set(known)]
    if unknown:
        warn(f"{header.line.file}: ignoring the unknown column {', '.join(unknown)}")
    return unknown


def format_rows(rows: Iterable[Sequence[object]]) -> str:
    """For ns-3's CsvReader, which unlike the csv module needs quotes around a # too."""

    def format_cell(cell: object) -> str:
        if not isinstance(cell, str) or cell.isalnum():
            return str(cell)
        text = str(defuse(cell))
        return '"' + text.replace('"', '""') + '"' if re.search('[",#]', text) else text

    return "".join(",".join(map(format_cell, row)) + "\n" for row in rows)
