# SPDX-License-Identifier: GPL-2.0-only
"""Whether the fast models give what the reference models and ns-2 give."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

from adhoc_charging.results.intervals import estimate
from adhoc_charging.results.measures import SHORT_ROUTE_RELAYS, ratio
from adhoc_charging.results.store import Store, read_result
from adhoc_charging.results.sweeps import sweep
from adhoc_charging.sweeping.plan import plan_settings
from adhoc_charging.sweeping.runner import Means
from adhoc_charging.toolchain.programs import Json
from utils.benchmark.measure import run_ns2, run_ours

Table = list[list[str]]

RADII = (100, 175, 250)
STUDY_RADII = (100, 250)
LINK_RATES = (2, 6, 54)


def describe(radius: int, models: str, results: Sequence[Json]) -> list[str]:
    figures = []
    for result in results:
        lengths = {int(relays): count for relays, count in result["delivered_by_relays"].items()}
        delivered = sum(lengths.values())
        short = sum(count for relays, count in lengths.items() if relays < SHORT_ROUTE_RELAYS)
        relays = sum(relays * count for relays, count in lengths.items())
        figures.append(
            (ratio(delivered, result["sent"]), ratio(short, delivered), ratio(relays, delivered))
        )
    delivery, share, mean_relays = map(estimate, zip(*figures, strict=True))
    return [
        f"{radius} m",
        models,
        delivery.format(1, 100),
        share.format(1, 100),
        mean_relays.format(2),
    ]


def shortest_relays(result: Json, positions: str) -> float:
    """The mean over all connected pairs of nodes, if every packet took a shortest path."""
    distances = squareform(pdist([node[positions] for node in result["nodes"]]))
    hops = shortest_path((distances <= result["config"]["radius"]).astype(float), unweighted=True)
    return float(hops[np.isfinite(hops) & (hops > 0)].mean() - 1)


def route_lengths(runs: int, folder: Path, jobs: int) -> Table:
    """The runs on wifi take long, so ours are stored in the folder and not repeated."""
    shared = {"protocol": ["none"]}
    settings = [
        *plan_settings(
            "manet",
            shared
            | {"radio": ["disk", "wifi"], "routing": ["source"], "radius": list(map(str, RADII))},
            runs,
            jobs,
        ),
        *plan_settings("manet", shared | {"radius": list(map(str, STUDY_RADII))}, runs, jobs),
    ]
    sweep(settings, folder, Means(jobs), "./run benchmark routes")
    groups: dict[tuple[int, str], list[Json]] = {}
    for result in map(read_result, Store(folder).paths()):
        config = result["config"]
        if config["run"] <= runs:
            groups.setdefault(
                (config["radius"], f"{config['radio']}, {config['routing']}"), []
            ).append(result)
    with ThreadPoolExecutor(jobs) as pool:
        for radius in STUDY_RADII:
            groups[radius, "ns-2, aodv"] = [
                run.result for run in pool.map(partial(run_ns2, radius, 300), range(1, runs + 1))
            ]

    table = [["Radius", "Models", "Delivered (%)", "Under 5 relays (%)", "Mean relays"]]
    table += [
        describe(radius, models, results) for (radius, models), results in sorted(groups.items())
    ]
    for moment in ("start", "end"):
        shortest = estimate(
            shortest_relays(result, f"{moment}_position") for result in groups[250, "disk, source"]
        )
        table.append(["250 m", f"shortest paths at the {moment}", "", "", shortest.format(2)])
    return table


def throughput(runs: int) -> Table:
    table = [["Link rate", "Line", "wifi (kb/s)", "disk (kb/s)", "Difference"]]
    for link_rate, (relays, name) in product(LINK_RATES, ((0, "One hop"), (2, "Three hops"))):
        # Each rate is offered more than the link can carry.
        load = [
            "--protocol=none",
            f"--relays={relays}",
            f"--link-rate={link_rate}",
            f"--rate={250 * link_rate}",
            f"--duration={max(40 / link_rate, 5)}",
        ]
        wifi, disk = (
            estimate(
                run_ours(*load, f"--radio={radio}", f"--run={run}", scenario="line").result[
                    "goodput_kbps"
                ]
                or math.nan
                for run in range(1, runs + 1)
            )
            for radio in ("wifi", "disk")
        )
        difference = f"{disk.mean / wifi.mean - 1:+.1%}"
        table.append([f"{link_rate} Mb/s", name, wifi.format(0), disk.format(0), difference])
    return table
