# SPDX-License-Identifier: GPL-2.0-only
"""The rewards at which relaying pays and the operator does not lose, from stored trials.

Honest nodes and cheats do the same at any reward, and all earnings are in proportion to it. So
runs at one reward tell the gains at every other.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from adhoc_charging.pricing import trials
from adhoc_charging.pricing.economy import Economy, spread_ratio
from adhoc_charging.pricing.trials import Gain, Trial
from adhoc_charging.protocols import PROTOCOLS
from adhoc_charging.results.intervals import (
    NOT_NEGATIVE,
    SHARE,
    Estimate,
    Values,
    average,
    bound,
    estimate,
)
from adhoc_charging.results.measures import find_useful_ratio
from adhoc_charging.results.runs import KEY, PATH
from adhoc_charging.results.setups import follows_pay
from adhoc_charging.results.store import read_result
from adhoc_charging.toolchain.programs import Json

OPEN, EMPTY, UNDECIDED, NO_RELAYS = "open", "empty", "undecided", "no-relays"
PAYS, MAY_PAY, HURTS_ITSELF, LOSES = "pays", "may pay", "loses its own packets", "does not pay"
NEGLIGIBLE_GAIN = 0.01
"""As a share of the cheat's turnover."""
NEGLIGIBLE_LOSS = 0.02
"""As a share of its own packets."""
UNBOUNDED_SPAN = 10
"""Where no operator can lose, cheats are judged up to so many times the least reward."""
ALL_RATIONAL = "100%:rational"


class Cheat(NamedTuple):
    role: str
    behaviour: str
    gain: Estimate
    """In utility, at the end of the range where it is higher."""
    share: Estimate
    """That gain over its turnover, with the interval by which it is judged."""
    verdict: str


@dataclass(frozen=True)
class RewardRange:
    economy: Economy
    """With the runs whose refusals are stored."""
    gains: dict[tuple[str, str], dict[int, Gain]]
    """By role and behaviour, and then by run number."""
    folder: Path

    @property
    def option(self) -> str:
        """The setting that is the reward."""
        return PROTOCOLS[self.economy.config["protocol"]].rewards[0]

    @cached_property
    def least_by_run(self) -> Values:
        """Of the device whose relays need the most."""
        numbers, found = self.economy.runs["run"], []
        for (_, behaviour), gains in self.gains.items():
            if behaviour == trials.REFUSAL:
                saved = np.array([-gains[n].energy if n in gains else 0 for n in numbers])
                lost = np.array([-gains[n].earned if n in gains else 0 for n in numbers])
                found.append(self.economy.config[self.option] * spread_ratio(saved, lost))
        is_known = found and np.isfinite(found).all()
        return max(found, key=average) if is_known else np.full(len(numbers), math.nan)

    @property
    def least(self) -> Estimate:
        return estimate(self.least_by_run, NOT_NEGATIVE)

    @cached_property
    def verdict(self) -> str:
        if not self.least.runs:
            return NO_RELAYS
        if not self.economy.break_even_reward.runs:
            return OPEN
        width = bound(self.economy.break_even_by_run - self.least_by_run)
        return UNDECIDED if not width.excludes_zero else OPEN if width.mean > 0 else EMPTY

    @cached_property
    def ends(self) -> tuple[float, float] | None:
        """None if the means leave no range."""
        least, most = self.least.mean, self.economy.break_even_reward
        ends = least, most.mean if most.runs else UNBOUNDED_SPAN * least
        return ends if 0 < ends[0] < ends[1] else None

    @property
    def middle(self) -> float | None:
        """Geometric, and to three digits."""
        return float(f"{math.sqrt(math.prod(self.ends)):.3g}") if self.ends else None

    def judge(self, role: str, behaviour: str, ends: Sequence[float]) -> Cheat:
        earned, paid, energy, turnover, own = np.array(list(self.gains[role, behaviour].values())).T
        scales = [reward / self.economy.config[self.option] for reward in ends]
        pays_fixed_prices = self.economy.has_operator
        gains = [s * earned - (1 if pays_fixed_prices else s) * paid - energy for s in scales]
        gain = max(gains, key=lambda gain: average(gain / turnover))
        share = bound(gain / turnover)
        if share.high < NEGLIGIBLE_GAIN:
            verdict = LOSES
        elif bound(own + NEGLIGIBLE_LOSS).high < 0:
            verdict = HURTS_ITSELF  # A node that gets less through pays less, which is no gain.
        elif share.low > NEGLIGIBLE_GAIN and not average(own) < -NEGLIGIBLE_LOSS:
            verdict = PAYS
        else:
            verdict = MAY_PAY
        return Cheat(role, behaviour, estimate(gain), share, verdict)

    @cached_property
    def cheats(self) -> list[Cheat]:
        return [
            self.judge(role, behaviour, self.ends)
            for role, behaviour in self.gains
            if self.ends and behaviour != trials.REFUSAL
        ]

    @property
    def rational_trial(self) -> str:
        return f"{ALL_RATIONAL} at {self.middle}"

    @cached_property
    def deliveries(self) -> tuple[Estimate, Estimate]:
        """Of honest nodes, and of rational ones in the middle of the range, in the same runs."""
        runs = self.economy.runs
        paths = [
            trials.locate_trial(self.folder, key, run, self.rational_trial)
            for key, run in zip(runs[KEY], runs["run"], strict=True)
        ]
        honest = runs["useful_ratio"][[path.exists() for path in paths]]
        rational = [find_useful_ratio(read_result(path)) for path in paths if path.exists()]
        return estimate(honest, SHARE), estimate(rational, SHARE)


def find_obstacle(config: Json) -> str | None:
    """Why runs with these settings cannot tell the range."""
    protocol = PROTOCOLS.get(config["protocol"])
    if not protocol:
        return f"one of the protocols {', '.join(PROTOCOLS)}"
    if not config.get("energy_price"):
        return "--energy-price, which says how many credits a joule is worth"
    if config.get("credit_limit") is not None or follows_pay(config["cheat"]):
        return (
            "nodes that do the same at any reward, so no --credit-limit and no selfish or rational"
        )
    if config.get("battery"):
        return "no --battery, since a node that runs empty either way saves nothing by refusing"
    if config.get("reward_spread") or not config[protocol.rewards[0]]:
        return "one reward above 0 for all relays to start from"
    return None


def read_range(economy: Economy, folder: Path) -> RewardRange | None:
    """None unless the folder has the trials of that setting."""
    key = economy.runs[KEY].iloc[0]
    if not (folder / trials.FOLDER).is_dir() or find_obstacle(economy.config):
        return None
    gains: dict[tuple[str, str], dict[int, Gain]] = {}
    tried = []
    for run, path in zip(economy.runs["run"], economy.runs[PATH], strict=True):
        honest = read_result(path)

        def locate(trial: Trial, run: int = run) -> Path:
            return trials.locate_trial(folder, key, run, trial.option)

        refusals = trials.list_refusals(honest)
        tried.append(all(locate(trial).exists() for trial in refusals))
        for trial in [*refusals, *trials.list_cheats(honest)] * tried[-1]:
            if locate(trial).exists():
                gain = trials.measure_gain(honest, read_result(locate(trial)), trial)
                gains.setdefault((trial.role, trial.behaviour), {})[run] = gain
    runs = economy.runs[tried]
    return RewardRange(replace(economy, runs=runs), gains, folder) if len(runs) else None


def list_ranges(economies: Sequence[Economy], folder: Path) -> list[RewardRange]:
    return [found for economy in economies if (found := read_range(economy, folder))]
