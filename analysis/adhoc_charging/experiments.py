# SPDX-License-Identifier: GPL-2.0-only
"""Small fixed experiments on the study's device, whose figures the report shows."""

import itertools
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.programs import Json, ask
from adhoc_charging.store import FORMAT, describe_code, read_result

VOICE_LINE = ["--radio=disk", "--relays=2", "--traffic=voip", "--packets=1000", "--crypto=modelled"]
SIGNING_POLICIES = ("every", "bundle", "k-time")
SIGNING_RATIOS = (1, 2, 4, 8)

SELFISH_NETWORK = [
    "--radio=disk",
    "--routing=source",
    "--nodes=50",
    "--side=700",
    "--radius=150",
    "--duration=100",
    "--crypto=modelled",
    "--cpu-power-mw=400",
    "--idle-power-mw=1",
    "--opening-balance=400000",
]
SELFISH_BATTERIES = (10, 20, 40, 80)
SELFISH_PRICES = (0.25, 1, 4)
SELFISH_RUNS = 5


def ask_all(scenario: str, runs: Sequence[Sequence[str]], jobs: int) -> list[Json]:
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(lambda arguments: ask(scenario, [*arguments, "--json"]), runs))


def compare_signing(jobs: int) -> Json:
    cases = list(itertools.product(SIGNING_POLICIES, SIGNING_RATIOS))
    runs = [
        [*VOICE_LINE, f"--signing={policy}", f"--sign-every={every}"] for policy, every in cases
    ]
    rows = [
        {
            "policy": policy,
            "sign_every": every,
            "cpu_ms_per_packet": sum(node["cpu_ms"] for node in result["nodes"]) / result["sent"],
            "bytes_per_hop": result["bytes_on_air"]["data"]
            / result["sent"]
            / (result["mean_relays"] + 1),
            "jitter_ms": result["jitter_ms"],
            "delay_ms": result["delay_ms"]["mean"],
            "lost_or_late": result["voice"]["loss_ratio"],
        }
        for (policy, every), result in zip(cases, ask_all("line", runs, jobs), strict=True)
    ]
    return {"options": VOICE_LINE, "rows": rows}


def vary_selfishness(jobs: int) -> Json:
    """SCP's three prices move together, while the opening balance stays."""
    cases = {
        "honest, unpaid": ["--protocol=none"],
        "selfish, unpaid": ["--protocol=none", "--cheat=100%:selfish"],
    }
    for factor in SELFISH_PRICES:
        prices = [
            f"--price-send={0.4 * factor:g}",
            f"--price-receive={0.2 * factor:g}",
            f"--reward={0.2 * factor:g}",
        ]
        cases[f"selfish, paid {0.2 * factor:g} a byte"] = [*prices, "--cheat=100%:selfish"]
    keys = list(itertools.product(cases, SELFISH_BATTERIES, range(1, SELFISH_RUNS + 1)))
    runs = [
        [*SELFISH_NETWORK, *cases[case], f"--battery={joules}", f"--run={run}"]
        for case, joules, run in keys
    ]
    rows = [
        {
            "case": case,
            "battery_j": joules,
            "run": run,
            "delivery_ratio": result["delivered"] / result["sent"],
            "empty_nodes": result["energy"]["empty_nodes"],
        }
        for (case, joules, run), result in zip(keys, ask_all("manet", runs, jobs), strict=True)
    ]
    return {"options": SELFISH_NETWORK, "rows": rows}


def flood_certificates(jobs: int) -> Json:
    schemes = ask_all(
        "newcomer", [[f"--scheme={scheme}"] for scheme in ("ecdsa-163", "rsa-1024")], jobs
    )
    return {
        "rows": [
            {"scheme": result["scheme"], **row} for result in schemes for row in result["rows"]
        ]
    }


EXPERIMENTS: dict[str, Callable[[int], Json]] = {
    "demonstrator": lambda _: ask("demonstrator", ["--json"]),
    "cheats": lambda _: ask("cheats", ["--json"]),
    "signing": compare_signing,
    "newcomer": flood_certificates,
    "selfish": vary_selfishness,
}
QUICK = ("demonstrator", "cheats", "signing", "newcomer")
"""Those that are part of the built-in study."""


def load_experiments(folder: Path) -> dict[str, Json]:
    paths = {name: folder / "experiments" / f"{name}.json" for name in EXPERIMENTS}
    return {name: read_result(path) for name, path in paths.items() if path.exists()}


def run_experiments(names: Sequence[str], folder: Path, jobs: int) -> None:
    """Run those that the folder lacks."""
    config = ask("line", ["--check", "--protocol=none"])["config"]
    code = describe_code(config)
    stored = load_experiments(folder)
    for name, result in stored.items():
        if result.get("code") != code:
            raise UserError(
                f"{folder} would mix the experiment {name} of {result.get('code')} with {code}; "
                "choose another --out"
            )

    def run(name: str) -> None:
        result = {"format": FORMAT, "code": code, **EXPERIMENTS[name](jobs)}
        write_atomically(folder / "experiments" / f"{name}.json", json.dumps(result, indent=1))

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, [name for name in dict.fromkeys(names) if name not in stored]))
