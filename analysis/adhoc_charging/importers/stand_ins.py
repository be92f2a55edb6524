# SPDX-License-Identifier: GPL-2.0-only
"""Giving a program a converted file in the place of the one that the user named."""

import functools
import os
import tempfile
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.toolchain import extensions

StandIns = tuple[tuple[str, str], ...]
"""Pairs of a user's file and its converted file."""

Converter = Callable[[str], Iterable[bytes] | None]
"""From a file's name to the converted content. None leaves the file to the program."""

MAX_TABLE_BYTES = 2**20
SMALL_BYTES = 2**20


def convert_cost_table(name: str) -> Iterable[bytes] | None:
    from adhoc_charging.importers import cost_tables  # Most commands name no file.

    if Path(name).stat().st_size > MAX_TABLE_BYTES:  # The program refuses it.
        return None
    text = cost_tables.convert(name, Path(name).read_bytes())
    return None if text is None else [text.encode(errors="surrogateescape")]


def convert_movement(name: str) -> Iterable[bytes] | None:
    from adhoc_charging.importers import movement

    return movement.convert(name)


KINDS: dict[str, Converter] = {
    "device": convert_cost_table,
    "access-point-device": convert_cost_table,
    "movement": convert_movement,
}
"""By the name of the option."""


def find_version(path: Path) -> Hashable:
    """What changes with an edit. A sweep asks for each setting, too often to read a large file."""
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size <= SMALL_BYTES:
            return file.read()
    return status.st_ino, status.st_size, status.st_ctime_ns


def find_stand_in(option: str, name: str) -> str | None:
    """The path of the converted file, if the option's value needs one."""
    if option == extensions.OPTION:
        library = extensions.compile_extension(name)
        return str(library.path) if library else None
    try:
        # A pipe can be read only once, so that is left to the program too.
        if not (option in KINDS and Path(name).is_file()):
            return None
        version = find_version(Path(name))
    except OSError:
        return None
    try:
        return make_stand_in(KINDS[option], name, version)
    except OSError as error:
        raise UserError(
            f"cannot convert {name} into {tempfile.gettempdir()}: {error.strerror}"
        ) from error


@functools.cache  # By version, so that a notebook sees an edit, and a sweep warns once.
def make_stand_in(convert: Converter, name: str, _version: Hashable) -> str | None:
    if (converted := convert(name)) is None:
        return None
    # Without a name, the file survives an exec and goes with the process, however that ends.
    with tempfile.TemporaryFile() as file:
        file.write(f"# converted from: {name}\n".encode(errors="surrogateescape"))
        file.writelines(converted)
        descriptor = os.dup(file.fileno())
    os.set_inheritable(descriptor, True)
    return f"/proc/{os.getpid()}/fd/{descriptor}"


def list_stand_ins(arguments: Sequence[str]) -> StandIns:
    """For arguments of the form --name=value."""
    options = (argument[2:].partition("=") for argument in arguments)
    return tuple(
        (value, path) for name, _, value in options if (path := find_stand_in(name, value))
    )


def with_stand_ins(words: Sequence[str]) -> list[str]:
    """A program's arguments, as `--name=value` or `--name value`, with the converted files."""
    replaced = []
    for before, word in zip(["", *words], words, strict=False):
        name, equals, value = word.partition("=")
        if word.startswith("--"):
            replaced.append(name + equals + (find_stand_in(name[2:], value) or value))
        else:
            replaced.append((before.startswith("--") and find_stand_in(before[2:], word)) or word)
    return replaced
