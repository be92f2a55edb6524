# SPDX-License-Identifier: GPL-2.0-only
"""The networks that a question is about: those of a folder, or one that is only supposed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from adhoc_charging.costs import Cost, read_table
from adhoc_charging.errors import UserError
from adhoc_charging.questions.conditions import Conditions, read_conditions
from adhoc_charging.questions.policies import EVERY, Level
from adhoc_charging.results.fleet import (
    Device,
    list_costs,
    list_devices,
    name_devices,
    price_hybrids,
    scale_times,
)
from adhoc_charging.results.measures import ratio
from adhoc_charging.results.setups import (
    ONE_NETWORK,
    Setup,
    is_signed,
    label_size,
    select_route_runs,
)
from adhoc_charging.schemes import add_hybrids
from adhoc_charging.sweeping.plan import file_name
from adhoc_charging.toolchain.programs import BROADCASTS, Json

POLICY_SETTINGS = ("bundle_timeout", "k_time_bytes")
OF_THE_TRAFFIC = ("rate", "packet_size", "delay_budget")
STEADY_ROUTINGS = ("static", "source", "shortest")


@dataclass(frozen=True, eq=False)
class Network:
    """Runs that differ only in scheme, l, policy and number, with the unsigned ones."""

    name: str
    """What sets it apart from the others, besides its size."""
    axis: str
    size: float
    config: Json
    devices: tuple[Device, ...]
    runs: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["protocol", "run"]))
    is_supposed: bool = False
    """Whether it was not simulated as it is, so that any runs only lend their routes."""
    siblings: tuple["Network", ...] = ()
    """The same network under the folder's other protocols."""

    @property
    def title(self) -> str:
        if self.is_supposed and self.runs.empty:
            return f"Routes of {self.size:g} relays"
        if self.axis == ONE_NETWORK and self.name:
            return self.name
        return ", ".join(filter(None, [label_size(self.axis, self.size), self.name]))

    @property
    def has_real_links(self) -> bool:
        """Whether they may lose a frame while nothing else is on the air."""
        return "topology" in self.config or self.config.get("fading") not in (None, "none")

    @property
    def device(self) -> str:
        return name_devices(self.devices)

    @cached_property
    def costs(self) -> list[Cost]:
        return list_costs(self.devices)

    @cached_property
    def conditions(self) -> Conditions:
        return read_conditions(self.config)

    @cached_property
    def signed(self) -> dict[tuple[str, Level], pd.DataFrame]:
        """The runs of each scheme. Early results and uncharged ones name no policy."""
        runs = self.runs[is_signed(self.runs)]
        keys = runs.reindex(columns=["scheme", "sign_every", "signing"]).astype(object)
        rows: dict[tuple[str, Level], list[int]] = {}
        for row, (scheme, every, signing) in enumerate(keys.where(keys.notna(), None).to_numpy()):
            rows.setdefault((scheme, Level(int(every or 1), signing or EVERY)), []).append(row)
        return {key: runs.iloc[places] for key, places in rows.items()}

    @cached_property
    def unsigned(self) -> pd.DataFrame:
        """Empty if they say nothing about the signed ones, as among selfish nodes."""
        runs = select_route_runs(self.runs) if len(self.runs) else self.runs
        return runs[~is_signed(runs)]

    @cached_property
    def signs_nothing(self) -> bool:
        """Whether its protocol delivers packets without any signature."""
        counts = self.runs.reindex(columns=["delivered", "signs", "route_signs"])
        delivered, *signs = counts[is_signed(self.runs)].sum()
        return bool(delivered and not any(signs))

    @property
    def varies(self) -> bool:
        """Whether runs may differ in more than their radios' backoffs."""
        config = self.config
        return (
            config["scenario"] != "line"
            or config.get("routing") not in STEADY_ROUTINGS
            or config.get("traffic") == "tcp"
            or "%" in f"{config.get('device_mix')} {config.get('cheat')}"
        )


def admit_hybrids(network: Network, names: Sequence[str]) -> Network:
    return replace(network, devices=price_hybrids(network.devices, names))


def suppose_line(relays: float, device: str, changes: Json) -> Network:
    config = {"scenario": "line", **changes}
    name, rows = read_table(device)
    devices = list_devices({name: 1}, {name: rows}, config.get("cpu_scale", 1))
    return Network("", "relays", relays, config, devices, is_supposed=True)


