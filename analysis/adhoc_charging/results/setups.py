# SPDX-License-Identifier: GPL-2.0-only
"""Dividing a folder's runs so that unlike networks are never averaged together."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from adhoc_charging.costs import Cost
from adhoc_charging.errors import UserError
from adhoc_charging.results.fleet import Device, list_costs, list_devices, name_devices
from adhoc_charging.results.measures import DEVICE_USES, ROUTE_LENGTHS
from adhoc_charging.results.runs import UNSET, Runs
from adhoc_charging.results.store import DIGESTS
from adhoc_charging.sweeping.grid import is_ns3_name
from adhoc_charging.toolchain.outlines import find_frames
from adhoc_charging.toolchain.programs import BROADCASTS, Json

AXES = {
    "program_path",
    "program_options",
    "protocol",
    "scheme",
    "signature_bytes",
    "certificate_bytes",
    "crypto",
    "run",
    "radius",
    "relays",
}
"""What a report's figures show side by side. Both crypto modes give the same results."""

LEADERS = (
    "topology",
    "radio",
    "link_rate",
    "spreading_factor",
    "bandwidth",
    "coding_rate",
    "preamble",
)
"""Settings from which the defaults of many others follow, such as the timeouts."""

IDEAL_ROUTING = "shortest"
IDEAL_REMARK = "Shortest routing is ideal. A real protocol finds other routes, and sends messages."

MAX_SETUPS = 500
ONE_NETWORK = "the_network"


@dataclass(frozen=True)
class Setup:
    """Runs that differ only in the size of the network, the protocol, the scheme and the number."""

    name: str
    """What sets it apart in its folder; empty if it is the only one."""
    frame: pd.DataFrame
    cost_tables: Mapping[str, list[Json]]
    settings: list[str]
    """The frame's columns that are settings."""
    axis: str = "radius"
    """The setting that gives the size of the network."""

    def find_devices(self, size: float) -> tuple[Device, ...]:
        """Usually one. A share of the nodes is another number at each size."""
        counts = count_run_devices(self.at(size))
        if not counts.keys() <= self.cost_tables.keys():
            raise UserError(f"the runs lack the cost table of {', '.join(counts)}; use runs.csv")
        return list_devices(counts, self.cost_tables, self.number("cpu_scale", 1))

    @cached_property
    def devices(self) -> tuple[Device, ...]:
        """Of the size that has most."""
        return max(map(self.find_devices, self.sizes), key=len)

    @property
    def device(self) -> str:
        return name_devices(self.devices)

    @property
    def is_broadcast(self) -> bool:
        return self.get("traffic") in BROADCASTS

    @property
    def costs(self) -> list[Cost]:
        return list_costs(self.devices)

    @property
    def axis_label(self) -> str:
        return {"radius": "Radius (m)", "relays": "Relays", ONE_NETWORK: ""}.get(
            self.axis, self.axis
        )

    @property
    def sizes(self) -> list[float]:
        return sorted(self.frame[self.axis].unique())

    @property
    def charged(self) -> pd.DataFrame:
        return self.frame[self.frame["protocol"] != "none"]

    @property
    def signed(self) -> pd.DataFrame:
        return self.frame[is_signed(self.frame)]

    @property
    def models(self) -> str:
        return name_models(self.frame.iloc[0].dropna().to_dict())

    def get(self, setting: str, default: str = "") -> str:
        return str(self.frame[setting].iloc[0]) if setting in self.frame else default

    def number(self, setting: str, default: float = math.nan) -> float:
        values = self.frame[setting].dropna() if setting in self.frame else pd.Series()
        return float(values.iloc[0]) if len(values) else default

    def label(self, size: float) -> str:
        return label_size(self.axis, size)

    def choose_examples(self, count: int) -> list[str]:
        """For figures without room for all: a scheme of each family, those under most protocols."""
        protocols = self.charged.groupby("scheme")["protocol"].nunique()
        costs = [cost for cost in self.costs if cost.scheme in protocols]
        costs.sort(key=lambda c: (-protocols[c.scheme], c.scheme not in ("ecdsa-163", "rsa-1024")))
        families: dict[str, str] = {}
        for cost in costs:
            families.setdefault(cost.family, cost.scheme)
        return list(families.values())[:count]

    def at(self, size: float) -> pd.DataFrame:
        return self.frame[self.frame[self.axis] == size]


