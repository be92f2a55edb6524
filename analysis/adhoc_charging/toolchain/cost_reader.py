# SPDX-License-Identifier: GPL-2.0-only
"""Compiling the module's reader of cost tables on its own, which needs neither ns-3 nor CMake."""

import os
import shlex
import shutil
from pathlib import Path

from adhoc_charging.toolchain import building, stamps
from adhoc_charging.toolchain.prerequisites import find_compiler

SOURCES = [
    *(
        f"model/cost/charging-{name}.cc"
        for name in (
            "cost",
            "cost-parser",
            "cost-reader",
            "csv",
            "openssl-speed",
            "scheme",
            "text-file",
        )
    ),
    "helper/statistics/charging-cost-json.cc",
    "helper/statistics/charging-json.cc",
    "utils/cost-reader.cc",
]
FOLDERS = ("model/base", "model/cost", "helper/statistics")
"""Those of its headers."""


def ensure_reader(source: Path, build: Path) -> Path:
    """Compile it unless it is up to date, and return its path."""
    folder = build / f"cost-reader-{building.shorten_hash(str(source))}"
    program = folder / "work" / "cost-reader"

    def compile_reader() -> None:
        work = program.parent
        shutil.rmtree(work, ignore_errors=True)
        (work / "ns3").mkdir(parents=True)
        for header in (path for name in FOLDERS for path in (source / name).glob("*.h")):
            (work / "ns3" / header.name).write_text(f'#include "{header.relative_to(source)}"\n')
        # As one file and without optimisation, which takes a few seconds.
        (work / "all.cc").write_text("".join(f'#include "{name}"\n' for name in SOURCES))
        flags = ["-std=c++17", *shlex.split(os.environ.get("CXXFLAGS", "")), "-O0"]
        paths = [f"-I{work}", f"-I{source}", str(work / "all.cc"), f"-o{program}"]
        building.call("compile the reader of cost tables", *(find_compiler() or []), *flags, *paths)

    files = [line for name in FOLDERS for line in stamps.describe_files(str(source / name))]
    files += stamps.describe_files(str(source / "utils"), ("cost-reader.cc",))
    with building.locked(folder):
        building.once(
            folder / "compiled", ascii(files), "Compiling the reader of cost tables", compile_reader
        )
    return program
