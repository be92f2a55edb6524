# SPDX-License-Identifier: GPL-2.0-only
"""./run simulate with nothing to build, convert or draw: Python then only hands over."""

import _signal  # type: ignore[import-not-found]  # What signal adds to it takes 5 ms to import.
import os

from adhoc_charging.toolchain.stamps import find_built


def needs_python(words: list[str]) -> bool:
    """Any value that names a file may have to be converted or compiled."""
    return any(
        word == "--"
        or word.startswith(("--picture", "--device-mix"))
        or any(map(os.path.exists, (word, word.partition("=")[2])))
        for word in words
    )


def simulate_at_once(root: str, arguments: list[str]) -> None:
    """Returns only if the command has to take the long way."""
    if arguments[:2] not in (["simulate", "line"], ["simulate", "manet"]):
        return
    if os.environ.get("NS3_DIR") or needs_python(arguments[2:]):
        return
    if program := find_built(f"{root}/build", root, f"charging-{arguments[1]}"):
        _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
        os.execv(program, [program, *arguments[2:]])