def count_run_devices(runs: pd.DataFrame) -> dict[str, int]:
    uses = runs[DEVICE_USES].iloc[0]
    return {name: use.nodes for name, use in uses.items()} or {runs["device"].iloc[0]: 1}


def name_models(config: Mapping[Any, Any]) -> str:
    """The radio and the routing of a run."""
    radio, routing = config.get("radio"), config.get("routing")
    if not (radio and routing):
        return f"the program {config['scenario']}"
    is_acronym = routing in {"aodv", "olsr", "dsdv"}
    routing = str(routing).upper() if is_acronym else label_value("routing", routing)
    standard = "g" if config.get("link_rate") in find_frames()["ofdm"]["rates_mbps"] else "b"
    names = {"wifi": f"ns-3 802.11{standard}", "80211p": "802.11p", "lora": "LoRa"}
    radio = names.get(radio, f"{radio} radio")
    is_broadcast = config.get("traffic") in BROADCASTS
    return f"{radio}, {config['traffic']}s" if is_broadcast else f"{radio}, {routing} routing"


def label_size(axis: str, size: float) -> str:
    if axis == "relays":
        return f"{size:g} relay{'' if size == 1 else 's'}"
    return {"radius": f"{size:g} m", ONE_NETWORK: "this network"}.get(axis, f"{axis} {size:g}")


def is_signed(runs: pd.DataFrame) -> "pd.Series[bool]":
    """Runs without charging have a scheme too, if they sign their routing or broadcasts."""
    is_charged = runs["protocol"] != "none"
    return is_charged | runs["signature_bytes"].notna() if "signature_bytes" in runs else is_charged


def follows_pay(cheats: str) -> bool:
    """Whether a value of --cheat has nodes that relay more or less as the prices change."""
    return any(name in cheats.lower() for name in ("selfish", "rational"))


def select_route_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """A network's runs that show route lengths: uncharged ones, which no scheme distorts.

    But selfish and rational nodes relay only when they are paid.
    """
    is_selfish = "cheat" in runs and follows_pay(str(runs["cheat"].iloc[0]))
    is_wanted = is_signed(runs) == (is_selfish and (runs["protocol"] != "none").any())
    return runs[is_wanted] if is_wanted.any() else runs


def find_route_shares(runs: pd.DataFrame) -> pd.DataFrame:
    """The share of delivered packets by run number (rows) and number of relays (columns)."""
    runs = select_route_runs(runs)
    counts = (
        pd.DataFrame(list(runs[ROUTE_LENGTHS]), index=runs["run"], dtype=float)
        .groupby(level=0)
        .sum()
    )
    counts = counts[counts.sum(axis=1) > 0]
    longest = int(max(counts.columns, default=0))
    return counts.div(counts.sum(axis=1), axis=0).reindex(
        columns=range(longest + 1), fill_value=0.0
    )


def label_value(setting: str, value: object) -> str:
    """As a figure shows it."""
    return "ideal " * ((setting, value) == ("routing", IDEAL_ROUTING)) + show_value(value)


