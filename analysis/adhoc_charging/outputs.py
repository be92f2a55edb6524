# SPDX-License-Identifier: GPL-2.0-only
"""Which files a command may replace: those it was told to write, and those it wrote itself."""

import glob
import hashlib
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.files import to_bytes, write_atomically

RECORD = ".written"
"""In an output folder, a line with a digest and a name for all that commands wrote there."""

RESULTS = re.compile(
    r"(?P<folder>.*)/(?:runs\.csv|nodes\.csv|commands\.txt|questions\.json|\.written"
    r"|runs/[^/]+-run\d+\.json"
    r"|experiments/\w+\.json|inputs/[0-9a-f]{12}.*)"
)
MARKS = {
    "runs.csv": rb"\A.*\bmodule_version\b|\A\s*\Z",
    "nodes.csv": rb"\A.*\bfrom_middle_m\b",
    "report.html": rb"adhoc-charging</title>",
}
"""What tells the files of a results folder that has no record, as those of release 0.3.0."""
REPORT_SECONDS = 60
"""A copy of a folder may date a figure a little after its page."""


def holds_results(folder: Path) -> bool:
    return any(folder.glob("runs/*-run*.json")) or (
        (folder / "commands.txt").exists() and any(folder.glob("experiments/*.json"))
    )


def require_writable(path: Path) -> None:
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if path.is_dir():
        raise UserError(f"cannot write {path}: it is a folder")
    if not (nearest == path or nearest.is_dir()):
        raise UserError(f"cannot use {nearest} as a folder: it is a file")
    if not os.access(nearest, os.W_OK):
        raise UserError(f"cannot write {path}: {nearest} is not writable")


def claim_file(path: Path, reads: Iterable[str | Path] = ()) -> None:
    """Refuse, before any work, a file that the user names if writing it would lose something."""
    require_writable(path)
    if not path.is_file():
        return
    for read in reads:
        with suppress(OSError):
            if path.samefile(read):
                raise UserError(
                    f"{path} would overwrite {read}, which this command reads; choose another name"
                )
    spellings = (path.resolve(), path.parent.resolve() / path.name)  # The file may be a link.
    parts = filter(None, (RESULTS.fullmatch(str(spelling)) for spelling in spellings))
    if any(holds_results(Path(part["folder"])) for part in parts):
        raise UserError(f"{path} would overwrite a part of the stored results; choose another name")


def claim_captures(prefix: str) -> None:
    """ns-3 chooses the rest of their names."""
    for name in glob.glob(f"{glob.escape(prefix)}-[0-9]*-[0-9]*.pcap"):  # noqa: PTH207
        with Path(name).open("rb") as file:
            if file.read(4) not in (b"", b"\xd4\xc3\xb2\xa1"):
                raise UserError(
                    f"{name} would be overwritten, and is no capture; choose another --pcap"
                )


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class OutputFolder:
    """A folder in which commands choose the files' names. An edited file is the user's own."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def claim(self, names: Iterable[str]) -> None:
        """Refuse, before any work, if one of the files is there and is not ours to replace."""
        written = self._recall()
        for name in names:
            require_writable(path := self.path / name)
            if path.exists() and f"{digest(path.read_bytes())} {name}" not in written:
                raise UserError(
                    f"{path} would be overwritten, and this command did not write it as it is "
                    "now; move it away, or choose another folder"
                )

    def write(self, name: str, content: str | bytes) -> None:
        self.claim([name])
        if not (self.path / RECORD).exists():
            self._adopt()
        written, entry = self._recall(), f"{digest(to_bytes(content))} {name}"
        if entry not in written:  # First, so that the file is ours however the command ends.
            self._note([entry])
        write_atomically(self.path / name, content)

    def _adopt(self) -> None:
        """Their content cannot tell whether a user has edited them, so they are kept too."""
        entries = sorted(self._recall())
        kept = self.path / f"earlier-{digest(to_bytes(str(entries)))[:8]}"
        for name in self._recognise():
            write_atomically(kept / name, (self.path / name).read_bytes())
        if entries:
            print(f"The folder's earlier tables and figures are kept in {kept}", file=sys.stderr)
        self._note(entries)

    def _note(self, entries: Iterable[str]) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with (self.path / RECORD).open("ab") as record:
                record.write(to_bytes("".join(f"{entry}\n" for entry in entries)))
        except OSError as error:
            raise UserError(f"cannot write in {self.path}: {error.strerror}") from error

    def _recall(self) -> set[str]:
        if (self.path / RECORD).exists():
            return set((self.path / RECORD).read_text("utf-8", "replace").splitlines())
        return {f"{digest((self.path / name).read_bytes())} {name}" for name in self._recognise()}

    def _recognise(self) -> list[str]:
        """The files that commands seem to have written into a results folder without a record."""
        names = [
            name
            for name, mark in (MARKS.items() if holds_results(self.path) else ())
            if (self.path / name).is_file() and re.search(mark, (self.path / name).read_bytes())
        ]
        if "report.html" in names:
            page = self.path / "report.html"
            stems = set(
                re.findall(r'["/]([\w.-]+)\.(?:pdf|tex)"', page.read_text("utf-8", "ignore"))
            )
            names += [
                f"{path.parent.name}/{path.name}"
                for path in (*self.path.glob("figures/*.*"), *self.path.glob("tables/*.tex"))
                if path.stem in stems
                and path.stat().st_mtime <= page.stat().st_mtime + REPORT_SECONDS
            ]
        return names
