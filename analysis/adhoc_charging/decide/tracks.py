# SPDX-License-Identifier: GPL-2.0-only
"""The networks of a race, each with the settings under which its candidates run."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd

from adhoc_charging.costs import find_cost
from adhoc_charging.decide.verdict import Verdict, decide
from adhoc_charging.errors import UserError
from adhoc_charging.questions.candidates import Key, complete, list_candidates, list_levels
from adhoc_charging.questions.hybrids import add_hybrids
from adhoc_charging.questions.networks import Network
from adhoc_charging.questions.policies import EVERY, POLICY_SIGN_EVERY, Level
from adhoc_charging.questions.question import NO_ENERGY, Question
from adhoc_charging.results.fleet import (
    count_devices,
    list_costs,
    list_devices,
    name_devices,
    price_hybrids,
)
from adhoc_charging.results.runs import KEY, Runs
from adhoc_charging.results.setups import MAX_SETUPS, ONE_NETWORK
from adhoc_charging.sweeping.grid import Grid, combine
from adhoc_charging.sweeping.plan import Setting, plan_settings
from adhoc_charging.toolchain.schema import read_schema


@dataclass(frozen=True, eq=False)
class Track:
    scenario: str
    grid: Grid
    """With one value of each option, and no scheme, l or policy."""
    network: Network
    """Without runs."""
    question: Question
    unsigned: Setting | None
    jobs: int
    settings: dict[Key, Setting] = field(default_factory=dict)
    """Of the candidates that have been asked for so far."""

    @property
    def keys(self) -> set[str]:
        return {setting.key for setting in [*self.settings.values(), self.unsigned] if setting}

    def plan(self, keys: Iterable[Key], runs: int = 1, **changes: str) -> list[Setting]:
        grid = {**self.grid, **{option: [value] for option, value in changes.items()}}
        by_level: dict[Level, list[str]] = {}
        for scheme, level in keys:
            by_level.setdefault(level, []).append(scheme)
        settings = []
        for level, schemes in by_level.items():
            of_level = {"sign-every": [str(level.sign_every)], "signing": [level.signing]}
            options = {
                **grid,
                "scheme": schemes,
                **(of_level if grid["protocol"] != ["none"] else {}),
            }
            settings += plan_settings(self.scenario, options, runs, self.jobs, warn=False)
        return settings

    def admit(self, keys: Iterable[Key]) -> bool:
        """Return whether any was new."""
        sized = {cost.scheme for cost in self.network.costs if cost.signature_bytes}
        new = [key for key in set(keys) - self.settings.keys() if key[0] in sized]
        new.sort(key=lambda key: key[::-1])
        if "scheme" not in self.network.config:  # Nothing is signed, so all would run alike.
            new = new[: 0 if self.settings else 1]
        self.settings.update(zip(new, self.plan(new), strict=True))
        return bool(new)

    def admit_stored(self, runs: Runs) -> None:
        """So that the race hears the values of l and the policies that the folder's report will."""
        if runs.names and self.network.conditions.signs_data and not self.question.names_levels:
            schemes = {scheme for scheme, _ in self.settings}
            for scheme, level in replace(self.network, runs=runs.frame).signed:
                with suppress(UserError):  # It is another network's, and cannot run in this one.
                    self.admit([(scheme, level)] * (scheme in schemes))

    def select(self, runs: Runs) -> pd.DataFrame:
        return runs.frame[runs.frame[KEY].isin(self.keys)] if runs.names else self.network.runs

    def consult(self, runs: Runs, questions: Sequence[Question]) -> list[Verdict]:
        """A candidate's stored runs are found once it has been admitted."""
        while True:
            network = replace(self.network, runs=self.select(runs))
            verdicts = [decide(network, question) for question in questions]
            if not self.admit(e.key for verdict in verdicts for e in verdict.not_run):
                return verdicts


def name_levels(question: Question, policies: Sequence[str]) -> Question:
    """Named policies run at the named values of l, or else at 10 against signing every packet."""
    if not (policies or question.sign_every):
        return question
    if question.protocol == "none":
        raise UserError("--sign-every and --signing are for charged packets; add a --protocol")
    names = {*policies, *[EVERY] * (not (policies and question.sign_every))}
    own, *others = sorted(names, key=lambda name: Level(1, name).order)
    ratios = question.sign_every or (POLICY_SIGN_EVERY,)
    ratios = tuple(every for every in ratios if every > 1) or ratios
    further = tuple(Level(every, name) for name in others for every in ratios)
    return replace(question, signing=own, sign_every=question.sign_every or (1,), further=further)


