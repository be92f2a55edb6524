# SPDX-License-Identifier: GPL-2.0-only
"""Whether the disk radio carries what ns-3's wifi does."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from adhoc_charging.results.intervals import estimate
from adhoc_charging.toolchain.programs import ask, find_program
from utils.benchmark.measure import run_ours

Table = list[list[str]]

LINK_RATES = (2, 6, 54)
NETWORKS = {
    "middling": "--nodes=50 --side=700 --radius=150 --protocol=none",
    "dense": "--nodes=100 --side=1000 --radius=250",
    "sparse": "--nodes=100 --side=1000 --radius=100",
    "fast": "--nodes=30 --side=800 --radius=250 --speed=10:20",
    "loaded": "--nodes=25 --side=600 --radius=200 --rate=25 --protocol=none",
    "line": "--relays=4 --rate=100 --packets=3000 --protocol=none",
}
CASES = [
    *(("aodv", network) for network in NETWORKS if network != "line"),
    *((routing, "middling") for routing in ("olsr", "dsdv", "source", "shortest")),
    ("static", "line"),
]


def find_delivery(routing: str, network: str, radio: str, run: int) -> float:
    options = [f"--routing={routing}", f"--radio={radio}", f"--run={run}", "--duration=30"]
    options += [*NETWORKS[network].split(), "--crypto=modelled", "--json"]
    result = ask("line" if network == "line" else "manet", options)
    return float(100 * result["delivered"] / result["sent"])


def delivery(runs: int, jobs: int) -> Table:
    for scenario in ("line", "manet"):
        find_program(scenario)
    table = [["Routing", "Network", "wifi (%)", "disk (%)", "Difference"]]
    for case in CASES:
        with ThreadPoolExecutor(jobs) as pool:
            settings = product([case], ("wifi", "disk"), range(1, runs + 1))
            shares = list(pool.map(lambda one: find_delivery(*one[0], *one[1:]), settings))
        wifi, disk = shares[:runs], shares[runs:]
        gaps = [ours - theirs for ours, theirs in zip(disk, wifi, strict=True)]
        table.append([*case, *(estimate(values).format(1) for values in (wifi, disk, gaps))])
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
