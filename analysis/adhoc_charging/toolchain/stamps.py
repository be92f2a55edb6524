# SPDX-License-Identifier: GPL-2.0-only
"""Telling, without the build system, that a program is up to date.

./run asks this before each simulation, so it imports little: not even pathlib or hashlib.
"""

import os
import zlib

NS3_PACKAGE = "ns3==3.44.post0"
SOURCES = ("CMakeLists.txt", "pyproject.toml", "examples", "helper", "model", "utils")
OPTIONS = ("CHARGING_SANITIZE", "CHARGING_WERROR")
"""Variables of the environment that turn on the build's options of the same names."""


def list_options() -> list[str]:
    return [f"-D{name}=ON" for name in OPTIONS if os.environ.get(name) == "1"]


def describe_files(folder: str, names: tuple[str, ...] = ()) -> list[str]:
    """All in the folder, or those of the names, with their sizes and times."""
    lines = []
    for entry in os.scandir(folder):
        if (names and entry.name not in names) or entry.name.endswith((".py", "__pycache__")):
            continue
        if entry.is_dir():
            lines += describe_files(entry.path)
        elif entry.is_file() and not entry.name.startswith("."):  # Editors' files come and go.
            lines.append(f"{entry.path} {entry.stat().st_size} {entry.stat().st_mtime_ns}")
    return sorted(lines)


def describe_sources(source: str) -> bytes:
    return os.fsencode("\n".join(describe_files(source, SOURCES)))


def locate_stamp(build: str, source: str, program: str) -> str:
    """There is one for each ns-3 and set of options."""
    variant = os.fsencode(
        " ".join([source, os.environ.get("NS3_DIR") or NS3_PACKAGE, *list_options()])
    )
    return f"{build}/stamps/{program}-{zlib.crc32(variant):08x}"


def note_built(build: str, source: str, paths: list[str], sources: bytes) -> None:
    """`paths` are the program and what it needs. `sources` were described before the build."""
    os.makedirs(f"{build}/stamps", exist_ok=True)
    with open(locate_stamp(build, source, os.path.basename(paths[0])), "wb") as stamp:
        stamp.write(b"\0".join([*map(os.fsencode, paths), sources]))


def find_built(build: str, source: str, program: str) -> str | None:
    """The program's path, if it was built from the sources as they are now."""
    try:
        with open(locate_stamp(build, source, program), "rb") as stamp:
            *paths, sources = stamp.read().split(b"\0")
        is_current = sources == describe_sources(source) and all(map(os.path.exists, paths))
    except OSError:
        return None
    return os.fsdecode(paths[0]) if is_current else None
