# SPDX-License-Identifier: GPL-2.0-only
"""A user's file as lines of text, without the marks by which a post or a mail quotes them."""

import codecs
import hashlib
import io
import math
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError

MIB = 2**20
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
"""The likeliest first. Given all, a table's one accent would be taken for Chinese or Czech."""
NAME_MARK = "# converted from: "
DIGEST_DIGITS = 12

QUOTE = re.compile(r"^\s*(?:> *)+")
COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")
"""A spreadsheet's error, such as #DIV/0!, is none."""
COLOUR = re.compile(r"\x1b\[[\d;]*m")
FENCE = re.compile(r"^\s*(?:```+|~~~+)(?:\w*\s*$)?|```\s*$")


class NoTextError(UserError):
    """The file is binary."""


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    text: str
    is_quoted: bool
    is_fenced: bool
    comment: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.number}"


def name_copy(mark: bytes, digest: bytes) -> str:
    """The stem of a clean copy, from its first line and the digest of the rest."""
    return hashlib.sha256(mark + digest).hexdigest()[:DIGEST_DIGITS]


class Text:
    """A file's content. A clean copy that nobody has edited goes by its original's name."""

    def __init__(self, name: str, content: bytes) -> None:
        from charset_normalizer import from_bytes  # Most commands name no file.

        content = content.removeprefix(codecs.BOM_UTF8)
        if content.startswith(NAME_MARK.encode()):
            mark, end, rest = content.partition(b"\n")
            if Path(name).stem == name_copy(mark + end, hashlib.sha256(rest).digest()):
                name, content = mark.decode().removeprefix(NAME_MARK), rest
        # Its own ranking would take a table's one μ in UTF-8 for two Latin letters.
        found = from_bytes(
            content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        best = min(
            found, key=lambda m: ("\n" not in str(m), "\0" in str(m), ENCODINGS.index(m.encoding))
        )
        self.name, self._content, self._encoding = name, content, best.encoding
        self.head = self.open().read(2**16)
        if "\0" in self.head:
            raise NoTextError(f"{name} is not a text file; from a spreadsheet, save it as CSV")

    @property
    def is_json(self) -> bool:
        return bool(re.match(r"\s*(?:\{|\[\s*[{\]])", self.head))

    def open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self._content), self._encoding, "replace")

    def read_lines(self) -> Iterator[Line]:
        """Comments and fences become blank, so that every line keeps its number."""
        is_fenced = False
        for number, coloured in enumerate(self.open(), 1):
            raw = COLOUR.sub("", coloured.rstrip("\n"))
            unquoted = QUOTE.sub("", raw)
            plain, fences = FENCE.subn("", unquoted)
            is_fenced ^= fences == 1
            if not plain.isascii():
                plain = plain.replace("\xa0", " ").replace("\u202f", " ").replace("\u200b", "")
            text, comment = ("", plain) if COMMENT.match(plain) else (plain, "")
            yield Line(self.name, number, text, unquoted != raw, is_fenced, comment)


def refuse_size(subject: str, mib: int) -> UserError:
    return UserError(f"{subject} is larger than the limit of {mib} MiB")


def limit(blocks: Iterable[bytes], mib: int, subject: str) -> Iterator[bytes]:
    size = 0
    for block in blocks:
        size += len(block)
        if size > mib * MIB:
            raise refuse_size(subject, mib)
        yield block


def read_small_text(name: str, path: Path, mib: int = 1) -> Text:
    with path.open("rb") as file:
        content = file.read(mib * MIB + 1)
    if len(content) > mib * MIB:
        raise refuse_size(name, mib)
    return Text(name, content)


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
