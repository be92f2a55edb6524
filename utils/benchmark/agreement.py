# SPDX-License-Identifier: GPL-2.0-only
"""Whether the disk radio carries what ns-3's wifi does."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from adhoc_charging.results.intervals import estimate
from adhoc_charging.results.measures import find_arrived_ratio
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
FADING_NETWORKS = {
    "line": "line --relays=4 --shadowing=2 --fading=1 --rate=5",
    "standing": "manet --nodes=40 --side=700 --speed=0:0 --routing=source "
    "--shadowing=4 --fading=3 --flows=4",
    "walking": "manet --nodes=60 --routing=shortest --shadowing=6 --fading=1 "
    "--flows=4 --link-rate=6",
    "beacons": "manet --nodes=50 --area=2000x20 --speed=20:35 --radius=300 --traffic=beacon "
    "--flows=50 --packet-size=200 --link-rate=6 --shadowing=3 --fading=3",
    "floods": "manet --nodes=50 --radius=200 --traffic=flood --flows=5 --rate=1 --packet-size=100 "
    "--shadowing=8 --fading=1",
}


def compare_radios(words: list[str], runs: int, jobs: int) -> list[str]:
    """The percentages that arrive on wifi and on the disk radio, and their paired difference."""
    scenario, *options = words
    find_program(scenario)

    def simulate(radio: str, run: int) -> float:
        own = [f"--radio={radio}", f"--run={run}", "--duration=30", "--crypto=modelled", "--json"]
        return 100 * find_arrived_ratio(ask(scenario, [*options, *own]))

    with ThreadPoolExecutor(jobs) as pool:
        wifi, disk = (
            list(pool.map(simulate, [radio] * runs, range(1, runs + 1)))
            for radio in ("wifi", "disk")
        )
    gaps = [ours - theirs for ours, theirs in zip(disk, wifi, strict=True)]
    return [estimate(values).format(1) for values in (wifi, disk, gaps)]


def delivery(runs: int, jobs: int) -> Table:
    table = [["Routing", "Network", "wifi (%)", "disk (%)", "Difference"]]
    for routing, network in CASES:
        words = ["line" if network == "line" else "manet", *NETWORKS[network].split()]
        table.append(
            [routing, network, *compare_radios([*words, f"--routing={routing}"], runs, jobs)]
        )
    return table


def fading(runs: int, jobs: int) -> Table:
    table = [["Network", "Scheme", "wifi (%)", "disk (%)", "Difference"]]
    for network, scheme in product(FADING_NETWORKS, ("ed25519", "ml-dsa-44")):
        words = [*FADING_NETWORKS[network].split(), "--device=pi4", f"--scheme={scheme}"]
        table.append([network, scheme, *compare_radios(words, runs, jobs)])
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
