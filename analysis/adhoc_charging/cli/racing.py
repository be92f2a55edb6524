# SPDX-License-Identifier: GPL-2.0-only
"""Starting a race from the command line, for recommend and study."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adhoc_charging.advice.needs import Question
from adhoc_charging.advice.policies import Level
from adhoc_charging.errors import UserError
from adhoc_charging.sweeping.grid import Grid
from adhoc_charging.sweeping.runner import Means, count_cores
from adhoc_charging.toolchain import programs

if TYPE_CHECKING:
    from adhoc_charging.advice.race import Outcome


def run_race(
    scenario: str, grid: Grid, questions: Sequence[Question], out: Path, how: dict[str, Any]
) -> "Outcome | None":
    """Each question is put for each protocol. None after a dry run."""
    from adhoc_charging.advice.race import Race
    from adhoc_charging.advice.tracks import plan_tracks

    options = dict(grid)
    is_broadcast = set(options.get("traffic", ["udp"])) <= set(programs.BROADCASTS)
    if not is_broadcast and set(options.get("traffic", [])) & set(programs.BROADCASTS):
        raise UserError("broadcasts are never charged, so race them apart from other --traffic")
    if schemes := [name for name in options.get("scheme", []) if name != "none"]:
        options["scheme"] = schemes  # A race has unsigned runs anyway.
    signs_anyway = is_broadcast or "none" not in options.get("sign-routing", ["none"])
    named = options.pop("protocol", ["none" if is_broadcast else "scp"])
    protocols = [name for name in dict.fromkeys(named) if name != "none" or signs_anyway]
    if not protocols:
        raise UserError(
            "a race needs charging, or something else to sign; give --protocol scp or sprite, "
            "--sign-routing origin, or --traffic beacon or flood"
        )
    given = {
        key: options.pop(option)
        for key, option in (("schemes", "scheme"), ("policies", "signing"))
        if option in options
    }
    means = Means(how["jobs"] or count_cores(), how["timeout"], how["scheduler"])
    fields = []
    for question in questions:
        for protocol in protocols:
            asked = {
                **given,
                **question,
                "protocol": protocol,
            }
            fields.append(plan_tracks(scenario, options, asked, means.jobs))
    if not how["dry_run"]:
        return Race(fields, out, means, how["max_runs"]).run(programs.as_typed(sys.argv[1:]))
    for track in (track for field in fields for track in field):
        names = ", ".join(
            f"{scheme} with {Level(every, signing).name}"
            for scheme, every, signing in track.candidates
        )
        click.echo(f"{track.network.title}, {track.grid['protocol'][0]}: may run {names}")
    return None
