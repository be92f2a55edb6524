# SPDX-License-Identifier: GPL-2.0-only
"""The maps that communities publish: Freifunk's meshviewer.json, and NetJSON's NetworkGraph."""

import math
import statistics
from array import array
from collections.abc import Iterator
from typing import Any

import orjson

from adhoc_charging.errors import UserError
from adhoc_charging.importers.places.earth import project
from adhoc_charging.importers.places.tracks import Track
from adhoc_charging.importers.text import Text, warn
from adhoc_charging.importers.topologies.graph import Graph, Site
from adhoc_charging.toolchain.programs import Json

NEAR_DEGREES = 0.5
"""A place that is further from the median is a slip, such as 0, 0."""
WIRED = {"ethernet", "wired", "cable", "fiber", "fibre", "vpn", "tunnel"}


def list_entries(file: str, document: Json, key: str) -> Iterator[tuple[str, Json]]:
    """Each with its place for a message."""
    for number, entry in enumerate(document[key], 1):
        place = f"{file}, {key[:-1]} {number}"
        if not isinstance(entry, dict):
            raise UserError(f"{place}: this is not an object")
        yield place, entry


def get_part(entry: Json, key: str) -> Json:
    return part if isinstance(part := entry.get(key), dict) else {}


def as_name(value: object) -> str:
    """In one line. Empty unless it is text or a whole number."""
    text = str(value) if isinstance(value, str | int) else ""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def read_figure(place: str, entry: Json, key: str, least: float, most: float) -> float:
    try:
        value = float(str(entry.get(key)))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        limits = f"from {least} to {most}" if math.isfinite(most) else f"of at least {least}"
        found = f"not {str(entry[key])[:40]}" if key in entry else "and is missing"
        raise UserError(f"{place}: {key} must be a number {limits}, {found}")
    return value


def add_site(graph: Graph, place: str, node: Json, id_key: str) -> str:
    """Its place is in degrees at first."""
    key, details = as_name(node.get(id_key)), get_part(node, "properties") | node
    if not key or key in graph.sites:
        raise UserError(f"{place}: each node needs its own {id_key}, and this one has '{key}'")
    names = (as_name(details.get(name)) for name in ("hostname", "label", "name"))
    at = get_part(details, "location")
    degrees: Any = at.get("longitude", at.get("lng")), at.get("latitude", at.get("lat"))
    is_placed = all(isinstance(d, int | float) for d in degrees) and any(degrees)
    is_placed = is_placed and abs(degrees[0]) <= 180 and abs(degrees[1]) <= 90
    graph.sites[key] = Site(next(filter(None, names), key), degrees if is_placed else None)
    return key


def find_ends(place: str, link: Json, keys: dict[str, str]) -> tuple[str, str]:
    source, target = ends = as_name(link.get("source")), as_name(link.get("target"))
    for end, name in zip(("source", "target"), ends, strict=True):
        if name not in keys:
            raise UserError(f"{place}: its {end} '{name[:40]}' is not among the nodes")
    return keys[source], keys[target]


def add_link(graph: Graph, source: str, target: str, quality: float, reverse: float) -> None:
    if source == target:
        graph.left_out["link# from a node to itself"] += 1
    elif not (quality and reverse):  # One end has not reported it, and its routing cannot use it.
        graph.left_out["link# of quality 0 in a direction"] += 1
    else:
        graph.link(source, target, quality, reverse)