def show_value(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def follows(frame: pd.DataFrame, name: str, others: list[str]) -> bool:
    """Whether the other settings fix this one's value, in the runs that have it."""
    counts = (
        frame.groupby(others, dropna=False)[name].nunique() if others else [frame[name].nunique()]
    )
    return all(count <= 1 for count in counts)


def spell_out_defaults(runs: Runs) -> pd.DataFrame:
    """Give a value to the settings whose absence is a choice.

    What is still missing then belongs to another protocol, and goes with each value.
    """
    frame = runs.frame.copy()
    everywhere = pd.Series(True, frame.index)
    choices = {name: ("default", everywhere) for name in runs.settings if is_ns3_name(name)}
    for name in ("access_point_device", "sign_routing"):  # Results may leave them out if unset.
        choices[name] = ("none", everywhere)
    for name in frozenset().union(*frame[UNSET]) - AXES:
        choices[name] = ("none", pd.Series([name in unset for unset in frame[UNSET]], frame.index))
    for name, (text, rows) in choices.items():
        if name in frame and frame[name][rows].isna().any():
            shown = frame[name].astype(object).map(show_value, na_action="ignore").astype(object)
            frame[name] = shown.where(shown.notna() | ~rows, text)
    return frame


def spell_out_settings(runs: Runs) -> pd.DataFrame:
    """Also give the scheme none to the runs that could have signed without charging."""
    frame = spell_out_defaults(runs)
    could_sign = frame.get("sign_routing", pd.Series("none", frame.index)) != "none"
    could_sign |= frame["traffic"].isin(BROADCASTS) if "traffic" in frame else False
    if (is_bare := could_sign & ~is_signed(frame)).any():
        frame["scheme"] = frame["scheme"].astype(object).where(~is_bare, "none")
    return frame


def choose_axis(frame: pd.DataFrame) -> str:
    """Of a user's program, its radius or relays, or else the first number that was swept."""
    if frame["scenario"].iloc[0] == "line":
        return "relays"

    own = str(frame["program_options"].iloc[0]).split() if "program_options" in frame else []
    swept = [name for name in own if name in frame and frame[name].nunique() > 1]
    for name in ["radius", "relays", *swept]:
        if (
            name in frame
            and pd.api.types.is_numeric_dtype(frame[name])
            and frame[name].notna().all()
        ):
            return name
    return ONE_NETWORK


def split_setups(runs: Runs, *, by_sign_every: bool = True) -> list[Setup]:
    """Without `by_sign_every`, a setup has the runs of every l and signing policy."""
    frame = spell_out_defaults(runs)
    if "scenario" not in frame or frame["scenario"].isna().any():
        raise UserError(
            "a report needs runs as sweep stores them; for your own program, use sweep --program"
        )
    if "varied" in frame and frame["varied"].dropna().str.split().explode().eq("sign_every").any():
        raise UserError(
            "a report needs one SignEvery for all nodes and the whole run, and some runs vary it; "
            "use runs.csv"
        )
    frame = runs.drop_crypto_twins(frame)
    varying = [name for name in runs.settings if name not in AXES and frame[name].nunique() > 1]
    if not by_sign_every and "signing" in varying:
        varying.remove("signing")
    if not by_sign_every and "sign_every" in varying:
        varying.remove("sign_every")
        if "tolerance" in varying and follows(frame, "tolerance", ["sign_every"]):
            varying.remove("tolerance")
    if frame["scenario"].nunique() == 1:
        # A line's duration follows from its packets and its rate.
        known = {choose_axis(frame), *["duration"] * (frame["scenario"].iloc[0] == "line")}
        varying = [name for name in varying if name not in known]
    combinations = frame[varying].drop_duplicates().to_dict("records") if varying else [{}]
    seen = [{name: value for name, value in row.items() if pd.notna(value)} for row in combinations]
    widest = [
        choice for choice in seen if not any(choice.items() < other.items() for other in seen)
    ]
    if len(widest) > MAX_SETUPS:
        raise UserError(
            f"the runs have {len(widest)} combinations of {', '.join(varying)}, over the limit of "
            f"{MAX_SETUPS}; use plot, or runs.csv"
        )

    leaders = [name for name in varying if name in LEADERS]
    implied = {n for n in varying if leaders and n not in LEADERS and follows(frame, n, leaders)}
    setups = []
    for choice in widest:
        part = frame
        for setting in varying:
            part = part[part[setting].isna() | (part[setting] == choice.get(setting))]
        title = ", ".join(
            f"{name} {show_value(value)}"
            for name, value in choice.items()
            if name not in implied
            and not any(file in choice and name == digest for file, digest in DIGESTS.items())
        )
        part = part.assign(**{ONE_NETWORK: 1})
        setups.append(
            Setup(title, part, runs.provenance.priced_tables, runs.settings, choose_axis(part))
        )
    return setups
