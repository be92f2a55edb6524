# SPDX-License-Identifier: GPL-2.0-only
"""A metric over the values of an option, as means over runs that differ in nothing else."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from adhoc_charging.errors import UserError
from adhoc_charging.results import profiles
from adhoc_charging.results.compare import FOLLOWERS, find_metric, list_varied, matches, name_column
from adhoc_charging.results.intervals import COLUMNS, estimate, find_range
from adhoc_charging.results.measures import OWN_METRIC
from adhoc_charging.results.paired_options import LOAD_FACTORS, OFFERED_LOAD
from adhoc_charging.results.runs import PATH, Runs
from adhoc_charging.results.setups import (
    LEADERS,
    follows,
    is_signed,
    show_value,
    spell_out_settings,
)
from adhoc_charging.sweeping.grid import is_ns3_name
from adhoc_charging.toolchain.programs import BROADCASTS, Json


class Metric(NamedTuple):
    column: str
    label: str
    scale: float = 1
    """From the column's unit to the label's."""


METRICS = {
    "delivery": Metric("useful_ratio", "Delivered (%)", 100),
    "delay": Metric("delay_p50_ms", "Median delay (ms)"),
    "cpu": Metric("cpu_ms_per_delivered", "CPU time per delivered packet (ms)"),
    "airtime": Metric("airtime_ms_per_delivered", "Air time per delivered packet (ms)"),
    "energy": Metric("energy_mj_per_delivered", "Energy per delivered packet (mJ)"),
    "overhead": Metric("overhead_bytes", "Overhead per packet and hop (bytes)"),
    "routing": Metric("route_cpu_ms_per_delivered", "Routing's CPU time per delivered packet (ms)"),
    "load": Metric("broadcast_cpu_load_max", "Load of the busiest CPU (%)", 100),
    "operator": Metric("operator_balance", "Operator's balance (1000 credits)", 1e-3),
    "throughput": Metric("goodput_kbps", "Throughput (kb/s)"),
    "routing-load": Metric("routing_load", "Routing transmissions per delivered packet"),
    "fairness": Metric("fairness", "Jain's index of earnings"),
    "utility": Metric("utility", "Mean utility (1000 credits)", 1e-3),
}
CDF = Metric("share_of_delays", "Delivered packets within it (%)", 100)
PROFILES = {"time": profiles.TIME, "delay": profiles.DELAY}
"""What --x may name besides the options."""
ACCOUNT = "account"
SHARE_OF_NODES = re.compile(r"([\d.]+)%:([^+]+)")
UNITS = {"ms": "ms", "s": "s", "j": "J", "kbps": "kb/s", "ratio": "share"}

CANDIDATE = ("scheme", "protocol")


@dataclass(frozen=True)
class Curves:
    x: str
    metric: Metric
    by: list[str]
    data: pd.DataFrame
    """With the columns of `x` and `by`, then mean, low, high and runs."""
    fixed: Json
    """The settings that all its runs share."""
    chosen: Json
    """Of those, the ones of which the folder has other values too."""
    tied: list[str]
    """The settings that change together with `x` or `by`, and so may be the true cause."""
    table: list[Json]
    """A cost table of its runs, which gives each scheme its colour."""

    @property
    def is_profile(self) -> bool:
        return self.x in PROFILES.values()

    @property
    def cheat_shares(self) -> tuple[str, dict[object, float]] | None:
        """If x has shares of nodes with one behaviour: that, and each value's percentage."""
        values = self.data[self.x].unique() if self.x == "cheat" else []
        found = {value: SHARE_OF_NODES.fullmatch(value) for value in values if value != "none"}
        behaviours = {match and match[2] for match in found.values()}
        if len(behaviours) != 1 or not (behaviour := behaviours.pop()):
            return None
        shares = {value: float(match[1]) for value, match in found.items() if match}
        return behaviour, {value: shares.get(value, 0) for value in values}

    @property
    def is_charged(self) -> bool:
        return self.fixed.get("protocol") != "none"


def label_column(column: str) -> Metric:
    name = column.removeprefix(OWN_METRIC)
    words, _, last = name.rpartition("_")
    plain = f"{words} ({UNITS[last]})" if last in UNITS else name
    other = Metric(column, plain[0].upper() + plain[1:].replace("_", " "))
    return next((metric for metric in METRICS.values() if metric.column == column), other)


