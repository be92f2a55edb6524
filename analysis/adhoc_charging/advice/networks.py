# SPDX-License-Identifier: GPL-2.0-only
"""From a folder's runs or a route length, and a question, to the advice for each network."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from adhoc_charging.advice.broadcast_model import BroadcastModel, measure_spread
from adhoc_charging.advice.candidates import NOT_MEASURED, Key, assess
from adhoc_charging.advice.model import SENSE_FACTOR, Discovery, Model
from adhoc_charging.advice.needs import Needs, Question, Rules, make_needs, make_rules
from adhoc_charging.advice.policies import EVERY, Level
from adhoc_charging.advice.recommend import Recommendation, recommend
from adhoc_charging.advice.samples import Sample, by_run, take_sample
from adhoc_charging.costs import Cost, read_table, signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.results.fleet import Device, blend_tables, name_devices
from adhoc_charging.results.intervals import Values
from adhoc_charging.results.measures import ACCOUNTS, ratio
from adhoc_charging.results.paired_options import split_pair
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import (
    Setup,
    find_route_shares,
    is_signed,
    label_size,
    select_route_runs,
    split_setups,
)
from adhoc_charging.sweeping.plan import file_name
from adhoc_charging.toolchain.programs import BROADCASTS, Json

TRAFFIC_SETTINGS = ("traffic", "rate", "packet_size", "link_rate", "mtu", "exempt_acks")
POLICY_SETTINGS = ("bundle_timeout", "k_time_bytes")
NO_ENERGY = (
    "the energy of signatures is unknown; give --cpu-power-mw, or sign_mj and verify_mj in the "
    "cost table"
)


@dataclass(frozen=True)
class Network:
    """Runs that differ only in scheme, l, policy and number, with the unsigned ones."""

    name: str
    """What sets it apart from the others, besides its size."""
    axis: str
    size: float
    config: Json
    devices: tuple[Device, ...]
    runs: pd.DataFrame

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [label_size(self.axis, self.size), self.name]))

    @property
    def signed(self) -> pd.DataFrame:
        """With a policy for each run, which early results and uncharged ones do not name."""
        runs = self.runs[is_signed(self.runs)]
        return runs.assign(signing=runs["signing"].fillna(EVERY) if "signing" in runs else EVERY)

    @property
    def near_flows(self) -> float:
        """How many flows share a node's channel."""
        config = self.config
        sides = split_pair("area", config.get("area")) or (config.get("side"),) * 2
        values: list[Any] = [*sides, config.get("radius"), config.get("flows")]
        if not all(isinstance(value, int | float) for value in values):
            return 1
        width, depth, radius, flows = values
        reach = SENSE_FACTOR * radius
        # A strip that is narrower than the reach cuts off most of the circle.
        share = min(1, math.pi * reach**2 / (width * depth), 2 * reach / max(width, depth))
        return float(flows * share)


@dataclass(frozen=True)
class Advice:
    title: str
    device: str
    question: Question
    model: Model
    recommendation: Recommendation
    network: Network | None = None
    uses_runs: bool = False
    """Whether the charged runs are of the device and traffic in question."""
    other_choices: tuple[tuple[str, str], ...] = ()
    """The folder's other protocols under which another candidate wins, with its name."""

    @property
    def basis(self) -> str:
        return "simulated" if self.recommendation.is_firm else "analytic"


def select_costs(name: str, table: Sequence[Json], question: Question) -> list[Cost]:
    costs = signature_costs(table)
    if not costs:
        raise UserError(f"the table {name} has no scheme with both sign_ms and verify_ms")
    return [cost for cost in costs if cost.scheme in question.get("schemes", [cost.scheme])]


def decide(
    costs: Sequence[Cost], model: Model, samples: dict[Key, Sample], ceiling: Values | None = None
) -> Recommendation:
    own = [Level(sign_every, model.rules.signing) for sign_every in model.needs.sign_every]
    candidates = [
        assess(cost, level, model, samples.get((cost.scheme, *level)))
        for level in dict.fromkeys([*own, *model.needs.further])
        for cost in costs
    ]
    return recommend(candidates, model.needs, ceiling)


