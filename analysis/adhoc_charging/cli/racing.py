# SPDX-License-Identifier: GPL-2.0-only
"""Starting a race from the command line, for recommend, prices and study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adhoc_charging.cli.replies import spell_command
from adhoc_charging.errors import UserError
from adhoc_charging.questions.question import Question
from adhoc_charging.sweeping.grid import Grid
from adhoc_charging.sweeping.runner import Means, count_cores
from adhoc_charging.toolchain import programs

if TYPE_CHECKING:
    from adhoc_charging.decide.race import Outcome

FAST_ROUTINGS = {"static", "source", "shortest"}
OF_THE_SLOW_MODELS = ("wifi", "yans", "aodv")


class MaySimulate(click.Command):
    """With --simulate it is another command, whose options are the scenario's and take lists."""

    def __init__(self, name: str, simulating: click.Command, **settings: Any) -> None:
        super().__init__(name, **settings)
        self._simulating = simulating

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        make = self._simulating.make_context if "--simulate" in args else super().make_context
        return make(info_name, args, parent, **extra)


def guess_scenario(words: Sequence[str]) -> str:
    return "line" if any(word.partition("=")[0] == "--relays" for word in words) else "manet"


def choose_models(scenario: str, grid: Grid) -> Grid:
    """The fast ones, as far as the grid names no other radio or routing, nor their attributes."""
    is_slow = any(word in name.lower() for name in grid for word in OF_THE_SLOW_MODELS)
    if (
        is_slow
        or set(grid.get("radio", [])) & {"wifi"}
        or set(grid.get("routing", [])) - FAST_ROUTINGS
    ):
        return grid
    asks_for_routes = scenario != "line" or set(grid.get("sign-routing", [])) - {"none"}
    return {"radio": ["disk"], **({"routing": ["source"]} if asks_for_routes else {}), **grid}


def list_protocols(grid: Grid) -> list[str]:
    is_broadcast = set(grid.get("traffic", ["udp"])) <= set(programs.BROADCASTS)
    if not is_broadcast and set(grid.get("traffic", [])) & set(programs.BROADCASTS):
        raise UserError("broadcasts are never charged, so race them apart from other --traffic")
    signs_anyway = is_broadcast or "none" not in grid.get("sign-routing", ["none"])
    named = grid.get("protocol", ["none" if is_broadcast else "scp"])
    if protocols := [name for name in dict.fromkeys(named) if name != "none" or signs_anyway]:
        return protocols
    raise UserError(
        "a race needs charging, or something else to sign; give --protocol scp or sprite, "
        "--sign-routing origin, or --traffic beacon or flood"
    )


def run_race(
    scenario: str,
    grid: Grid,
    question: Question,
    out: Path,
    how: dict[str, Any],
    further_strengths: Sequence[int] | None = None,
) -> "Outcome | None":
    """The question is put for each protocol. None after a dry run.

    A study names the further strengths that it asks about. It settles every level of security
    anyway, and sets Sprite beside SCP.
    """
    from adhoc_charging.decide.race import Programme, Race
    from adhoc_charging.decide.tracks import plan_tracks

    protocols = list_protocols(grid)
    # A race has unsigned runs anyway.
    schemes = tuple(name for name in grid.get("scheme", []) if name != "none") or None
    options = {name: values for name, values in grid.items() if name not in ("protocol", "scheme")}
    means = Means(how["jobs"] or count_cores(), how["timeout"], how["scheduler"])
    fields = [
        plan_tracks(
            scenario, options, replace(question, protocol=protocol, schemes=schemes), means.jobs
        )
        for protocol in protocols
    ]
    if how["dry_run"]:
        for track in (track for field in fields for track in field):
            names = ", ".join(f"{scheme} with {level.name}" for scheme, level in track.settings)
            click.echo(f"{track.network.title}, {track.question.protocol}: may run {names}")
        return None
    is_study = further_strengths is not None
    compares = is_study and protocols == ["scp"] and not grid.keys() & {"protocol", "cheat"}
    programme = Programme(fields, further_strengths or (), is_study, "sprite" if compares else None)
    return Race(programme, out, means, how["max_runs"]).run(spell_command())
