# SPDX-License-Identifier: GPL-2.0-only
"""Run times and memory. One process runs at a time, and the contestants take turns."""

import math

from utils.benchmark.measure import FAST_MODELS, Measurement, run_ns2, run_ours

Table = list[list[str]]

SMALL_REPEATS = 5
ROUTINGS = ("aodv", "source", "shortest")


def mean_seconds(measurements: list[Measurement]) -> float:
    return math.fsum(measurement.seconds for measurement in measurements) / len(measurements)


def against_ns2(runs: int, duration: int) -> Table:
    table = [["Radius", "ns-2", *ROUTINGS]]
    for radius in (250, 100):
        peer: list[Measurement] = []
        ours: dict[str, list[Measurement]] = {routing: [] for routing in ROUTINGS}
        for run in range(1, runs + 1):
            peer.append(run_ns2(radius, duration, run))
            setting = [
                "--radio=disk",
                f"--radius={radius}",
                f"--duration={duration}",
                f"--run={run}",
            ]
            for routing, measurements in ours.items():
                measurements.append(run_ours(*setting, f"--routing={routing}"))
        theirs = mean_seconds(peer)
        cells = [
            f"{mine:.2f} s ({theirs / mine:.1f}×)" for mine in map(mean_seconds, ours.values())
        ]
        table.append([f"{radius} m", f"{theirs:.2f} s", *cells])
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
    """The smallest network runs before and after each larger one, as a machine's speed varies.

    It also runs ten times as long, where its start counts for less.
    """

    def run(routing: str, nodes: int, seconds: int) -> Measurement:
        size = [f"--nodes={nodes}", f"--side={100 * math.sqrt(nodes)}"]
        traffic = [f"--flows={8 if nodes == 100 else 80}", f"--duration={seconds}"]
        return run_ours("--radio=disk", f"--routing={routing}", *size, *traffic)

    table = [["Routing", "Nodes", "Simulated", "Time", "Frames", "Per frame", "Peak memory"]]
    for routing, sizes in (("shortest", (1000, 10000)), ("source", (1000,))):
        small = [run(routing, 100, duration) for _ in range(SMALL_REPEATS)]
        rows = [(100, duration, small), (100, 10 * duration, [run(routing, 100, 10 * duration)])]
        for nodes in sizes:
            rows.append((nodes, duration, [run(routing, nodes, duration)]))
            small += [run(routing, 100, duration) for _ in range(SMALL_REPEATS)]
        for nodes, simulated, runs in rows:
            seconds, frames = mean_seconds(runs), runs[0].result["frames_received"]
            figures = [f"{seconds:.2f} s", f"{frames:,}", f"{1e6 * seconds / frames:.1f} µs"]
            table.append(
                [routing, f"{nodes:,}", f"{simulated} s", *figures, f"{runs[0].peak_mib:.0f} MiB"]
            )
    return table


def memory(duration: int) -> Table:
    """Wifi is slow, and so simulates a tenth as long."""
    batteries = ["--battery=100000", "--cpu-power-mw=400"]
    bundles = ["--signing=bundle", "--sign-every=4"]
    cases = [
        ("disk, source", FAST_MODELS, duration),
        ("disk, shortest", ["--radio=disk", "--routing=shortest"], duration),
        ("disk, source, batteries", [*FAST_MODELS, *batteries], duration),
        ("disk, source, bundles of 4", [*FAST_MODELS, *bundles], duration),
        ("disk, beacons of all", [*FAST_MODELS, "--traffic=beacon", "--flows=100"], duration),
        ("disk, floods", [*FAST_MODELS, "--traffic=flood"], duration),
        ("wifi, AODV, batteries", batteries, max(duration // 10, 1)),
    ]
    table = [["Models", "Simulated", "Peak memory", "Ten times as long"]]
    for name, options, seconds in cases:
        short, long = (run_ours(*options, f"--duration={k * seconds}").peak_mib for k in (1, 10))
        table.append(
            [name, f"{seconds} s", f"{short:.0f} MiB", f"{long:.0f} MiB ({long / short - 1:+.0%})"]
        )
    return table
