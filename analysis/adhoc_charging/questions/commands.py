# SPDX-License-Identifier: GPL-2.0-only
"""From a run's settings back to the options that give them."""

from collections.abc import Mapping

import pandas as pd

from adhoc_charging.files import is_file
from adhoc_charging.importers.arguments import MIX_ENTRY
from adhoc_charging.importers.copies import find_built_in
from adhoc_charging.protocols import ALL_PRICES, PROTOCOLS
from adhoc_charging.results.runs import PATH
from adhoc_charging.results.setups import show_value
from adhoc_charging.results.store import read_result
from adhoc_charging.sweeping.grid import is_ns3_name
from adhoc_charging.toolchain.outlines import find_defaults, find_options
from adhoc_charging.toolchain.programs import BROADCASTS, Json, as_typed

NOT_A_VALUE = ("default", "none", "layout", "movement", "topology")
"""What stands in a setting for an option that was not given."""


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


def use_copies(config: Json, runs: pd.DataFrame) -> Json:
    """With the folder's copies in the place of the files that are not on this machine."""

    def find(name: str) -> str:
        if not (is_file(name) or find_built_in(name)):
            for path in runs.get(PATH, []):
                if copy := read_result(path).get("copies", {}).get(name):
                    return str(path.parent.parent / copy)
        return name

    mix = MIX_ENTRY.sub(lambda entry: entry[1] + find(entry[2]), str(config.get("device_mix")))
    names = config.keys() & {"device", "access_point_device", "layout", "movement", "topology"}
    found = {name: find(config[name]) for name in names if isinstance(config[name], str)}
    return config | found | ({"device_mix": mix} if MIX_ENTRY.match(mix) else {})


def repeat_options(config: Json) -> Json:
    """The options that give a scenario's run these settings, without those that are defaults."""
    scenario = config["scenario"]
    names, defaults = find_options(scenario), dict(find_defaults(scenario))
    if config.get("traffic") == "voip":  # It has other defaults.
        del defaults["rate"], defaults["packet_size"]
    if config.get("traffic") in BROADCASTS:
        del defaults["routing"]
    if config.get("radio") == "lora":  # These follow from the radio.
        defaults.pop("radius", None)
        defaults.pop("routing", None)
    has_flows = config.get("traffic") not in BROADCASTS
    lacks_gateways = (
        "topology" in config and has_flows and config.get("access_point") in (None, "none")
    )
    defaults["tolerance"] = max(2, config.get("sign_every", 1) - 1)
    if config.get("protocol", "scp") not in PROTOCOLS:  # It may reuse their names.
        names = {name: option for name, option in names.items() if name not in ALL_PRICES}
    signs_only_routes = (
        config.get("protocol") == "none" and config.get("sign_routing", "none") != "none"
    )
    nones = ["protocol"] * signs_only_routes + ["access_point"] * lacks_gateways
    return dict.fromkeys(nones, "none") | {
        name: value
        for name, value in config.items()
        if (name in names or "::" in name)
        and value not in (None, defaults.get(name), *NOT_A_VALUE)
        and (scenario, name) != ("line", "duration")  # It follows from the packets and the rate.
    }
