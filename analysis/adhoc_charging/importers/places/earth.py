# SPDX-License-Identifier: GPL-2.0-only
"""From longitudes and latitudes to metres east and north of a network's middle."""

import itertools
import math
import statistics
from array import array
from collections.abc import Sequence

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.tracks import Track
from adhoc_charging.importers.text import warn

FLAT_METRES = 1_000_000
"""Within this of the middle, the map stretches no distance by more than 0.5%."""
APART_METRES = 500_000
"""Nodes beyond it that are further from each other than this have no link that could be wrong."""


def find_middle(tracks: Sequence[Track]) -> tuple[float, float]:
    """The place of the node nearest to the median, which no stray node or date line moves."""
    places = [(t.numbers[len(t) // 2 * 4 + 1], t.numbers[len(t) // 2 * 4 + 2]) for t in tracks]
    points = {
        place: (math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat))
        for place in places
        for lon, lat in [map(math.radians, place)]
    }
    median = [statistics.median(points[place][axis] for place in places) for axis in range(3)]
    return min(sorted(points), key=lambda place: math.dist(points[place], median))


def project(file: str, tracks: Sequence[Track]) -> None:
    """Replace each track's x and y, which are its longitudes and latitudes."""
    from pyproj import Proj  # It takes a tenth of a second, and most files are in metres.

    for track in tracks:
        for axis, name, most in ((1, "longitude", 360), (2, "latitude", 90)):
            if (degrees := max(track.numbers[axis::4], key=abs)) ** 2 > most**2:
                raise UserError(f"{file}: node '{track.label[:40]}' has no {name}, but {degrees:g}")
    if not tracks:
        return
    longitude, latitude = find_middle(tracks)
    to_metres = Proj(proj="aeqd", lon_0=longitude, lat_0=latitude, ellps="WGS84")
    far = {}
    for number, track in enumerate(tracks):
        xs, ys = to_metres(track.numbers[1::4].tolist(), track.numbers[2::4].tolist())
        track.numbers[1::4], track.numbers[2::4] = (
            array("d", (round(metres, 3) + 0.0 for metres in axis)) for axis in (xs, ys)
        )
        furthest = max(zip(xs, ys, strict=True), key=lambda place: math.hypot(*place))
        if math.hypot(*furthest) > FLAT_METRES:
            far[number] = furthest
    for a, b in itertools.combinations(far, 2):
        if math.dist(far[a], far[b]) < APART_METRES:
            raise UserError(
                f"{file}: the nodes '{tracks[a].label[:40]}' and '{tracks[b].label[:40]}' are over "
                f"{FLAT_METRES // 1000:,} km from the network's middle, where a flat map would "
                "stretch the distance between them; leave them out, or correct their places"
            )
    if far:
        names = ", ".join(f"'{tracks[number].label[:40]}'" for number in list(far)[:10])
        warn(f"{file}: over {FLAT_METRES // 1000:,} km from the network's middle: {names}")