def check_field(question: Question, network: Network) -> None:
    """Refuse a race that no scheme can enter."""
    field = list_candidates(complete(question, network), network, list_levels(question, network))
    if not (entrants := {c.cost for c in field if not c.flaw}):
        flaws = {f"{c.cost.scheme}: {c.flaw.detail}": None for c in field if c.flaw}
        raise UserError(f"no scheme may enter the race ({'; '.join(flaws)})")
    unsized = sorted(cost.scheme for cost in entrants if not cost.signature_bytes)
    if unsized and (question.schemes or len(unsized) == len(entrants)):
        raise UserError(
            f"{network.device} does not give signature_bytes for {', '.join(unsized)}, which a "
            "simulation needs"
        )
    schemes = {cost.scheme for cost in entrants}
    has_energy = any(
        "sign_mj" in row and row["scheme"] in schemes for row in network.devices[0].table
    )
    if question.minimize == "energy" and not (has_energy or network.conditions.cpu_power_mw):
        raise UserError(NO_ENERGY)


def plan_track(scenario: str, grid: Grid, name: str, question: Question, jobs: int) -> Track:
    """The grid's `signing` has the policies that were named."""
    policies, grid = grid.get("signing", []), {k: v for k, v in grid.items() if k != "signing"}
    useless = {*read_schema(scenario).only_with_charging, "cheat"}
    plain = {option: values for option, values in grid.items() if option not in useless}
    plain |= {"protocol": ["none"], "scheme": ["none"]}
    (unsigned,) = plan_settings(scenario, plain, 1, jobs, warn=False)
    devices = list_devices(count_devices(unsigned.description), unsigned.description["cost_tables"])
    if question.schemes:
        schemes = [
            find_cost(device.table, s).scheme for s in question.schemes for device in devices
        ]
        question = replace(question, schemes=tuple(dict.fromkeys(schemes)))
    question = add_hybrids(question, list_costs(devices))
    by_size = sorted(list_costs(devices), key=lambda cost: cost.signature_bytes or 0)
    if not (sized := [cost.scheme for cost in by_size if cost.signature_bytes]):
        raise UserError(
            f"no scheme of {name_devices(devices)} has the sign_ms, verify_ms and signature_bytes "
            "that a simulation needs"
        )

    grid = {**grid, "protocol": [question.protocol or "scp"]}
    (first,) = plan_settings(scenario, {**grid, "scheme": sized[:1]}, 1, jobs)
    config = {key: value for key, value in first.description["config"].items() if value is not None}
    devices = list_devices(
        count_devices(first.description), first.description["cost_tables"], config["cpu_scale"]
    )
    devices = price_hybrids(devices, question.schemes or ())
    if policies and question.protocol != "none":  # By the names that results give them.
        named = {**grid, "scheme": sized[:1], "signing": policies}
        settings = plan_settings(scenario, named, 1, jobs, warn=False)
        policies = [setting.description["config"]["signing"] for setting in settings]
    axis = "relays" if scenario == "line" else "radius"
    axis = axis if axis in config else ONE_NETWORK
    network = Network(name, axis, config.get(axis, 1), config, devices)
    question = name_levels(question, policies)
    check_field(question, network)
    # Most cheats have no meaning without signatures.
    track = Track(
        scenario, grid, network, question, unsigned if config["cheat"] == "none" else None, jobs
    )
    track.admit(e.key for e in decide(network, question).not_run)
    return track


def plan_tracks(scenario: str, grid: Grid, question: Question, jobs: int) -> list[Track]:
    """A network for each combination of the grid's values, its signing policies apart."""
    shared = {option: values for option, values in grid.items() if option == "signing"}
    grid = {option: values for option, values in grid.items() if option not in shared}
    points = combine(grid, 1, read_schema(scenario))
    if len(points) > MAX_SETUPS:
        raise UserError(f"{len(points):,} networks exceed the limit of {MAX_SETUPS} in one race")
    named = [name for name in grid if len(grid[name]) > 1 and name not in ("radius", "relays")]
    tracks: dict[frozenset[str], Track] = {}
    for arguments in points:
        values = dict(argument[2:].split("=", 1) for argument in arguments)
        name = ", ".join(f"{option.replace('-', '_')} {values[option]}" for option in named)
        point = shared | {option: [value] for option, value in values.items()}
        track = plan_track(scenario, point, name, question, jobs)
        if tracks.setdefault(frozenset(track.keys), track) is not track:
            message = f"warning: {track.network.title} has the settings of another network"
            print(message, file=sys.stderr)
    return list(tracks.values())
