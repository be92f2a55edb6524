# SPDX-License-Identifier: GPL-2.0-only
"""What a report holds, and in which order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from adhoc_charging.questions.storage import load_questions
from adhoc_charging.report.figures.recommendation import plot_map
from adhoc_charging.report.figures.style import Item, Plot
from adhoc_charging.report.figures.swept import PRICE_OPTIONS, list_axes, list_swept_figures
from adhoc_charging.report.sections import answer
from adhoc_charging.report.sections.comparison import compare_protocols
from adhoc_charging.report.sections.money import PRICE_TERMS, describe_prices, describe_ranges
from adhoc_charging.report.sections.section import Section
from adhoc_charging.report.sections.setups import describe_setups
from adhoc_charging.report.sections.study import list_fixed_sections
from adhoc_charging.results.runs import Runs

FIRST_FIGURES = 3


@dataclass(frozen=True)
class Report:
    answer: Section
    """The first screen."""
    sections: list[Section]
    appendices: list[Section] = field(default_factory=list)
    """The page only names their files."""


def take_figures(sections: Sequence[Section], starts: Sequence[str], most: int) -> dict[str, Item]:
    """Move the first figure whose name starts in each of these ways out of its section."""
    taken: dict[str, Item] = {}
    for start in starts:
        found = [(s, stem) for s in sections for stem in s.items if stem.startswith(start)]
        for section, stem in [(s, stem) for s, stem in found if callable(s.items[stem])][:1]:
            taken |= {stem: section.items.pop(stem)} if len(taken) < most else {}
    return taken


def plan_report(folder: Path, runs: Runs) -> Report:
    fixed = list_fixed_sections(folder)
    if runs.frame.empty:
        first = replace(fixed[0], heading="Experiments on the study's PDA")
        return Report(replace(first, introduction=answer.explain_terms([])), fixed[1:])
    found, cells = answer.find_answers(folder, runs)
    (*of_setups, settings), appendices = describe_setups(runs)
    axes = list_axes(runs)
    figures = {stem: figure for x in axes for stem, figure in list_swept_figures(runs, x).items()}
    swept = Section(
        "What was swept", "The command plot draws any other metric or setting.", dict(figures)
    )
    prices = describe_prices(folder, runs)
    ranking = Section("The candidates", "", dict(answer.tabulate_candidates(found, folder)))
    schemes = Section(
        "Which signature scheme suits this network?",
        answer.explain_terms(found),
        {"recommendation": partial(plot_map, cells)} if found else {},
        answer.state_answers(found, folder),
        answer.list_notes(found, cells, folder) if found else [],
    )
    signed = runs.frame["scheme"][runs.frame["protocol"] != "none"]
    is_about_schemes = load_questions(folder) or (signed.nunique() > 1 and signed.notna().all())
    rewards, comparison = describe_ranges(folder, runs), compare_protocols(runs)
    if rewards.items:
        first, rest = rewards, [prices, swept, schemes, ranking]
    elif axes and axes[0] in PRICE_OPTIONS and prices.items:
        items = take_figures([swept], ["operator"], 1) | {"operator": prices.items.pop("operator")}
        first = Section("What do these prices do?", PRICE_TERMS, items, prices.sentences)
        rest = [replace(prices, introduction="", sentences=[]), swept, schemes, ranking]
    elif comparison and not is_about_schemes:
        first, rest = comparison, [schemes, ranking, swept, prices]
    else:
        aim = found[0][0].question.minimize if found else "cpu"
        starts = [
            "route-lengths",
            "break-even",
            "density",
            f"{aim}-by",
            "routing-by",
            "delivery-by",
        ]
        schemes.items.update(take_figures([*of_setups, swept], starts, FIRST_FIGURES - 1))
        first, rest = schemes, [ranking, swept, prices]
    schemes.items["evidence"] = answer.tabulate_evidence(found)
    rest += [comparison] if comparison and comparison is not first else []
    return Report(first, [*rest, *of_setups, *fixed, settings], appendices)


def list_figures(folder: Path, runs: Runs) -> dict[str, Callable[[], Plot]]:
    report = plan_report(folder, runs)
    return {
        name: item
        for section in (report.answer, *report.sections, *report.appendices)
        for name, item in section.items.items()
        if callable(item)
    }
