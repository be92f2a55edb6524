# SPDX-License-Identifier: GPL-2.0-only
"""The command recommend, from a folder, a route length or a race."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adhoc_charging import key_sizes
from adhoc_charging.cli.options import (
    POSITIVE,
    RESULTS_FOLDER,
    Number,
    Ratios,
    combine,
    json_option,
)
from adhoc_charging.cli.racing import MaySimulate, choose_models, guess_scenario, run_race
from adhoc_charging.cli.replies import Reply
from adhoc_charging.cli.simulating import (
    WITH_SCENARIO_OPTIONS,
    max_runs_option,
    sweep_options,
)
from adhoc_charging.errors import UserError
from adhoc_charging.questions.policies import GIVEN_UP
from adhoc_charging.questions.question import AIMS, Question
from adhoc_charging.sweeping.grid import parse_grid
from adhoc_charging.toolchain import programs
from adhoc_charging.toolchain.schema import read_schema

if TYPE_CHECKING:
    from adhoc_charging.report.answers import Answer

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
        "--sign-every",
        type=Ratios(),
        help="The values of l to try.  [default: 1, and more if needed]",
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


def make_question(options: dict[str, Any]) -> Question:
    question = {name: value for name, value in options.items() if value is not None}
    if "year" in question:
        if "security_bits" in question:
            raise UserError("--year takes the place of --security-bits; give only one")
        question["security_bits"] = key_sizes.level_for_year(question.pop("year")).security_bits
    return Question(**question)


def make_reply(
    rows: "Sequence[Sequence[Answer]]", folder: Path | None, as_json: bool, failures: int = 0
) -> Reply:
    from adhoc_charging.report.words.as_json import describe_answers
    from adhoc_charging.report.words.text import format_text

    return Reply(
        as_json,
        partial(describe_answers, rows, folder),
        partial(format_text, rows, folder),
        {folder: failures} if folder else {},
    )


@click.command("recommend", context_settings=WITH_SCENARIO_OPTIONS)
@click.option("--simulate", is_flag=True, expose_value=False, help="Race the schemes.")
@click.option("--out", type=Path, required=True, metavar="DIR", help="The results folder.")
@click.option("--scenario", type=click.Choice(programs.SCENARIOS), help="[default: manet]")
@click.option(
    "--hybrids", is_flag=True, help="Also race each post-quantum scheme with a classical one."
)
@max_runs_option
@question_options
@sweep_options
def race_command(
    out: Path, scenario: str | None, as_json: bool, words: tuple[str, ...], **options: Any
) -> Reply | None:
    """Simulate the schemes against each other until the best is known, and recommend it.

    Any option of the scenario (see simulate manet --help) takes a list, as in --radius 100,250.
    --scheme limits the race to some schemes, and --signing to some policies.
    It runs on the disk radio with source routing, unless you name another --radio or --routing.
    """
    how = {name: options.pop(name) for name in HOW_TO_RUN}
    question = make_question(options)
    scenario = scenario or guess_scenario(words)
    grid = parse_grid(words, read_schema(scenario))
    if "runs" in grid:
        raise UserError("a race chooses its own number of runs; --max-runs limits it")
    if question.delay_budget_ms:  # The runs count late voice packets by it.
        grid["delay-budget"] = [str(question.delay_budget_ms)]
    if scenario == "line" and question.joins_per_hour:
        sizes = {name: COUNT(",".join(grid.pop(name))) for name in grid.keys() & {"nodes", "flows"}}
        question = replace(question, nodes=sizes.get("nodes"), flows=sizes.get("flows"))
    outcome = run_race(scenario, choose_models(scenario, grid), question, out, how)
    return make_reply(outcome.verdicts, out, as_json, outcome.failures) if outcome else None


@click.command(cls=MaySimulate, simulating=race_command)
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
@click.option("--scheme", metavar="A[,B]", help="Choose only among these.")
@click.option(
    "--protocol", help="scp, sprite, or one in DIR.  [default: the one with the most runs]"
)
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
@click.option("--cpu-scale", type=Number(1e-6, 1e3), help="Multiplies the cost table's times.")
@click.option("--cpu-power-mw", type=Number(0, 1e6), help="Gives energy from CPU time.")
@click.option(
    "--nodes", type=click.IntRange(2, 10**9), help="For --joins-per-hour.  [default: 100]"
)
@click.option(
    "--flows", type=COUNT, help="For --joins-per-hour, and with --relays for the channel."
)
def recommend(
    folder: Path | None,
    relays: float | None,
    device: str | None,
    scheme: str | None,
    as_json: bool,
    **options: Any,
) -> Reply:
    """Say which scheme, key size and l suit the networks in DIR, or routes of some length."""
    from adhoc_charging.costs import find_cost
    from adhoc_charging.questions import networks
    from adhoc_charging.report.answers import answer, require_energy
    from adhoc_charging.results.runs import require_runs
    from adhoc_charging.results.setups import split_setups

    asked = {"year", *(field.name for field in fields(Question))}
    question = make_question({name: options[name] for name in options.keys() & asked})
    changes = {k: v for k, v in options.items() if k not in asked and v is not None}
    changes |= {"protocol": question.protocol} if question.protocol else {}
    changes |= {"delay_budget": question.delay_budget_ms} if question.delay_budget_ms else {}
    if bool(folder) == (relays is not None):
        raise UserError(
            "give either a results folder or a mean route length, as in --relays 4, or --simulate"
        )
    if folder:
        setups = split_setups(require_runs(folder), by_sign_every=False)
        stored = networks.list_networks(setups, question.protocol)
    else:
        flows = {"flows": question.flows} if question.flows else {}
        stored = [networks.suppose_line(relays or 0, device or "zaurus", changes | flows)]
    simulated = [n for network in stored for n in (network, *network.siblings) if n.signed]
    for name, value, choices in (
        (
            "protocol",
            question.protocol,
            {"scp", "sprite", *(n.conditions.protocol for n in simulated)},
        ),
        (
            "signing",
            question.signing,
            {*GIVEN_UP, *(lv.signing for n in simulated for _, lv in n.signed)},
        ),
    ):
        if value and value not in choices:
            raise UserError(f"--{name} must be one of {', '.join(sorted(choices))}")
    found = networks.suppose_all(stored, device, changes) if folder else stored
    if scheme:
        found = [networks.admit_hybrids(network, scheme.split(",")) for network in found]
        devices = [one for network in found for one in network.devices]
        names = (
            find_cost(d.table, name.strip()).scheme for name in scheme.split(",") for d in devices
        )
        question = replace(question, schemes=tuple(dict.fromkeys(names)))
    answers = [answer(network, question) for network in found]
    require_energy(answers)
    return make_reply([answers], folder, as_json)
