# SPDX-License-Identifier: GPL-2.0-only
"""The routes of ns-2, AODV and source routing beside the shortest, on the same networks."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

from adhoc_charging.costs import find_cost, read_table
from adhoc_charging.equations import break_even_relays
from adhoc_charging.results.intervals import Estimate, estimate
from adhoc_charging.results.measures import SHORT_ROUTE_RELAYS, ratio
from adhoc_charging.toolchain.programs import Json, ask, find_program
from utils.benchmark.measure import run_ns2

Table = list[list[str]]
Walk = NDArray[np.float64]
"""A row of time, x and y for each waypoint."""
Figures = dict[tuple[int, str], NDArray[np.float64]]
"""By radius and models, a row for each run: delivery, share of short routes, mean relays."""

NODES, SIDE, RATE = 100, 1000, 5
LAST_SECOND = 331
"""Traffic lasts 300 s from the first second, and a packet may then wait 30 s for its route."""
RADII = (100, 125, 150, 250)
STUDY_RADII = (100, 250)

GEOMETRY, NS2 = "shortest path at each moment", "ns-2, AODV"
SOURCE = ["--radio=disk", "--routing=source"]
MODELS: dict[str, tuple[list[str], Sequence[int]]] = {
    "disk, shortest": (["--radio=disk", "--routing=shortest"], RADII),
    "disk, source": (SOURCE, RADII),
    "disk, source, waiting 1 s": (
        [*SOURCE, "--ns3::charging::SourceRouting::SendBufferTimeout=1s"],
        [100],
    ),
    "802.11b, source": (["--routing=source"], STUDY_RADII),
    "802.11b, AODV": (["--routing=aodv"], RADII),
}


def draw_walk(draw: random.Random) -> Walk:
    """Random waypoint from a uniform start, at 1 to 2 m/s and without pauses."""
    points = [(0.0, draw.uniform(1, SIDE - 1), draw.uniform(1, SIDE - 1))]
    while points[-1][0] < LAST_SECOND:
        time, *here = points[-1]
        x, y = draw.uniform(1, SIDE - 1), draw.uniform(1, SIDE - 1)
        points.append((time + math.dist(here, (x, y)) / draw.uniform(1, 2), x, y))
    return np.array(points)


def write_movement(walks: Sequence[Walk], path: Path) -> None:
    lines = []
    for number, walk in enumerate(walks):
        node = f"$node_({number})"
        lines += [
            f"{node} set {axis}_ {at}" for axis, at in zip("XYZ", [*walk[0, 1:], 0], strict=True)
        ]
        for (start, *here), (end, x, y) in pairwise(walk):
            speed = math.dist(here, (x, y)) / (end - start)
            lines.append(f'$ns_ at {start} "{node} setdest {x} {y} {speed}"')
    path.write_text("\n".join(lines) + "\n")


def write_flows(connections: Sequence[Json], path: Path) -> None:
    path.write_text(
        "".join(
            f"flow {row['source']} {row['destination']} {row['start_s']} "
            f"{row['start_s'] + (row['messages'] - 0.5) / RATE}\n"
            for row in connections
        )
    )


def follow_geometry(walks: Sequence[Walk], connections: Sequence[Json], radius: int) -> Json:
    """As if each packet took a shortest path of the second in which it is sent, and no time."""
    pairs: dict[int, list[tuple[int, int]]] = {}
    for row in connections:
        for message in range(row["messages"]):
            second = round(row["start_s"] + message / RATE)
            pairs.setdefault(second, []).append((row["source"], row["destination"]))
    hops: list[float] = []
    for second, ends in pairs.items():
        places = [
            [np.interp(second, walk[:, 0], walk[:, axis]) for axis in (1, 2)] for walk in walks
        ]
        links = (squareform(pdist(places)) <= radius).astype(float)
        lengths = shortest_path(links, unweighted=True)
        hops += [lengths[pair] for pair in ends]
    relays = Counter(int(count) - 1 for count in hops if math.isfinite(count))
    return {"sent": len(hops), "delivered_by_relays": relays}


def summarize(result: Json) -> tuple[float, float, float]:
    lengths = {int(relays): count for relays, count in result["delivered_by_relays"].items()}
    delivered = sum(lengths.values())
    short = sum(count for relays, count in lengths.items() if relays < SHORT_ROUTE_RELAYS)
    relays = sum(relays * count for relays, count in lengths.items())
    return ratio(delivered, result["sent"]), ratio(short, delivered), ratio(relays, delivered)


def run_all(run: int, folder: Path) -> dict[tuple[int, str], Json]:
    draw = random.Random(run)
    walks = [draw_walk(draw) for _ in range(NODES)]
    movement, flows = folder / f"movement-{run}.tcl", folder / f"flows-{run}.tcl"
    write_movement(walks, movement)
    shared = ["--protocol=none", f"--movement={movement}", f"--run={run}", "--json"]
    results = {
        (radius, name): ask("manet", [*shared, *options, f"--radius={radius}"])
        for name, (options, radii) in MODELS.items()
        for radius in radii
    }
    connections = next(iter(results.values()))["connections"]
    write_flows(connections, flows)
    for radius in RADII:
        results[radius, GEOMETRY] = follow_geometry(walks, connections, radius)
        results[radius, NS2] = run_ns2(radius, LAST_SECOND, run, movement, flows).result
    if len(sent := {result["sent"] for result in results.values()}) > 1:
        raise RuntimeError(f"the models of run {run} did not send the same packets: {sent}")
    return results


def measure_routes(runs: int, folder: Path, jobs: int) -> Figures:
    """The folder gets the movement and the flows."""
    folder.mkdir(parents=True, exist_ok=True)
    find_program("manet")
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda run: run_all(run, folder), range(1, runs + 1)))
    return {key: np.array([summarize(run[key]) for run in results]) for key in results[0]}


def tabulate_routes(figures: Figures) -> Table:
    """The last two columns are differences from the geometry within each run."""
    table = [
        [
            "Radius",
            "Models",
            "Delivered (%)",
            "Under 5 relays (%)",
            "Mean relays",
            "More delivered",
            "More relays",
        ]
    ]
    for radius in RADII:
        for name in (GEOMETRY, *MODELS, NS2):
            if (radius, name) in figures:
                delivery, share, relays = map(estimate, figures[radius, name].T)
                more = [
                    estimate(gaps) for gaps in (figures[radius, name] - figures[radius, GEOMETRY]).T
                ]
                cells = [delivery.format(1, 100), share.format(1, 100), relays.format(2)]
                table.append(
                    [f"{radius} m", name, *cells, more[0].format(1, 100), more[2].format(2)]
                )
    return table


def find_crossover(relays: NDArray[np.float64], break_even: float) -> float:
    """Where the mean of the runs last falls below the break-even. `relays` is by radius and run."""
    excess = relays.mean(axis=1) - break_even
    above = np.flatnonzero(excess >= 0)
    if not len(above) or (last := above[-1]) == len(RADII) - 1:
        return math.nan
    return float(np.interp(0, excess[[last + 1, last]], [RADII[last + 1], RADII[last]]))


def tabulate_crossovers(figures: Figures) -> Table:
    """Of ecdsa-163 and rsa-1024 on the study's PDA. The intervals are the jackknife's."""
    rows = read_table("zaurus")[1]
    level = break_even_relays(find_cost(rows, "ecdsa-163"), find_cost(rows, "rsa-1024")) or 0

    def locate(name: str) -> tuple[float, NDArray[np.float64]]:
        relays = np.array([figures[radius, name][:, 2] for radius in RADII])
        whole, runs = find_crossover(relays, level), relays.shape[1]
        without = [
            find_crossover(np.delete(relays, run, 1), level) for run in range(runs * (runs > 1))
        ]
        return whole, runs * whole - (runs - 1) * np.array(without)

    def show(value: float, pseudovalues: NDArray[np.float64]) -> str:
        spread = estimate(pseudovalues)
        is_whole = spread.runs == len(pseudovalues) > 0
        return (
            "–"
            if math.isnan(value)
            else Estimate(value, spread.ci95, spread.runs if is_whole else 1).format(1)
        )

    base, base_values = locate("disk, source")
    table = [["Models", "RSA is cheaper up to (m)", "Beside source routing (m)"]]
    for name in (GEOMETRY, *MODELS, NS2):
        if all((radius, name) in figures for radius in RADII):
            radius, values = locate(name)
            table.append([name, show(radius, values), show(radius - base, values - base_values)])
    return table
