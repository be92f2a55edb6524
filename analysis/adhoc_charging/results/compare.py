# SPDX-License-Identifier: GPL-2.0-only
"""Paired differences between two settings, and how many runs a wanted interval needs."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from adhoc_charging.errors import UserError
from adhoc_charging.results.intervals import Estimate, estimate
from adhoc_charging.results.measures import OWN_METRIC
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import show_value, spell_out_settings
from adhoc_charging.schemes import name_scheme
from adhoc_charging.sweeping.grid import is_ns3_name, is_number

FOLLOWERS = {
    "signature_bytes": {"scheme", "protocol"},
    "certificate_bytes": {"scheme"},
    "tolerance": {"sign_every"},
    "crypto": {"scheme", "protocol"},
    "extension_digest": {"extension"},
}
"""Settings that usually follow from another, and then need no mention."""
NEWER = "runs of a release after 0.3.0"
NEEDS = {
    **dict.fromkeys(("routing_packets", "routing_bytes"), NEWER),
    "routing_load": f"{NEWER} that deliver packets",
    "fairness": f"{NEWER} in which nodes earn",
    "energy_mj_per_delivered": "--cpu-power-mw in the sweep, or energy in the cost table",
    "utility": "--energy-price in the sweep",
    "route_cpu_ms_per_delivered": "runs with signed routing",
    "broadcast_cpu_load_max": "runs with broadcasts",
}
"""For the metrics that not every run has."""


@dataclass(frozen=True)
class Difference:
    """A minus B, at one combination of the settings that they leave open."""

    at: str
    a: Estimate
    b: Estimate
    difference: Estimate
    deviation: float
    """Of the per-run differences."""


def find_metric(runs: Runs, metric: str) -> str:
    numeric = runs.scalars.drop(columns=runs.settings).apply(pd.to_numeric, errors="coerce")
    choices = list(numeric.dropna(axis=1, how="all").columns)
    name = metric.replace("-", "_")
    name = OWN_METRIC + name if name not in choices and OWN_METRIC + name in choices else name
    if name not in choices and name in NEEDS:
        raise UserError(f"these runs have no {metric}, which needs {NEEDS[name]}")
    if name not in choices:
        raise UserError(f"unknown metric '{metric}'; choose from {', '.join(choices)}")
    return name


def name_column(option: str) -> str:
    """`--sign-every` is the column sign_every."""
    return option if is_ns3_name(option) else option.lstrip("-").replace("-", "_")


def matches(column: "pd.Series[str]", text: str) -> "pd.Series[bool]":
    wanted = show_value(float(text)) if is_number(text) else text
    return (
        column.map(show_value, na_action="ignore")
        .astype(str)
        .str.lower()
        .isin([wanted.lower(), (name_scheme(text) if column.name == "scheme" else text).lower()])
        & column.notna()
    )


def select(frame: pd.DataFrame, settings: list[str], selector: str) -> pd.DataFrame:
    """By `name=value,name=value`. A value alone will do if only one setting has it."""
    varied = list_varied(frame, settings)
    chosen = frame
    for term in selector.split(","):
        name, equals, text = (part.strip() for part in term.partition("="))
        column = name_column(name)
        if not (equals and column in settings):
            text = term.strip()
            owners = [other for other in varied if matches(frame[other], text).any()]
            owners = owners or [other for other in settings if matches(frame[other], text).any()]
            # Many settings can be none.
            owners = sorted(set(owners) & {"protocol", "scheme"})[:1] or owners
            if len(owners) != 1:
                fault = f"a value of {' and '.join(owners)}" if owners else "in none of these runs"
                raise UserError(
                    f"'{term}' is {fault}; write NAME=VALUE, where the runs differ in "
                    f"{', '.join(varied) or 'nothing'}"
                )
            (column,) = owners
        values = ", ".join(map(show_value, chosen[column].dropna().unique()))
        chosen = chosen[matches(chosen[column], text)]
        if chosen.empty:
            raise UserError(f"no run has {selector}; {column} is {values or 'not set there'}")
    return chosen


def label(row: "pd.Series[float]", names: list[str]) -> str:
    shown = [
        name for name in names if pd.notna(row[name]) and not FOLLOWERS.get(name, set()) & {*names}
    ]
    return ", ".join(f"{name} {show_value(row[name])}" for name in shown)


def list_varied(frame: pd.DataFrame, settings: list[str]) -> list[str]:
    return [name for name in settings if name != "run" and frame[name].nunique() > 1]


def split(frame: pd.DataFrame, names: list[str]) -> Iterator[pd.DataFrame]:
    yield from (part for _, part in frame.groupby(names, dropna=False)) if names else [frame]


def compare(runs: Runs, metric: str, first: str, second: str) -> list[Difference]:
    """Runs pair up by number and by every setting in which either side still varies."""
    terms = f"{first},{second}".split(",")
    runs = runs.with_options(name_column(term.partition("=")[0].strip()) for term in terms)
    metric = find_metric(runs, metric)
    frame = spell_out_settings(runs)
    sides = [select(frame, runs.settings, selector) for selector in (first, second)]
    if set(sides[0].index) & set(sides[1].index):
        raise UserError(
            f"{first} and {second} have runs in common; name settings that exclude each other"
        )
    names = list(dict.fromkeys(name for side in sides for name in list_varied(side, runs.settings)))
    differences = []
    for a in split(sides[0], names):
        # An uncharged run has no scheme, and so pairs with each.
        row, others = a.iloc[0], sides[1]
        for name in names:
            if pd.notna(row[name]):
                others = others[others[name].isna() | (others[name] == row[name])]
        for b in split(others, names):
            both = pd.concat(
                [side.groupby("run")[metric].mean().astype(float) for side in (a, b)],
                axis=1,
                keys=["a", "b"],
            ).dropna()
            if len(both):
                gaps = both["a"] - both["b"]
                at = label(row.where(row.notna(), b.iloc[0]), names)
                differences.append(
                    Difference(
                        at,
                        estimate(both["a"]),
                        estimate(both["b"]),
                        estimate(gaps),
                        float(gaps.std()),
                    )
                )
    if not differences:
        raise UserError(f"{first} and {second} have no run number with {metric} in common")
    return differences


def describe_settings(runs: Runs, metric: str) -> list[tuple[str, Estimate, float]]:
    """For each setting: its name, and the metric's mean and standard deviation over runs."""
    metric = find_metric(runs, metric)
    frame = spell_out_settings(runs)
    names = list_varied(frame, runs.settings)
    described = []
    for part in split(frame, names):
        values = part[metric].astype(float)
        described.append((label(part.iloc[0], names), estimate(values), float(values.std())))
    return described