def suppose(network: Network, device: str | None, changes: Json) -> Network:
    """The network with other settings or another device; itself, if they are its own."""
    config, own = network.config, network.conditions
    if own.is_broadcast and "traffic" in changes:
        raise UserError(f"runs of {own.traffic}s have no routes for --traffic to use")
    if config.get("radio") == "lora" and "link_rate" in changes:
        raise UserError("these runs are on LoRa, which has no --link-rate")
    if changes.get("traffic", own.traffic) != own.traffic:
        config = {name: value for name, value in config.items() if name not in OF_THE_TRAFFIC}
    config = config | changes
    if config.get("traffic") != "voip":  # Only runs of voice count late packets by the budget.
        config.pop("delay_budget", None)
    scale = config.get("cpu_scale", 1)
    change = scale / network.config.get("cpu_scale", 1)
    devices = tuple(replace(d, table=scale_times(d.table, change)) for d in network.devices)
    if device:  # As in a scenario, it is that of the nodes which have none of their own.
        name, rows = read_table(device)
        table = scale_times(add_hybrids(rows, [cost.scheme for cost in network.costs]), scale)
        usual = config.get("device") if len(devices) > 1 else devices[0].name
        devices = tuple(Device(name, table, d.nodes) if d.name == usual else d for d in devices)
        config["device"] = name
    # A file may have changed since the sweep, and is then another device.
    is_same_device = [(file_name(d.name), d.table) for d in devices] == [
        (file_name(d.name), d.table) for d in network.devices
    ]
    if is_same_device and read_conditions(config) == own:
        return network
    if network.unsigned.empty and (own.is_broadcast or not is_same_device):
        is_charged = own.signs_data and own.sign_routing == "none"
        raise UserError(
            "pricing for another device or rate needs uncharged runs without selfish nodes, as the "
            f"signatures of {network.device} have shaped the others' routes; add none to the "
            f"sweep's {'--protocol' if is_charged else '--scheme, under --protocol none'}"
        )
    return replace(network, config=config, devices=devices, is_supposed=True, siblings=())


def suppose_all(networks: Sequence[Network], device: str | None, changes: Json) -> list[Network]:
    """Where some runs have the named settings, the other networks are not in question."""
    own = []
    for network in networks:
        with suppress(UserError):
            own += [network] * (suppose(network, device, changes) is network)
    return own or [suppose(network, device, changes) for network in networks]


def read_config(runs: pd.DataFrame, settings: Sequence[str]) -> Json:
    """The settings of a signed run, or else of an unsigned one, as Python's own values."""
    signed = runs[is_signed(runs)]
    of_policies = signed[[name for name in POLICY_SETTINGS if name in signed]].max().dropna()
    if "signing" in signed and (signed["signing"] == EVERY).any():
        signed = signed[signed["signing"] == EVERY]
    row = (signed if len(signed) else runs).iloc[:1][list(settings)].dropna(axis=1)
    config: dict[Any, Any] = row.to_dict("records")[0] | of_policies.to_dict()
    if not len(signed) and config.get("sign_routing", "none") == "none":
        del config["protocol"]
    if "packet_size" not in config and runs["sent"].sum():  # Of a user's program.
        config["packet_size"] = ratio(runs["sent_bytes"].sum(), runs["sent"].sum())
    return config


def find_network(setup: Setup, size: float, protocol: str | None) -> Network:
    """Under that protocol if it ran, and else under the signing one with most runs."""
    runs, devices = setup.at(size), setup.find_devices(size)
    has_scheme = is_signed(runs)
    counts = runs[has_scheme]["protocol"].value_counts().to_dict()
    signing = set(runs[runs["signs"] > 0]["protocol"])
    names = sorted(
        map(str, counts),
        key=lambda p: (p != protocol, p == "none", p not in signing, -counts[p], p),
    )
    first, *others = (
        Network(setup.name, setup.axis, size, read_config(part, setup.settings), devices, part)
        for part in (runs[(runs["protocol"] == name) | ~has_scheme] for name in names or ["none"])
    )
    return replace(first, siblings=tuple(others))


def list_networks(setups: Sequence[Setup], protocol: str | None) -> list[Network]:
    """Protocols are never averaged: a network has the runs of one."""
    if protocol == "none":
        setups = [
            s
            for s in setups
            if s.get("traffic") in BROADCASTS or s.get("sign_routing", "none") != "none"
        ]
        if not setups:
            raise UserError("without charging these networks sign nothing; leave --protocol out")
    return [find_network(setup, size, protocol) for setup in setups for size in setup.sizes]
