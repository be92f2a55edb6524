# SPDX-License-Identifier: GPL-2.0-only
"""Random combinations of the scenarios' options, among honest nodes."""

import random
import shlex
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.toolchain.programs import ask, find_program

FORBIDDEN_DROPS = (
    *("unconfirmed", "replay", "flow-stopped", "unproven"),
    *("bad-signature", "malformed", "unregistered", "uncharged", "untraced"),
)
"""The guards' reasons, which are meant for cheats, and a loss that nobody reported."""

CHARGING_SEEDS = 500
"""The later seeds also sign routing or broadcasts."""
NOT_FOR_BROADCASTS = (
    *("sign-routing", "sign-every", "signing", "relays-verify", "destination-verifies"),
    *("packet-cost", "certificates", "newcomers"),
)
MESSAGE_SEEDS = 10000
"""The seeds above it draw what the first do, under shortest routing."""

SLOW_DEVICE = "scheme,sign_ms,verify_ms\necdsa-163,40,150\nhmac-sha256,2,2\nk-time,3,3\n"

Options = dict[str, object]


@dataclass(frozen=True)
class Outcome:
    command: str
    sent: int
    dropped: Counter[str]
    fault: str
    """Empty if all was well."""


def draw_signing(draw: random.Random, folder: Path) -> Options:
    slow = folder / "slow.csv"
    device, scheme = draw.choice(
        [
            *(("zaurus", name) for name in ("ecdsa-163", "ecdsa-233", "rsa-1024", "rsa-2240")),
            ("cortex-m4-pqm4", "ml-dsa-44"),
            ("pi4-openssl", "rsa-2048"),
            (slow, "ecdsa-163"),
        ]
    )
    return {
        "protocol": draw.choice(["scp", "scp", "scp", "sprite", "sprite", "none"]),
        "device": device,
        "scheme": scheme,
        "crypto": "modelled",
        "signing": draw.choice(["every", "every", "bundle", "k-time"]),
        "sign-every": draw.choice([1, 2, 3, 8, 20]),
        "tolerance": draw.choice([None, None, None, 0, 5]),
        "cpu-queue": draw.choice([20, 64, 64, 200]),
        "packet-cost": draw.choice([0, 0, 0.002]),
        "relays-verify": draw.random() < 0.85,
        "destination-verifies": draw.random() < 0.85,
        "exempt-acks": draw.random() < 0.3,
        "confirm-every": draw.choice([1, 10, 10, 50]),
        "sign-confirmations": draw.random() < 0.25,
    }


def draw_traffic(draw: random.Random) -> Options:
    routing = draw.choice(["aodv", "olsr", "dsdv", "source"])
    options: Options = {
        "radio": draw.choice(["disk", "disk", "wifi"]),
        "routing": routing,
        "link-rate": draw.choice([1, 2, 2, 11]),
        "traffic": draw.choice(["udp", "udp", "udp", "echo", "tcp", "voip"]),
    }
    if options["traffic"] != "voip":
        options["packet-size"] = draw.choice([20, 512, 512, 1400, 3000])
    if options["traffic"] in ("udp", "echo"):
        options["rate"] = draw.choice([1, 5, 5, 20])
    return options


def write_outages(draw: random.Random, nodes: int, side: int, path: Path) -> None:
    """A trace in which nodes wander, and some are switched off for a while."""
    lines = []
    for node in range(nodes):
        name = f"$node_({node})"
        lines += [f"{name} set {axis}_ {draw.uniform(0, side):.1f}" for axis in "XY"]
        goal = f"{draw.uniform(0, side):.1f} {draw.uniform(0, side):.1f}"
        lines.append(f'$ns_ at 0.5 "{name} setdest {goal} {draw.choice([1, 10])}"')
        if node >= 4 and draw.random() < 0.5:
            off = draw.uniform(5, 50)
            lines.append(f'$ns_ at {off:.1f} "{name} switch OFF"')
            lines.append(f'$ns_ at {off + draw.uniform(1, 25):.1f} "{name} switch ON"')
    path.write_text("\n".join(lines) + "\n")


