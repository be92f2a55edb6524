# SPDX-License-Identifier: GPL-2.0-only
"""The one command that would settle an answer which is not firm."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from adhoc_charging.advice.needs import Needs, Rules, make_needs, pick
from adhoc_charging.advice.networks import TRAFFIC_SETTINGS, Advice, Network
from adhoc_charging.advice.policies import EVERY, FALLBACKS
from adhoc_charging.advice.recommend import FULL_RUNS
from adhoc_charging.results.setups import show_value
from adhoc_charging.sweeping.grid import is_ns3_name
from adhoc_charging.toolchain.outlines import find_defaults, find_options, is_of_this_build
from adhoc_charging.toolchain.programs import BROADCASTS, SCENARIOS, Json, as_typed

NEW_FOLDER = "results/confirm"
RUNS_FOR_A_NETWORK = 120
"""What a race may spend, unless it is told otherwise."""
AMPLE_PACKETS = 50

OF_THE_CANDIDATE = {"scheme", "sign_every", "crypto"}
OF_A_PROTOCOL = {"alpha", "beta", "gamma", "price_send", "price_receive", "reward"}
NOT_A_VALUE = ("default", "none", "layout", "movement")
"""What stands in a setting for an option that was not given."""


def takes(scenario: str, name: str, value: float) -> bool:
    option = find_options(scenario).get(name)
    # Without the option, the program is of a release that prints no schema.
    return bool(option and option["min"] <= value <= option["max"])


def spell_options(options: Mapping[str, object]) -> dict[str, str]:
    """From settings to the command line."""

    def spell(value: object) -> str:
        if isinstance(value, tuple | list):
            return ",".join(map(spell, value))
        return str(value).lower() if str(value) in ("True", "False") else show_value(value)

    return {
        name if is_ns3_name(name) else name.replace("_", "-"): spell(value)
        for name, value in options.items()
    }


def format_command(start: list[str], options: Mapping[str, object]) -> str:
    pairs = spell_options(options).items()
    return as_typed([*start, *(word for name, text in pairs for word in (f"--{name}", text))])


def repeat_options(config: Json) -> Json:
    """The options that give a scenario's run these settings, without those that are defaults."""
    scenario = config["scenario"]
    names, defaults = find_options(scenario), dict(find_defaults(scenario))
    if config.get("traffic") == "voip":  # It has other defaults.
        del defaults["rate"], defaults["packet_size"]
    if config.get("traffic") in BROADCASTS:
        del defaults["routing"]
    defaults["tolerance"] = max(2, config.get("sign_every", 1) - 1)
    if config.get("protocol", "scp") not in ("scp", "sprite"):  # It may reuse their names.
        names = {name: option for name, option in names.items() if name not in OF_A_PROTOCOL}
    signs_only_routes = (
        config.get("protocol") == "none" and config.get("sign_routing", "none") != "none"
    )
    return ({"protocol": "none"} if signs_only_routes else {}) | {
        name: value
        for name, value in config.items()
        if (name in names or "::" in name)
        and value not in (None, defaults.get(name), *NOT_A_VALUE)
        and (scenario, name) != ("line", "duration")  # It follows from the packets and the rate.
    }


def list_question(advice: Advice, config: Json) -> Json:
    """The options of recommend that the scenario's own do not imply."""
    needs, implied = asdict(advice.model.needs), asdict(make_needs({}, config))
    names = ["minimize", "max_loss", "security_bits", "max_signature_bytes", "sign_every"]
    names += ["joins_per_hour", "nodes", "flows"] if needs["joins_per_hour"] else []
    options = {name: needs[name] for name in names if needs[name] != implied[name]}
    further, signing = advice.model.needs.further, advice.model.rules.signing
    if further and (further != FALLBACKS or signing != EVERY or "sign_every" in options):
        options["signing"] = list(dict.fromkeys([signing, *(level.signing for level in further)]))
        options["sign_every"] = sorted(
            {*needs["sign_every"], *(level.sign_every for level in further)}
        )
    elif signing != EVERY:
        options["sign_every"] = needs["sign_every"]
    if needs["delay_budget_ms"] != implied["delay_budget_ms"]:
        options["delay_budget"] = needs["delay_budget_ms"]
    return options | (
        {"scheme": advice.question["schemes"]} if "schemes" in advice.question else {}
    )


