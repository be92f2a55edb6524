# SPDX-License-Identifier: GPL-2.0-only
"""One run as a child process, on this machine or on a cluster's worker."""

import contextlib
import json
import os
import select
import shlex
import signal
import subprocess
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from adhoc_charging.errors import UserError
from adhoc_charging.importers.arguments import Inputs
from adhoc_charging.scratch import FORKING, guarded_scratch
from adhoc_charging.toolchain.programs import as_typed, find_program

MESSAGE_CHARACTERS = 2000
LONGEST_POLL = 2e6
"""In seconds. The system counts milliseconds in 31 bits."""
RESULT, LOG = "result.json", "log"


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


class Server(NamedTuple):
    """A program of the module that forks for each run that it is sent."""

    process: "subprocess.Popen[bytes]"
    scratch: Path
    """Where its runs print."""
    cleanup: contextlib.ExitStack


class Children:
    """Runs jobs from several threads, and can end them all at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._children: set[subprocess.Popen[bytes]] = set()
        self._stopped = False
        self._servers: dict[tuple[int, str], Server] = {}
        """By thread and program."""

    def run(
        self, job: Job, timeout: float | None, files: Mapping[str, bytes] | None = None
    ) -> Ending:
        """`files` stand in for those of the same names, which a worker need not have."""
        try:
            with guarded_scratch() as (scratch, guard):
                moved = unpack(job, files or {}, scratch)
                with (scratch / LOG).open("wb") as errors, contextlib.ExitStack() as outputs:
                    printed = errors
                    if not isinstance(job.program, Path):
                        printed = outputs.enter_context((scratch / RESULT).open("wb"))
                    command = make_command(job, scratch, moved)
                    child = self._start(command, guard, subprocess.DEVNULL, printed, errors)
                try:
                    status: int | None = child.wait(timeout)
                except subprocess.TimeoutExpired:
                    status = None
                    kill(child)
                    child.wait()
                with self._lock:
                    self._children.remove(child)
                return read_ending(scratch, status, timeout, moved)
        except (OSError, UserError) as error:
            return Ending(None, f"could not start: {error}")

    def serve(self, job: Job, timeout: float | None) -> Ending:
        """As run, but a program of the module loads ns-3 only once, and forks. Needs close."""
        if isinstance(job.program, Path):
            return self.run(job, timeout)
        try:
            return self._serve(job.program, job.list_arguments(), timeout)
        except (OSError, UserError) as error:
            return Ending(None, f"could not start: {error}")

    def _serve(self, program: str, arguments: list[str], timeout: float | None) -> Ending:
        key = threading.get_ident(), program
        if key not in self._servers:
            self._servers[key] = self._start_server(program)
        server, scratch, cleanup = self._servers[key]
        assert server.stdin
        assert server.stdout
        (scratch / RESULT).unlink(missing_ok=True)
        with contextlib.suppress(BrokenPipeError):  # Its status then tells why it has ended.
            server.stdin.write(b"".join(os.fsencode(w) + b"\0" for w in [*arguments, "--json", ""]))
            server.stdin.flush()
        answer = select.poll()
        answer.register(server.stdout)
        is_in_time = answer.poll(1000 * timeout if timeout and timeout < LONGEST_POLL else None)
        if is_in_time and (line := server.stdout.readline()):
            return read_ending(scratch, int(line), timeout, {})
        del self._servers[key]
        kill(server)
        status = server.wait()
        with self._lock:
            self._children.remove(server)
        with cleanup:
            return read_ending(scratch, status if is_in_time else None, timeout, {})

    def _start_server(self, program: str) -> Server:
        with contextlib.ExitStack() as cleanup:
            scratch, guard = cleanup.enter_context(guarded_scratch())
            command = [str(find_program(program)), "--serve-runs", str(scratch)]
            bound = os.environ | {"LD_BIND_NOW": "1"}  # Or each run looks up symbols again.
            with (scratch / LOG).open("wb") as errors:
                process = self._start(
                    command, guard, subprocess.PIPE, subprocess.PIPE, errors, env=bound
                )
            cleanup.callback(process.communicate)
            return Server(process, scratch, cleanup.pop_all())

    def _start(
        self,
        command: list[str],
        guard: IO[str],
        *streams: int | IO[bytes],
        env: Mapping[str, str] | None = None,
    ) -> "subprocess.Popen[bytes]":
        stdin, stdout, stderr = streams
        with self._lock, FORKING:
            if self._stopped:
                raise UserError("the runs were stopped")
            # A session of its own, so that its children end with it.
            child = subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=stderr, env=env, start_new_session=True
            )
            print(child.pid, file=guard, flush=True)
            self._children.add(child)
        return child

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for child in self._children:
                kill(child)

    def close(self) -> None:
        """Once no thread is in serve."""
        while self._servers:
            self._servers.popitem()[1].cleanup.close()


def read_ending(
    scratch: Path, status: int | None, timeout: float | None, moved: Mapping[str, str]
) -> Ending:
    """Without a status, the run has been killed for its time."""
    messages = (scratch / LOG).read_bytes()[-MESSAGE_CHARACTERS:].decode(errors="replace")
    if status is None:
        return Ending(None, f"took longer than {timeout:g} s", messages, -signal.SIGKILL)
    if status:
        return Ending(None, f"ended with status {status}", messages, status)
    if not (scratch / RESULT).exists():
        return Ending(None, "wrote nothing to the file that --result names", messages)
    text = (scratch / RESULT).read_text(encoding="utf-8", errors="replace")
    for name, copy in moved.items():
        text = text.replace(
            json.dumps(copy, ensure_ascii=False), json.dumps(name, ensure_ascii=False)
        )
    return Ending(text, messages=messages)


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
