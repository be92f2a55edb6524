# SPDX-License-Identifier: GPL-2.0-only
"""Each feature through each interface, and at ten times the size."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import adhoc_charging
from adhoc_charging.toolchain.building import find_source
from adhoc_charging.toolchain.programs import find_program
from utils.benchmark.first_answer import clone, time_run
from utils.benchmark.measure import measure

Table = list[list[str]]

ROUNDS = 3
SWEPT_RUNS = 20
FAST = "radio=disk routing=source"
ROAD = "area=2000x20 speed=20:35 radius=300 traffic=beacon flows=100 rate=10 packet-size=200"
VEHICLES = f"{ROAD} device=pi4 scheme=ed25519"
FEATURES = {
    "SCP": (30, FAST),
    "Sprite": (30, f"{FAST} protocol=sprite"),
    "Salem, access points": (30, f"{FAST} protocol=salem access-point=0+1 download-share=0.5"),
    "Nuglets": (30, f"{FAST} protocol=nuglets"),
    "Pay-per-forward, by price": (
        30,
        f"{FAST} protocol=pay-per-forward route-metric=price reward-spread=0.5",
    ),
    "Ideal routing": (30, "radio=disk routing=shortest"),
    "AODV": (30, "radio=disk"),
    "Wifi, 20 nodes": (5, "nodes=20 side=450"),
    "Real RSA-2240": (3, f"{FAST} crypto=real scheme=rsa-2240"),
    "TCP": (30, f"{FAST} traffic=tcp"),
    "Voice, bundles": (5, f"{FAST} traffic=voip signing=bundle sign-every=4"),
    "Signed routing": (30, f"{FAST} sign-routing=every-hop"),
    "Certificates, a series": (30, f"{FAST} certificates=exchanged newcomers=10 series=1"),
    "Batteries, rational nodes": (
        30,
        f"{FAST} battery=1000 cpu-power-mw=400 energy-price=100 cheat=20%:rational",
    ),
    "Floods": (5, f"{FAST} traffic=flood"),
    "Beacons": (3, f"radio=80211p {VEHICLES}"),
    "Fading, certificates on the air": (2, f"radio=80211p {VEHICLES} fading=3 certificate-every=5"),
    "Shadowing, by ETX": (3, f"{FAST} shadowing=4 fading=3 route-metric=etx"),
    "A topology": (30, f"{FAST} topology={find_source()}/examples/valley-meshviewer.json"),
    "LoRa, managed floods": (
        3600,
        "radio=lora side=20000 speed=0:0 traffic=flood flooding=managed hop-limit=3 flows=100 "
        "packet-size=40 rate=0.001",
    ),
}
"""The seconds that the small run simulates, and the options of manet."""

SIMULATE = "simulate manet --crypto=modelled --radio=disk --routing=source"
WAITS = {
    "Beacons": f"{SIMULATE} --link-rate=6 --duration=60 --{VEHICLES.replace(' ', ' --')}",
    "Floods": f"{SIMULATE} --traffic=flood --duration=60",
    "1,000 nodes": f"{SIMULATE} --nodes=1000 --side=3162 --flows=80 --duration=60",
    "Real RSA-2240": "simulate manet --radio=disk --routing=source --scheme=rsa-2240 --duration=60",
    "200 runs of line": "sweep --scenario=line --runs=200 --out={}",
}


def time_feature(name: str) -> list[str]:
    seconds, text = FEATURES[name]
    pairs = (word.split("=", 1) for word in f"crypto=modelled {text}".split())
    options = dict(pairs) | {"duration": str(seconds)}
    words = [f"--{key}={value}" for key, value in options.items()]
    keywords = {key.replace("-", "_"): value for key, value in options.items()}

    def in_python() -> float:
        start = time.perf_counter()
        adhoc_charging.run("manet", **keywords)
        return time.perf_counter() - start

    command = [sys.executable, str(find_source() / "run")]
    small = [
        (
            measure([*command, "simulate", "manet", *words])[0],
            measure([*command, "simulate", "manet", *words, f"--duration={10 * seconds}"])[0],
            in_python(),
        )
        for _ in range(ROUNDS)
    ]
    once, longer, python = map(statistics.median, zip(*small, strict=True))
    with tempfile.TemporaryDirectory() as out:
        swept = measure([*command, "sweep", *words, f"--runs={SWEPT_RUNS}", f"--out={out}"])[0]
    times = once, longer, python, swept / SWEPT_RUNS
    return [name, f"{seconds:,} s", *(f"{value:.2f} s" for value in times)]


def time_features() -> Table:
    find_program("manet")  # So that no build is timed.
    heading = ["Feature", "Simulated", "Command", "Ten times as long", "Python", "In a sweep"]
    return [heading, *map(time_feature, FEATURES)]


def compare_with(revision: str) -> Table:
    """Medians of whole commands, which the two checkouts run in turns."""
    table = [["Work", "This checkout", revision, "Share"]]
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = find_source(), clone(revision, Path(scratch, "other"))
        for checkout in checkouts:
            for scenario in ("line", "manet"):  # So that no build is timed.
                time_run(checkout, "simulate", scenario, "--check")
        for name, command in WAITS.items():
            rounds = [
                [
                    time_run(one, *command.format(tempfile.mkdtemp(dir=scratch)).split())
                    for one in checkouts
                ]
                for _ in range(ROUNDS)
            ]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            table.append([name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.0%}"])
    return table