def describe_metric(runs: Runs, name: str) -> Metric:
    if name in ("cdf", profiles.BALANCE):
        raise UserError(f"--y {name} goes with --x {'delay' if name == 'cdf' else 'time'}")
    return label_column(find_metric(runs, METRICS[name].column if name in METRICS else name))


def list_swept(frame: pd.DataFrame, settings: Sequence[str]) -> list[str]:
    """The settings that vary by themselves, and not as a run's length does with its rate."""
    varied = list_varied(frame, list(settings))
    swept: list[str] = []
    for name in sorted(varied, key=lambda name: name not in LEADERS):
        leaders = swept + [other for other in varied if other in FOLLOWERS.get(name, ())]
        if name not in (*CANDIDATE, "crypto") and not follows(
            frame, name, list(dict.fromkeys(leaders))
        ):
            swept.append(name)
    return sorted(swept, key=varied.index) + [name for name in CANDIDATE if name in varied]


def find_option(frame: pd.DataFrame, settings: list[str], option: str) -> str:
    name = "sign_every" if option == "l" else name_column(option)
    if name not in settings or name == "run" or frame[name].isna().all():
        swept = ", ".join(list_swept(frame, settings)) or "nothing but their number"
        raise UserError(f"these runs have no option '{option}'; they differ in {swept}")
    return name


def order_text(text: str) -> tuple[bool, list[str | float]]:
    """None comes first, and numbers by their size: as text, 100% would come before 20%."""
    parts = re.split(r"(\d+(?:\.\d+)?)", text)
    return text != "none", [float(part) if i % 2 else part for i, part in enumerate(parts)]


def suit_label(metric: Metric, frame: pd.DataFrame) -> Metric:
    label = metric.label
    if "traffic" in frame and frame["traffic"].isin(BROADCASTS).all():
        label = label.replace("delivered packet", "reception").replace("Delivered", "Reach")
    if "traffic" in frame and frame["traffic"].eq("tcp").all():
        label = label.replace("Delivered (", "Offered rate carried (")
    return metric._replace(label=label)


def is_record_of(name: str, attribute: str) -> bool:
    """Results record a protocol's or policy's attribute, such as Audit::Share, as share too."""
    return is_ns3_name(attribute) and name.replace("_", "") == attribute.split("::")[-1].lower()


def summarize(runs: Runs, frame: pd.DataFrame, x: str, metric: Metric, by: Sequence[str]) -> Curves:
    """`frame` has the runs to use. Those that lack `x`, as uncharged ones lack l, are left out."""
    frame = runs.drop_crypto_twins(frame)
    frame = frame if x == "scheme" else frame[frame[x].notna()]
    keys = [x, *by]
    mixed = [n for n in list_swept(frame, runs.settings) if not follows(frame, n, keys)]
    if mixed or frame.duplicated([*keys, "run"]).any():
        name = (mixed or [n for n in list_varied(frame, runs.settings) if n not in keys])[0]
        option, value = name.replace("_", "-"), show_value(frame[name].dropna().iloc[0])
        raise UserError(
            f"these runs also differ in {', '.join(mixed or [name])}, and are not averaged; add "
            f"--by {option}, or --where {option}={value}"
        )
    rows = []
    for values, group in frame.groupby(keys, dropna=False):
        mean = estimate(group[metric.column].astype(float), find_range(metric.column))
        if mean.runs:
            names = ["none" if pd.isna(value) else value for value in values]
            rows.append([*names, *mean.list_figures()])
    if x != "scheme" and not pd.api.types.is_numeric_dtype(frame[x]):
        rows.sort(key=lambda row: order_text(str(row[0])))
    named = frame.assign(protocol=frame["protocol"].where(is_signed(frame)))
    shared = named if named["protocol"].notna().any() else frame
    fixed = {
        name: shared[name].dropna().iloc[0]
        for name in runs.settings
        if name not in (*keys, "run") and shared[name].nunique() == 1
    }
    everywhere = list_swept(spell_out_settings(runs), runs.settings)
    return Curves(
        x,
        suit_label(metric, frame),
        list(by),
        pd.DataFrame(rows, columns=[*keys, *COLUMNS]),
        fixed,
        {name: value for name, value in fixed.items() if name in everywhere},
        [
            name
            for name in list_varied(frame, runs.settings)
            if name not in (*keys, *FOLLOWERS, *LOAD_FACTORS * (x == OFFERED_LOAD))
            and not name.endswith("_digest")
            and not any(is_record_of(name, key) or is_record_of(key, name) for key in keys)
            and shared[name].nunique() > 1
        ],
        [row for rows in runs.provenance.priced_tables.values() for row in rows],
    )


