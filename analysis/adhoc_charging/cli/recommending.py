# SPDX-License-Identifier: GPL-2.0-only
"""The command recommend, from a folder, a route length or a race."""

from pathlib import Path
from typing import Any

import click

from adhoc_charging import key_sizes
from adhoc_charging.advice.needs import AIMS
from adhoc_charging.advice.policies import GIVEN_UP
from adhoc_charging.cli.options import (
    POSITIVE,
    RESULTS_FOLDER,
    Number,
    Ratios,
    combine,
    json_option,
)
from adhoc_charging.cli.racing import run_race
from adhoc_charging.cli.simulating import (
    WITH_SCENARIO_OPTIONS,
    exit_if_runs_failed,
    max_runs_option,
    sweep_options,
)
from adhoc_charging.errors import UserError
from adhoc_charging.sweeping.grid import parse_grid
from adhoc_charging.toolchain import programs
from adhoc_charging.toolchain.schema import read_schema

COUNT = click.IntRange(1, 10**9)
HOW_TO_RUN = ("dry_run", "scheduler", "timeout", "jobs", "max_runs")

question_options = combine(
    click.option("--minimize", type=click.Choice(list(AIMS)), help="The aim.  [default: cpu]"),
    click.option(
        "--max-loss",
        type=Number(0, 100),
        metavar="POINTS",
        help="How much less than the best a scheme may deliver.  [default: 2]",
    ),
    click.option(
        "--security-bits", type=click.IntRange(0, 1024), help="The least strength.  [default: 112]"
    ),
    click.option(
        "--year", type=int, help="Instead: what the study expects to suffice in that year."
    ),
    click.option(
        "--sign-every", type=Ratios(), help="The values of l to try.  [default: 1,2; tcp: 1]"
    ),
    click.option(
        "--delay-budget",
        "delay_budget_ms",
        type=POSITIVE,
        help="Milliseconds, one way.  [voip: 70]",
    ),
    click.option("--max-signature-bytes", type=click.IntRange(min=1), help="[voip: 172]"),
    click.option(
        "--joins-per-hour",
        type=Number(0, 1e9),
        help="Newcomers, whose certificates all nodes check.",
    ),
    json_option,
)


def make_question(options: dict[str, Any]) -> dict[str, Any]:
    question = {name: value for name, value in options.items() if value is not None}
    if "year" in question:
        if "security_bits" in question:
            raise UserError("--year takes the place of --security-bits; give only one")
        question["security_bits"] = key_sizes.level_for_year(question.pop("year")).security_bits
    return question


@click.command("recommend", context_settings=WITH_SCENARIO_OPTIONS)
@click.option("--simulate", is_flag=True, expose_value=False, help="Race the schemes.")
@click.option("--out", type=Path, required=True, metavar="DIR", help="The results folder.")
@click.option("--scenario", type=click.Choice(programs.SCENARIOS), help="[default: manet]")
@max_runs_option
@question_options
@sweep_options
def race_command(
    out: Path, scenario: str | None, as_json: bool, words: tuple[str, ...], **options: Any
) -> None:
    """Simulate the schemes against each other until the best is known, and recommend it.

    Any option of the scenario (see simulate manet --help) takes a list, as in --radius 100,250.
    --scheme limits the race to some schemes, and --signing to some policies.
    --radio disk --routing source makes it quick.
    """
    from adhoc_charging.advice.output import format_answers

    how = {name: options.pop(name) for name in HOW_TO_RUN}
    question = make_question(options)
    has_relays = any(word.partition("=")[0] == "--relays" for word in words)
    scenario = scenario or ("line" if has_relays else "manet")
    grid = parse_grid(words, read_schema(scenario))
    if "runs" in grid:
        raise UserError("a race chooses its own number of runs; --max-runs limits it")
    if "delay_budget_ms" in question:  # The runs count late voice packets by it.
        grid["delay-budget"] = [str(question["delay_budget_ms"])]
    if scenario == "line" and "joins_per_hour" in question:
        for name in grid.keys() & {"nodes", "flows"}:
            question[name] = COUNT(",".join(grid.pop(name)))
    if outcome := run_race(scenario, grid, [question], out, how):
        click.echo(format_answers(outcome.answers, out, as_json=as_json))
        exit_if_runs_failed(outcome.failures, out)


