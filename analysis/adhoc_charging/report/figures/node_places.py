# SPDX-License-Identifier: GPL-2.0-only
"""Where a picture puts the nodes of a topology that lacks some or all of their places."""

import math

import numpy as np
from numpy.typing import NDArray

from adhoc_charging.toolchain.programs import Json

GOLDEN_ANGLE = 2.39996
MAX_FOR_SPRINGS = 400


def place_nodes(result: Json) -> NDArray[np.float64]:
    """A node without a place goes beside a neighbour. Without any places, the links decide."""
    places = np.array([node.get("end_position", [math.nan] * 2) for node in result["nodes"]], float)
    is_placed = ~np.isnan(places[:, 0])
    if is_placed.all():
        return places
    import networkx

    graph = networkx.Graph((int(a), int(b)) for a, b, *_ in result["links"])
    lengths = [math.dist(places[a], places[b]) for a, b in graph.edges]
    if not is_placed.any():
        is_small = len(graph) <= MAX_FOR_SPRINGS
        found = networkx.kamada_kawai_layout(graph) if is_small else networkx.spectral_layout(graph)
        return np.array([found[node] for node in range(len(places))])
    step = np.median([length for length in lengths if length > 0] or [10])
    graph.add_edges_from((-1, int(node)) for node in np.flatnonzero(is_placed))
    for near, node in networkx.bfs_edges(graph, -1):
        if not is_placed[node]:
            angle = GOLDEN_ANGLE * node
            places[node] = places[near] + step * np.array([math.cos(angle), math.sin(angle)])
    return places
