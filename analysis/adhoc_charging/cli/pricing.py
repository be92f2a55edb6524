# SPDX-License-Identifier: GPL-2.0-only
"""The command prices, from a folder or from runs that it makes."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adhoc_charging.cli.options import folder_argument, jobs_option, json_option
from adhoc_charging.cli.racing import MaySimulate, choose_models, guess_scenario
from adhoc_charging.cli.replies import Reply, spell_command
from adhoc_charging.cli.simulating import WITH_SCENARIO_OPTIONS, run_sweep, sweep_options
from adhoc_charging.errors import UserError
from adhoc_charging.outputs import OutputFolder
from adhoc_charging.sweeping.grid import parse_grid
from adhoc_charging.sweeping.plan import plan_sweep
from adhoc_charging.sweeping.runner import Means, count_cores
from adhoc_charging.toolchain import programs
from adhoc_charging.toolchain.schema import read_schema

if TYPE_CHECKING:
    from adhoc_charging.pricing.economy import Economy

FIGURE = "figures/reward-range"


def make_reply(
    economies: "Sequence[Economy]",
    folder: Path,
    as_json: bool,
    failures: Mapping[Path, int],
    *,
    is_whole: bool,
) -> Reply:
    from adhoc_charging.pricing import price_tables

    return Reply(
        as_json,
        partial(price_tables.describe_prices, economies, folder),
        partial(price_tables.format_text, economies, folder, is_whole=is_whole),
        failures,
    )


@click.command("prices", context_settings=WITH_SCENARIO_OPTIONS)
@click.option("--simulate", is_flag=True, expose_value=False, help="Find the rewards that work.")
@click.option("--out", type=Path, required=True, metavar="DIR", help="The results folder.")
@click.option("--scenario", type=click.Choice(programs.SCENARIOS), help="[default: manet]")
@click.option(
    "--runs",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    help="The most run numbers for a setting.",
)
@json_option
@sweep_options
def search_command(
    out: Path, scenario: str | None, runs: int, as_json: bool, words: tuple[str, ...], **how: Any
) -> Reply | None:
    """Find the least reward at which relaying pays, and the most that the operator can afford.

    It needs --energy-price, and --cpu-power-mw unless the cost table has energies. Any option of
    the scenario takes a list, as in --radius 100,250 --scheme ecdsa-163,rsa-1024. It runs on the
    disk radio with source routing, unless you name another --radio or --routing.
    """
    from adhoc_charging.pricing import search
    from adhoc_charging.pricing.reward_range import list_ranges
    from adhoc_charging.report.figures.rewards import plot_reward_ranges
    from adhoc_charging.report.figures.style import make_drawing, name_files

    scenario, jobs = scenario or guess_scenario(words), how["jobs"] or count_cores()
    grid = choose_models(scenario, parse_grid(words, read_schema(scenario)))
    settings = plan_sweep(scenario, grid, runs, jobs)
    search.require_searchable(settings)
    OutputFolder(out).claim(name_files(FIGURE))
    if how["dry_run"]:
        run_sweep(settings, out, how)
        return None
    searcher = search.Search(settings, out, Means(jobs, how["timeout"], how["scheduler"]))
    economies = searcher.run(runs, spell_command())
    if ranges := [found for found in list_ranges(economies, out) if found.least.runs]:
        make_drawing(partial(plot_reward_ranges, ranges)).save(OutputFolder(out), FIGURE)
        click.echo(f"Figure: {out / FIGURE}.pdf", err=True)
    return make_reply(economies, out, as_json, searcher.failures, is_whole=False)


@click.command(cls=MaySimulate, simulating=search_command)
@folder_argument
@click.option("--confirm", is_flag=True, help="First run each setting at its break-even reward.")
@click.option(
    "--simulate",
    is_flag=True,
    expose_value=False,
    help="Instead, find the rewards that work; see --simulate --help.",
)
@jobs_option
@json_option
def prices(folder: Path, confirm: bool, jobs: int | None, as_json: bool) -> Reply:
    """Say what the prices in DIR do to the nodes and the operator."""
    from adhoc_charging.pricing import break_even
    from adhoc_charging.pricing.economy import list_economies
    from adhoc_charging.results.runs import require_runs

    runs = require_runs(folder)
    economies = list_economies(runs)
    if not economies:
        raise UserError(
            f"{folder} has no charged runs; add a protocol such as scp to the sweep's --protocol"
        )
    failures = (
        break_even.confirm(economies, folder, runs, Means(jobs or count_cores())) if confirm else 0
    )
    economies = break_even.add_confirmations(economies, folder)
    return make_reply(
        economies, folder, as_json, {folder / break_even.FOLDER: failures}, is_whole=True
    )
