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
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.toolchain.programs import as_typed, find_program

MESSAGE_CHARACTERS = 2000

GUARD = 'read group && { read _; kill -s KILL -- "-$group"; }; rm -rf -- "$0"'
"""It reads a process group, and then waits for the end of its input."""

FORKING = threading.Lock()
"""A program cannot start while it is open for writing, even in the fork of another thread."""


@dataclass(frozen=True)
class Job:
    program: str | Path
    """One of the module's, such as "manet", or a user's."""
    arguments: tuple[str, ...] = ()
    run: int | None = None
    files: tuple[str, ...] = ()
    """Those that it reads, which a cluster's worker need not have."""
    stand_ins: tuple[tuple[str, str], ...] = ()
    """Pairs of a user's file and the converted file that the run reads in its place."""

    @property
    def sources(self) -> dict[str, str]:
        """Where the content of each file that it reads is, on the sweep's machine."""
        return {name: name for name in self.files} | dict(self.stand_ins)

    @property
    def all_arguments(self) -> list[str]:
        option = "RngRun" if isinstance(self.program, Path) else "run"
        return [*self.arguments, *([] if self.run is None else [f"--{option}={self.run}"])]

    @property
    def repeat_command(self) -> str:
        if isinstance(self.program, Path):
            arguments = with_libraries(self.all_arguments, self.stand_ins)
            return shlex.join([str(self.program), *arguments, "--result=result.json"])
        return as_typed(["simulate", self.program, *self.all_arguments])


def with_libraries(arguments: Iterable[str], stand_ins: Iterable[tuple[str, str]]) -> list[str]:
    """For a user's program that is called directly, and so cannot compile an extension."""
    compiled = {f"--extension={name}": f"--extension={path}" for name, path in stand_ins}
    return [compiled.get(argument, argument) for argument in arguments]


@dataclass(frozen=True)
class Ending:
    result: str | None
    """JSON, unless the run failed."""
    failure: str = ""
    """What completes "a run ..."."""
    messages: str = ""
    status: int = 0


class Children:
    """Runs jobs from several threads, and can end them all at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._children: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def run(
        self, job: Job, timeout: float | None, files: Mapping[str, bytes] | None = None
    ) -> Ending:
        """`files` stand in for those of the same names, which a worker need not have."""
        try:
            with guarded_scratch() as (scratch, guard):
                return self._run_in(scratch, guard, job, timeout, unpack(files or {}, scratch))
        except (OSError, UserError) as error:
            return Ending(None, f"could not start: {error}")

    def _run_in(
        self,
        scratch: Path,
        guard: Callable[[int], object],
        job: Job,
        timeout: float | None,
        copies: Mapping[str, str],
    ) -> Ending:
        result, log = scratch / "result.json", scratch / "log"
        command = make_command(job, result, {**dict(job.stand_ins), **copies})
        with self._lock, FORKING, contextlib.ExitStack() as outputs:
            if self._stopped:
                return Ending(None, "was stopped")
            errors = outputs.enter_context(log.open("wb"))
            is_users = isinstance(job.program, Path)
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=errors if is_users else outputs.enter_context(result.open("wb")),
                stderr=errors,
                start_new_session=True,  # So that a script's own children end with it.
            )
            guard(child.pid)
            self._children.add(child)
        failure = wait_for(child, timeout)
        with self._lock:
            self._children.remove(child)
        messages = log.read_bytes()[-MESSAGE_CHARACTERS:].decode(errors="replace")
        if failure or not result.exists():
            failure = failure or "wrote nothing to the file that --result names"
            return Ending(None, failure, messages, child.returncode)
        text = result.read_text(encoding="utf-8", errors="replace")
        for name, copy in copies.items():
            text = text.replace(
                json.dumps(copy, ensure_ascii=False), json.dumps(name, ensure_ascii=False)
            )
        return Ending(text, messages=messages)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children:
                kill(child)


@contextlib.contextmanager
def guarded_scratch() -> Iterator[tuple[Path, Callable[[int], object]]]:
    """A folder for one run, and a function to call with the run's process group.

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
            yield Path(scratch), lambda group: print(group, file=guard.stdin, flush=True)


def make_command(job: Job, result: Path, copies: Mapping[str, str]) -> list[str]:
    """The module's programs print their result. A user's writes it to a file."""
    split = (argument.partition("=") for argument in job.all_arguments)
    arguments = [name + equals + copies.get(value, value) for name, equals, value in split]
    if isinstance(job.program, Path):
        return [copies.get(str(job.program), str(job.program)), *arguments, f"--result={result}"]
    return [str(find_program(job.program)), *arguments, "--json"]


def unpack(files: Mapping[str, bytes], folder: Path) -> dict[str, str]:
    """Return each file's new path by its old."""
    copies = {}
    for number, (name, content) in enumerate(files.items()):
        path = folder / f"file-{number}"
        with FORKING:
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
