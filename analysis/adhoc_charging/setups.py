# SPDX-License-Identifier: GPL-2.0-only
"""Dividing a folder's runs so that unlike networks are never averaged together."""

import math
from dataclasses import dataclass

import pandas as pd

from adhoc_charging.costs import Cost, signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.runs import ROUTE_LENGTHS, Runs

AXES = {"protocol", "scheme", "signature_bytes", "crypto", "run", "radius", "relays"}
"""What a report's figures show side by side. Both crypto modes give the same results."""

MAX_SETUPS = 32


@dataclass(frozen=True)
class Setup:
    """Runs that differ only in the size of the network, the protocol, the scheme and the number."""

    name: str
    """What sets it apart in its folder; empty if it is the only one."""
    frame: pd.DataFrame
    costs: list[Cost]

    @property
    def axis(self) -> str:
        return "relays" if self.get("scenario") == "line" else "radius"

    @property
    def sizes(self) -> list[float]:
        return sorted(self.frame[self.axis].unique())

    @property
    def charged(self) -> pd.DataFrame:
        return self.frame[self.frame["protocol"] != "none"]

    @property
    def models(self) -> str:
        radio = {"wifi": "ns-3 802.11b"}.get(self.get("radio"), f"{self.get('radio')} radio")
        routing = self.get("routing")
        return f"{radio}, {routing if routing in {'static', 'source'} else routing.upper()} routing"

    def get(self, setting: str) -> str:
        return str(self.frame[setting].iloc[0])

    def number(self, setting: str, default: float = math.nan) -> float:
        values = self.frame[setting].dropna() if setting in self.frame else pd.Series()
        return float(values.iloc[0]) if len(values) else default

    def label(self, size: float) -> str:
        return (
            f"{size:g} m" if self.axis == "radius" else f"{size:g} relay{'' if size == 1 else 's'}"
        )

    def at(self, size: float) -> pd.DataFrame:
        return self.frame[self.frame[self.axis] == size]

    def route_runs(self, size: float) -> pd.DataFrame:
        """The runs that show route lengths: uncharged ones, which no scheme distorts."""
        runs = self.at(size)
        uncharged = runs[runs["protocol"] == "none"]
        return uncharged if len(uncharged) else runs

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


def split_setups(runs: Runs) -> list[Setup]:
    frame = runs.frame
    if "scenario" not in frame or frame["scenario"].isna().any():
        raise UserError("a report needs runs of the scenarios line and manet, as sweep stores them")
    frame = frame.drop_duplicates([name for name in runs.settings if name != "crypto"])
    # A run of another protocol lacks that protocol's settings, and belongs with each value of them.
    # A run that lacks an ns-3 attribute had its default, which is a value of its own.
    attributes = [name for name in runs.settings if not name.islower() or "::" in name]
    frame = frame.fillna(dict.fromkeys(attributes, "default"))
    varying = [name for name in runs.settings if name not in AXES and frame[name].nunique() > 1]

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
        name = ", ".join(
            f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"
            for name, value in choice.items()
        )
        setups.append(
            Setup(name, part, signature_costs(runs.provenance.cost_tables[part["device"].iloc[0]]))
        )
    return setups