def require_figures(answers: Sequence[Advice]) -> None:
    """Refuse to minimize energy if no candidate of any network has it."""
    results = [advice.recommendation for advice in answers]
    kinds = {c.exclusion.kind for result in results for c in result.excluded if c.exclusion}
    if (
        NOT_MEASURED in kinds
        and not any(r.choice for r in results)
        and results[0].needs.minimize == "energy"
    ):
        raise UserError(NO_ENERGY)


def advise_for_length(relays: float, device: str, question: Question) -> Advice:
    name, table = read_table(device)
    needs, shares = make_needs(question, {}), pd.DataFrame({relays: [1.0]})
    model = Model(table, shares, needs, make_rules(question, {}), question.get("flows", 1))
    result = decide(select_costs(name, table, question), model, {})
    return Advice(f"Routes of {relays:g} relays", name, question, model, result)


def add_levels(question: Question, signed: pd.DataFrame, signing: str) -> Question:
    """Unless the question says otherwise, the l and policies that were simulated are the field."""
    levels = {
        Level(int(every), name)
        for every, name in zip(signed.get("sign_every", []), signed["signing"], strict=False)
    }
    own = {level.sign_every for level in levels if level.signing == signing}
    others = {level for level in levels if level.signing != signing and "signing" not in question}
    if "sign_every" in question:
        others = {level for level in others if level.sign_every in question["sign_every"]}
    further = others | {Level(*level) for level in question.get("further", ())}
    return {**({"sign_every": own} if own - {1} else {}), **question, "further": sorted(further)}


def measure_discovery(signed: pd.DataFrame) -> Discovery:
    """Of the scheme under which routing had least to do, since a slow one causes more requests."""
    if "route_signs" not in signed:
        return Discovery()
    nodes = signed[ACCOUNTS].map(lambda accounts: len(accounts.balances))
    timed = signed.assign(seconds=nodes * signed.get("duration", math.inf))
    sums = timed.groupby("scheme")[["route_signs", "route_verifies", "delivered", "seconds"]].sum()
    found = [
        Discovery(signs / packets, verifications / packets, packets / seconds)
        for signs, verifications, packets, seconds in sums.to_numpy().tolist()
        if packets
    ]
    return min(found, key=lambda one: one.signs + one.verifications, default=Discovery())


def make_model(network: Network, devices: tuple[Device, ...], needs: Needs, rules: Rules) -> Model:
    runs, mixed = network.runs, devices if len(devices) > 1 else ()
    shared = blend_tables(devices), find_route_shares(runs), needs, rules
    if needs.traffic in BROADCASTS:
        spread = measure_spread(select_route_runs(runs), network.config)
        return BroadcastModel(*shared, devices=mixed, spread=spread)
    return Model(*shared, network.near_flows, mixed, measure_discovery(network.signed))


