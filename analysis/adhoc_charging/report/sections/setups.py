# SPDX-License-Identifier: GPL-2.0-only
"""The figures and tables of runs that differ only in size, protocol and scheme."""

from dataclasses import replace
from functools import partial

from adhoc_charging.report.figures import protocols
from adhoc_charging.report.figures.balances import plot_balances
from adhoc_charging.report.figures.density import plot_density
from adhoc_charging.report.figures.equation_3 import list_pairs, plot_break_even, plot_equation_3
from adhoc_charging.report.figures.routes import plot_route_lengths
from adhoc_charging.report.figures.schemes import METRICS, plot_metric
from adhoc_charging.report.figures.style import Item, scheme_colours
from adhoc_charging.report.figures.two_metrics import plot_two_metrics
from adhoc_charging.report.sections import setup_tables as tables
from adhoc_charging.report.sections.money import tabulate_payments
from adhoc_charging.report.sections.section import Section
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import Setup, is_signed, split_setups

MAX_APPENDICES = 32

SECTIONS = {
    "Signed broadcasts and routing": ["density", "broadcasts", "discovery"],
    "Routes": ["route-lengths", "all-route-lengths", "routes"],
    "Each scheme's runs": ["simulated-cpu", "delivery", "delay"],
    "Eq. 3 beside the runs": [
        "equation-3",
        "break-even",
        "cpu-over-prediction",
        "two-metrics",
        "choices",
    ],
    "Charging and its protocols": ["protocols", "balances", "sprite-against-scp", "payments"],
    "Settings": ["costs", "settings"],
}


def list_charging_items(setup: Setup) -> dict[str, Item]:
    colours, pairs, sizes = scheme_colours(setup.costs), list_pairs(setup), setup.sizes
    items: dict[str, Item] = {
        "route-lengths": partial(plot_route_lengths, setup, sorted({sizes[0], sizes[-1]}), pairs),
        "routes": tables.tabulate_routes(setup),
    }
    if len(sizes) > 2:
        items["all-route-lengths"] = partial(plot_route_lengths, setup, sizes, pairs)
    if pairs:
        items["equation-3"] = partial(plot_equation_3, setup, pairs, colours)
        items["break-even"] = partial(plot_break_even, setup, pairs, colours)
        items["two-metrics"] = partial(plot_two_metrics, setup, pairs, colours)
        items["choices"] = tables.tabulate_equation_3(setup, pairs)
    if len(setup.charged):
        metrics = [metric for metric in METRICS if pairs or metric.column in setup.frame]
        items |= {metric.name: partial(plot_metric, setup, metric, colours) for metric in metrics}
        items["balances"] = partial(plot_balances, setup)
        items["payments"] = tabulate_payments(setup)
        items["sprite-against-scp"] = tables.tabulate_protocols(setup)
        if protocols.can_pair(setup):
            items["protocols"] = partial(protocols.plot_protocols, setup, colours)
    return items


def list_items(setup: Setup) -> dict[str, Item]:
    items: dict[str, Item] = {}
    if setup.is_broadcast:
        if setup.costs and setup.at(setup.sizes[-1])["broadcast_receptions"].any():
            items["density"] = partial(plot_density, setup, scheme_colours(setup.costs))
        items["broadcasts"] = tables.tabulate_broadcasts(setup)
    elif setup.get("sign_routing", "none") != "none":
        items["discovery"] = tables.tabulate_discovery(setup)
    if len(setup.charged) or not items:
        # The figures of charging take each run without a protocol for one without signatures.
        is_plain = (setup.frame["protocol"] != "none") | ~is_signed(setup.frame)
        items |= list_charging_items(replace(setup, frame=setup.frame[is_plain]))
    return items | {
        "costs": tables.tabulate_costs(setup),
        "settings": tables.tabulate_settings(setup.frame, setup.settings),
    }


def describe_setups(runs: Runs) -> tuple[list[Section], list[Section]]:
    """The sections of a folder's one setup, with the settings last, or an appendix for each."""
    setups = split_setups(runs)
    items: dict[str, Item] = {"settings": tables.tabulate_settings(runs.frame, runs.settings)}
    items = list_items(setups[0]) | items if len(setups) == 1 else items
    sections = [
        Section(heading, "", {name: items[name] for name in names if name in items})
        for heading, names in SECTIONS.items()
    ]
    appendices = [
        Section(
            setup.name, "", {f"{name}-{number}": item for name, item in list_items(setup).items()}
        )
        for number, setup in enumerate(setups if 1 < len(setups) <= MAX_APPENDICES else [], 1)
    ]
    return sections, appendices
