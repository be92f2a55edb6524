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

from adhoc_charging import building, ns3_tree
from adhoc_charging.errors import UserError

SCENARIOS = ("line", "manet")
USER_MISTAKE = 2
PROGRAMS_VARIABLE = "ADHOC_CHARGING_PROGRAMS"

Json = dict[str, Any]


def require_scenario(name: str) -> None:
    if name not in SCENARIOS:
        raise UserError(f"unknown scenario '{name}'; choose from {', '.join(SCENARIOS)}")


@functools.cache
def build_for_installed_package() -> Path:
    if on_path := shutil.which("charging-manet"):
        return Path(on_path).parent
    workshop = building.find_cache_workshop()
    with building.locked(workshop.folder):
        return building.ensure_build(workshop)


def find_programs_folder() -> Path:
    """A folder of programs, or an ns-3 tree that has built them."""
    return Path(os.environ.get(PROGRAMS_VARIABLE) or build_for_installed_package())


def find_program(name: str) -> Path:
    folder = find_programs_folder()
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


def call(name: str, arguments: Sequence[str], *, warn: bool = True) -> str:
    """What a program prints."""
    done = subprocess.run(
        [find_program(name), *arguments], capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode != 0:
        cause = done.stderr.strip() or f"charging-{name} ended with status {done.returncode}"
        raise UserError(
            cause.rpartition("error: ")[2] if done.returncode == USER_MISTAKE else cause
        )
    if warn:
        sys.stderr.write(done.stderr)
    return done.stdout


def ask(name: str, arguments: Sequence[str], *, warn: bool = True) -> Json:
    """The JSON that a program prints."""
    answer: Json = json.loads(call(name, arguments, warn=warn))
    return answer


def as_typed(arguments: Sequence[str]) -> str:
    """The shell command that runs adhoc-charging with these arguments."""
    return shlex.join([os.environ.get("ADHOC_CHARGING_COMMAND", "adhoc-charging"), *arguments])
