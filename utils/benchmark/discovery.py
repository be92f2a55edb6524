# SPDX-License-Identifier: GPL-2.0-only
"""The counts and the break-even of a signed route discovery, against runs."""

import itertools
import math

import adhoc_charging
from adhoc_charging.costs import find_cost, read_table
from adhoc_charging.equations import discovery_operations
from adhoc_charging.toolchain.programs import Json

SCHEMES = ("ecdsa-163", "rsa-1024")
RADIUS = 250
SQUARE_METRES_EACH = 15_000
ONE_FLOW = {"radio": "disk", "speed": "0:0", "flows": 1, "flow_duration": 1e6, "duration": 2}
AODV = "ns3::aodv::RoutingProtocol::"
ONE_FLOOD = {f"{AODV}TtlStart": 35}
"""A ring search would repeat discoveries."""


def count_by_formula(result: Json, signers: str) -> tuple[float, float]:
    """For the nodes that the request reached, and the route that the packets took."""
    nodes, asker = result["nodes"], result["nodes"][result["connections"][0]["source"]]
    reached = sum("work" in node for node in nodes) - 1
    distances = [math.dist(node["start_position"], asker["start_position"]) for node in nodes]
    neighbours = sum(distance <= RADIUS for distance in distances) - 1
    first_hand = neighbours if signers == "every-hop" else None
    return discovery_operations(reached, result["mean_relays"], first_hand)


def compare(routing: str, signers: str, nodes: int, runs: int) -> list[str]:
    """The mean CPU time of each scheme by the formula and in the runs."""
    options: Json = {"routing": routing, "sign_routing": signers, "nodes": nodes, **ONE_FLOW}
    options |= {"side": math.sqrt(nodes * SQUARE_METRES_EACH), "protocol": "none"}
    options |= ONE_FLOOD if routing == "aodv" else {}
    pairs = [
        [adhoc_charging.run(**options, scheme=name, crypto="modelled", run=run) for name in SCHEMES]
        for run in range(1, runs + 1)
    ]
    pairs = [pair for pair in pairs if all(result["delivered"] for result in pair)]
    formula, measured = [], []
    for name, results in zip(SCHEMES, zip(*pairs, strict=True), strict=True):
        cost = find_cost(read_table("zaurus")[1], name)
        counts = [count_by_formula(result, signers) for result in results]
        formula.append(sum(s * cost.sign_ms + v * cost.verify_ms for s, v in counts) / len(pairs))
        spent = [node["control_cpu_ms"] for result in results for node in result["nodes"]]
        measured.append(sum(spent) / len(pairs))
    return [" : ".join(f"{ms:.0f}" for ms in both) for both in (formula, measured)]


def against_runs(runs: int) -> list[list[str]]:
    return [
        ["Routing", "Signers", "Nodes", "Formula (ms)", "Runs (ms)"],
        *(
            [routing, signers, str(nodes), *compare(routing, signers, nodes, runs)]
            for routing, signers, nodes in itertools.product(
                ("source", "aodv"), ("origin", "every-hop"), (6, 15, 60)
            )
        ),
    ]
