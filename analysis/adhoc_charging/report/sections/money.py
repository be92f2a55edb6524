# SPDX-License-Identifier: GPL-2.0-only
"""The section on prices, and the tables of balances and of cheats' gains."""

from functools import partial
from pathlib import Path

from adhoc_charging.columns import Table
from adhoc_charging.pricing import break_even, price_tables, range_tables, trials
from adhoc_charging.pricing.economy import list_economies
from adhoc_charging.pricing.reward_range import list_ranges
from adhoc_charging.protocols import name_protocol
from adhoc_charging.report.figures.balances import example_runs
from adhoc_charging.report.figures.rewards import plot_reward_ranges
from adhoc_charging.report.figures.style import Item
from adhoc_charging.report.sections.section import Section
from adhoc_charging.results.compare import label, list_varied
from adhoc_charging.results.intervals import SHARE, estimate
from adhoc_charging.results.measures import ACCOUNTS
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import (
    Setup,
    spell_out_defaults,
)

PRICE_TERMS = (
    "Senders pay the operator in credits, and the operator rewards the relays that forward their "
    "packets."
)


def tabulate_payments(setup: Setup) -> Table:
    rows = [
        [
            setup.label(float(str(size))),
            name_protocol(str(name)),
            str(len(group)),
            estimate(
                [(accounts.balances > 0).mean() for accounts in group[ACCOUNTS]], SHARE
            ).format(0, 100),
            estimate(accounts.balances.max() for accounts in group[ACCOUNTS]).format(1, 1e-3),
            estimate(accounts.balances.min() for accounts in group[ACCOUNTS]).format(1, 1e-3),
            estimate(group["operator_balance"]).format(1, 1e-3),
        ]
        for (size, name), group in example_runs(setup).groupby([setup.axis, "protocol"])
    ]
    return Table(
        "Balances",
        "Thousands of credits, with 95% intervals over runs. SCP's operator loses on long "
        "routes, since it rewards every relay out of fixed prices. Sprite's service keeps what "
        "it does not pay out for lost packets.",
        [
            "Network",
            "Protocol",
            "Runs",
            "Nodes that earn (%)",
            "Top earner",
            "Top payer",
            "Operator",
        ],
        rows,
    )


def tabulate_cheats(runs: Runs) -> Table:
    """Each run with cheats against the honest one that has the same other settings and number."""
    rows = []
    if "cheat" in runs.settings and runs.frame["cheat"].nunique() > 1:
        frame = spell_out_defaults(runs)
        keys = [name for name in list_varied(frame, runs.settings) if name != "cheat"]
        honest = frame[frame["cheat"] == "none"][[*keys, "run", "useful_ratio", ACCOUNTS]]
        pairs = frame[frame["cheat"] != "none"].merge(
            honest, on=[*keys, "run"], suffixes=("", "_honest")
        )
        for _, group in pairs.groupby(["cheat", *keys], dropna=False):
            gains = [
                (now.balances - before.balances, now.cheats, now.utilities - before.utilities)
                for now, before in zip(group[ACCOUNTS], group[f"{ACCOUNTS}_honest"], strict=True)
            ]
            rows.append(
                [
                    group["cheat"].iloc[0],
                    label(group.iloc[0], keys),
                    str(len(group)),
                    estimate(
                        gain[cheats].mean() for gain, cheats, _ in gains if cheats.any()
                    ).format(0),
                    estimate(
                        gain[~cheats].mean() for gain, cheats, _ in gains if not cheats.all()
                    ).format(0),
                    estimate(
                        gain[cheats].mean() for _, cheats, gain in gains if cheats.any()
                    ).format(0),
                    estimate(group["useful_ratio"] - group["useful_ratio_honest"]).format(1, 100),
                ]
            )
    return Table(
        "Gain against honest play",
        "Credits per node, paired by run number, with 95% intervals. A sender whose packets no "
        "longer arrive also pays less, so read gains beside delivery. Utility needs "
        "--energy-price.",
        [
            "Cheat",
            "At",
            "Runs",
            "Each cheat",
            "Each honest node",
            "Each cheat, in utility",
            "Delivered (points)",
        ],
        rows,
    )


def describe_ranges(folder: Path, runs: Runs) -> Section:
    ranges = list_ranges(list_economies(runs), folder) if (folder / trials.FOLDER).exists() else []
    drawn = [found for found in ranges if found.least.runs]
    figures: dict[str, Item] = {"reward-range": partial(plot_reward_ranges, drawn)} if drawn else {}
    items = {**figures, **range_tables.list_tables(ranges)} if ranges else {}
    return Section("Which rewards work?", PRICE_TERMS, items, range_tables.state_ranges(ranges))


def describe_prices(folder: Path, runs: Runs) -> Section:
    economies = break_even.add_confirmations(list_economies(runs), folder)
    if not economies:
        return Section("Prices", "", {})
    items = {**price_tables.list_tables(economies), "cheat-gains": tabulate_cheats(runs)}
    sentences = price_tables.state_prices(economies) + price_tables.state_confirming(
        economies, folder
    )
    return Section("Prices", PRICE_TERMS, dict(items), sentences)
