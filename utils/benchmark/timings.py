# SPDX-License-Identifier: GPL-2.0-only
"""Run times and memory. One process runs at a time, and the contestants take turns."""

import math

from utils.benchmark.measure import FAST_MODELS, Measurement, run_ns2, run_ours

Table = list[list[str]]


def mean_seconds(measurements: list[Measurement]) -> float:
    return math.fsum(measurement.seconds for measurement in measurements) / len(measurements)


def against_ns2(runs: int, duration: int) -> Table:
    table = [["Radius", "ns-2, no charging", "Ours, with SCP", "Share"]]
    for radius in (250, 100):
        peer, ours = [], []
        for run in range(1, runs + 1):
            peer.append(run_ns2(radius, duration, run))
            ours.append(
                run_ours(
                    *FAST_MODELS, f"--radius={radius}", f"--duration={duration}", f"--run={run}"
                )
            )
        theirs, mine = mean_seconds(peer), mean_seconds(ours)
        table.append([f"{radius} m", f"{theirs:.2f} s", f"{mine:.2f} s", f"{mine / theirs:.3f}"])
    return table


def charging_overhead(runs: int, duration: int) -> Table:
    table = [["Radius", "No charging", "SCP", "Sprite"]]
    for radius in (250, 100):
        timings: dict[str, list[Measurement]] = {"none": [], "scp": [], "sprite": []}
        for run in range(1, runs + 1):
            for protocol, measurements in timings.items():
                measurements.append(
                    run_ours(
                        f"--protocol={protocol}",
                        f"--radius={radius}",
                        f"--duration={duration}",
                        f"--run={run}",
                    )
                )
        plain, *charged = map(mean_seconds, timings.values())
        table.append(
            [
                f"{radius} m",
                f"{plain:.1f} s",
                *(f"{seconds:.1f} s ({seconds / plain - 1:+.1%})" for seconds in charged),
            ]
        )
    return table


def scaling(duration: int) -> Table:
    """Sprite, since its receipts are what could pile up."""
    table = [["Nodes", "Simulated", "Time", "Frames received", "Per frame", "Peak memory"]]
    for nodes, seconds in ((100, duration), (100, 10 * duration), (1000, duration)):
        size = [
            f"--nodes={nodes}",
            f"--side={100 * math.sqrt(nodes)}",
            f"--flows={nodes * 8 // 100}",
        ]
        run = run_ours(*FAST_MODELS, "--protocol=sprite", *size, f"--duration={seconds}")
        frames = run.result["frames_received"]
        table.append(
            [
                str(nodes),
                f"{seconds} s",
                f"{run.seconds:.1f} s",
                f"{frames:,}",
                f"{1e6 * run.seconds / frames:.2f} µs",
                f"{run.peak_mib:.0f} MiB",
            ]
        )
    return table
