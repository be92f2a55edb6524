# SPDX-License-Identifier: GPL-2.0-only
"""Clean copies of a user's files, named by their digests."""

import filecmp
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from adhoc_charging.errors import UserError
from adhoc_charging.files import as_text, write_atomically
from adhoc_charging.importers.costs import tables
from adhoc_charging.importers.text import (
    DIGEST_DIGITS,
    MIB,
    NAME_MARK,
    limit,
    name_copy,
    read_small_text,
)
from adhoc_charging.schemes import join_with_dashes
from adhoc_charging.scratch import find_own_scratch
from adhoc_charging.toolchain.programs import Json

if TYPE_CHECKING:
    from adhoc_charging.importers.places.layouts import Layout

MAX_TOPOLOGY_MIB = 16


@dataclass(frozen=True)
class Source:
    """A user's file as it is now. What is made of it is cached, so that a sweep warns once."""

    given: str
    """The path as the user gave it."""
    version: Hashable
    path: Path = field(compare=False)
    """Where it can be read more than once."""

    @property
    def name(self) -> str:
        return as_text(self.given)


@dataclass(frozen=True)
class Copy:
    given: str
    name: str
    """What results call it."""
    digest: str
    """Of what was understood, however the file was saved and its path was spelt."""
    path: Path
    place: str
    """Its path under a results folder's inputs/."""
    tables: tuple["Copy", ...] = ()
    """Those that it names, which must lie beside it."""

    def keep_in(self, folder: Path) -> None:
        kept = folder / self.place
        if not kept.exists():
            write_atomically(kept, self.path.read_bytes())
        elif not filecmp.cmp(kept, self.path, shallow=False):
            raise UserError(f"{kept} is no longer the copy of {self.name}; move it away")


@functools.cache
def spool(given: str, mib: int) -> Path:
    """A pipe can be read only once."""
    with (
        Path(given).open("rb") as pipe,
        tempfile.NamedTemporaryFile(dir=find_own_scratch(), delete=False) as file,
    ):
        file.writelines(limit(iter(lambda: pipe.read(MIB), b""), mib, given))
    return Path(file.name)


def find_source(given: str, mib: int = 1) -> Source:
    try:
        path = Path(given) if Path(given).is_file() else spool(given, mib)
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            # A sweep asks for each setting, too often to read a large file.
            stamp = status.st_ino, status.st_size, status.st_ctime_ns
            return Source(given, file.read() if status.st_size <= MIB else stamp, path)
    except OSError as error:
        raise UserError(f"cannot read {as_text(given)}: {error.strerror}") from error


def save(given: str, name: str, blocks: Iterable[bytes], suffix: str) -> Copy:
    mark, digest = f"{NAME_MARK}{name}\n".encode(), hashlib.sha256()
    try:
        with tempfile.NamedTemporaryFile(dir=find_own_scratch(), delete=False) as file:
            file.write(mark)
            for block in blocks:
                digest.update(block)
                file.write(block)
        place = name_copy(mark, digest.digest()) + suffix
        path = Path(shutil.move(file.name, find_own_scratch() / place))
    except OSError as error:
        folder = tempfile.gettempdir()
        raise UserError(f"cannot convert {name} into {folder}: {error.strerror}") from error
    return Copy(given, name, digest.hexdigest()[:DIGEST_DIGITS], path, place)


def find_built_in(device: str) -> str | None:
    return name if (name := join_with_dashes(device)) in tables.list_built_in() else None


def find_table(device: str) -> Source:
    if not Path(device).exists():
        names = ", ".join(name for name in tables.list_built_in() if "/" not in name)
        raise UserError(
            f"device '{as_text(device)}' is neither a file that exists nor a built-in table "
            f"({names})"
        )
    return find_source(device)


@functools.cache
def read_table(source: Source) -> tuple[str, list[Json]]:
    text = read_small_text(source.name, source.path)
    return text.name, tables.read_rows(text)


@functools.cache
def copy_table(source: Source) -> Copy:
    name, rows = read_table(source)
    return save(source.given, name, [tables.format_table(rows).encode()], ".csv")


@functools.cache
def copy_trace(source: Source) -> Copy:
    from adhoc_charging.importers.places import movement  # Most commands name no places.

    return save(source.given, *movement.convert(source.name, source.path), ".tcl")


@functools.cache
def copy_topology(source: Source) -> Copy:
    from adhoc_charging.importers.topologies.link_tables import read_link_table
    from adhoc_charging.importers.topologies.maps import read_map

    text = read_small_text(source.name, source.path, MAX_TOPOLOGY_MIB)
    graph = read_map(text) if text.is_json else read_link_table(text)
    graph.report()
    return save(source.given, text.name, [graph.format().encode()], ".csv")


@functools.cache
def read_layout(source: Source) -> "Layout":
    from adhoc_charging.importers.places import layouts

    return layouts.read_layout(read_small_text(source.name, source.path))


def copy_layout_tables(source: Source) -> dict[str, Copy]:
    """By their cells. A path starts at the layout's folder."""
    found = {}
    for cell, node in {node.device: node for node in read_layout(source).nodes[::-1]}.items():
        if cell and not find_built_in(cell):
            try:
                beside = os.path.normpath(Path(source.given).parent / cell)
                found[cell] = copy_table(find_table(beside))
            except UserError as error:
                raise UserError(f"{node.row.line.place}, column device: {error}") from error
    return found


def copy_layout(source: Source) -> Copy:
    return join_layout(source, tuple(copy_layout_tables(source).items()))


@functools.cache
def join_layout(source: Source, named: tuple[tuple[str, Copy], ...]) -> Copy:
    layout = read_layout(source)
    text = layout.format({cell: table.place for cell, table in named})
    copy = save(source.given, layout.name, [text.encode()], ".csv")
    if not named:
        return copy
    meant = layout.format({cell: f"{Path(t.name).name} {t.digest}" for cell, t in named})
    digest = hashlib.sha256(meant.encode()).hexdigest()[:DIGEST_DIGITS]
    return Copy(copy.given, copy.name, digest, copy.path, copy.place, tuple(t for _, t in named))


@functools.cache
def copy_as_it_is(source: Source) -> Copy:
    """Of a file that only a user's program understands. It keeps its name, which that may need."""
    digest = hashlib.sha256()
    with source.path.open("rb") as file:
        while block := file.read(MIB):
            digest.update(block)
    short = digest.hexdigest()[:DIGEST_DIGITS]
    return Copy(source.given, source.name, short, source.path, f"{short}/{Path(source.name).name}")
