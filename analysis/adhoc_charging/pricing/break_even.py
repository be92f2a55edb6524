# SPDX-License-Identifier: GPL-2.0-only
"""Confirming the break-even reward by the same runs at that reward."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from adhoc_charging.errors import UserError
from adhoc_charging.importers.copies import find_built_in
from adhoc_charging.pricing.economy import Economy, list_economies
from adhoc_charging.questions.commands import repeat_options, spell_options, use_copies
from adhoc_charging.results.intervals import estimate
from adhoc_charging.results.runs import Runs, load_runs
from adhoc_charging.results.sweeps import sweep
from adhoc_charging.sweeping.plan import plan_settings
from adhoc_charging.sweeping.runner import Means
from adhoc_charging.toolchain.programs import SCENARIOS, as_typed

FOLDER = "break-even"
LEDGER_DECIMALS = 6


def can_confirm(economy: Economy) -> bool:
    return economy.break_even_reward.runs > 0 and economy.config.get("scenario") in SCENARIOS


def find_options(economy: Economy, reward: float) -> dict[str, str]:
    config = economy.config | {"reward": round(reward, LEDGER_DECIMALS), "crypto": "modelled"}
    return spell_options(repeat_options(config))


def format_command(folder: Path) -> str:
    return as_typed(["prices", str(folder), "--confirm"])


def confirm(economies: Sequence[Economy], folder: Path, stored: Runs, means: Means) -> int:
    """Return how many runs failed."""
    settings = {}
    for economy in filter(can_confirm, economies):
        at_hand = replace(economy, config=use_copies(economy.config, economy.runs))
        options = find_options(at_hand, economy.break_even_reward.mean)
        grid, runs = (
            {name: [text] for name, text in options.items()},
            int(economy.runs["run"].max()),
        )
        (setting,) = plan_settings(economy.config["scenario"], grid, runs, 1)
        settings[setting.key] = setting
    if not settings:
        raise UserError(
            "there is no break-even reward to confirm; it needs SCP or Salem, a built-in "
            "scenario, and routes with relays"
        )
    for setting in settings.values():
        tables = setting.description["cost_tables"]
        own = {name: rows for name, rows in tables.items() if not find_built_in(name)}
        if conflict := stored.provenance.find_changed_file(
            setting.description | {"cost_tables": own}
        ):
            raise UserError(f"cannot confirm the runs in {folder}, as there are {conflict}")
    return sweep(list(settings.values()), folder / FOLDER, means, format_command(folder)).failures


def add_confirmations(economies: Sequence[Economy], folder: Path) -> list[Economy]:
    trials = list_economies(load_runs(folder / FOLDER))
    by_options = {frozenset(find_options(t, t.config["reward"]).items()): t.runs for t in trials}

    def add(economy: Economy) -> Economy:
        if not (trials and can_confirm(economy)):
            return economy
        runs = by_options.get(
            frozenset(find_options(economy, economy.break_even_reward.mean).items())
        )
        if runs is None or not economy.runs["run"].isin(runs["run"]).all():
            return economy
        same = runs[runs["run"].isin(economy.runs["run"])]
        return replace(economy, confirmation=estimate(same["operator_balance"]))

    return list(map(add, economies))
