# SPDX-License-Identifier: GPL-2.0-only
"""Compiling a user's own classes into a library that the scenarios load."""

import codecs
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.toolchain import building
from adhoc_charging.toolchain.programs import find_programs_folder

OPTION = "extension"
COMMAND_FILE = "extension-command.txt"
BUILD_HEADERS = ("charging-generated.h", "charging-source-digest.h")
"""They change with the module's sources, and with the version of ns-3."""

LINKING = ("-shared", "-Wl,-Bsymbolic")
"""The second keeps an edited copy of a built-in class from running the original's code."""
MESSAGE_LINES = 40


@dataclass(frozen=True)
class Library:
    path: Path
    digest: str
    """Of the source, with the user's own headers."""
    sources: tuple[Path, ...]
    """Those files."""


@dataclass(frozen=True)
class Source:
    name: str
    """The path as the user gave it."""
    headers: tuple[str, ...] = ()
    """The user's own, from the source's folder."""

    def digest(self) -> str:
        path = Path(self.name)
        digest = hashlib.sha256(path.read_bytes())
        for header in self.headers:
            digest.update(hashlib.sha256((path.parent / header).read_bytes()).digest())
        return digest.hexdigest()[:12]


def hash_all(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def compile_extension(name: str) -> Library | None:
    """None if the name is not that of a source file, which leaves it to the program."""
    try:
        if name == "none" or not Path(name).is_file():
            return None
        content = Path(name).read_bytes()
    except OSError:
        return None
    if content.startswith(b"\x7fELF"):
        return None
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content:
        raise UserError(f"{name} is not C++ in UTF-8; save it so")
    try:
        return add_name(find_or_compile(name, content), name)
    except OSError as error:
        raise UserError(f"cannot compile {name}: {error}") from error


def find_or_compile(name: str, content: bytes) -> Library:
    programs = find_programs_folder("adhoc-charging")
    if not (programs / COMMAND_FILE).exists():
        raise UserError(
            f"cannot compile {name}, because {programs} is not a stand-alone build; give "
            '--extension a compiled library, as "Extending the module" in the manual shows'
        )
    command = (programs / COMMAND_FILE).read_text().splitlines()
    build = [(programs.parent / "include/ns3" / header).read_bytes() for header in BUILD_HEADERS]
    cache = building.find_folder().absolute() / "extensions"
    folder = cache / hash_all(command, LINKING, build, Path(name).name, content)
    if library := find_compiled(name, folder):
        return library
    with building.locked(folder):
        return find_compiled(name, folder) or compile_into(folder, name, content, command)


def locate(source: Source, folder: Path) -> Library:
    digest = source.digest()
    path = Path(source.name)
    files = (Path(os.path.abspath(path.parent / name)) for name in (path.name, *source.headers))  # noqa: PTH100 - A link keeps its name.
    return Library(folder / f"{hash_all(source.headers, digest)}.so", digest, tuple(files))


def find_compiled(name: str, folder: Path) -> Library | None:
    """Without the compiler, since a sweep asks for each of its settings.

    The last compilation's list of headers will do: it cannot change unless one of them does.
    """
    try:
        headers = json.loads((folder / "headers.json").read_text())
        library = locate(Source(name, tuple(headers)), folder)
    except (OSError, ValueError):
        return None
    return library if library.path.exists() else None


def compile_into(folder: Path, name: str, content: bytes, command: list[str]) -> Library:
    source = Source(name, list_headers(name, command))
    library = locate(source, folder)
    if not library.path.exists():
        print(f"Compiling {name} ...", file=sys.stderr, flush=True)
        stamp = building.find_source() / "utils/extension-stamp.cc"
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, "draft.so")
            done = call_compiler(name, [*command, *LINKING, str(stamp), "-o", str(draft)])
            sys.stderr.write(done.stderr)
            if source.digest() != library.digest or Path(name).read_bytes() != content:
                raise UserError(f"{name} was changed while it was compiled; try again")
            write_atomically(library.path, draft.read_bytes())
    write_atomically(folder / "headers.json", json.dumps(source.headers))
    return library


def call_compiler(name: str, command: list[str]) -> "subprocess.CompletedProcess[str]":
    """In the source's folder, so that a copy of that folder finds the same library."""
    done = subprocess.run(
        [*command, "-x", "c++", f"./{Path(name).name}"],
        cwd=Path(name).parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
    )
    if done.returncode != 0:
        lines = done.stderr.strip().splitlines()
        first = next((i for i, line in enumerate(lines) if "error" in line), 0)
        shown = lines[: first + MESSAGE_LINES]  # Warnings may come first.
        rest = [f"... and {len(lines) - len(shown)} more lines"] if shown != lines else []
        raise UserError("\n".join([f"{name} does not compile:", *shown, *rest]))
    return done


def list_headers(name: str, command: list[str]) -> tuple[str, ...]:
    """The compiler prints a rule for make: a target, the source, and then the headers."""
    rule = call_compiler(name, [*command, "-MM", "-MT", "target"]).stdout.replace("\\\n", " ")
    words = re.findall(r"(?:\\ |[^ \n])+", rule)[2:]
    return tuple(re.sub(r"\\([ #:])|\$(\$)", r"\1\2", word) for word in words)


def add_name(library: Library, name: str) -> Library:
    """A copy that tells the program what to record; see charging-extension.h."""
    named = library.path.with_name(f"{library.path.stem}-{hash_all(name)}.so")
    if not named.exists():
        label = os.fsencode(f"\0# compiled from: {library.digest} {name}")
        write_atomically(named, library.path.read_bytes() + label)
    return Library(named, library.digest, library.sources)