def read_meshviewer(graph: Graph, document: Json) -> None:
    offline, uplinks, next_to_gateways, cables = set(), set(), set(), []
    for place, node in list_entries(graph.file, document, "nodes"):
        key = add_site(graph, place, node, "node_id")
        offline |= set() if node.get("is_online", True) else {key}
        uplinks |= {key} if node.get("is_gateway") else set()
        if (gateway := node.get("gateway")) and node.get("gateway_nexthop") == gateway:
            next_to_gateways.add(key)
    keys, links = {key: key for key in graph.sites}, [*list_entries(graph.file, document, "links")]
    kinds = [as_name(link.get("type", "wifi")).lower() for _, link in links]
    radio = "other" if "other" in kinds and "wifi" not in kinds else "wifi"
    if radio == "other":
        warn(f"{graph.file} has no link of the type wifi, so those of the type other stand for it")
    for (place, link), kind in zip(links, kinds, strict=True):
        source, target = find_ends(place, link, keys)
        if {source, target} & offline:
            graph.left_out["link# of offline nodes"] += 1
        elif kind == radio:
            both = (read_figure(place, link, key, 0, 1) for key in ("source_tq", "target_tq"))
            add_link(graph, source, target, *both)
        else:
            is_wired = kind in {"other", *WIRED}
            graph.left_out["wired or VPN link#" if is_wired else "link# of an unknown type"] += 1
            uplinks |= {source, target} if kind == "vpn" else set()
            cables += [(source, target)] * is_wired
    if "vpn" not in kinds:  # Some maps leave those links out.
        uplinks |= next_to_gateways
    graph.mark_gateways(uplinks - offline, cables)
    graph.sites = {key: site for key, site in graph.sites.items() if key not in offline}
    graph.left_out["offline node#"] += len(offline)


def read_qualities(place: str, link: Json, metric: str) -> tuple[float, float]:
    details = get_part(link, "properties")
    if {
        "link_quality",
        "neighbor_link_quality",
    } <= details.keys():  # OLSR's, as the source has them.
        return (
            read_figure(place, details, "neighbor_link_quality", 0, 1),
            read_figure(place, details, "link_quality", 0, 1),
        )
    if not metric.lower().startswith("etx") and link.get("cost", 1) != 1:
        raise UserError(
            f"{place}: a cost tells a link's quality only under the metric ETX, and the file has "
            f"'{metric}'; give the links as CSV with source,target,quality"
        )
    # An ETX is one over the product of both qualities, and says nothing of their difference.
    quality = read_figure(place, link, "cost", 1, math.inf) ** -0.5
    return quality, quality


def read_netjson(graph: Graph, document: Json) -> None:
    aliases: dict[str, str] = {}
    for place, node in list_entries(graph.file, document, "nodes"):
        key, addresses = add_site(graph, place, node, "id"), node.get("local_addresses")
        aliases |= {as_name(a): key for a in addresses} if isinstance(addresses, list) else {}
        graph.sites[key].is_gateway = get_part(node, "properties").get("gateway") is True
    keys = aliases | {key: key for key in graph.sites}
    for place, link in list_entries(graph.file, document, "links"):
        ends = find_ends(place, link, keys)
        if as_name(get_part(link, "properties").get("type")).lower() in WIRED:
            graph.left_out["wired or VPN link#"] += 1
        else:
            add_link(graph, *ends, *read_qualities(place, link, as_name(document.get("metric"))))


def project_sites(graph: Graph) -> None:
    places = {key: site.place for key, site in graph.sites.items() if site.place}
    middle = [statistics.median_low(axis) for axis in zip(*places.values(), strict=True)]
    tracks = {
        key: Track(key, array("d", [0, *place, 0]))
        for key, place in places.items()
        if math.dist(place, middle) <= NEAR_DEGREES
    }
    graph.left_out["place# far from all others"] += len(places) - len(tracks)
    project(graph.file, list(tracks.values()))
    for key, site in graph.sites.items():
        site.place = (tracks[key].numbers[1], tracks[key].numbers[2]) if key in tracks else None


def read_map(text: Text) -> Graph:
    try:
        document = orjson.loads(text.open().read())
    except orjson.JSONDecodeError as error:
        raise UserError(f"{text.name}, line {error.lineno}: not JSON: {error.msg}") from error
    if not (
        isinstance(document, dict)
        and all(isinstance(document.get(key), list) for key in ("nodes", "links"))
    ):
        raise UserError(
            f"{text.name} lacks the lists nodes and links, so it is neither NetJSON's NetworkGraph "
            "nor a meshviewer.json"
        )
    graph = Graph(text.name)
    is_meshviewer = any(isinstance(node, dict) and "node_id" in node for node in document["nodes"])
    (read_meshviewer if is_meshviewer else read_netjson)(graph, document)
    graph.keep_largest_island()
    project_sites(graph)
    return graph
