# SPDX-License-Identifier: GPL-2.0-only
"""Finding and calling the module's C++ programs."""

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

SCENARIOS = ("line", "manet")
USER_MISTAKE = 2

Json = dict[str, Any]


def find_program(name: str) -> Path:
    folder = os.environ.get("ADHOC_CHARGING_PROGRAMS")
    found = shutil.which(f"charging-{name}", path=folder)
    if found is None:
        raise UserError(
            f"the program charging-{name} is not in {folder or 'PATH'}; use ./run, which builds "
            "it, or set ADHOC_CHARGING_PROGRAMS to its folder"
        )
    return Path(found)


def ask(name: str, arguments: Sequence[str], *, warn: bool = True) -> Json:
    """The JSON that a program prints without simulating."""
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
    answer: Json = json.loads(done.stdout)
    return answer


def as_typed(arguments: Sequence[str]) -> str:
    """The shell command that runs adhoc-charging with these arguments."""
    return shlex.join([os.environ.get("ADHOC_CHARGING_COMMAND", "adhoc-charging"), *arguments])
