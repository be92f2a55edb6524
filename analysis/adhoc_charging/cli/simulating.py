# SPDX-License-Identifier: GPL-2.0-only
"""The commands that run simulations."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adhoc_charging.cli.drawing import claim_report, show_report
from adhoc_charging.cli.options import POSITIVE, Ratios, combine, jobs_option
from adhoc_charging.cli.racing import run_race
from adhoc_charging.cli.replies import exit_if_runs_failed, spell_command
from adhoc_charging.errors import UserError
from adhoc_charging.importers.arguments import prepare_single_run
from adhoc_charging.questions.question import Question
from adhoc_charging.results import experiments
from adhoc_charging.results.store import Store, read_result
from adhoc_charging.sweeping import plan, study
from adhoc_charging.sweeping.grid import Grid, parse_grid
from adhoc_charging.sweeping.runner import Means, count_cores
from adhoc_charging.sweeping.study_file import StudyFile, read_study_file
from adhoc_charging.toolchain import programs
from adhoc_charging.toolchain.schema import read_schema

if TYPE_CHECKING:
    from adhoc_charging.decide import race
    from adhoc_charging.results.sweeps import Outcome

PICTURE_KINDS = (".png", ".pdf", ".svg")
WITH_SCENARIO_OPTIONS = {"ignore_unknown_options": True}


sweep_options = combine(
    jobs_option,
    click.option(
        "--timeout", type=POSITIVE, metavar="SECONDS", help="Give up a run after this long."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
    click.option("--dry-run", is_flag=True, help="Check everything, list the runs, and stop."),
    click.argument("words", nargs=-1, type=click.UNPROCESSED, metavar="[SCENARIO OPTIONS]"),
)
max_runs_option = click.option(
    "--max-runs",
    type=click.IntRange(min=1),
    help="The most runs of a race, in all.  [default: 300 a network]",
)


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
    arguments = prepare_single_run(words[1:], *filter(None, [picture]))
    command = [str(programs.find_program(words[0])), *arguments]
    if picture:
        simulate_and_draw(command, picture)
    else:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(command[0], command)


def simulate_and_draw(command: list[str], picture: Path) -> None:
    from adhoc_charging.report.figures.network import save_picture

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


def run_sweep(
    settings: Sequence[plan.Setting], out: Path, how: dict[str, Any], command: str = ""
) -> "Outcome | None":
    """None after a dry run."""
    from adhoc_charging.results import sweeps
    from adhoc_charging.results.runs import load_runs

    if how["dry_run"]:
        Store(out).claim()
        missing, summary = sweeps.find_missing(settings, out, load_runs(out))
        for setting in settings:
            count = sum(run.setting is setting for run in missing)
            click.echo(f"{count} of {setting.runs} runs to do: {' '.join(setting.arguments)}")
        click.echo(summary)
        return None
    means = Means(how["jobs"], how["timeout"], how["scheduler"])
    return sweeps.sweep(settings, out, means, command or spell_command())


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
    changes = parse_grid(words[1:] if has_file else words, schema)
    grids = {how["out"] / part: grid | changes for part, grid in file.resolve_grids(schema).items()}
    plans = {}
    for out, grid in grids.items():
        try:
            plans[out] = plan.plan_sweep(program, grid, how["runs"], how["jobs"])
        except UserError as error:
            raise UserError(f"[parts.{out.name}]: " * bool(file.parts) + str(error)) from error
    failures = {}
    for out, settings in plans.items():
        # A study file may change or be missing later, so its options are noted instead.
        spelled = plan.as_command(str(program), how["program"], grids[out], how["runs"], out)
        if outcome := run_sweep(settings, out, how, spelled if has_file else ""):
            click.echo(out / "runs.csv")
            failures[out] = outcome.failures
    exit_if_runs_failed(failures)


def run_study(
    changes: Grid, paper: bool, runs: int | None, out: Path, how: dict[str, Any]
) -> "Outcome | race.Outcome | None":
    """None after a dry run."""
    jobs = how["jobs"]
    if paper or runs or changes.get("protocol") == ["none"]:
        if how["max_runs"]:
            raise UserError("--max-runs limits a race, and this is a sweep; use --runs")
        settings = (study.plan_paper if paper else study.plan_study)(changes, runs, jobs)
        if paper and not how["scheduler"]:
            # A run gets slower as its nodes drift to the centre, which a short pilot does not see.
            minutes = study.estimate_minutes(settings, jobs)
            click.echo(
                f"From scratch this takes {minutes} to {3 * minutes} min with {jobs} jobs, judging "
                "by a short pilot. It can be interrupted and resumed.",
                err=True,
            )
        return run_sweep(settings, out, how)
    grid = study.complete_race(changes)
    listed = ",".join(grid.pop("sign-every", []))
    ratios = Ratios().convert(listed, None, None) if listed else None
    first, *further = study.list_strengths(changes)
    return run_race(
        "manet", grid, Question(security_bits=first, sign_every=ratios), out, how, further
    )


@click.command("study", context_settings=WITH_SCENARIO_OPTIONS)
@click.option(
    "--paper", is_flag=True, help="The study's Fig. 7 as published: 802.11b, AODV, 120 runs."
)
@click.option(
    "--runs",
    type=click.IntRange(min=1),
    help="Do not race: give every scheme and protocol so many runs.",
)
@click.option(
    "--out",
    type=Path,
    metavar="DIR",
    help="The results folder.  [default: results, or results/paper]",
)
@max_runs_option
@sweep_options
def study_command(
    paper: bool, runs: int | None, out: Path | None, words: tuple[str, ...], **how: Any
) -> None:
    """Race the schemes at several radii, and write the report.

    Options of the scenario manet replace the built-in values, as in --device mine.csv or
    --radius 100,250. Without any, the quick experiments run too.
    """
    has_experiments = not (paper or words or how["dry_run"])
    has_all_cores = not (how["jobs"] or how["scheduler"])
    jobs = how["jobs"] = how["jobs"] or count_cores()
    out = out or Path("results/paper" if paper else "results")
    claim_report(out)
    changes = parse_grid(words, read_schema("manet"))
    if has_experiments:
        experiments.require_same_code(out)  # Before any run joins a folder that will be refused.
    with (
        experiments.run_longest_beside(out) if has_experiments and has_all_cores else nullcontext()
    ):
        outcome = run_study(changes, paper, runs, out, how)
    if has_experiments:
        experiments.run_experiments(experiments.QUICK, out, Means(jobs, scheduler=how["scheduler"]))
    if outcome:
        if not outcome.runs.frame.empty:
            show_report(out, outcome.runs, jobs)
        exit_if_runs_failed({out: outcome.failures})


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

    claim_report(out)
    with Store(out).locked():
        experiments.run_experiments(
            names or list(experiments.EXPERIMENTS), out, Means(jobs or count_cores())
        )
        Store(out).note_command(spell_command())
    show_report(out, load_runs(out), jobs)


COMMANDS = [simulate, sweep_command, study_command, experiment]
