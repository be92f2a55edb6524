# SPDX-License-Identifier: GPL-2.0-only
"""Telling which tool a movement file is from, and making ns-2's commands of it."""

import gzip
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places import bonnmotion, sumo, timed_tables
from adhoc_charging.importers.places.tables import find_header, is_sumos, split_below
from adhoc_charging.importers.places.tracks import IN_METRES, Trace, says_metres, write_script
from adhoc_charging.importers.rows import Row
from adhoc_charging.importers.text import MIB, NAME_MARK, Line, Text, limit, refuse_size

MAX_MIB = 512
"""That of the C++ programs."""
MAX_FCD_MIB = 1024
"""XML takes about twice the bytes for the same movement."""
FIRST_ROWS = 10_000
NS2 = re.compile(r"^[ \t]*\$(?:node_\(|ns_|god_)", re.MULTILINE)
XML = re.compile(rb"(?P<metres>%b\r?\n)?[\s\0\xef\xbb\xbf\xfe\xff]*<" % IN_METRES.encode())
NUMBERS = re.compile(r"\s*(?:[-+]?[\d.]+(?:[eE][-+]?\d+)?(?:\s*[,;]\s*|\s+|$))+", re.ASCII)


def is_zipped(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"


def read_blocks(name: str, path: Path) -> Iterator[bytes]:
    try:
        with gzip.open(path) if is_zipped(path) else path.open("rb") as stream:
            while block := stream.read(MIB):
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{name} is a damaged gzip file, or was cut short: {error}") from error


def check_size(name: str, path: Path, mib: int) -> None:
    """Before parsing, which takes thirty times as long as unzipping."""
    if path.stat().st_size > mib * MIB:
        raise refuse_size(name, mib)
    if is_zipped(path):
        for _ in limit(read_blocks(name, path), mib, f"{name}, once unzipped,"):
            pass


def is_clean(path: Path) -> bool:
    """Whether it has ns-2's commands in ASCII, so that a single run needs no copy."""
    if is_zipped(path) or path.stat().st_size > MAX_MIB * MIB:
        return False
    blocks = read_blocks(str(path), path)
    head = next(blocks, b"")
    is_plain = head.count(b"\r") == head.count(b"\r\n") and not head.startswith(NAME_MARK.encode())
    if not (is_plain and NS2.search(head.decode("ascii", "replace"))):
        return False
    return head.isascii() and all(block.isascii() for block in blocks)


def split_table(text: Text, header: Row, delimiter: str) -> tuple[list[Row], Iterable[Row]]:
    """The first rows under the header, and all of them."""
    rows = split_below(text, header, delimiter)
    first_rows = list(itertools.islice(rows, FIRST_ROWS))
    return first_rows, itertools.chain(first_rows, rows)


def is_of_the_one(lines: Sequence[Line]) -> bool:
    """The ONE's external movement starts with the ranges of time and place."""
    widths = [len(line.text.split()) for line in lines]
    return bool(NUMBERS.fullmatch(lines[0].text)) and (widths[0], {*widths[1:]}) in (
        (6, {4}),
        (8, {4}),
    )


def refuse_bare_table(text: Text, lines: Sequence[Line]) -> None:
    """Each line of a table without headings, such as Cooja's, would pass for a node's waypoints."""
    rows = [re.split(r"\s*[,;]\s*|\s+", line.text.strip()) for line in lines]
    separator = next((mark for mark in ";," if mark in lines[0].text), " ")
    if {len(row) for row in rows} not in ({4}, {5}) or not NUMBERS.fullmatch(lines[0].text):
        return
    starts = (line.text.split()[0] for line in text.read_lines() if line.text.strip())
    if separator == " " and all(re.fullmatch(r"0(?:\.0*)?", start) for start in starts):
        return
    is_whole = [all(row[i].isdigit() for row in rows) for i in (0, 1)]
    orders = [["node", "time"]] * (is_whole != [False, True])
    orders += [["time", "node"]] * (is_whole != [True, False])
    headings = (separator.join([*order, "x", "y", "z"][: len(rows[0])]) for order in orders)
    raise UserError(
        f"{text.name} is a table of numbers without headings; add a first line that names its "
        f"columns, which seem to be: {' or '.join(map(repr, headings))}. If it is from "
        "BonnMotion, name it *.movements"
    )


def read_trace(text: Text) -> Trace:
    head = itertools.islice(text.read_lines(), text.head.count("\n") + 1)
    lines = [line for line in head if line.text.strip()]
    if found := find_header(lines):
        read = sumo.read_fcd_table if is_sumos(found[0]) else timed_tables.read_table
        return read(*found, *split_table(text, *found))
    if lines and is_of_the_one(lines) and not bonnmotion.is_named(text.name):
        header = Row(lines[0], ["time", "node", "x", "y"])
        return timed_tables.read_table(header, " ", *split_table(text, header, " "))
    if lines and not bonnmotion.is_named(text.name):
        refuse_bare_table(text, lines)
    if lines and bonnmotion.WAYPOINT.match(lines[0].text):
        return Trace(bonnmotion.read_movements(text.name, text.open()), is_in_metres=False)
    raise UserError(
        f"{text.name} is none of ns-2's commands, SUMO's FCD, BonnMotion's or The ONE's movements, "
        "or a table under a heading such as time,node,x,y"
    )


def convert(name: str, path: Path) -> tuple[str, Iterable[bytes]]:
    """The name that the file goes by, and its clean content."""
    xml = XML.match(next(read_blocks(name, path), b""))
    check_size(name, path, MAX_FCD_MIB if xml else MAX_MIB)
    if xml:
        blocks, mark = read_blocks(name, path), xml["metres"] or b""
        trace = sumo.read_fcd(name, itertools.chain([next(blocks).removeprefix(mark)], blocks))
        is_declared = bool(mark)
    else:
        text = Text(
            name, b"".join(read_blocks(name, path)) if is_zipped(path) else path.read_bytes()
        )
        name, is_declared = text.name, says_metres(text.head)
        if NS2.search(text.head):
            stream = text.open()
            return name, iter(lambda: stream.read(MIB).encode(), b"")
        trace = read_trace(text)
    trace = replace(trace, is_in_metres=trace.is_in_metres or is_declared)
    return name, limit(write_script(name, trace), MAX_MIB, f"{name}, as ns-2's commands,")