class Recommend(click.Command):
    """With --simulate, options such as --rate are the scenario's and take lists."""

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        make = race_command.make_context if "--simulate" in args else super().make_context
        return make(info_name, args, parent, **extra)


@click.command(cls=Recommend)
@click.argument("folder", metavar="[DIR]", type=RESULTS_FOLDER, required=False)
@click.option("--relays", type=Number(0, 1000), help="A mean route length, instead of a sweep.")
@click.option(
    "--simulate",
    is_flag=True,
    expose_value=False,
    help="Instead, race the schemes; see --simulate --help.",
)
@click.option("--device", help="A built-in table or a file.  [default: the sweep's, or zaurus]")
@question_options
@click.option("--protocol", help="scp or sprite.  [default: the one with the most runs]")
@click.option("--traffic", type=click.Choice(["udp", "echo", "tcp", "voip"]))
@click.option("--rate", type=POSITIVE, help="Packets a second in each flow.")
@click.option("--packet-size", type=click.IntRange(1, 60000), help="Bytes of payload.")
@click.option(
    "--exempt-acks", is_flag=True, default=None, help="TCP's acknowledgements go unsigned."
)
@click.option("--link-rate", type=POSITIVE, help="Mb/s.")
@click.option("--mtu", type=click.IntRange(128, 65535), help="The most bytes in a frame.")
@click.option("--signing", help="every, bundle, k-time or hash-chain.  [default: those in DIR]")
@click.option("--relays-verify", type=bool, metavar="true|false")
@click.option("--destination-verifies", type=bool, metavar="true|false")
@click.option("--cpu-power-mw", type=Number(0, 1e6), help="Gives energy from CPU time.")
@click.option(
    "--nodes", type=click.IntRange(2, 10**9), help="For --joins-per-hour.  [default: 100]"
)
@click.option(
    "--flows", type=COUNT, help="For --joins-per-hour, and with --relays for the channel."
)
def recommend(
    folder: Path | None, relays: float | None, device: str | None, as_json: bool, **options: Any
) -> None:
    """Say which scheme, key size and l suit the networks in DIR, or routes of some length."""
    import pandas as pd

    from adhoc_charging.advice import networks
    from adhoc_charging.advice.output import format_answers
    from adhoc_charging.advice.questions import load_questions
    from adhoc_charging.results.runs import require_runs
    from adhoc_charging.results.setups import is_signed

    question = make_question(options)
    if bool(folder) == (relays is not None):
        raise UserError(
            "give either a results folder or a mean route length, as in --relays 4, or --simulate"
        )
    runs = require_runs(folder) if folder else None
    signed = runs.frame[is_signed(runs.frame)] if runs else pd.DataFrame()
    for name, known in (("protocol", {"scp", "sprite"}), ("signing", set(GIVEN_UP))):
        choices = sorted(
            known | {value for value in signed.get(name, []) if isinstance(value, str)}
        )
        if question.get(name, choices[0]) not in choices:
            raise UserError(f"--{name} must be one of {', '.join(choices)}")
    if folder and not question.keys() & {"signing", "sign_every"}:  # As its race would answer.
        raced = [q["further"] for q in load_questions(folder) if "further" in q]
        question |= {"further": raced[0]} if raced else {}
    answers = (
        list(networks.advise_for_folder(runs, question, device))
        if runs
        else [networks.advise_for_length(relays or 0, device or "zaurus", question)]
    )
    networks.require_figures(answers)
    click.echo(format_answers([answers], folder, as_json=as_json))
