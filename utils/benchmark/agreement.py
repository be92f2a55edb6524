# SPDX-License-Identifier: GPL-2.0-only
"""Whether the disk radio carries what ns-3's wifi does."""

import math
from itertools import product

from adhoc_charging.results.intervals import estimate
from utils.benchmark.measure import run_ours

Table = list[list[str]]

LINK_RATES = (2, 6, 54)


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
