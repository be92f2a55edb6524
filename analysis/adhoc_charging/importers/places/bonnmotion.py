# SPDX-License-Identifier: GPL-2.0-only
"""BonnMotion's own format: a line for each node, with the time and place of each waypoint."""

import re
from collections.abc import Iterable

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.tracks import Recorder, Track

WAYPOINT = re.compile(r"\s*(?:[-+]?[\d.]+(?:[eE][-+]?\d+)?(?:\s+|$)){3}", re.ASCII)
SPATIAL = re.compile(r"\s*#\s*3D\s*", re.IGNORECASE)
HINT = "a file with heights needs the first line #3D"


def is_named(file: str) -> bool:
    return ".movements" in file.rpartition("/")[2]


def read_number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise ValueError(f"'{word[:40]}' is not a number") from None


def read_node(recorder: Recorder, words: list[str], *, has_heights: bool) -> Track:
    label, width = str(len(recorder.tracks)), 4 if has_heights else 3
    hint = "" if has_heights else f"; {HINT}"
    if len(words) % width:
        raise ValueError(f"{len(words)} numbers are not BonnMotion's waypoints of {width}{hint}")
    last = 0.0
    for start in range(0, len(words), width):
        seconds, x, y, *z = map(read_number, words[start : start + width])
        track = recorder.add(label, seconds, x, y, z[0] if z else 0.0)
        if seconds < last:
            raise ValueError(f"the waypoint at {seconds:g} s follows one at {last:g} s{hint}")
        last = seconds
    return track


def read_movements(file: str, texts: Iterable[str]) -> list[Track]:
    """No node leaves, since BonnMotion writes nothing for a rest at the end."""
    recorder, has_heights = Recorder(), False
    for number, text in enumerate(texts, 1):
        has_heights |= not recorder.tracks and bool(SPATIAL.fullmatch(text))
        if not (words := text.partition("#")[0].split()):
            continue
        try:
            track = read_node(recorder, words, has_heights=has_heights)
            # Any table of numbers would pass for nodes that come one after another.
            if track.numbers[0] and not (has_heights or is_named(file)):
                raise ValueError(
                    "as BonnMotion's waypoints, these would not start at time 0; name such a file "
                    "*.movements, or give a table a first line such as: time node x y"
                )
        except ValueError as error:
            raise UserError(f"{file}, line {number}: {error}") from error
    return list(recorder.tracks.values())
