# SPDX-License-Identifier: GPL-2.0-only
"""The range of rewards in sentences, tables and JSON."""

from collections import Counter
from collections.abc import Sequence

from adhoc_charging.columns import Table
from adhoc_charging.pricing import reward_range
from adhoc_charging.pricing.reward_range import RewardRange
from adhoc_charging.results.intervals import show_digits
from adhoc_charging.toolchain.programs import Json

NAMED_SETTINGS = 4
POOR_DELIVERY = 0.5


def name_unit(found: RewardRange) -> str:
    return "credits a byte" if found.option == "reward" else "credits a packet"


def name_cheats(found: RewardRange, verdict: str) -> str:
    return ", ".join(f"{c.role} {c.behaviour}" for c in found.cheats if c.verdict == verdict)


def state_range(found: RewardRange) -> str:
    least, most, unit = found.least, found.economy.break_even_reward, name_unit(found)
    if found.verdict == reward_range.NO_RELAYS:
        return "there is no least reward, as no relay earns anything, or none of one device."
    pays = f"relaying pays from {least.format_significant()} {unit}"
    loses = f"the operator loses above {most.format_significant()}"
    if not most.runs:
        said = f"{pays}. There is no upper end, since no operator pays the relays."
    elif found.verdict == reward_range.OPEN:
        said = f"{pays}, and {loses}."
    elif found.verdict == reward_range.EMPTY:
        return f"no reward works: {pays}, but {loses}."
    else:
        said = f"{least.runs} runs do not tell whether a reward works: {pays}, and {loses}."
    honest, rational = found.deliveries
    if found.middle and rational.runs:
        said += (
            f" At {show_digits(found.middle, 3)}, rational nodes deliver {rational.mean:.0%}, "
            f"and honest ones {honest.mean:.0%}."
        )
    if paying := name_cheats(found, reward_range.PAYS):
        said += f" These cheats still pay: {paying}."
    if unclear := name_cheats(found, reward_range.MAY_PAY):
        said += f" These may pay: {unclear}."
    return said + " No cheat that was tried pays." * bool(found.cheats and not paying + unclear)


def state_ranges(ranges: Sequence[RewardRange]) -> list[str]:
    if len(ranges) <= NAMED_SETTINGS:
        return [f"Under {found.economy.title}, {state_range(found)}" for found in ranges]
    counts = Counter(found.verdict for found in ranges)
    poor = sum(found.deliveries[0].mean < POOR_DELIVERY for found in ranges)
    return [
        f"A reward suits both relays and operator in {counts[reward_range.OPEN]} of {len(ranges)} "
        f"settings. None does in {counts[reward_range.EMPTY]}, and the runs do not tell in "
        f"{counts[reward_range.UNDECIDED]}."
        + f" In {poor}, even honest nodes deliver less than {POOR_DELIVERY:.0%}."
        * bool(poor)
    ]


def list_tables(ranges: Sequence[RewardRange]) -> dict[str, Table]:
    """By the stem of their files."""
    rows = [
        [
            found.economy.title,
            str(len(found.economy.runs)),
            found.least.format_significant(),
            found.economy.break_even_reward.format_significant(),
            found.verdict,
            " / ".join(f"{100 * one.mean:.0f}" for one in found.deliveries[::-1] if one.runs)
            or "–",
        ]
        for found in ranges
    ]
    cheats = [
        [
            found.economy.title,
            c.role,
            c.behaviour,
            str(c.gain.runs),
            f"{c.gain.mean:.0f}",
            c.share.format(1, 100),
            c.verdict,
        ]
        for found in ranges
        for c in found.cheats
        if c.verdict != reward_range.LOSES or len(ranges) == 1
    ]
    return {
        "reward-ranges": Table(
            "The rewards that work",
            "In credits a byte, or under Sprite a packet, with 95% intervals. From the least "
            "reward on, a relay gains more than it would save by refusing. The last column is "
            "for a reward in the middle of the range.",
            ["Setting", "Runs", "Least", "Break-even", "Range", "Delivered, rational / honest (%)"],
            rows,
        ),
        "cheats-in-range": Table(
            "Cheats inside the range",
            "The gain in utility of one node that cheats among honest ones, in credits a run and "
            "at the end of the range that suits it best. Its turnover is what it earns, pays and "
            "spends on energy when it is honest. A cheat pays if the interval lies above 1%."
            + " Those that do not pay are left out."
            * (len(ranges) > 1),
            ["Setting", "Role", "Cheat", "Runs", "Gain", "Of its turnover (%)", "Verdict"],
            cheats,
        ),
    }


def describe_range(found: RewardRange | None) -> Json:
    """What a setting's entry in the JSON gains."""
    if not found:
        return {"least_reward": None}
    honest, rational = found.deliveries
    return {
        "least_reward": found.least,
        "break_even_reward": found.economy.break_even_reward,
        "range": found.verdict,
        "middle_reward": found.middle,
        "honest_delivery": honest,
        "rational_delivery": rational,
        "cheats": found.cheats,
    }
