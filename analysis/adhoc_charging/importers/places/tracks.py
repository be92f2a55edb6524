# SPDX-License-Identifier: GPL-2.0-only
"""Places over time, from any tool, and the ns-2 commands that play them."""

import itertools
import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

from adhoc_charging.errors import UserError

# The first three are those of the C++ programs too.
MAX_NODES = 10_000
MAX_SECONDS = 1e10
MAX_COORDINATE = 1e8
MAX_SAMPLES = 5_000_000
JUMP_SPEED = 1e9
IN_METRES = "# in metres"
"""With this line, the programs do not suspect small places of being degrees."""
CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d*)?)", re.ASCII)

Sample = tuple[float, float, float, float]
"""Seconds, and x, y and z in metres."""


@dataclass
class Track:
    label: str
    numbers: "array[float]" = field(default_factory=lambda: array("d"))
    """Its samples end to end, in a fifth of the memory that tuples would take."""
    gaps: dict[int, float] = field(default_factory=dict)
    """By the index of a sample after which the node leaves, when it does."""

    def __len__(self) -> int:
        return len(self.numbers) // 4

    def __iter__(self) -> Iterator[Sample]:
        numbers = iter(self.numbers)
        return zip(numbers, numbers, numbers, numbers, strict=True)


@dataclass(frozen=True)
class Trace:
    tracks: list[Track]
    is_in_metres: bool
    """Whether that is sure."""


class Recorder:
    """Collects a file's samples within the limits. Its ValueError lacks only the line."""

    def __init__(self) -> None:
        self.tracks: dict[str, Track] = {}
        self._count = 0

    def add(self, label: str, seconds: float, x: float, y: float, z: float) -> Track:
        if not 0 <= seconds <= MAX_SECONDS:
            raise ValueError(
                f"{seconds:g} is not a time from 0 to {MAX_SECONDS:g} s; a heading such as "
                "time (ms) gives another unit"
            )
        if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE):
            raise ValueError(f"a coordinate is not a number within ±{MAX_COORDINATE:g} m")
        self._count += 1
        if self._count > MAX_SAMPLES:
            raise ValueError(f"there are more than the limit of {MAX_SAMPLES:,} positions")
        if (track := self.tracks.get(label)) is None:
            if len(self.tracks) == MAX_NODES:
                raise ValueError(f"there are more than the limit of {MAX_NODES:,} nodes")
            track = self.tracks[label] = Track(label)
        track.numbers.fromlist([seconds, x, y, z])
        return track


def says_metres(head: str) -> bool:
    return f"\n{IN_METRES}" in f"\n{head}"


def read_clock(text: str) -> float | None:
    """The seconds in [days:]hours:minutes:seconds."""
    if not (found := CLOCK.fullmatch(text)):
        return None
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def write_track(node: str, track: Track) -> Iterator[str]:
    start, *first = track.numbers[:4]
    yield f'{node} label "{" ".join(track.label.split())}"\n'
    yield from (f"{node} set {axis}_ {value!r}\n" for axis, value in zip("XYZ", first, strict=True))
    yield f'$ns_ at {start!r} "{node} switch ON"\n'
    for index, (last, (seconds, x, y, z)) in enumerate(itertools.pairwise(track)):
        if not (metres := math.dist(last[1:], (x, y, z))):
            continue
        is_jump = index in track.gaps or seconds == last[0]
        speed = JUMP_SPEED if is_jump else min(metres / (seconds - last[0]), JUMP_SPEED)
        target = f"{x!r} {y!r}" if z == last[3] else f"{x!r} {y!r} {z!r}"
        when = seconds if is_jump else last[0]
        yield f'$ns_ at {when!r} "{node} setdest {target} {speed:.12g}"\n'
    end, x, y, z = track.numbers[-4:]
    # This step tells how long the trace lasts, even if the node has stood still.
    yield f'$ns_ at {end!r} "{node} setdest {x!r} {y!r} {z!r} {JUMP_SPEED:g}"\n'
    for index, seconds in track.gaps.items():
        yield f'$ns_ at {seconds!r} "{node} switch OFF"\n'
        if index + 1 < len(track):
            yield f'$ns_ at {track.numbers[4 * index + 4]!r} "{node} switch ON"\n'


def write_script(file: str, trace: Trace) -> Iterator[bytes]:
    """A node comes with its first sample, and goes in straight lines from each to the next."""
    if len(trace.tracks) < 2:
        raise UserError(f"{file} has fewer than two nodes")
    yield f"{IN_METRES}\n".encode() * trace.is_in_metres
    for number, track in enumerate(trace.tracks):
        yield "".join(write_track(f"$node_({number})", track)).encode()
