# SPDX-License-Identifier: GPL-2.0-only
"""The networks of a race, each with the settings of all that may run in it, checked beforehand."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from adhoc_charging.advice.candidates import Key, check_table
from adhoc_charging.advice.needs import Question, make_needs
from adhoc_charging.advice.networks import NO_ENERGY, Network, select_costs
from adhoc_charging.advice.policies import EVERY, FALLBACKS, POLICY_SIGN_EVERY, Level
from adhoc_charging.costs import find_cost
from adhoc_charging.errors import UserError
from adhoc_charging.results.fleet import blend_tables, count_devices, list_devices, name_devices
from adhoc_charging.results.setups import MAX_SETUPS
from adhoc_charging.sweeping.grid import Grid, combine
from adhoc_charging.sweeping.plan import Setting, plan_settings
from adhoc_charging.toolchain.programs import Json
from adhoc_charging.toolchain.schema import read_schema


@dataclass(frozen=True)
class Track:
    scenario: str
    grid: Grid
    """With one value of each option, and no scheme, l or policy."""
    question: Question
    network: Network
    """Without runs."""
    uncharged: Setting | None
    candidates: dict[Key, Setting]

    @property
    def settings(self) -> list[Setting]:
        return [*filter(None, [self.uncharged]), *self.candidates.values()]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(setting.key for setting in self.settings)


def choose_levels(question: Question, policies: Sequence[str], config: Json) -> Question:
    """Add the policies that were named, or else those to fall back on, and the l for each."""
    needs = make_needs(question, config)
    if question["protocol"] == "none":
        if policies or "sign_every" in question:
            raise UserError("--sign-every and --signing are for charged packets; add a --protocol")
        return {**question, "sign_every": needs.sign_every}
    if not policies:
        falls_back = (
            "sign_every" not in question
            and needs.sign_every != (1,)
            and question["protocol"] in ("scp", "sprite")
            and config["cpu_queue"] >= POLICY_SIGN_EVERY  # A bundle enters the queue at once.
        )
        return {**question, "sign_every": needs.sign_every, "further": FALLBACKS * falls_back}
    names = {*policies, *[EVERY] * ("sign_every" not in question)}
    own, *others = sorted(names, key=lambda name: Level(1, name).order)
    ratios = question.get("sign_every", (POLICY_SIGN_EVERY,))
    return {
        **question,
        **({} if own == EVERY else {"signing": own}),
        "sign_every": needs.sign_every if own in policies else (1,),
        "further": tuple(Level(every, name) for name in others for every in ratios if every > 1),
    }


def plan_candidates(
    scenario: str, grid: Grid, question: Question, schemes: Sequence[str], jobs: int
) -> dict[Key, Setting]:
    own = [Level(every, question.get("signing", EVERY)) for every in question["sign_every"]]
    candidates = {}
    for level in [*own, *question.get("further", ())]:
        options = {**grid, "scheme": schemes, **spell_level(level, question["protocol"])}
        for setting in plan_settings(scenario, options, 1, jobs, warn=False):
            config = setting.description["config"]
            candidates[config["scheme"], level.sign_every, level.signing] = setting
    return candidates


def spell_level(level: Level, protocol: str) -> Grid:
    """Without charging, a scenario refuses these options or ignores them."""
    options = {"sign-every": [str(level.sign_every)], "signing": [level.signing]}
    return {} if protocol == "none" else options


def plan_track(scenario: str, grid: Grid, name: str, question: Question, jobs: int) -> Track:
    charging = read_schema(scenario).only_with_charging
    plain = {
        option: values for option, values in grid.items() if option not in {*charging, "cheat"}
    }
    unsigned_grid = {**plain, "protocol": ["none"], "scheme": ["none"]}
    (unsigned,) = plan_settings(scenario, unsigned_grid, 1, jobs, warn=False)
    devices = list_devices(count_devices(unsigned.description), unsigned.description["cost_tables"])
    device, table = name_devices(devices), blend_tables(devices)
    if "schemes" in question:
        question = {
            **question,
            "schemes": [find_cost(table, s).scheme for s in question["schemes"]],
        }
    costs = select_costs(device, table, question)
    usable = [cost for cost in costs if cost.signature_bytes]
    if unsized := ", ".join(cost.scheme for cost in costs if cost not in usable):
        cause = f"{device} does not give signature_bytes for {unsized}"
        if "schemes" in question or not usable:
            raise UserError(f"{cause}, which a simulation needs")
        print(f"warning: {cause}, so the race leaves that out", file=sys.stderr)
        question = {**question, "schemes": [cost.scheme for cost in usable]}

    policies = question.get("policies", [])
    question = {"protocol": "scp"} | {k: v for k, v in question.items() if k != "policies"}
    grid = {**grid, "protocol": [question["protocol"]]}
    (first,) = plan_settings(scenario, {**grid, "scheme": [usable[0].scheme]}, 1, jobs)
    config = {key: value for key, value in first.description["config"].items() if value is not None}
    if policies and question["protocol"] != "none":  # By the names that results give them.
        named = {**grid, "scheme": [usable[0].scheme], "signing": policies}
        settings = plan_settings(scenario, named, 1, jobs, warn=False)
        policies = [setting.description["config"]["signing"] for setting in settings]
    question = choose_levels(question, policies, config)
    config |= {"signing": question["signing"]} if "signing" in question else {}
    needs = make_needs(question, config)
    entrants = [cost.scheme for cost in usable if not check_table(cost, needs)]
    if not entrants:
        flaws = "; ".join(
            f"{c.scheme}: {flaw.detail}" for c in usable if (flaw := check_table(c, needs))
        )
        raise UserError(f"no scheme may enter the race ({flaws})")
    has_energy = any("sign_mj" in row and row["scheme"] in entrants for row in table)
    if needs.minimize == "energy" and not (has_energy or config["cpu_power_mw"]):
        raise UserError(NO_ENERGY)
    candidates = plan_candidates(scenario, grid, question, entrants, jobs)

    # Most cheats have no meaning without signatures.
    uncharged = unsigned if config["cheat"] == "none" else None
    axis = "relays" if scenario == "line" else "radius"
    network = Network(name, axis, config[axis], config, devices, pd.DataFrame())
    return Track(scenario, grid, question, network, uncharged, candidates)


def plan_tracks(scenario: str, grid: Grid, question: Question, jobs: int) -> list[Track]:
    """A network for each combination of the grid's values."""
    points = combine(grid, 1, read_schema(scenario))
    if len(points) > MAX_SETUPS:
        raise UserError(f"{len(points):,} networks exceed the limit of {MAX_SETUPS} in one race")
    named = [
        option for option in grid if len(grid[option]) > 1 and option not in ("radius", "relays")
    ]
    tracks: dict[frozenset[str], Track] = {}
    for arguments in points:
        values = dict(argument[2:].split("=", 1) for argument in arguments)
        name = ", ".join(f"{option.replace('-', '_')} {values[option]}" for option in named)
        point = {option: [value] for option, value in values.items()}
        track = plan_track(scenario, point, name, question, jobs)
        if tracks.setdefault(track.keys, track) is not track:
            print(
                f"warning: {track.network.title} has the settings of another network",
                file=sys.stderr,
            )
    return list(tracks.values())
