# SPDX-License-Identifier: GPL-2.0-only
"""The one command that would settle an answer which is not firm."""

import math
from dataclasses import fields
from pathlib import Path

from adhoc_charging.decide.race import RUNS_FOR_A_NETWORK
from adhoc_charging.decide.verdict import ENOUGH_RUNS, Verdict
from adhoc_charging.estimate.forecast import Forecast
from adhoc_charging.estimate.link import Link
from adhoc_charging.questions.candidates import NOT_RUN, Candidate, complete
from adhoc_charging.questions.commands import format_command, repeat_options, use_copies
from adhoc_charging.questions.policies import EVERY, FALLBACKS, POLICY_SIGN_EVERY, Level
from adhoc_charging.questions.question import Question
from adhoc_charging.report.answers import Answer
from adhoc_charging.schemes import HYBRID
from adhoc_charging.toolchain.outlines import find_options, is_of_this_build
from adhoc_charging.toolchain.programs import SCENARIOS, Json

NEW_FOLDER = "results/confirm"
AMPLE_PACKETS = 50

OF_THE_CANDIDATE = {"scheme", "sign_every", "signing", "crypto"}
OPTION_NAMES = {"schemes": "scheme", "delay_budget_ms": "delay_budget"}


def takes(scenario: str, name: str, value: float) -> bool:
    option = find_options(scenario)[name]
    return bool(option["min"] <= value <= option["max"])


def list_open(one: Answer) -> list[Candidate]:
    """The candidates that need runs."""
    if isinstance(one, Verdict):
        return [*one.not_run, *(entrant for contest in one.contests for entrant in contest)]
    return [guess for guess in one.guesses if not guess.flaw or guess.flaw.kind == NOT_RUN]


def spell_levels(one: Answer) -> Json:
    """Nothing if a race comes to these levels by itself."""
    field = one.entrants if isinstance(one, Verdict) else one.guesses
    levels = sorted({candidate.level for candidate in field}, key=lambda level: level.order)
    if not one.question.names_levels and set(levels) <= {Level(1), *FALLBACKS}:
        return {}
    policies = list(dict.fromkeys(level.signing for level in levels))
    if levels == [Level(1), *(Level(POLICY_SIGN_EVERY, name) for name in policies[1:])]:
        return {"signing": policies[1:]} if policies[1:] else {"sign_every": 1}
    ratios = {"sign_every": sorted({level.sign_every for level in levels})}
    return ratios if policies == [EVERY] else ratios | {"signing": policies}


def spell_question(one: Answer) -> Json:
    """The options of recommend that the scenario's own do not imply."""
    implied, skipped = complete(Question(), one.network), {"protocol", "further", *OF_THE_CANDIDATE}
    options = {
        OPTION_NAMES.get(field.name, field.name): value
        for field in fields(Question)
        if field.name not in skipped
        and (value := getattr(one.question, field.name)) != getattr(implied, field.name)
    }
    if one.question.joins_per_hour:
        options |= {"nodes": one.question.nodes, "flows": one.question.flows}
    field = one.entrants if isinstance(one, Verdict) else one.guesses
    if "scheme" not in options and any(HYBRID.search(c.cost.scheme) for c in list_open(one)):
        options["scheme"] = list(dict.fromkeys(c.cost.scheme for c in [*field, *list_open(one)]))
    return options | (spell_levels(one) if one.network.conditions.signs_data else {})


def lengthen(verdict: Verdict) -> Json:
    """So that each run sends enough packets."""
    config = verdict.network.config
    ample = max(AMPLE_PACKETS, *(4 * entrant.level.sign_every for entrant in verdict.field))
    if config["scenario"] == "line":
        return {"packets": ample}
    sent = max(entrant.frame["sent"].mean() for entrant in verdict.field)
    return {"duration": math.ceil(config["duration"] * ample / max(sent, 1))}


