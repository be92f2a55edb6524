# SPDX-License-Identifier: GPL-2.0-only
"""Temporary folders that go away with this process, however it ends."""

import atexit
import contextlib
import functools
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

GUARD = 'read group && { read _; kill -s KILL -- "-$group"; }; rm -rf -- "$0"'
"""It may read a process group, and then waits for the end of its input."""

FORKING = threading.Lock()
"""A program cannot start while it is open for writing, even in the fork of another thread."""


@contextlib.contextmanager
def guarded_scratch() -> Iterator[tuple[Path, IO[str]]]:
    """A folder, and a pipe that takes the number of a process group.

    Both end with the block, or with this process: even SIGKILL closes the pipe to the guard.
    """
    with tempfile.TemporaryDirectory(prefix="adhoc-charging-") as scratch:
        with FORKING:
            guard = subprocess.Popen(
                ["/bin/sh", "-c", GUARD, scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                text=True,
                start_new_session=True,  # Or what kills this process's group would kill it too.
            )
        with guard:
            assert guard.stdin
            yield Path(scratch), guard.stdin


@functools.cache
def find_own_scratch() -> Path:
    """One that lasts as long as this process, or the program that takes its place."""
    stack = contextlib.ExitStack()
    folder, pipe = stack.enter_context(guarded_scratch())
    os.set_inheritable(pipe.fileno(), True)
    atexit.register(stack.close)
    return folder