def advise(network: Network, question: Question, device: str | None = None) -> Advice:
    """What was simulated counts only for the same device, traffic and rules."""
    runs, signed, devices = network.runs, network.signed, network.devices
    config = network.config | {
        name: signed[name].dropna().iloc[0]
        for name in POLICY_SETTINGS
        if name in signed and signed[name].notna().any()
    }
    if question.get("signing") in set(signed["signing"]):
        config["signing"] = question["signing"]
    if config.get("traffic") in BROADCASTS and "traffic" in question:
        raise UserError(f"runs of {config['traffic']}s have no routes for --traffic to use")
    if config.get("traffic") in BROADCASTS and question.get("joins_per_hour"):
        raise UserError("broadcasts carry no certificates, so --joins-per-hour does not apply")
    if device:
        devices = (Device(*read_table(device), 1),)
    # A file may have changed since the sweep, and is then another device.
    is_same_device = [(file_name(d.name), d.table) for d in devices] == [
        (file_name(d.name), d.table) for d in network.devices
    ]
    has_own_routes = not is_signed(select_route_runs(runs)).any()
    if not (is_same_device or has_own_routes):
        is_charged = (
            config.get("protocol") != "none" and config.get("sign_routing", "none") == "none"
        )
        raise UserError(
            "pricing for another device needs uncharged runs without selfish nodes, as the "
            f"signatures of {config['device']} have shaped the others' routes; add none to the "
            f"sweep's {'--protocol' if is_charged else '--scheme, under --protocol none'}"
        )
    rules = make_rules(question, config)
    needs = make_needs(add_levels(question, signed, config.get("signing", EVERY)), config)
    simulated = make_needs({}, config)
    is_same_traffic = all(
        getattr(needs, key) == getattr(simulated, key) for key in TRAFFIC_SETTINGS
    )
    if needs.traffic == "voip":  # The runs have counted late packets by their own budget.
        is_same_traffic &= needs.delay_budget_ms == simulated.delay_budget_ms
    uses_runs = is_same_device and is_same_traffic and rules == make_rules({}, config)

    last = int(runs["run"].max())
    unsigned = runs[~is_signed(runs)]
    samples = {
        (str(scheme), int(group["sign_every"].iloc[0]), str(signing)): take_sample(
            group, unsigned, last
        )
        for (scheme, _, signing), group in (
            signed.groupby(["scheme", "sign_every", "signing"]) if uses_runs and len(signed) else ()
        )
    }
    ceiling = by_run(unsigned, "useful_ratio", last) if has_own_routes and is_same_traffic else None
    model, name = make_model(network, devices, needs, rules), name_devices(devices)
    costs = select_costs(name, model.table, question)
    result = decide([] if model.shares.empty else costs, model, samples, ceiling)
    return Advice(network.title, name, question, model, result, network, uses_runs)


def read_config(runs: pd.DataFrame, settings: Sequence[str]) -> Json:
    """The settings of a signed run, or else of an unsigned one, as Python's own values."""
    signed = runs[is_signed(runs)]
    if "signing" in signed and (signed["signing"] == EVERY).any():
        signed = signed[signed["signing"] == EVERY]
    row = (signed if len(signed) else runs).iloc[:1][list(settings)].dropna(axis=1)
    config: dict[Any, Any] = row.to_dict("records")[0]
    if not len(signed) and config.get("sign_routing", "none") == "none":
        del config["protocol"]
    if "packet_size" not in config and runs["sent"].sum():  # Of a user's program.
        config["packet_size"] = ratio(runs["sent_bytes"].sum(), runs["sent"].sum())
    return config


def find_networks(setup: Setup, size: float) -> dict[str, Network]:
    """One for each protocol, that which has charged the most runs first."""
    runs = setup.at(size)
    has_scheme = is_signed(runs)
    counts = runs[has_scheme]["protocol"].value_counts().to_dict()
    networks, devices = {}, setup.find_devices(size)
    for protocol in sorted(map(str, counts), key=lambda p: (p == "none", -counts[p], p)) or [
        "none"
    ]:
        part = runs[(runs["protocol"] == protocol) | ~has_scheme]
        config = read_config(part, setup.settings)
        networks[protocol] = Network(setup.name, setup.axis, size, config, devices, part)
    return networks


def advise_for_size(
    setup: Setup, size: float, question: Question, device: str | None = None
) -> Advice:
    """Protocols are never averaged: one is decided, and the others are heard if they disagree."""
    networks = find_networks(setup, size)
    if (protocol := question.get("protocol")) in networks:
        return advise(networks[protocol], question, device)
    first, *others = (advise(network, question, device) for network in networks.values())
    names = {
        advice.model.rules.protocol: choice.name
        for advice in (first, *others)
        if (choice := advice.recommendation.choice)
    }
    chosen = names.get(first.model.rules.protocol)
    return replace(first, other_choices=tuple(item for item in names.items() if item[1] != chosen))


def advise_for_folder(
    runs: Runs, question: Question, device: str | None = None
) -> Iterator[Advice]:
    setups = split_setups(runs, by_sign_every=False)
    if question.get("protocol") == "none":
        setups = [s for s in setups if s.is_broadcast or s.get("sign_routing", "none") != "none"]
        if not setups:
            raise UserError("without charging these networks sign nothing; leave --protocol out")
    for setup in setups:
        yield from (advise_for_size(setup, size, question, device) for size in setup.sizes)
