# SPDX-License-Identifier: GPL-2.0-only
"""The commands that answer a question from a cost table or from stored runs."""

import json
import math
from pathlib import Path
from typing import Any

import click

from adhoc_charging import costs
from adhoc_charging.cli import listings
from adhoc_charging.cli.options import (
    POSITIVE,
    Number,
    Ratios,
    folder_argument,
    json_option,
)
from adhoc_charging.cli.replies import Reply
from adhoc_charging.cli.shortlist import Shortlist, make_shortlist
from adhoc_charging.columns import align
from adhoc_charging.equations import break_even_receivers
from adhoc_charging.errors import UserError
from adhoc_charging.toolchain.programs import BROADCASTS

metric_option = click.option(
    "--metric", required=True, help="A column of runs.csv, such as delivery_ratio."
)


def choose_scale(
    traffic: str | None, sign_routing: str | None, relays: float | None, neighbours: float | None
) -> listings.Scale:
    if traffic and sign_routing:
        raise UserError("broadcasts ask for no routes; give either --traffic or --sign-routing")
    if relays is not None and not sign_routing:
        raise UserError(
            "--relays needs --sign-routing; without that, the route length is the answer"
        )
    if neighbours and sign_routing != "every-hop":
        raise UserError("--neighbours needs --sign-routing every-hop")
    if sign_routing:
        first_hand = (neighbours or 8) if sign_routing == "every-hop" else None
        return listings.make_discovery_scale(3 if relays is None else relays, first_hand)
    return (
        listings.Scale("receivers", "receivers", break_even_receivers)
        if traffic
        else listings.Scale()
    )


@click.command("break-even")
@click.option("--device", default="zaurus", show_default=True, help="A built-in table or a file.")
@click.option("--pair", metavar="A,B", help="Two schemes.  [default: those of like strength]")
@click.option("--sign-every", type=Ratios(), default="1", help="l for both, or for each of --pair.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON; without --pair, for every pair.")
@click.option("--traffic", type=click.Choice(BROADCASTS), help="For broadcasts instead of routes.")
@click.option(
    "--sign-routing", type=click.Choice(["origin", "every-hop"]), help="For a route discovery."
)
@click.option("--relays", type=Number(0, 1000), help="On the route that it finds.  [default: 3]")
@click.option(
    "--neighbours", type=Number(1, 10000), help="Of the asker, for every-hop.  [default: 8]"
)
def break_even(
    device: str, pair: str | None, sign_every: tuple[int, ...], as_json: bool, **kind: Any
) -> None:
    """Find the route length at which two schemes cost the same (Eq. 3), or the size of a flood."""
    scale = choose_scale(**kind)
    if scale.key != "relays" and sign_every != (1,):
        raise UserError("--sign-every is for data packets; each broadcast and request is signed")
    if len(sign_every) > (2 if pair else 1):
        raise UserError("--sign-every takes one l, or with --pair one for each scheme")
    ratios = (sign_every[0], sign_every[-1])
    name, rows = costs.read_table(device)
    if pair is None:
        shortlist = make_shortlist(costs.signature_costs(rows), every_pair=as_json)
    elif pair.count(",") == 1:
        a, b = pair.split(",")
        shortlist = Shortlist([(costs.find_cost(rows, a), costs.find_cost(rows, b))], {})
    else:
        raise UserError(f"--pair takes two schemes, as in ecdsa-163,rsa-1024, not '{pair}'")
    if not (shortlist.pairs or shortlist.left_out):
        raise UserError(
            f"the table {name} has fewer than two schemes with both sign_ms and verify_ms"
        )
    click.echo(
        json.dumps(listings.break_even_json(name, shortlist, ratios, scale), indent=2)
        if as_json
        else listings.break_even_text(shortlist, ratios, scale)
    )


@click.command()
@folder_argument
@metric_option
@click.argument("a")
@click.argument("b")
@json_option
def compare(folder: Path, metric: str, a: str, b: str, as_json: bool) -> Reply:
    """Give A minus B, paired by run number, with its 95% interval.

    A and B are settings, such as scp, scheme=rsa-1024 or protocol=none,radius=100.
    """
    from adhoc_charging.results import compare as comparing
    from adhoc_charging.results.intervals import or_null
    from adhoc_charging.results.runs import require_runs

    found = comparing.compare(require_runs(folder), metric, a, b)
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
    document = {"metric": metric, "a": a, "b": b, "differences": entries}
    return Reply(as_json, lambda: document, lambda: align(rows))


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
        f"\nSweep these settings with --runs {max(filter(None, needs))}. A small pilot gives "
        "only a rough number."
    )


COMMANDS = [break_even, compare, runs_needed]