def draw_network(draw: random.Random, trace: Path) -> Options:
    nodes, side = draw.choice([(8, 450), (15, 700), (25, 800)])
    options: Options = {"duration": draw.choice([30, 60]), "flows": draw.choice([1, 3, 5])}
    if draw.random() < 0.35:
        write_outages(draw, nodes, side, trace)
        options["movement"] = trace
    else:
        options |= {"nodes": nodes, "side": side, "speed": draw.choice(["0:0", "1:2", "5:20"])}
    if draw.random() < 0.25:
        options["access-point"] = 3
        if draw.random() < 0.6:
            options |= {"certificates": "exchanged", "newcomers": draw.choice([0, 2])}
    if draw.random() < 0.1:
        options |= {"battery": draw.choice([30, 60]), "cpu-power-mw": 400}
    return options


def draw_messages(draw: random.Random, options: Options) -> Options:
    """Signed routing or broadcasts, a hash chain, other links, and a second device."""
    changes: Options = {
        "device": "pi4",
        "device-mix": draw.choice([None, "30%:cortex-m4"]),
        "scheme": draw.choice(["ed25519", "ecdsa-256", "rsa-2048", "ml-dsa-44"]),
        "signing": draw.choice([options["signing"], "hash-chain"]),
        "routing": draw.choice(["aodv", "source"]),
        "sign-routing": draw.choice(["none", "origin", "every-hop"]),
        "link-rate": draw.choice([2, 6, 54, 0.25 if options["radio"] == "disk" else 1]),
        "mtu": draw.choice([2296, 2296, 255, 128]),
    }
    if draw.random() < 0.3:
        traffic = draw.choice(["beacon", "flood"])
        changes |= dict.fromkeys(NOT_FOR_BROADCASTS) | {"protocol": "none", "traffic": traffic}
        changes["verify-duplicates"] = traffic == "flood" and draw.random() < 0.5
    return changes


def draw_options(seed: int, folder: Path) -> tuple[str, Options]:
    draw = random.Random(seed)
    options = {"run": seed, **draw_signing(draw, folder), **draw_traffic(draw)}
    if draw.random() < 0.15:
        scenario = "line"
        options["relays"] = draw.choice([0, 1, 3, 6])
    else:
        scenario = "manet"
        options |= draw_network(draw, folder / f"trace-{seed}.tcl")
    if seed > MESSAGE_SEEDS:
        return scenario, options | {"routing": "shortest"}
    return scenario, options | (draw_messages(draw, options) if seed > CHARGING_SEEDS else {})


def try_seed(seed: int, folder: Path) -> Outcome:
    scenario, options = draw_options(seed, folder)
    flags = [
        f"--{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in options.items()
        if value is not None
    ]
    command = shlex.join(["./run", "simulate", scenario, *flags])
    try:
        result = ask(scenario, [*flags, "--json"], warn=False)
    except UserError as error:
        return Outcome(command, 0, Counter(), str(error))
    dropped: Counter[str] = Counter(result["dropped"])
    faults = [f"{dropped[reason]} {reason}" for reason in FORBIDDEN_DROPS if dropped[reason]]
    if result["sent"] != result["delivered"] + result["in_flight"] + dropped.total():
        faults.append("the packets do not add up")
    return Outcome(command, result["sent"], dropped, ", ".join(faults))


def try_seeds(seeds: range, folder: Path, jobs: int) -> list[Outcome]:
    """The folder gets the files that the commands name."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "slow.csv").write_text(SLOW_DEVICE)
    for scenario in ("line", "manet"):
        find_program(scenario)
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(lambda seed: try_seed(seed, folder), seeds))


def tabulate(outcomes: list[Outcome]) -> list[list[str]]:
    reasons = {*FORBIDDEN_DROPS, *(reason for one in outcomes for reason in one.dropped)}
    sent = [outcome.sent for outcome in outcomes]
    counts = {"sent": sent} | {
        reason: [outcome.dropped[reason] for outcome in outcomes] for reason in sorted(reasons)
    }
    return [
        ["Fate", "Packets", "Runs"],
        *([name, f"{sum(row):,}", str(sum(map(bool, row)))] for name, row in counts.items()),
    ]
