# SPDX-License-Identifier: GPL-2.0-only
"""One run as a child process, on this machine or on a cluster's worker."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from adhoc_charging.errors import UserError
from adhoc_charging.importers.arguments import Inputs
from adhoc_charging.scratch import FORKING, guarded_scratch
from adhoc_charging.toolchain.programs import as_typed, find_program

MESSAGE_CHARACTERS = 2000
RESULT = "result.json"


@dataclass(frozen=True)
class Job:
    program: str | Path
    """One of the module's, such as "manet", or a user's."""
    arguments: tuple[str, ...] = ()
    run: int | None = None
    inputs: Inputs = field(default_factory=Inputs)

    @property
    def files(self) -> list[str]:
        """Those that it reads, which a cluster's worker need not have."""
        own = [self.program] if isinstance(self.program, Path) else []
        return [*map(str, [*own, *self.inputs.clean]), *self.inputs.others]

    @property
    def all_arguments(self) -> list[str]:
        option = "RngRun" if isinstance(self.program, Path) else "run"
        return [*self.arguments, *([] if self.run is None else [f"--{option}={self.run}"])]

    def list_arguments(self, clean_folder: Path | None = None) -> list[str]:
        """As the program takes them, perhaps with the clean files in another folder."""
        arguments = self.inputs.replace(self.all_arguments)
        if clean_folder and self.inputs.clean:
            old, new = f"{self.inputs.clean[0].parent}/", f"{clean_folder}/"
            return [argument.replace(old, new) for argument in arguments]
        return arguments

    def format_repeat(self, clean_folder: Path) -> str:
        """The command that repeats it. A user's program can neither convert nor compile."""
        if isinstance(self.program, Path):
            arguments = self.list_arguments(clean_folder)
            return shlex.join([str(self.program), *arguments, "--result=result.json"])
        return as_typed(["simulate", self.program, *self.all_arguments])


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
                return self._run_in(scratch, guard, job, timeout, unpack(job, files or {}, scratch))
        except (OSError, UserError) as error:
            return Ending(None, f"could not start: {error}")

    def _run_in(
        self,
        scratch: Path,
        guard: IO[str],
        job: Job,
        timeout: float | None,
        moved: Mapping[str, str],
    ) -> Ending:
        result, log = scratch / RESULT, scratch / "log"
        command = make_command(job, scratch, moved)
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
            print(child.pid, file=guard, flush=True)
            self._children.add(child)
        failure = wait_for(child, timeout)
        with self._lock:
            self._children.remove(child)
        messages = log.read_bytes()[-MESSAGE_CHARACTERS:].decode(errors="replace")
        if failure or not result.exists():
            failure = failure or "wrote nothing to the file that --result names"
            return Ending(None, failure, messages, child.returncode)
        text = result.read_text(encoding="utf-8", errors="replace")
        for name, copy in moved.items():
            text = text.replace(
                json.dumps(copy, ensure_ascii=False), json.dumps(name, ensure_ascii=False)
            )
        return Ending(text, messages=messages)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children:
                kill(child)


def make_command(job: Job, scratch: Path, moved: Mapping[str, str]) -> list[str]:
    """The module's programs print their result. A user's writes it to a file."""
    split = (word.partition("=") for word in job.list_arguments(scratch if moved else None))
    arguments = [name + equals + moved.get(value, value) for name, equals, value in split]
    if isinstance(job.program, Path):
        program = moved.get(str(job.program), str(job.program))
        return [program, *arguments, f"--result={scratch / RESULT}"]
    return [str(find_program(job.program)), *arguments, "--json"]


def unpack(job: Job, files: Mapping[str, bytes], folder: Path) -> dict[str, str]:
    """Return each file's new path by its old. Clean files name each other, so keep their names."""
    moved = {}
    for number, (name, content) in enumerate(files.items()):
        path = folder / (Path(name).name if Path(name) in job.inputs.clean else f"file-{number}")
        with FORKING:
            path.write_bytes(content)
        path.chmod(0o700)
        moved[name] = str(path)
    return moved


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
