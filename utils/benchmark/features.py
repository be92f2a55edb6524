# SPDX-License-Identifier: GPL-2.0-only
"""Each feature through each interface, and at ten times the size."""

import math
import statistics
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import adhoc_charging
from adhoc_charging.toolchain.building import find_source
from utils.benchmark.measure import FAST_MODELS, measure, run_ours
from utils.benchmark.timings import Table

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
    "Shadowing, by ETX": (1, f"{FAST} shadowing=4 fading=3 route-metric=etx"),
    "A topology": (30, f"{FAST} topology={find_source()}/examples/valley-meshviewer.json"),
    "LoRa, managed floods": (
        3600,
        "radio=lora side=20000 speed=0:0 traffic=flood flooding=managed hop-limit=3 flows=100 "
        "packet-size=40 rate=0.001",
    ),
}
"""The seconds that the small run simulates, and the options of manet."""

RUN = [sys.executable, str(find_source() / "run")]
STORED_RUNS = 5
STORED = ["--duration=10", "--radius=150,250", "--scheme=ecdsa-233,rsa-2240", "--sign-every=1,2"]
STORED_SETTINGS = 8
ANALYSES: dict[str, tuple[str, Callable[[Path], object] | None]] = {
    "recommend {}": ("Recommendation", adhoc_charging.recommend),
    "compare {} ecdsa-233 rsa-2240 --metric=delay_p50_ms": (
        "Comparison",
        lambda runs: adhoc_charging.compare(runs, "ecdsa-233", "rsa-2240", "delay_p50_ms"),
    ),
    "prices {}": ("Prices", adhoc_charging.prices),
    "plot {0} --x=radius --y=delay --by=scheme --by=sign-every --out={0}.pdf": (
        "Figure",
        lambda runs: adhoc_charging.plot(
            runs, x="radius", y="delay", by=["scheme", "sign-every"], out=f"{runs}.pdf"
        ),
    ),
    "report {}": ("Report", None),
}
"""The command for a results folder, its name, and the function that does the same."""


def show(*times: float) -> list[str]:
    return [f"{seconds:.2f}" for seconds in times]


def time_command(*words: str) -> float:
    return measure(words)[0]


def time_call(function: Callable[[], object]) -> float:
    return timeit.timeit(function, number=1)


def time_in_turns(*jobs: Callable[[], float]) -> list[float]:
    rounds = [[job() for job in jobs] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def compile_script(folder: Path) -> str:
    """A user's copy of manet, whose relays use ns-3's whole stack as those of any script do."""
    lines = (find_source() / "examples/charging-manet.cc").read_text().splitlines(keepends=True)
    source, script = folder / "script.cc", folder / "script"
    source.write_text("".join(line for line in lines if "mayBypassStack" not in line))
    flags = measure([*RUN, "flags"])[2].split()
    measure(["c++", "-O2", str(source), "-o", str(script), *flags])
    return str(script)


def time_more_nodes(words: list[str]) -> str:
    """At the same density. The frames that arrive show how the job has grown."""
    small = run_ours(*words).result
    config = small["config"]
    if config.get("topology"):
        return ""
    if config["side"]:
        place = f"--side={config['side'] * math.sqrt(10)}"
    else:  # The road gets longer.
        length, width = config["area"].split("x")
        place = f"--area={10 * float(length)}x{width}"
    flows = config["flows"] * (10 if config["traffic"] == "beacon" else 1)
    large = run_ours(*words, f"--nodes={10 * config['nodes']}", f"--flows={flows}", place)
    return (
        f"{large.seconds:.2f} ({large.result['frames_received'] / small['frames_received']:.0f}×)"
    )


def time_feature(name: str, script: str, scratch: Path) -> list[str]:
    seconds, text = FEATURES[name]
    options = dict(word.split("=") for word in f"crypto=modelled {text} duration={seconds}".split())
    words = [f"--{key}={value}" for key, value in options.items()]
    keywords = {key.replace("-", "_"): value for key, value in options.items()}
    clean = []
    if "topology" in options:
        measure([*RUN, "convert", options["topology"], f"--out={scratch}/clean.csv"])
        clean = [f"--topology={scratch}/clean.csv"]
    once, longer, python, own = time_in_turns(
        lambda: run_ours(*words).seconds,
        lambda: run_ours(*words, f"--duration={10 * seconds}").seconds,
        lambda: time_call(lambda: adhoc_charging.run("manet", **keywords)),
        lambda: time_command(script, *words, *clean),
    )
    out = tempfile.mkdtemp(dir=scratch)
    swept = time_command(*RUN, "sweep", *words, f"--runs={SWEPT_RUNS}", f"--out={out}") / SWEPT_RUNS
    return [name, f"{seconds:,} s", *show(once, python, own, swept, longer), time_more_nodes(words)]


def time_analysis(command: str, few: Path, many: Path) -> list[str]:
    name, function = ANALYSES[command]
    once, larger = time_in_turns(
        *(partial(time_command, *RUN, *command.format(runs).split()) for runs in (few, many))
    )
    python = time_in_turns(partial(time_call, partial(function, few))) if function else []
    size = f"{STORED_SETTINGS * STORED_RUNS} runs"
    return [name, size, *show(once), *(show(*python) or [""]), "", "", *show(larger), ""]


def time_features() -> Table:
    table = [["Feature", "Size", "Command", "Python", "Script", "Sweep", "10 × size", "10 × nodes"]]
    with tempfile.TemporaryDirectory() as scratch:
        script = compile_script(Path(scratch))
        table += [time_feature(name, script, Path(scratch)) for name in FEATURES]
        few, many = Path(scratch, "few"), Path(scratch, "many")
        for folder, runs in ((few, STORED_RUNS), (many, 10 * STORED_RUNS)):
            measure([*RUN, "sweep", *FAST_MODELS, *STORED, f"--runs={runs}", f"--out={folder}"])
        return table + [time_analysis(command, few, many) for command in ANALYSES]
