# SPDX-License-Identifier: GPL-2.0-only
"""Whether the race finds what an exhaustive sweep finds, and with how few runs."""

import tempfile
from pathlib import Path

import pandas as pd

from adhoc_charging.advice.needs import AIMS, Needs
from adhoc_charging.advice.race import Race
from adhoc_charging.advice.tracks import plan_tracks
from adhoc_charging.results.runs import KEY
from adhoc_charging.results.sweeps import sweep
from adhoc_charging.sweeping.grid import make_grid
from adhoc_charging.sweeping.plan import plan_settings
from adhoc_charging.sweeping.runner import Means

LARGE = str(Path(__file__).parents[2] / "analysis/tests/fixtures/large-signatures.csv")
Options = dict[str, object]

SHARED: Options = {"radio": "disk", "routing": "source", "nodes": 50, "side": 700, "duration": 60}
DENSITIES: dict[str, Options] = {"sparse": {"radius": 110}, "dense": {"radius": 250}}
TRAFFIC: dict[str, Options] = {
    "UDP": {},
    "slow UDP": {"rate": 0.5, "duration": 300},
    "small UDP": {"packet_size": 50, "link_rate": 1},
    "voice": {"traffic": "voip", "flows": 2, "duration": 20},
    "TCP": {"traffic": "tcp", "flows": 4},
}
NETWORKS: list[tuple[str, str, str, Options]] = [
    ("zaurus", "sparse", "UDP", {"security_bits": 80}),
    ("zaurus", "dense", "UDP", {"security_bits": 64}),
    ("zaurus", "sparse", "TCP", {"security_bits": 80}),
    ("zaurus", "dense", "voice", {"security_bits": 56, "sign_every": (2,)}),
    ("esp32-wolfssl", "sparse", "slow UDP", {}),
    ("esp32-wolfssl", "dense", "TCP", {"minimize": "delay"}),
    ("rt1060-wolfssl", "dense", "voice", {}),
    ("rt1060-wolfssl", "sparse", "slow UDP", {"minimize": "airtime"}),
    ("cortex-m4-pqm4", "sparse", "slow UDP", {}),
    ("cortex-m4-pqm4", "dense", "slow UDP", {"minimize": "airtime"}),
    (LARGE, "dense", "small UDP", {}),
    (LARGE, "sparse", "TCP", {}),
]


def find_winner(means: pd.DataFrame, needs: Needs, slack: float) -> list[str]:
    """The schemes within `slack` of the best by plain means. It shares no code with the decider."""
    fit = means[means["cpu_drop_ratio"] <= 0.05]
    fit = fit[fit["delay_p50_ms"] <= (needs.delay_budget_ms or float("inf"))]
    loss = 100 * (fit["useful_ratio"].max() - fit["useful_ratio"])
    aim = fit[AIMS[needs.minimize].column]
    best = aim[loss <= needs.max_loss].min()
    return list(aim[(loss <= needs.max_loss + slack) & (aim <= best * (1 + 0.05 * slack))].index)


def against_sweeps(runs: int, folder: Path, jobs: int) -> list[list[str]]:
    """The sweeps take long, so they are stored in the folder. Each race starts from nothing."""
    table = [["Device", "Network", "Aim", "Sweep's winner", "Race's", "Basis", "Runs", "Share"]]
    spent = exhausted = 0
    for device, density, traffic, asked in NETWORKS:
        grid = make_grid({**SHARED, **DENSITIES[density], **TRAFFIC[traffic], "device": device})
        question = {"sign_every": (1,), **asked}
        (track,) = plan_tracks("manet", grid, question, jobs)
        with tempfile.TemporaryDirectory() as scratch:
            outcome = Race([[track]], Path(scratch), Means(jobs), None).run("")
        ((advice,),) = outcome.answers
        needs, choice = advice.model.needs, advice.recommendation.choice

        schemes = [scheme for scheme, *_ in track.candidates]
        everyone = {**grid, "scheme": schemes, "sign-every": [str(needs.sign_every[0])]}
        settings = plan_settings("manet", everyone, runs, jobs)
        frame = sweep(settings, folder, Means(jobs), "./run benchmark race").runs.frame
        frame = frame[frame[KEY].isin([s.key for s in settings]) & (frame["run"] <= runs)]
        means = frame.groupby("scheme").mean(numeric_only=True)
        winner, chosen = (
            "/".join(find_winner(means, needs, 0)),
            choice.cost.scheme if choice else "",
        )
        verdict = (
            ""
            if chosen == winner
            else " (as good)"
            if chosen in find_winner(means, needs, 1)
            else " (WRONG)"
        )
        count = len(outcome.runs.frame)
        spent, exhausted = spent + count, exhausted + len(frame)
        table.append(
            [
                Path(device).stem,
                f"{density}, {traffic}, {needs.security_bits} bits",
                needs.minimize,
                winner or "none",
                (chosen or "none") + verdict,
                advice.basis,
                f"{count} of {len(frame)}",
                f"{count / len(frame):.0%}",
            ]
        )
    return [*table, ["All", *[""] * 5, f"{spent} of {exhausted}", f"{spent / exhausted:.0%}"]]