def lengthen(config: Json, sent: float, needs: Needs) -> Json:
    """So that each run sends enough packets."""
    ample = max(
        AMPLE_PACKETS, 4 * max(*needs.sign_every, 0, *(level.sign_every for level in needs.further))
    )
    if config["scenario"] == "line":
        return {"packets": ample}
    return {"duration": math.ceil(config["duration"] * ample / max(sent, 1))}


def race_scenario(advice: Advice, config: Json, more: Json) -> str | None:
    needs = advice.model.needs
    if not (advice.model.link.can_be_simulated and takes(config["scenario"], "mtu", needs.mtu)):
        return None
    config = config | ({"radio": "disk"} if needs.link_rate < 1 else {})
    config = config | {name: getattr(needs, name) for name in TRAFFIC_SETTINGS}
    config |= pick(Rules, advice.question)
    if not advice.model.devices:
        config |= {"device": advice.device, "device_mix": "none"}
    options = {k: v for k, v in repeat_options(config).items() if k not in OF_THE_CANDIDATE}
    options = {"scenario": config["scenario"], **options, **list_question(advice, config)}
    return format_command(["recommend", "--simulate"], options | {"out": NEW_FOLDER} | more)


def sweep_program(advice: Advice, network: Network) -> str:
    """A user's program needs the options --device and --scheme for this."""
    config, result = network.config, advice.recommendation
    own = {
        name: config[name] for name in config.get("program_options", "").split() if name in config
    }
    wanted = [c for contest in result.contests for c in contest] + result.ranking[:1]
    options = {
        "program": config.get("program_path", config["scenario"]),
        **own,
        **({} if advice.uses_runs else {"device": advice.device}),
        "scheme": list(dict.fromkeys(c.cost.scheme for c in wanted)),
    }
    if (ratios := sorted({c.sign_every for c in wanted})) != [config.get("sign_every", 1)]:
        options["sign_every" if "sign_every" in own else "ns3::charging::Protocol::SignEvery"] = (
            ratios
        )
    runs = max(FULL_RUNS, 2 * int(network.runs["run"].max()))
    return format_command(["sweep"], options | {"runs": runs, "out": NEW_FOLDER})


def find_command(advice: Advice, folder: Path | None) -> str | None:
    """None if nothing is open, or no simulation could answer it."""
    result, network, needs = advice.recommendation, advice.network, advice.model.needs
    if not result.contests or (result.choice and not result.choice.cost.signature_bytes):
        return None
    if network is None:
        relays = advice.model.mean_relays
        lengths = sorted({math.floor(relays), math.ceil(relays)})
        line = {"scenario": "line", "packets": max(AMPLE_PACKETS, math.ceil(10 * needs.rate))}
        is_possible = takes("line", "relays", relays) and advice.model.near_flows == 1
        return race_scenario(advice, line, {"relays": lengths}) if is_possible else None
    config = network.config
    if len(network.devices) > 1 and not advice.model.devices and config.get("layout"):
        return None  # The layout would name its own devices again.
    if config["scenario"] not in SCENARIOS:
        return sweep_program(advice, network)
    more: Json = {}
    if result.has_short_runs:
        config = config | lengthen(config, network.signed["sent"].mean(), needs)
    elif advice.uses_runs and is_of_this_build(config):
        more = {"out": str(folder or NEW_FOLDER)}  # The stored runs count.
        if len(network.runs) > RUNS_FOR_A_NETWORK / 2:
            more = {"max_runs": 2 * len(network.runs), **more}
    return race_scenario(advice, config, more)
