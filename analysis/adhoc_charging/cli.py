# SPDX-License-Identifier: GPL-2.0-only
"""The command line. Commands import pandas and matplotlib only if they need them."""

import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adhoc_charging import costs, listings, plan, programs, study
from adhoc_charging.errors import UserError

if TYPE_CHECKING:
    from adhoc_charging.runs import Runs

RUNS_FAILED = 1
INTERRUPTED = 130

WITH_SCENARIO_OPTIONS = {"ignore_unknown_options": True}
scenario_options = click.argument(
    "options", nargs=-1, type=click.UNPROCESSED, metavar="[SCENARIO OPTIONS]"
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    default=lambda: len(os.sched_getaffinity(0)),
    help="Runs at a time.  [default: one per core]",
)


@click.group()
@click.version_option(package_name="adhoc-charging")
def commands() -> None:
    """Simulate ad hoc networks whose relays are paid, and find the signature that suits them."""


@commands.command(context_settings=WITH_SCENARIO_OPTIONS, add_help_option=False)
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
def simulate(words: tuple[str, ...]) -> None:
    """Run the scenario line or manet once."""
    usage = "simulate line|manet [OPTIONS] [--json]"
    if words[:1] == ("--help",):
        click.echo(f"Usage: {usage}\n\nRun a scenario once. For its options: simulate line --help")
        return
    if not words or words[0] not in programs.SCENARIOS:
        raise UserError(
            f"{f'unknown scenario {words[0]!r}' if words else 'no scenario'}; use {usage}"
        )
    program = programs.find_program(words[0])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, [str(program), *words[1:]])


def run_sweep(settings: Sequence[plan.Setting], out: Path, jobs: int, *, with_report: bool) -> None:
    from adhoc_charging.sweep import sweep

    outcome = sweep(settings, out, jobs, programs.as_typed(sys.argv[1:]))
    if with_report and not outcome.runs.frame.empty:
        show_report(out, outcome.runs)
    else:
        click.echo(out / "runs.csv")
    if outcome.failures:
        click.echo(f"error: {outcome.failures} runs failed; see {out / 'failed'}", err=True)
        sys.exit(RUNS_FAILED)


def show_report(folder: Path, runs: "Runs") -> None:
    from adhoc_charging.report.page import write_report

    click.echo("\n".join(write_report(folder, runs)))
    click.echo(f"\nReport: {folder / 'report.html'}")


@commands.command("sweep", context_settings=WITH_SCENARIO_OPTIONS)
@click.option(
    "--scenario", type=click.Choice(programs.SCENARIOS), default="manet", show_default=True
)
@click.option(
    "--runs", type=click.IntRange(min=1), required=True, help="Use run numbers 1 to this."
)
@click.option("--out", type=Path, required=True, metavar="DIR", help="The results folder.")
@jobs_option
@scenario_options
def sweep_command(scenario: str, runs: int, out: Path, jobs: int, options: tuple[str, ...]) -> None:
    """Run every combination of some options, and store the results.

    Any option of the scenario (see simulate manet --help) takes a list, as in --radius 100,250.
    Runs that DIR already holds are not repeated.
    """
    run_sweep(
        plan.plan_settings(scenario, plan.parse_grid(options), runs, jobs),
        out,
        jobs,
        with_report=False,
    )


@commands.command("study", context_settings=WITH_SCENARIO_OPTIONS)
@click.option(
    "--paper", is_flag=True, help="The study's Fig. 7 as published: 802.11b, AODV, 120 runs."
)
@click.option(
    "--runs", type=click.IntRange(min=1), help="Use run numbers 1 to this for every setting."
)
@click.option(
    "--out",
    type=Path,
    metavar="DIR",
    help="The results folder.  [default: results, or results/paper]",
)
@jobs_option
@scenario_options
def study_command(
    paper: bool, runs: int | None, out: Path | None, jobs: int, options: tuple[str, ...]
) -> None:
    """Sweep radius, key size and protocol, and write the report.

    Options of the scenario manet replace the built-in values, as in --device mine.csv or
    --radius 100,250.
    """
    settings = (study.plan_paper if paper else study.plan_study)(
        plan.parse_grid(options), runs, jobs
    )
    if paper:
        # A run gets slower as its nodes drift to the centre, which a short pilot does not see.
        minutes = study.estimate_minutes(settings, jobs)
        click.echo(
            f"From scratch this takes {minutes} to {3 * minutes} min with {jobs} jobs, judging by "
            "a short pilot. It can be interrupted and resumed.",
            err=True,
        )
    run_sweep(
        settings, out or Path("results/paper" if paper else "results"), jobs, with_report=True
    )


@commands.command()
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
def report(folder: Path) -> None:
    """Write DIR/report.html, and each figure as PNG, PDF and CSV."""
    from adhoc_charging.runs import load_runs, write_runs_csv

    runs = load_runs(folder)
    show_report(folder, runs)
    write_runs_csv(folder, runs)


@commands.command("break-even")
@click.option(
    "--device", default="zaurus", show_default=True, help="A built-in table or a CSV file."
)
@click.option("--pair", metavar="A,B", help="Two schemes.  [default: equally strong pairs]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON; without --pair, for every pair.")
def break_even(device: str, pair: str | None, as_json: bool) -> None:
    """Find the route length at which two schemes cost the same (Eq. 3)."""
    ((name, rows),) = costs.read_tables(device).items()
    if pair is None:
        pairs = (costs.all_pairs if as_json else costs.rival_pairs)(costs.signature_costs(rows))
    elif pair.count(",") == 1:
        a, b = pair.split(",")
        pairs = [(costs.find_cost(rows, a), costs.find_cost(rows, b))]
    else:
        raise UserError(f"--pair takes two schemes, as in ecdsa-163,rsa-1024, not '{pair}'")
    if not pairs:
        raise UserError(
            f"the table {name} has fewer than two schemes with both sign_ms and verify_ms"
        )
    click.echo(
        json.dumps(listings.break_even_json(name, pairs), indent=2)
        if as_json
        else listings.break_even_text(pairs)
    )


@commands.command()
@click.argument("device", required=False)
def devices(device: str | None) -> None:
    """List the built-in cost tables, or show one table or CSV file as it is understood."""
    tables = costs.read_tables(device)
    if device is None:
        click.echo(
            listings.align(
                [[name, ", ".join(row["scheme"] for row in rows)] for name, rows in tables.items()]
            )
        )
    else:
        click.echo(listings.table_text(*tables.values()))


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that running children are ended.
    try:
        commands.main(prog_name=programs.as_typed([]), standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except (click.ClickException, UserError) as error:
        click.echo(f"error: {describe(error)}", err=True)
        sys.exit(programs.USER_MISTAKE)
    except click.Abort:
        click.echo("interrupted; finished runs are kept", err=True)
        sys.exit(INTERRUPTED)


def describe(error: click.ClickException | UserError) -> str:
    """One line, with the valid choices where click leaves them out."""
    if isinstance(error, UserError):
        return str(error)
    message = " ".join(error.format_message().split())
    context = error.ctx if isinstance(error, click.UsageError) else None
    if context and isinstance(error, click.NoSuchOption):
        names = [
            name
            for option in context.command.get_params(context)
            for name in option.opts
            if name.startswith("--")
        ]
        return f"{message} Choose from {', '.join(names)}."
    if context and context.command is commands:
        return f"{message} Choose from {', '.join(commands.list_commands(context))}."
    return message
