# SPDX-License-Identifier: GPL-2.0-only
"""The sweep that would put an analytic recommendation to the test."""

import functools
import math
from collections.abc import Mapping

from adhoc_charging.advice.recommend import Needs, Recommendation
from adhoc_charging.results.setups import Setup, show_value
from adhoc_charging.sweeping.grid import is_ns3_name
from adhoc_charging.toolchain.programs import SCENARIOS, Json, as_typed, ask
from adhoc_charging.toolchain.schema import read_schema

TRAFFIC_SETTINGS = ("traffic", "rate", "packet_size", "link_rate", "exempt_acks")
MIN_RUNS = 5

NOT_CARRIED_OVER = {"crypto", "tolerance"}
"""The first changes no result, and the second follows from l."""
NOT_A_VALUE = ("default", "none", "layout", "movement")
"""What stands in a setting for an option that was not given."""


@functools.cache
def find_options(scenario: str) -> dict[str, Json]:
    """Those that a sweep of the scenario takes, by their names in results."""
    options = read_schema(scenario).options
    return {
        name.replace("-", "_"): option
        for name, option in options.items()
        if not option["not_for_sweeps"]
    }


@functools.cache
def find_defaults(scenario: str) -> Json:
    """The settings that a result records when no option is given."""
    defaults: Json = ask(scenario, ["--check"])["config"]
    return defaults


def takes(scenario: str, name: str, value: float) -> bool:
    option = find_options(scenario).get(name)
    if option is None:  # The program is of a release that prints no schema.
        return False
    return bool(
        value in option["choices"] if option["choices"] else option["min"] <= value <= option["max"]
    )


def format_sweep(options: Mapping[str, object]) -> str:
    words = ["sweep"]
    for name, value in options.items():
        text = str(value).lower() if str(value) in ("True", "False") else show_value(value)
        words += [f"--{name if is_ns3_name(name) else name.replace('_', '-')}", text]
    return as_typed(words)


def list_contenders(device: str, recommendation: Recommendation) -> dict[str, object]:
    return {
        "device": device,
        "scheme": ",".join(
            dict.fromkeys(leader.cost.scheme for leader in recommendation.ranking[:2])
        ),
        "runs": max(len(recommendation.routes.shares), MIN_RUNS),
        "out": "results/confirm",
    }


def sweep_scenario(
    network: Mapping[str, object], device: str, needs: Needs, recommendation: Recommendation
) -> str | None:
    """None if there is no choice, or the scenarios cannot simulate it."""
    choice, scenario = recommendation.choice, str(network["scenario"])
    if choice is None or not takes(scenario, "link_rate", needs.link_rate):
        return None
    defaults = find_defaults(scenario)
    options = {
        **network,
        "sign_every": choice.sign_every,
        **{name: getattr(needs, name) for name in TRAFFIC_SETTINGS},
    }
    # Voice has other defaults.
    kept = {"scenario", "protocol"} | (
        {"rate", "packet_size"} if needs.traffic == "voip" else set()
    )
    changed = {
        name: value
        for name, value in options.items()
        if name in kept or value != defaults.get(name)
    }
    return format_sweep(changed | list_contenders(device, recommendation))


def sweep_for_length(
    relays: float, device: str, needs: Needs, recommendation: Recommendation
) -> str | None:
    lengths = ",".join(map(str, sorted({math.floor(relays), math.ceil(relays)})))
    line = {
        "scenario": "line",
        "protocol": "none,scp",
        "relays": lengths,
        "packets": math.ceil(10 * needs.rate),
    }
    return (
        sweep_scenario(line, device, needs, recommendation)
        if takes("line", "relays", relays)
        else None
    )


def sweep_for_network(
    setup: Setup, size: float, device: str, needs: Needs, recommendation: Recommendation
) -> str | None:
    runs = setup.at(size)
    charged = runs[runs["protocol"] != "none"]
    row = (charged if len(charged) else runs).iloc[0].dropna().to_dict()
    scenario = setup.get("scenario")
    if scenario not in SCENARIOS:  # It needs the options --device and --scheme for this.
        own = {
            name: row[name] for name in str(row.get("program_options", "")).split() if name in row
        }
        program = {"program": row.get("program_path", scenario), **own}
        return (
            format_sweep(program | list_contenders(device, recommendation))
            if recommendation.choice
            else None
        )
    names = find_options(scenario).keys()
    network = {
        str(name): value
        for name, value in row.items()
        if (name in names - NOT_CARRIED_OVER or "::" in str(name)) and value not in NOT_A_VALUE
    }
    if scenario == "line":
        del network["duration"]  # It follows from the packets and the rate.
    protocol = row["protocol"] if len(charged) else "scp"
    network["protocol"] = (
        f"none,{protocol}" if len(charged) < len(runs) or "cheat" not in network else protocol
    )
    return sweep_scenario({"scenario": scenario, **network}, device, needs, recommendation)