def race_scenario(one: Answer, config: Json, more: Json) -> str | None:
    own, scenario = one.network.conditions, config["scenario"]
    rates = Link(own.link_rate, own.mtu).standard["rates_mbps"]
    rates = [own.link_rate] if config.get("radio") == "80211p" else rates
    is_slow = own.link_rate < 1 and takes(scenario, "link_rate", own.link_rate)
    if not ((is_slow or own.link_rate in rates) and takes(scenario, "mtu", own.mtu)):
        return None
    config = config | {"radio": "disk"} if is_slow and "radio" in config else config
    config = config | {"device": one.network.device} if len(one.network.devices) == 1 else config
    config = use_copies(config, one.network.runs)
    options = {k: v for k, v in repeat_options(config).items() if k not in OF_THE_CANDIDATE}
    # A race has other defaults for these than a scenario has.
    models: Json = {name: config[name] for name in ("radio", "routing") if name in config}
    options = {"scenario": scenario, **models, **options, **spell_question(one)}
    return format_command(["recommend", "--simulate"], options | {"out": NEW_FOLDER} | more)


def sweep_program(one: Answer) -> str:
    """A user's program needs the options --device and --scheme for this."""
    network, config = one.network, one.network.config
    own = {
        name: config[name] for name in config.get("program_options", "").split() if name in config
    }
    wanted = [*one.ranking, *list_open(one)]
    options = {
        "program": config.get("program_path", config["scenario"]),
        **own,
        **({"device": network.device} if network.is_supposed else {}),
        "scheme": list(dict.fromkeys(c.cost.scheme for c in wanted)),
    }
    if (ratios := sorted({c.level.sign_every for c in wanted})) != [config.get("sign_every", 1)]:
        name = "sign_every" if "sign_every" in own else "ns3::charging::Protocol::SignEvery"
        options[name] = ratios
    runs = max(ENOUGH_RUNS, 2 * int(network.runs["run"].max()))
    return format_command(["sweep"], options | {"runs": runs, "out": NEW_FOLDER})


def find_command(one: Answer, folder: Path | None) -> str | None:
    """None if nothing is open, or no simulation could answer it."""
    network, config = one.network, one.network.config
    if not any(c.cost.signature_bytes for c in list_open(one)):
        return None
    if isinstance(one, Forecast) and one.choice and not one.choice.cost.signature_bytes:
        return None
    if network.is_supposed and network.runs.empty:
        lengths = sorted({math.floor(network.size), math.ceil(network.size)})
        packets = max(AMPLE_PACKETS, math.ceil(10 * network.conditions.rate))
        is_possible = takes("line", "relays", network.size) and config.get("flows", 1) == 1
        line = config | {"packets": packets}
        return race_scenario(one, line, {"relays": lengths}) if is_possible else None
    if config["scenario"] not in SCENARIOS:
        return sweep_program(one)
    if isinstance(one, Verdict) and one.has_short_runs:
        return race_scenario(one, config | lengthen(one), {})
    more: Json = {}
    if not network.is_supposed and is_of_this_build(config):
        more = {"out": str(folder or NEW_FOLDER)}  # The stored runs count.
        if len(network.runs) > RUNS_FOR_A_NETWORK / 2:
            more = {"max_runs": 2 * len(network.runs), **more}
    return race_scenario(one, config, more)


def state_settling(one: Answer, folder: Path | None) -> list[str]:
    if not (wanted := list_open(one)):
        return []
    if command := find_command(one, folder):
        is_missing = isinstance(one, Verdict) and one.not_run
        return [f"To {'run what is missing' if is_missing else 'settle it by runs'}: {command}"]
    if unsized := [c.cost.scheme for c in wanted if not c.cost.signature_bytes]:
        return [f"To simulate {unsized[0]}, give its signature_bytes in the table."]
    if len(one.network.runs):
        return ["No built-in scenario can simulate this link."]
    return [
        "The scenario line cannot simulate this link rate, route length or number of flows; race "
        "a whole network with --simulate, or use sweep --program."
    ]
