# SPDX-License-Identifier: GPL-2.0-only
"""One run as a child process, on this machine or on a cluster's worker."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.programs import as_typed, find_program

MESSAGE_CHARACTERS = 2000


@dataclass(frozen=True)
class Job:
    scenario: str | Path
    """A built-in scenario, or a user's program."""
    arguments: tuple[str, ...]
    run: int
    timeout: float | None = None

    @property
    def all_arguments(self) -> list[str]:
        return [
            *self.arguments,
            f"--{'RngRun' if isinstance(self.scenario, Path) else 'run'}={self.run}",
        ]

    @property
    def repeat_command(self) -> str:
        if isinstance(self.scenario, Path):
            return shlex.join([str(self.scenario), *self.all_arguments, "--result=result.json"])
        return as_typed(["simulate", self.scenario, *self.all_arguments])


@dataclass(frozen=True)
class Ending:
    result: str | None
    """JSON, unless the run failed."""
    failure: str = ""
    """What completes "a run ..."."""
    messages: str = ""


class Runner:
    """Runs jobs from several threads, and can end them all at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._children: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def run(self, job: Job, files: Mapping[str, bytes] | None = None) -> Ending:
        """`files` stand in for those of the same names, which a worker need not have."""
        try:
            with tempfile.TemporaryDirectory(prefix="adhoc-charging-") as scratch:
                return self._run_in(Path(scratch), job, unpack(files or {}, Path(scratch)))
        except (OSError, UserError) as error:
            return Ending(None, f"could not start: {error}")

    def _run_in(self, scratch: Path, job: Job, copies: Mapping[str, str]) -> Ending:
        result, log = scratch / "result.json", scratch / "log"
        is_own = isinstance(job.scenario, Path)
        program = (
            copies.get(str(job.scenario), job.scenario)
            if is_own
            else find_program(str(job.scenario))
        )
        split = (argument.partition("=") for argument in job.all_arguments)
        arguments = [f"{name}={copies.get(value, value)}" for name, _, value in split]
        with self._lock, log.open("wb") as messages:
            if self._stopped:
                return Ending(None, "was stopped")
            child = subprocess.Popen(
                [program, *arguments, f"--result={result}"],
                stdin=subprocess.DEVNULL,
                stdout=messages if is_own else subprocess.DEVNULL,
                stderr=messages,
                start_new_session=True,  # So that a script's own children end with it.
            )
            self._children.add(child)
        failure = wait_for(child, job.timeout)
        with self._lock:
            self._children.remove(child)
        if failure or not result.exists():
            text = log.read_bytes()[-MESSAGE_CHARACTERS:].decode(errors="replace")
            return Ending(None, failure or "wrote nothing to the file that --result names", text)
        text = result.read_text(encoding="utf-8", errors="replace")
        for name, copy in copies.items():
            text = text.replace(
                json.dumps(copy, ensure_ascii=False), json.dumps(name, ensure_ascii=False)
            )
        return Ending(text)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children:
                kill(child)


def unpack(files: Mapping[str, bytes], folder: Path) -> dict[str, str]:
    """Return each file's new path by its old."""
    copies = {}
    for number, (name, content) in enumerate(files.items()):
        path = folder / f"file-{number}"
        path.write_bytes(content)
        path.chmod(0o700)
        copies[name] = str(path)
    return copies


def kill(child: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)


def wait_for(child: "subprocess.Popen[bytes]", timeout: float | None) -> str:
    """Return how it failed, if it did."""
    try:
        status = child.wait(timeout)
    except subprocess.TimeoutExpired:
        kill(child)
        child.wait()
        return f"took longer than {timeout:g} s"
    return f"ended with status {status}" if status else ""
