# SPDX-License-Identifier: GPL-2.0-only
"""What one setting's prices do to the operator, to relays and to cheats."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adhoc_charging.protocols import PRICES, PROTOCOLS
from adhoc_charging.questions.networks import read_config
from adhoc_charging.results.compare import label
from adhoc_charging.results.curves import list_swept
from adhoc_charging.results.intervals import (
    NOT_NEGATIVE,
    SHARE,
    Estimate,
    Values,
    average,
    estimate,
)
from adhoc_charging.results.measures import ACCOUNTS, Accounts, ratio
from adhoc_charging.results.runs import KEY, Runs
from adhoc_charging.results.setups import spell_out_defaults
from adhoc_charging.toolchain.programs import Json

FIFTHS = ("middle", "second fifth", "third fifth", "fourth fifth", "edge")
FEW_NODES = 12

Members = NDArray[np.intp]


class Group(NamedTuple):
    """Means for a node and run."""

    name: str
    nodes: float
    relayed: float
    earned: float
    paid: float
    balance: Estimate
    out_of_credit: float
    """The share that the credit limit stopped, or whose funds end below zero."""


def is_by_node(runs: pd.DataFrame) -> bool:
    """Whether a node's number says more about its role than its place does."""
    first: Accounts = runs[ACCOUNTS].iloc[0]
    is_line = "scenario" in runs and runs["scenario"].iloc[0] == "line"
    is_known = bool(first.names) or len(first.balances) <= FEW_NODES
    return is_line or is_known or bool(np.isnan(first.distances).any())


def split_by_place(accounts: Accounts, by_node: bool) -> list[Members]:
    if by_node:
        return list(np.arange(len(accounts.balances)).reshape(-1, 1))
    return np.array_split(np.argsort(accounts.distances, kind="stable"), len(FIFTHS))


def spread_ratio(parts: Values, wholes: Values) -> Values:
    """A value for each run, by the delta method.

    Their mean is the ratio of the sums over runs, which is what an account feels.
    """
    if not wholes.sum() > 0:
        return np.full(len(parts), math.nan)
    value = parts.sum() / wholes.sum()
    spread: Values = value + (parts - value * wholes) / wholes.mean()
    return spread


def estimate_ratio(parts: Values, wholes: Values) -> Estimate:
    return estimate(spread_ratio(parts, wholes), NOT_NEGATIVE)


