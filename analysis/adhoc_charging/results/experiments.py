# SPDX-License-Identifier: GPL-2.0-only
"""Small fixed experiments on the study's device, whose figures the report shows."""

import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.files import write_atomically
from adhoc_charging.results.store import FORMAT, describe_code, read_result
from adhoc_charging.sweeping.jobs import Job
from adhoc_charging.sweeping.progress import say
from adhoc_charging.sweeping.runner import Means, run_beside, run_for_results
from adhoc_charging.toolchain.programs import Json, ask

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
SELFISH_PRICES = ((0.4, 0), (0.4, 0.2), (0.4, 0.8), (0.1, 0.2), (1.6, 0.2))
"""The sender's price and the reward, of which one at a time leaves its default."""
SELFISH_RUNS = 5


@dataclass(frozen=True)
class Experiment:
    jobs: Sequence[Job]
    summarize: Callable[[Sequence[Json]], Json]
    """From the jobs' results, in their order, to what is stored."""


def plan_program(name: str) -> Experiment:
    """For a program that is a whole experiment."""
    return Experiment([Job(name)], lambda results: results[0])


def plan_signing() -> Experiment:
    cases = list(itertools.product(SIGNING_POLICIES, SIGNING_RATIOS))

    def summarize(results: Sequence[Json]) -> Json:
        rows = [
            {
                "policy": policy,
                "sign_every": every,
                "cpu_ms_per_packet": sum(node["cpu_ms"] for node in result["nodes"])
                / result["sent"],
                "bytes_per_hop": result["bytes_on_air"]["data"]
                / result["sent"]
                / (result["mean_relays"] + 1),
                "jitter_ms": result["jitter_ms"],
                "delay_ms": result["delay_ms"]["mean"],
                "lost_or_late": result["voice"]["loss_ratio"],
            }
            for (policy, every), result in zip(cases, results, strict=True)
        ]
        return {"options": VOICE_LINE, "rows": rows}

    jobs = [
        Job("line", (*VOICE_LINE, f"--signing={policy}", f"--sign-every={every}"))
        for policy, every in cases
    ]
    return Experiment(jobs, summarize)


def plan_selfishness() -> Experiment:
    """The opening balance stays, so a higher price for sending makes a node poorer."""
    cases = {
        "honest, unpaid": ["--protocol=none"],
        "selfish, unpaid": ["--protocol=none", "--cheat=100%:selfish"],
    }
    for price, reward in SELFISH_PRICES:
        prices = [f"--price-send={price:g}", f"--reward={reward:g}"]
        cases[f"selfish, price {price:g}, reward {reward:g}"] = [*prices, "--cheat=100%:selfish"]
    keys = list(itertools.product(cases, SELFISH_BATTERIES, range(1, SELFISH_RUNS + 1)))

    def summarize(results: Sequence[Json]) -> Json:
        rows = [
            {
                "case": case,
                "battery_j": joules,
                "run": run,
                "delivery_ratio": result["delivered"] / result["sent"],
                "empty_nodes": result["energy"]["empty_nodes"],
            }
            for (case, joules, run), result in zip(keys, results, strict=True)
        ]
        return {"options": SELFISH_NETWORK, "rows": rows}

    jobs = [
        Job("manet", (*SELFISH_NETWORK, *cases[case], f"--battery={joules}"), run)
        for case, joules, run in keys
    ]
    return Experiment(jobs, summarize)


def plan_newcomer() -> Experiment:
    def summarize(results: Sequence[Json]) -> Json:
        return {
            "rows": [
                {"scheme": result["scheme"], **row} for result in results for row in result["rows"]
            ]
        }

    jobs = [Job("newcomer", (f"--scheme={scheme}",)) for scheme in ("ecdsa-163", "rsa-1024")]
    return Experiment(jobs, summarize)


EXPERIMENTS = {
    "demonstrator": plan_program("demonstrator"),
    "cheats": plan_program("cheats"),
    "signing": plan_signing(),
    "newcomer": plan_newcomer(),
    "selfish": plan_selfishness(),
}
QUICK = ("demonstrator", "cheats", "signing", "newcomer")
"""Those that are part of the built-in study."""
LONGEST = "demonstrator"
"""One program, which takes longer than all other quick ones together."""


def load_experiments(folder: Path) -> dict[str, Json]:
    paths = {name: folder / "experiments" / f"{name}.json" for name in EXPERIMENTS}
    return {name: read_result(path) for name, path in paths.items() if path.exists()}


def require_same_code(folder: Path) -> str:
    """Describe today's code, and refuse a folder with experiments of another."""
    code = describe_code(ask("line", ["--check", "--protocol=none"])["config"])
    for name, result in load_experiments(folder).items():
        if result.get("code") != code:
            raise UserError(
                f"{folder} would mix the experiment {name} of {result.get('code')} with {code}; "
                "choose another --out"
            )
    return code


def save_experiment(folder: Path, name: str, code: str, summary: Json) -> None:
    text = json.dumps({"format": FORMAT, "code": code, **summary}, indent=1)
    write_atomically(folder / "experiments" / f"{name}.json", text)


def run_experiments(names: Sequence[str], folder: Path, means: Means) -> None:
    """Run those that the folder lacks, and store each as soon as it is whole."""
    code, stored = require_same_code(folder), load_experiments(folder)
    missing = {name: EXPERIMENTS[name] for name in names if name not in stored}
    if missing:
        say(f"Experiments: {', '.join(missing)}")
    wanted = [(name, job) for name, experiment in missing.items() for job in experiment.jobs]
    finished: dict[str, dict[int, Json]] = {name: {} for name in missing}
    with closing(run_for_results([job for _, job in wanted], means)) as results:
        for index, result in results:
            name, _ = wanted[index]
            finished[name][index] = result
            if len(finished[name]) == len(missing[name].jobs):
                in_order = [done for _, done in sorted(finished[name].items())]
                save_experiment(folder, name, code, missing[name].summarize(in_order))


@contextmanager
def run_longest_beside(folder: Path) -> Iterator[None]:
    """Run the longest experiment while the block runs, since alone it would leave cores idle.

    It is stored afterwards, because the block may refuse the folder.
    """
    if LONGEST in load_experiments(folder):
        yield
        return
    experiment = EXPERIMENTS[LONGEST]
    [job] = experiment.jobs
    with run_beside(job) as wait_for_result:
        yield
        code = require_same_code(folder)
        say(f"Experiment: {LONGEST}")
        save_experiment(folder, LONGEST, code, experiment.summarize([wait_for_result()]))
