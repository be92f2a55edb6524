# SPDX-License-Identifier: GPL-2.0-only
"""Dividing a folder's runs so that unlike networks are never averaged together."""

import math
from dataclasses import dataclass

import pandas as pd

from adhoc_charging.costs import UDP_HEADER_BYTES, Cost, signature_costs
from adhoc_charging.equations import network_cpu_ms
from adhoc_charging.errors import UserError
from adhoc_charging.results.runs import ROUTE_LENGTHS, UNSET, Runs, ratio
from adhoc_charging.sweeping.grid import is_ns3_name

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

EVERY = "every"
"""The signing policy that signs every l-th packet and leaves the others unprotected."""

MAX_SETUPS = 32
ONE_NETWORK = "the_network"


@dataclass(frozen=True)
class Setup:
    """Runs that differ only in the size of the network, the protocol, the scheme and the number."""

    name: str
    """What sets it apart in its folder; empty if it is the only one."""
    frame: pd.DataFrame
    costs: list[Cost]

    axis: str = "radius"
    """The setting that gives the size of the network."""

    @property
    def packet_size(self) -> float:
        mean = (
            ratio(self.frame["sent_bytes"].sum(), self.frame["sent"].sum())
            if "sent_bytes" in self.frame
            else math.nan
        )
        return self.number("packet_size", 0 if math.isnan(mean) else mean)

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
    def signing(self) -> str:
        policies = self.frame["signing"].dropna() if "signing" in self.frame else pd.Series()
        return str(policies.iloc[0]) if len(policies) else EVERY

    @property
    def models(self) -> str:
        radio, routing = self.get("radio", ""), self.get("routing", "")
        if not (radio and routing):
            return f"the program {self.get('scenario')}"
        routing = routing if routing in {"static", "source"} else routing.upper()
        return f"{'ns-3 802.11b' if radio == 'wifi' else f'{radio} radio'}, {routing} routing"

    def get(self, setting: str, default: str = "") -> str:
        return str(self.frame[setting].iloc[0]) if setting in self.frame else default

    def number(self, setting: str, default: float = math.nan) -> float:
        values = self.frame[setting].dropna() if setting in self.frame else pd.Series()
        return float(values.iloc[0]) if len(values) else default

    def label(self, size: float) -> str:
        if self.axis == "relays":
            return f"{size:g} relay{'' if size == 1 else 's'}"
        return {"radius": f"{size:g} m", ONE_NETWORK: "this network"}.get(
            self.axis, f"{self.axis} {size:g}"
        )

    def choose_examples(self, count: int) -> list[str]:
        """Simulated schemes for figures without room for all: the study's two, or the first."""
        simulated = [
            cost.scheme for cost in self.costs if cost.scheme in set(self.charged["scheme"])
        ]
        return sorted(simulated, key=lambda scheme: scheme not in ("ecdsa-163", "rsa-1024"))[:count]

    def predict_cpu_ms(self, runs: pd.DataFrame) -> "pd.Series[float]":
        """For charged runs: Eq. 3 times n + 2, over each one's own delivered routes."""
        costs = {
            cost.scheme: cost.for_segment(self.packet_size + UDP_HEADER_BYTES)
            for cost in self.costs
        }
        columns = runs.reindex(columns=["scheme", "mean_relays", "sign_every"]).to_numpy()
        predictions = [
            network_cpu_ms(costs[scheme], relays, every)
            if scheme in costs and pd.notna(relays)
            else math.nan
            for scheme, relays, every in columns
        ]
        return pd.Series(predictions, runs.index, dtype=float)

    def at(self, size: float) -> pd.DataFrame:
        return self.frame[self.frame[self.axis] == size]

    def route_runs(self, size: float) -> pd.DataFrame:
        """The runs that show route lengths: uncharged ones, which no scheme distorts.

        But selfish nodes relay only when they are paid.
        """
        runs = self.at(size)
        is_wanted = (runs["protocol"] == "none") != ("selfish" in self.get("cheat").lower())
        return runs[is_wanted] if is_wanted.any() else runs

    def route_shares(self, size: float) -> pd.DataFrame:
        """The share of delivered packets by run number (rows) and number of relays (columns)."""
        runs = self.route_runs(size)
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


def show_value(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def spell_out_defaults(runs: Runs) -> pd.DataFrame:
    """Give a value to the settings whose absence is a choice.

    What is still missing then belongs to another protocol, and goes with each value.
    """
    frame = runs.frame.copy()
    everywhere = pd.Series(True, frame.index)
    choices = {name: ("default", everywhere) for name in runs.settings if is_ns3_name(name)}
    choices["access_point_device"] = ("none", everywhere)  # Results leave it out if it is unset.
    for name in frozenset().union(*frame[UNSET]) - AXES:
        choices[name] = ("none", pd.Series([name in unset for unset in frame[UNSET]], frame.index))
    for name, (text, rows) in choices.items():
        if name in frame and frame[name][rows].isna().any():
            shown = frame[name].astype(object).map(show_value, na_action="ignore").astype(object)
            frame[name] = shown.where(shown.notna() | ~rows, text)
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


def split_setups(runs: Runs) -> list[Setup]:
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
    frame = frame.drop_duplicates([name for name in runs.settings if name != "crypto"])
    varying = [name for name in runs.settings if name not in AXES and frame[name].nunique() > 1]
    if frame["scenario"].nunique() == 1:
        varying = [name for name in varying if name != choose_axis(frame)]
    combinations = frame[varying].drop_duplicates().to_dict("records") if varying else [{}]
    seen = [{name: value for name, value in row.items() if pd.notna(value)} for row in combinations]
    widest = [
        choice for choice in seen if not any(choice.items() < other.items() for other in seen)
    ]
    if len(widest) > MAX_SETUPS:
        raise UserError(
            f"the runs have {len(widest)} combinations of {', '.join(varying)}, and a report "
            f"shows at most {MAX_SETUPS}; use runs.csv"
        )

    setups = []
    for choice in widest:
        part = frame
        for setting in varying:
            part = part[part[setting].isna() | (part[setting] == choice.get(setting))]
        title = ", ".join(f"{name} {show_value(value)}" for name, value in choice.items())
        device = part["device"].iloc[0]
        if device not in runs.provenance.cost_tables:
            raise UserError(
                "a report needs one cost table for all nodes but an access point; use runs.csv"
            )
        costs = signature_costs(runs.provenance.cost_tables[device])
        setups.append(Setup(title, part.assign(**{ONE_NETWORK: 1}), costs, choose_axis(part)))
    return setups
