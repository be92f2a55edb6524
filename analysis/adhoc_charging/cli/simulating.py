# SPDX-License-Identifier: GPL-2.0-only
"""The commands that run simulations, and the report."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adhoc_charging.cli.options import POSITIVE, folder_argument, jobs_option
from adhoc_charging.errors import UserError
from adhoc_charging.results import experiments
from adhoc_charging.results.store import Store, read_result
from adhoc_charging.sweeping import plan, study
from adhoc_charging.sweeping.grid import parse_grid
from adhoc_charging.sweeping.runner import Means, count_cores
from adhoc_charging.sweeping.study_file import StudyFile, read_study_file
from adhoc_charging.toolchain import programs
from adhoc_charging.toolchain.schema import read_schema

if TYPE_CHECKING:
    from adhoc_charging.results.runs import Runs
    from adhoc_charging.results.sweeps import Outcome

RUNS_FAILED = 1
PICTURE_KINDS = (".png", ".pdf", ".svg")
WITH_SCENARIO_OPTIONS = {"ignore_unknown_options": True}


def sweep_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="[SCENARIO OPTIONS]"),
        click.option("--dry-run", is_flag=True, help="Check everything, list the runs, and stop."),
        click.option(
            "--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."
        ),
        click.option(
            "--timeout", type=POSITIVE, metavar="SECONDS", help="Give up a run after this long."
        ),
        jobs_option,
    ):
        command = option(command)
    return command


@click.command(context_settings=WITH_SCENARIO_OPTIONS, add_help_option=False)
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
@click.option("--picture", type=Path)
def simulate(words: tuple[str, ...], picture: Path | None) -> None:
    """Run the scenario line or manet once."""
    usage = "simulate line|manet [OPTIONS] [--json] [--picture FILE.png]"
    if words[:1] == ("--help",):
        click.echo(f"Usage: {usage}\n\nRun a scenario once. For its options: simulate line --help")
        return
    if not words or words[0] not in programs.SCENARIOS:
        raise UserError(
            f"{f'unknown scenario {words[0]!r}' if words else 'no scenario'}; use {usage}"
        )
    command = [str(programs.find_program(words[0])), *words[1:]]
    if picture:
        simulate_and_draw(command, picture)
    else:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(command[0], command)


def simulate_and_draw(command: list[str], picture: Path) -> None:
    from adhoc_charging.report.network_picture import save_picture

    if picture.suffix.lower() not in PICTURE_KINDS:
        raise UserError(f"--picture must end in {', '.join(PICTURE_KINDS)}, not '{picture.name}'")
    if any(word.startswith(("--result", "--check")) for word in command):
        raise UserError("--picture does not go with --result or --check; --json prints the result")
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.json")
        status = subprocess.run([*command, "--routes=true", f"--result={result}"]).returncode
        if not result.exists():
            sys.exit(status)
        save_picture(read_result(result), picture)


def run_sweep(settings: Sequence[plan.Setting], out: Path, how: dict[str, Any]) -> "Outcome | None":
    """None after a dry run."""
    from adhoc_charging.results import sweeps
    from adhoc_charging.results.runs import load_runs

    if how["dry_run"]:
        missing, summary = sweeps.find_missing(settings, out, load_runs(out))
        for setting in settings:
            count = sum(run.setting is setting for run in missing)
            click.echo(f"{count} of {setting.runs} runs to do: {' '.join(setting.arguments)}")
        click.echo(summary)
        return None
    means = Means(how["jobs"], how["timeout"], how["scheduler"])
    return sweeps.sweep(settings, out, means, programs.as_typed(sys.argv[1:]))


def exit_if_runs_failed(outcome: "Outcome", out: Path) -> None:
    if outcome.failures:
        click.echo(f"error: {outcome.failures} runs failed; see {out / 'failed'}", err=True)
        sys.exit(RUNS_FAILED)


def show_report(folder: Path, runs: "Runs") -> None:
    from adhoc_charging.report.page import write_report

    answer = write_report(folder, runs)
    click.echo("\n".join([*answer, ""] if answer else []) + f"\nReport: {folder / 'report.html'}")


@click.command("sweep", context_settings=WITH_SCENARIO_OPTIONS)
@click.option("--scenario", type=click.Choice(programs.SCENARIOS), help="[default: manet]")
@click.option("--program", type=Path, metavar="PATH", help="Your own ns-3 program instead.")
@click.option("--runs", type=click.IntRange(min=1), help="Use run numbers 1 to this.")
@click.option("--out", type=Path, metavar="DIR", help="The results folder.")
@sweep_options
def sweep_command(words: tuple[str, ...], **given: Any) -> None:
    """Run every combination of some options, and store the results.

    Any option of the scenario (see simulate manet --help) takes a list, as in --radius 100,250.
    Options may also come from a file: sweep STUDY.toml. Runs that DIR holds are not repeated.
    """
    has_file = bool(words) and not words[0].startswith("-")
    file = read_study_file(Path(words[0])) if has_file else StudyFile({}, {})
    how = given | {name: value for name, value in file.sweep.items() if given[name] is None}
    how["jobs"] = how["jobs"] or count_cores()
    for name in ("runs", "out"):
        if how[name] is None:
            raise UserError(f"--{name} is missing; give it here, or as {name} in a study file")
    if how["program"] and how["scenario"]:
        raise UserError("--program takes the place of --scenario; give only one")
    program = how["program"] or how["scenario"] or "manet"
    schema = read_schema(program)
    grid = file.resolve_grid(schema) | parse_grid(words[1:] if has_file else words, schema)
    settings = plan.plan_sweep(program, grid, how["runs"], how["jobs"])
    if outcome := run_sweep(settings, how["out"], how):
        click.echo(how["out"] / "runs.csv")
        exit_if_runs_failed(outcome, how["out"])


@click.command("study", context_settings=WITH_SCENARIO_OPTIONS)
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
@sweep_options
def study_command(
    paper: bool, runs: int | None, out: Path | None, words: tuple[str, ...], **how: Any
) -> None:
    """Sweep radius, key size and protocol, and write the report.

    Options of the scenario manet replace the built-in values, as in --device mine.csv or
    --radius 100,250. Without any, the quick experiments run too.
    """
    jobs = how["jobs"] = how["jobs"] or count_cores()
    out = out or Path("results/paper" if paper else "results")
    changes = parse_grid(words, read_schema("manet"))
    settings = (study.plan_paper if paper else study.plan_study)(changes, runs, jobs)
    if paper and not how["scheduler"]:
        # A run gets slower as its nodes drift to the centre, which a short pilot does not see.
        minutes = study.estimate_minutes(settings, jobs)
        click.echo(
            f"From scratch this takes {minutes} to {3 * minutes} min with {jobs} jobs, judging by "
            "a short pilot. It can be interrupted and resumed.",
            err=True,
        )
    if outcome := run_sweep(settings, out, how):
        if not (paper or words):
            experiments.run_experiments(
                experiments.QUICK, out, Means(jobs, scheduler=how["scheduler"])
            )
        if not outcome.runs.frame.empty:
            show_report(out, outcome.runs)
        exit_if_runs_failed(outcome, out)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(experiments.EXPERIMENTS)))
@click.option(
    "--out",
    type=Path,
    default=Path("results"),
    show_default=True,
    metavar="DIR",
    help="The results folder.",
)
@jobs_option
def experiment(names: tuple[str, ...], out: Path, jobs: int | None) -> None:
    """Run some fixed experiments, or all, and add them to the report."""
    from adhoc_charging.results.runs import load_runs

    with Store(out).locked():
        experiments.run_experiments(
            names or list(experiments.EXPERIMENTS), out, Means(jobs or count_cores())
        )
        Store(out).note_command(programs.as_typed(sys.argv[1:]))
    show_report(out, load_runs(out))


@click.command()
@folder_argument
def report(folder: Path) -> None:
    """Write DIR/report.html, each figure as PNG, PDF and CSV, and each table as LaTeX."""
    from adhoc_charging.results.runs import load_runs, require_runs, write_runs_csv

    runs = (load_runs if experiments.load_experiments(folder) else require_runs)(folder)
    show_report(folder, runs)
    write_runs_csv(folder, runs)


COMMANDS = [simulate, sweep_command, study_command, experiment, report]
