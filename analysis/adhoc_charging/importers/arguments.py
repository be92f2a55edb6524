# SPDX-License-Identifier: GPL-2.0-only
"""A program's arguments, with clean copies in the place of the files that the user named."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from adhoc_charging.files import as_text, is_file
from adhoc_charging.importers import copies
from adhoc_charging.importers.copies import Copy
from adhoc_charging.importers.costs.tables import NoCostsError
from adhoc_charging.importers.text import NoTextError
from adhoc_charging.outputs import claim_captures, claim_file
from adhoc_charging.toolchain import extensions

TABLES = ("device", "access-point-device")
OPTIONS = (*TABLES, "device-mix", "layout", "movement", "topology", extensions.OPTION)
MIX_ENTRY = re.compile(r"(?:^|(?<=\+))([0-9.% ]+:)(.*?)(?=\+[0-9.% ]+:|$)")
MAX_TRACE_MIB = 1024


@dataclass
class Inputs:
    """The files that a run reads."""

    stand_ins: dict[str, str] = field(default_factory=dict)
    """What the program gets for each argument that names one."""
    copies: list[Copy] = field(default_factory=list)
    """Those that a results folder keeps."""
    clean: list[Path] = field(default_factory=list)
    """The clean files that the program opens, all in one folder."""
    others: list[str] = field(default_factory=list)
    """The other files that it opens, each the whole value of an argument."""

    def replace(self, arguments: Sequence[str]) -> list[str]:
        return [self.stand_ins.get(argument, argument) for argument in arguments]

    def add(self, copy: Copy) -> str:
        self.copies += [copy, *copy.tables]
        self.clean += [one.path for one in (copy, *copy.tables)]
        return str(copy.path)

    def add_table(self, device: str) -> str:
        is_built_in = copies.find_built_in(device)
        return device if is_built_in else self.add(copies.copy_table(copies.find_table(device)))

    def add_extension(self, name: str) -> str:
        if not (library := extensions.compile_extension(name)):
            return self.add_as_it_is(name)
        root = Path(os.path.commonpath([path.parent for path in library.sources]))
        for given, path in zip([name, *library.sources[1:]], library.sources, strict=True):
            place = f"{library.digest}/{path.relative_to(root)}"
            self.copies.append(Copy(str(given), as_text(str(given)), library.digest, path, place))
        self.others.append(str(library.path))
        return str(library.path)

    def add_as_it_is(self, name: str) -> str:
        if is_file(name):
            self.copies.append(copies.copy_as_it_is(copies.find_source(name)))
            self.others.append(name)
        return name

    def add_option(self, option: str, value: str) -> str:
        """Return the value that the program gets."""
        if option in TABLES:
            return self.add_table(value)
        if option == "device-mix":
            return MIX_ENTRY.sub(lambda entry: entry[1] + self.add_table(entry[2]), value)
        if option == "layout":
            return self.add(copies.copy_layout(copies.find_source(value)))
        if option == "topology":
            return self.add(
                copies.copy_topology(copies.find_source(value, copies.MAX_TOPOLOGY_MIB))
            )
        if option == "movement":
            return self.add(copies.copy_trace(copies.find_source(value, MAX_TRACE_MIB)))
        return self.add_extension(value)


def split_options(words: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """For `--name=value` and `--name value`: the index of the value's word, the name and value."""
    for index, word in enumerate(words):
        name, equals, value = word.partition("=")
        if word.startswith("-") and equals:
            yield index, name.lstrip("-"), value
        elif word.startswith("-") and words[index + 1 :] and words[index + 1][:2] != "--":
            yield index + 1, name.lstrip("-"), words[index + 1]


def prepare_inputs(
    arguments: Sequence[str], understood: Collection[str] = OPTIONS, files: Collection[str] = ()
) -> Inputs:
    """For arguments of the form --name=value. The options in `files` name files of other kinds."""
    inputs = Inputs()
    for index, option, value in split_options(arguments):
        if option in understood and value:
            inputs.stand_ins[arguments[index]] = f"--{option}={inputs.add_option(option, value)}"
        elif option in files:
            inputs.add_as_it_is(value)
    return inputs


def is_cost_table(device: str) -> bool:
    """A user's program may mean something else by --device."""
    try:
        return is_file(device) and bool(copies.read_table(copies.find_source(device)))
    except (NoCostsError, NoTextError):
        return False


def prepare_single_run(words: Sequence[str], *outputs: Path) -> list[str]:
    """Its words as the program takes them. It may write `outputs`, and the file of --result."""
    inputs, prepared, reads = Inputs(), list(words), []
    for index, option, value in split_options(words):
        if option == "result" and value:
            outputs = (*outputs, Path(value))
        elif option == "pcap":
            claim_captures(value)
        elif option not in OPTIONS or not value or (option == "movement" and is_plain_trace(value)):
            reads.append(value)
        else:
            prepared[index] = words[index].removesuffix(value) + inputs.add_option(option, value)
    for path in outputs:
        claim_file(path, [*reads, *(name for c in inputs.copies for name in (c.given, c.name))])
    return prepared


def is_plain_trace(name: str) -> bool:
    from adhoc_charging.importers.places import movement  # Most commands name no places.

    return movement.is_clean(copies.find_source(name, MAX_TRACE_MIB).path) and Path(name).is_file()
