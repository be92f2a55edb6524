# SPDX-License-Identifier: GPL-2.0-only
"""Fetching ns-3 and compiling the module, each only when it is missing.

./run calls this before any package is installed, so it needs only the standard library.
"""

import fcntl
import hashlib
import importlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.toolchain import stamps
from adhoc_charging.toolchain.prerequisites import SetupError, require_prerequisites

BUILD_VARIABLE = "ADHOC_CHARGING_BUILD"
"""./run names the checkout's build folder in it."""

MAX_COMPILED_ALONE = 8


@dataclass(frozen=True)
class Workshop:
    """Where a build happens, and with what."""

    source: Path
    folder: Path
    pip: Sequence[str]
    """The command that starts it."""
    cmake: Path
    ninja: Path
    build_name: str


def find_source() -> Path:
    """The module's C++ sources: beside this package in a wheel, or above it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    checkout = package.parent.parent
    return (
        checkout if (checkout / "wscript").exists() else package.with_name("adhoc_charging_module")
    )


def find_folder() -> Path:
    """A checkout's, or else one in the cache: an installed package must not write into itself."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get(BUILD_VARIABLE) or cache / "adhoc-charging")


def find_workshop() -> Workshop:
    source = find_source()
    return Workshop(
        source,
        find_folder(),
        [sys.executable, "-m", "pip"],
        Path(importlib.import_module("cmake").CMAKE_BIN_DIR, "cmake"),
        Path(importlib.import_module("ninja").BIN_DIR, "ninja"),
        "module" if os.environ.get(BUILD_VARIABLE) else f"module-{shorten_hash(str(source))}",
    )


def shorten_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make a second command wait for the first one's build."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise SetupError(f"cannot build in {folder}: {error.strerror}") from error
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def call(what: str, *command: str | Path) -> None:
    """Run one step, and show its output only if it fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise SetupError(f"could not {what}:\n{done.stdout.strip()}")


def once(stamp: Path, inputs: str, message: str, step: Callable[[], None]) -> None:
    """Run the step unless it has been completed with the same inputs."""
    if stamp.exists() and stamp.read_text() == inputs:
        return
    print(f"{message} ...", file=sys.stderr, flush=True)
    stamp.unlink(missing_ok=True)
    step()
    stamp.write_text(inputs)


def find_users_ns3() -> Path | None:
    chosen = os.environ.get("NS3_DIR")
    if chosen and not Path(chosen).is_dir():
        raise SetupError(f"NS3_DIR names {chosen}, which is not a folder")
    return Path(chosen).resolve() if chosen else None


def ensure_pypi_ns3(workshop: Workshop) -> Path:
    target = workshop.folder / "ns3"

    def download() -> None:
        require_prerequisites()
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            raise SetupError(
                "ns-3's PyPI build is for Linux on x86-64. Install ns-3 "
                "(Debian: sudo apt-get install libns3-dev) and set NS3_DIR=/usr"
            )
        # Only its C++ libraries are used, so the wheel for any Python will do, without cppyy.
        only_libraries = [
            "--no-deps",
            "--no-compile",
            "--only-binary=:all:",
            "--python-version=3.12",
        ]
        call(
            "install ns-3",
            *workshop.pip,
            "install",
            "--quiet",
            *only_libraries,
            "--upgrade",
            "--target",
            target,
            stamps.NS3_PACKAGE,
        )

    once(target / "installed", stamps.NS3_PACKAGE, "Downloading ns-3", download)
    return target / "ns3"


def ensure_build(workshop: Workshop, targets: Sequence[str]) -> Path:
    """Build apart for each ns-3 and set of options, and return the folder of the programs."""
    options = stamps.list_options()
    sources = stamps.describe_sources(str(workshop.source))
    users_ns3 = find_users_ns3()
    ns3 = users_ns3 or ensure_pypi_ns3(workshop)
    variant = " ".join([str(users_ns3 or ""), *options]).strip()
    folder = workshop.folder / (
        workshop.build_name + (f"-{shorten_hash(variant)}" if variant else "")
    )

    def configure() -> None:
        require_prerequisites()
        shutil.rmtree(folder, ignore_errors=True)
        generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={workshop.ninja}"]
        call(
            "configure the build",
            workshop.cmake,
            "-S",
            workshop.source,
            "-B",
            folder,
            *generator,
            f"-DNS3_DIR={ns3}",
            *options,
        )

    once(folder / "configured", f"{workshop.source} {ns3}", "Configuring the build", configure)
    list_edited_sources(workshop.source, folder)
    jobs = str(len(os.sched_getaffinity(0)))
    command = [str(workshop.ninja), "-C", str(folder), "-j", jobs, *targets]
    compiled_any = False
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as build:
        for line in build.stdout or []:
            compiled_any = show_build_line(line, compiled_any)
    if compiled_any and sys.stderr.isatty():
        print(file=sys.stderr)
    if build.returncode != 0:
        raise SetupError("the build failed; see the messages above")
    for program in (folder / "bin" / target for target in targets):
        if program.exists() and program.name != "charging-test-runner":  # It has other sources.
            paths = [str(path) for path in (program, ns3, *folder.glob("lib/*.so"))]
            stamps.note_built(str(workshop.folder), str(workshop.source), paths, sources)
    return folder / "bin"


def list_edited_sources(source: Path, folder: Path) -> None:
    """Take the files that are being edited out of their batches, so that the next edit is quick."""
    since, listing = folder / "configured", folder / "edited.txt"
    edited = sorted(
        f"{path.relative_to(source)}\n"
        for part in ("model", "helper")
        for path in (source / part).rglob("*.cc")
        if path.is_file() and path.stat().st_mtime > since.stat().st_mtime
    )
    if len(edited) > MAX_COMPILED_ALONE:  # As after an upgrade. Batches are then quicker.
        edited = []
        since.touch()
    if (listing.read_text() if listing.exists() else "") != "".join(edited):
        listing.write_text("".join(edited))


def show_build_line(line: str, compiled_any: bool) -> bool:
    """Pass on the compiler's messages, and reduce ninja's progress to a counter."""
    if line.startswith("[") and ("Building" in line or "Linking" in line):
        if sys.stderr.isatty():
            print(f"\rBuilding the module {line.split()[0]}", end="", file=sys.stderr, flush=True)
        elif not compiled_any:
            print("Building the module ...", file=sys.stderr, flush=True)
        return True
    is_file_list = line.startswith(("The following files were", "  +/", "  -/"))  # CMake's.
    if not (is_file_list or line.startswith(("[", "-- ", "ninja: Entering", "ninja: no work"))):
        print(line, end="", file=sys.stderr)
    return compiled_any
