# SPDX-License-Identifier: GPL-2.0-only
"""What a report holds, and in which order. Figures are drawn only when they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from adhoc_charging.advice.verdicts import compared_pairs, judge
from adhoc_charging.errors import UserError
from adhoc_charging.report import accounts, experiment_plots, protocols, study_figures, tables
from adhoc_charging.report.equation_plots import plot_break_even, plot_equation_3
from adhoc_charging.report.simulation_plots import METRICS, plot_metric, plot_route_lengths
from adhoc_charging.report.style import Plot, scheme_colours
from adhoc_charging.report.tables import Table
from adhoc_charging.report.two_metrics import plot_two_metrics
from adhoc_charging.report.verdict_plot import plot_verdicts
from adhoc_charging.results.experiments import load_experiments
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import Setup, split_setups

Item = Table | Callable[[], Plot]


@dataclass(frozen=True)
class Section:
    heading: str
    introduction: str
    items: dict[str, Item]
    """By the stem of their files."""
    answer: list[str] = field(default_factory=list)


def list_setup_items(setup: Setup, settings: list[str]) -> tuple[dict[str, Item], list[str]]:
    colours = scheme_colours(setup.costs)
    pairs = compared_pairs(setup)
    verdicts = judge(setup)
    metrics = {metric.name: partial(plot_metric, setup, metric, colours) for metric in METRICS}
    is_charged = len(setup.charged) > 0
    is_paired = is_charged and protocols.can_pair(setup)
    entries: list[tuple[object, str, Item]] = [
        (pairs, "recommendation", partial(plot_verdicts, setup, verdicts, colours)),
        (True, "route-lengths", partial(plot_route_lengths, setup, pairs)),
        (True, "routes", tables.tabulate_routes(setup)),
        (pairs, "equation-3", partial(plot_equation_3, setup, pairs, colours)),
        (pairs, "break-even", partial(plot_break_even, setup, pairs, colours)),
        (pairs, "two-metrics", partial(plot_two_metrics, setup, verdicts, colours)),
        (pairs, "choices", tables.tabulate_verdicts(setup, verdicts)),
        (is_charged, "simulated-cpu", metrics["simulated-cpu"]),
        (is_charged, "cpu-over-prediction", metrics["cpu-over-prediction"]),
        (is_charged, "departures", tables.tabulate_departures(setup)),
        (is_charged, "delivery", metrics["delivery"]),
        (is_charged, "delay", metrics["delay"]),
        (is_paired, "protocols", partial(protocols.plot_protocols, setup, colours)),
        (is_paired, "sprite-against-scp", protocols.tabulate_protocols(setup)),
        (is_charged, "balances", partial(accounts.plot_balances, setup)),
        (is_charged, "payments", accounts.tabulate_payments(setup)),
        (True, "costs", tables.tabulate_costs(setup)),
        (True, "settings", tables.tabulate_settings(setup, settings)),
    ]
    answer = [*tables.state_safe_choice(setup), *tables.state_answer(setup, verdicts)]
    items = {name: item for applies, name, item in entries if applies}
    return items, answer or ["The cost table has no two schemes to choose between."]


def list_sections(folder: Path, runs: Runs) -> list[Section]:
    setups = [] if runs.frame.empty else split_setups(runs)
    sections = []
    for number, setup in enumerate(setups, 1):
        items, answer = list_setup_items(setup, runs.settings)
        suffix = f"-{number}" if len(setups) > 1 else ""
        heading = f"With {setup.name}" if setup.name else ""
        sections.append(
            Section(
                heading,
                tables.introduce(setup),
                {name + suffix: item for name, item in items.items()},
                answer,
            )
        )
    if setups and (gains := accounts.tabulate_cheats(runs)).rows:
        sections.append(Section("Cheats in this sweep", "", {"cheat-gains": gains}))

    figures: dict[str, Item] = {}
    for name, result in load_experiments(folder).items():
        try:
            figures |= experiment_plots.list_items(name, result)
        except (KeyError, TypeError, ValueError) as error:
            raise UserError(
                f"the experiment {name} in {folder} is damaged ({error!r}); delete its file, and "
                "run it again"
            ) from error
    if figures:
        sections.append(
            Section(
                "Experiments",
                "Fixed set-ups on the study's PDA, whatever the device above.",
                figures,
            )
        )
    sections.append(
        Section(
            "The study's other figures",
            "These follow from the study's text, and need no simulation.",
            study_figures.list_items(),
        )
    )
    return sections


def list_figures(folder: Path, runs: Runs) -> dict[str, Callable[[], Plot]]:
    return {
        name: item
        for section in list_sections(folder, runs)
        for name, item in section.items.items()
        if callable(item)
    }
