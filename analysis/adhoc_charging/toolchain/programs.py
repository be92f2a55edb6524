# SPDX-License-Identifier: GPL-2.0-only
"""Finding and calling the module's C++ programs."""

import functools
import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adhoc_charging.errors import UserError
from adhoc_charging.toolchain import building, ns3_tree, stamps

SCENARIOS = ("line", "manet")
BROADCASTS = ("beacon", "flood")
"""The kinds of traffic that have no destination."""
USER_MISTAKE = 2
PROGRAMS_VARIABLE = "ADHOC_CHARGING_PROGRAMS"

Json = dict[str, Any]


def require_scenario(name: str) -> None:
    if name not in SCENARIOS:
        raise UserError(f"unknown scenario '{name}'; choose from {', '.join(SCENARIOS)}")


@functools.cache
def find_built(name: str) -> Path | None:
    """A program of the module's own build, if that has it up to date."""
    found = stamps.find_built(str(building.find_folder()), str(building.find_source()), name)
    return Path(found) if found else None


@functools.cache
def build(*targets: str) -> Path:
    # Only the build system would notice a change in a user's ns-3.
    if len(targets) == 1 and not building.find_users_ns3() and (built := find_built(*targets)):
        return built.parent
    workshop = building.find_workshop()
    with building.locked(workshop.folder):
        folder = building.ensure_build(workshop, targets)
    find_built.cache_clear()
    return folder


def find_other_build() -> Path | None:
    """The folder of programs or ns-3 tree that takes the place of the module's own build."""
    if named := os.environ.get(PROGRAMS_VARIABLE):
        return Path(named)
    if building.BUILD_VARIABLE not in os.environ and (on_path := shutil.which("charging-manet")):
        return Path(on_path).parent
    return None


def find_programs_folder(*targets: str) -> Path:
    """A folder of programs or an ns-3 tree. If it is the module's own, the targets are built."""
    return find_other_build() or build(*targets)


def is_at_hand(name: str) -> bool:
    """Whether the program can be called without waiting for a build."""
    return bool(find_other_build() or find_built(f"charging-{name}"))


def build_libraries() -> Path:
    """What a user's program links. The library for network coding depends on the other."""
    return find_programs_folder("adhoc-charging-coding")


def find_program(name: str) -> Path:
    folder = find_programs_folder(f"charging-{name}")
    if found := shutil.which(f"charging-{name}", path=folder):
        return Path(found)
    if in_tree := ns3_tree.find_in_tree(folder, f"charging-{name}"):
        # What waf builds does not know where its libraries are.
        libraries = str(folder.resolve() / "build" / "lib")
        known = os.environ.get("LD_LIBRARY_PATH", "")
        if libraries not in known.split(":"):
            os.environ["LD_LIBRARY_PATH"] = f"{libraries}:{known}".rstrip(":")
        return in_tree
    raise UserError(
        f"the program charging-{name} is not in {folder}; {PROGRAMS_VARIABLE} must name its "
        "folder, or an ns-3 tree that has built the module's examples"
    )


def explain_failure(status: int, messages: str) -> str:
    """Of a user's mistake, only the program's one message."""
    cause = messages.strip()
    return cause.rpartition("error: ")[2] if status == USER_MISTAKE else cause


def call(program: str | Path, arguments: Sequence[str], *, warn: bool = True) -> str:
    """What a program of the module, or one at a path, prints."""
    path = program if isinstance(program, Path) else find_program(program)
    done = subprocess.run(
        [path, *arguments],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode != 0:
        cause = explain_failure(done.returncode, done.stderr)
        raise UserError(cause or f"{path.name} ended with status {done.returncode}")
    if warn:
        sys.stderr.write(done.stderr)
    return done.stdout


def ask(name: str, arguments: Sequence[str], *, warn: bool = True) -> Json:
    """The JSON that a program prints."""
    printed = call(name, arguments, warn=warn)
    try:
        answer: Json = json.loads(printed)
    except ValueError:
        raise UserError(
            f"charging-{name} printed something other than its result; an extension must print "
            "to std::cerr, not to std::cout"
        ) from None
    return answer


def as_typed(arguments: Sequence[str]) -> str:
    """The shell command that runs adhoc-charging with these arguments."""
    return shlex.join([os.environ.get("ADHOC_CHARGING_COMMAND", "adhoc-charging"), *arguments])