def name_account(column: str) -> str:
    means = {"balance_honest": "mean honest node", "balance_cheats": "mean cheat"}
    return means.get(column, column.removeprefix("balance_").replace("_", " "))


def tabulate_profiles(
    frame: pd.DataFrame, x: str, y: str, by: list[str]
) -> tuple[Metric, dict[tuple[object, ...], pd.DataFrame]]:
    """For each line, a column for each run. Balances add the account to a line's key."""
    groups = frame.groupby(by, dropna=False) if by else [((), frame)]
    paths = {tuple("none" if pd.isna(v) else v for v in key): rows[PATH] for key, rows in groups}
    if x == profiles.DELAY:
        if y != "cdf":
            raise UserError("--x delay goes with --y cdf")
        return CDF, {
            key: profiles.tabulate_distributions(list(map(profiles.read_percentiles, some)))
            for key, some in paths.items()
        }
    series = {key: list(map(profiles.read_series, some)) for key, some in paths.items()}
    name = "delay_mean_ms" if y == "delay" else METRICS[y].column if y in METRICS else y
    columns = profiles.find_columns([one for some in series.values() for one in some], name)
    is_balance = y == profiles.BALANCE
    return Metric(y, "Balance (1000 credits)", 1e-3) if is_balance else label_column(columns[0]), {
        # Runs take more or less time to drain, and only the intervals of all count.
        (*key, *[name_account(column)] * is_balance): pd.concat(
            [one.reindex(columns=[column]) for one in some], axis=1, join="inner"
        )
        for key, some in series.items()
        for column in columns
    }


def summarize_profiles(runs: Runs, frame: pd.DataFrame, x: str, y: str, by: list[str]) -> Curves:
    frame = runs.drop_crypto_twins(frame)
    whole = summarize(runs, frame, x, Metric("sent", ""), by)  # It refuses what is unlike.
    metric, lines = tabulate_profiles(frame, x, y, by)
    rows = [
        [place, *key, *mean.list_figures()]
        for key, table in lines.items()
        for place, values in zip(table.index, table.to_numpy(), strict=True)
        if (mean := estimate(values, find_range(metric.column))).runs
    ]
    by = [*by, *[ACCOUNT] * (y == profiles.BALANCE)]
    data = pd.DataFrame(rows, columns=[x, *by, *COLUMNS])
    return replace(
        whole, metric=suit_label(metric, frame) if y != "cdf" else metric, by=by, data=data
    )


def find_curves(runs: Runs, x: str, y: str, by: Sequence[str], where: Mapping[str, Any]) -> Curves:
    runs = runs.with_options(map(name_column, (x, *by, *where)))
    if is_profile := x in PROFILES and x not in runs.settings:
        x = PROFILES[x]
        runs = replace(runs, frame=runs.frame.assign(**{x: 0}), settings=[*runs.settings, x])
    frame = spell_out_settings(runs)
    metric = None if is_profile else describe_metric(runs, y)
    x, *lines = (find_option(frame, runs.settings, option) for option in (x, *by))
    if len({x, *lines}) <= len(lines):
        raise UserError("--x and --by must name different options")
    for option, value in where.items():
        name = find_option(frame, runs.settings, option)
        values = ", ".join(map(show_value, frame[name].dropna().unique()))
        is_chosen = matches(frame[name], str(value))
        # Uncharged runs have no scheme or l, and stay if they have a line of their own.
        frame = frame[is_chosen | (frame[name].isna() & bool({x, *lines} & set(CANDIDATE)))]
        if not is_chosen.any():
            raise UserError(f"no run has {option}={value}; {name} is {values}")
    if (
        metric
        and metric == METRICS["cpu"]
        and "route_signs" in frame
        and not frame[metric.column].any()
    ):
        raise UserError("these runs sign no data, so cpu is 0; use --y routing")
    curves = (
        summarize(runs, frame, x, metric, lines)
        if metric
        else summarize_profiles(runs, frame, x, y, lines)
    )
    if curves.data.empty:
        hint = "; it needs --cpu-power-mw in the sweep" * (metric == METRICS["energy"])
        raise UserError(f"none of these runs has both {x} and {curves.metric.column}{hint}")
    return curves
