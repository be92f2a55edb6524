# SPDX-License-Identifier: GPL-2.0-only
"""The commands that answer a question without simulating."""

import json
import math
from pathlib import Path
from typing import Any

import click

from adhoc_charging import costs, key_sizes
from adhoc_charging.cli import listings
from adhoc_charging.cli.options import (
    POSITIVE,
    RESULTS_FOLDER,
    Number,
    Ratios,
    folder_argument,
    json_option,
)
from adhoc_charging.columns import align
from adhoc_charging.errors import UserError

metric_option = click.option(
    "--metric", required=True, help="A column of runs.csv, such as delivery_ratio."
)


@click.command("break-even")
@click.option("--device", default="zaurus", show_default=True, help="A built-in table or a file.")
@click.option("--pair", metavar="A,B", help="Two schemes.  [default: those of like strength]")
@click.option("--sign-every", type=Ratios(), default="1", help="l for both, or for each of --pair.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON; without --pair, for every pair.")
def break_even(device: str, pair: str | None, sign_every: tuple[int, ...], as_json: bool) -> None:
    """Find the route length at which two schemes cost the same (Eq. 3)."""
    if len(sign_every) > (2 if pair else 1):
        raise UserError("--sign-every takes one l, or with --pair one for each scheme")
    ratios = (sign_every[0], sign_every[-1])
    name, rows = costs.read_table(device)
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
        json.dumps(listings.break_even_json(name, pairs, ratios), indent=2)
        if as_json
        else listings.break_even_text(pairs, ratios)
    )


@click.command()
@click.argument("folder", metavar="[DIR]", type=RESULTS_FOLDER, required=False)
@click.option("--relays", type=Number(0, 1000), help="A mean route length, instead of a sweep.")
@click.option("--device", help="A built-in table or a file.  [default: the sweep's, or zaurus]")
@click.option(
    "--security-bits", type=click.IntRange(0, 1024), help="The least strength.  [default: 112]"
)
@click.option("--year", type=int, help="Instead: what the study expects to suffice in that year.")
@click.option("--traffic", type=click.Choice(["udp", "echo", "tcp", "voip"]))
@click.option("--rate", type=POSITIVE, help="Packets a second in each flow.")
@click.option("--packet-size", type=click.IntRange(1, 60000), help="Bytes of payload.")
@click.option(
    "--exempt-acks", is_flag=True, default=None, help="TCP's acknowledgements go unsigned."
)
@click.option("--link-rate", type=POSITIVE, help="Mb/s.")
@click.option(
    "--delay-budget", "delay_budget_ms", type=POSITIVE, help="Milliseconds, one way.  [voip: 70]"
)
@click.option("--max-signature-bytes", type=click.IntRange(min=1), help="[voip: 172]")
@click.option(
    "--joins-per-hour", type=Number(0, 1e9), help="Newcomers, whose certificates all nodes check."
)
@click.option(
    "--nodes", type=click.IntRange(2, 10**9), help="For --joins-per-hour.  [default: 100]"
)
@click.option("--flows", type=click.IntRange(1, 10**9), help="For --joins-per-hour.  [default: 8]")
@click.option("--sign-every", type=Ratios(), help="The values of l to try.  [default: 1,2; tcp: 1]")
@json_option
def recommend(
    folder: Path | None,
    relays: float | None,
    device: str | None,
    year: int | None,
    as_json: bool,
    **constraints: Any,
) -> None:
    """Say which scheme, key size and l suit the networks in DIR, or routes of some length."""
    from adhoc_charging.advice import networks, output
    from adhoc_charging.results.runs import require_runs

    given = {name: value for name, value in constraints.items() if value is not None}
    if year is not None:
        if "security_bits" in given:
            raise UserError("--year takes the place of --security-bits; give only one")
        given["security_bits"] = key_sizes.level_for_year(year).security_bits
    if "sign_every" in given:
        given["sign_every"] = tuple(sorted(set(given["sign_every"])))
    if folder and relays is None:
        answers = list(networks.advise_for_sweep(require_runs(folder), device, given))
    elif relays is not None and not folder:
        answers = [networks.advise_for_length(relays, device or "zaurus", given)]
    else:
        raise UserError("give either a results folder or a mean route length, as in --relays 4")
    if as_json:
        click.echo(
            json.dumps({"networks": [output.advice_json(answer) for answer in answers]}, indent=2)
        )
    else:
        click.echo("\n\n\n".join(map(output.advice_text, answers)))


def or_null(number: float) -> float | None:
    return None if math.isnan(number) else number


@click.command()
@folder_argument
@metric_option
@click.argument("a")
@click.argument("b")
@json_option
def compare(folder: Path, metric: str, a: str, b: str, as_json: bool) -> None:
    """Give A minus B, paired by run number, with its 95% interval.

    A and B are settings, such as scp, scheme=rsa-1024 or protocol=none,radius=100.
    """
    from adhoc_charging.results import compare as comparing
    from adhoc_charging.results.runs import require_runs

    found = comparing.compare(require_runs(folder), metric, a, b)
    if as_json:
        entries = [
            {
                "at": row.at,
                "a": row.a.mean,
                "b": row.b.mean,
                "difference": row.difference.mean,
                "ci95": or_null(row.difference.ci95),
                "runs": row.difference.runs,
            }
            for row in found
        ]
        click.echo(json.dumps({"metric": metric, "a": a, "b": b, "differences": entries}, indent=2))
        return
    rows = [["At", "Runs", a, b, f"Difference in {metric}", ""]]
    for row in found:
        gap = row.difference
        remark = (
            "one run gives no interval"
            if gap.runs == 1
            else ""
            if gap.excludes_zero
            else "too close to call"
        )
        rows.append(
            [
                row.at or "all",
                str(gap.runs),
                row.a.format_mean(),
                row.b.format_mean(),
                gap.format_significant(),
                remark,
            ]
        )
    click.echo(align(rows))


@click.command("runs-needed")
@folder_argument
@metric_option
@click.option(
    "--half-width",
    type=POSITIVE,
    required=True,
    help="Of the wanted 95% interval, in the metric's unit.",
)
@click.argument("pair", nargs=-1, metavar="[A B]")
def runs_needed(folder: Path, metric: str, half_width: float, pair: tuple[str, ...]) -> None:
    """Say from the pilot in DIR how many runs an interval needs, or that of A minus B."""
    from adhoc_charging.results import compare as comparing
    from adhoc_charging.results.intervals import count_runs_needed
    from adhoc_charging.results.runs import require_runs

    if len(pair) not in (0, 2):
        raise UserError("give two settings, as for compare, or none")
    runs = require_runs(folder)
    pilots = (
        [(row.at, row.difference, row.deviation) for row in comparing.compare(runs, metric, *pair)]
        if pair
        else comparing.describe_settings(runs, metric)
    )
    needs = [
        None if math.isnan(deviation) else count_runs_needed(deviation, half_width)
        for _, _, deviation in pilots
    ]
    if not any(needs):
        raise UserError(f"a pilot needs two runs or more with {metric}")
    rows = [
        [at or "all", str(pilot.runs), pilot.format_significant(), str(need or "–")]
        for (at, pilot, _), need in zip(pilots, needs, strict=True)
    ]
    click.echo(align([["At", "Pilot runs", metric, f"Runs for ± {half_width:g}"], *rows]))
    click.echo(
        f"\nSweep again with --runs {max(filter(None, needs))}. A small pilot gives only a rough "
        "number."
    )


COMMANDS = [break_even, recommend, compare, runs_needed]