@dataclass(frozen=True)
class Economy:
    """The runs of one setting."""

    name: str
    config: Json
    runs: pd.DataFrame
    confirmation: Estimate | None = None
    """The operator's balance in the same runs at the break-even reward."""

    @property
    def title(self) -> str:
        return self.name or self.config["protocol"]

    def read(self, column: str) -> Values:
        return self.runs.reindex(columns=[column])[column].to_numpy(float, na_value=math.nan)

    @property
    def prices(self) -> dict[str, float]:
        return {name: self.config[name] for name in PRICES.get(self.config["protocol"], ())}

    @property
    def has_operator(self) -> bool:
        """Whether one pays the relays out of fixed prices, and so can lose."""
        protocol = PROTOCOLS.get(self.config["protocol"])
        return bool(protocol and protocol.income)

    @property
    def break_even_by_run(self) -> Values:
        if not self.has_operator:
            return np.full(len(self.runs), math.nan)
        billed, prices = self.read("billed_bytes"), self.prices
        income = billed * sum(prices[name] for name in PROTOCOLS[self.config["protocol"]].income)
        # Salem's access point is one of a route's relays, but is not rewarded.
        relays = np.nan_to_num(self.read("mean_relays")) * (self.config["protocol"] == "scp")
        relayed = (
            (income - self.read("operator_balance")).round(4) / prices["reward"]
            if prices["reward"]
            else billed * relays
        )
        return spread_ratio(income, relayed)

    @property
    def break_even_reward(self) -> Estimate:
        return estimate(self.break_even_by_run, NOT_NEGATIVE)

    @property
    def relay_income(self) -> Values:
        """Sprite also pays the destination of each packet."""
        arrived = np.minimum(self.read("billed_packets"), self.read("delivered"))
        return self.read("credits_earned") - self.prices.get("beta", 0) * arrived

    @property
    def credits_per_cpu_second(self) -> Estimate:
        return estimate_ratio(self.relay_income, self.read("relay_cpu_ms") / 1000)

    @property
    def credits_per_joule(self) -> Estimate:
        """Relaying is given its share of the CPUs' energy by time, and of the radios' by bytes."""
        work_ms = np.maximum(self.read("cpu_ms") + self.read("control_cpu_ms"), 1e-12)
        on_air = np.maximum(self.read("data_bytes_on_air") + self.read("other_bytes_on_air"), 1)
        cpu_j = self.read("cpu_j") * self.read("relay_cpu_ms") / work_ms
        radio_j = (
            self.read("transmit_w") * self.read("transmit_s") * self.read("relayed_bytes") / on_air
        )
        return estimate_ratio(self.relay_income, cpu_j + radio_j)

    @property
    def top_tenth(self) -> Estimate:
        """Its share of all earnings."""
        shares = []
        for accounts in self.runs[ACCOUNTS]:
            best = np.sort(accounts.earned)[-math.ceil(len(accounts.earned) / 10) :]
            shares.append(ratio(best.sum(), accounts.earned.sum()))
        return estimate(shares, SHARE)

    def describe_group(self, name: str, members: list[Members]) -> Group:
        """`members` has the group's nodes in each run."""
        opening, rows = self.config.get("opening_balance", 0), []
        for accounts, nodes in zip(self.runs[ACCOUNTS], members, strict=True):
            is_out = accounts.were_stopped | (opening + accounts.balances < 0)
            columns = (accounts.relayed, accounts.earned, accounts.balances, is_out)
            if len(nodes):
                rows.append([len(nodes), *(column[nodes].mean() for column in columns)])
        count, relayed, earned, balances, out = np.array(rows).T
        paid = average(earned - balances)
        return Group(
            name,
            average(count),
            average(relayed),
            average(earned),
            paid,
            estimate(balances),
            average(out),
        )

    @property
    def places(self) -> list[Group]:
        by_node = is_by_node(self.runs)
        splits = [split_by_place(accounts, by_node) for accounts in self.runs[ACCOUNTS]]
        names = self.runs[ACCOUNTS].iloc[0].names
        groups = [
            self.describe_group(
                names[index] if names else f"node {index}" if by_node else FIFTHS[index],
                list(members),
            )
            for index, members in enumerate(zip(*splits, strict=False))
        ]
        return sorted(groups, key=lambda group: -group.earned) if names else groups

    @property
    def behaviours(self) -> list[Group]:
        """None if all nodes are honest."""
        names = [
            np.array(
                [accounts.behaviours.get(node, "honest") for node in range(len(accounts.balances))]
            )
            for accounts in self.runs[ACCOUNTS]
        ]
        kinds = sorted(
            {str(kind) for run in names for kind in run}, key=lambda kind: (kind != "honest", kind)
        )
        return [
            self.describe_group(kind, [np.flatnonzero(run == kind) for run in names])
            for kind in kinds
            if kinds != ["honest"]
        ]


def list_economies(runs: Runs) -> list[Economy]:
    if runs.frame.empty:
        return []
    frame = runs.drop_crypto_twins(spell_out_defaults(runs))
    charged = frame[frame["protocol"] != "none"]
    swept = list_swept(charged, runs.settings)
    # Where a setting was spelled out as text, the stored frame still has its number.
    stored = runs.frame.loc[charged.sort_values(swept, kind="stable").index]
    return [
        Economy(label(frame.loc[part.index[0]], swept), read_config(part, runs.settings), part)
        for _, part in stored.groupby(KEY, sort=False)
    ]
