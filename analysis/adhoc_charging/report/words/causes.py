# SPDX-License-Identifier: GPL-2.0-only
"""Why a candidate is out, and what held it back in its runs."""

import math

import numpy as np

from adhoc_charging.decide.samples import Entrant
from adhoc_charging.decide.verdict import DELIVERS_LESS, Verdict
from adhoc_charging.questions.candidates import CPU_SATURATED
from adhoc_charging.questions.networks import Network
from adhoc_charging.report.answers import Answer, Rated, find_flaw
from adhoc_charging.results.intervals import average, show_digits
from adhoc_charging.results.measures import DEVICE_USES, ratio

NOTABLE_SHARE = 0.01
RULES = {
    "duty_cycle_drop_ratio": "the duty cycle, which held back {:.0%} of the packets",
    "certificate_drop_ratio": "missing certificates, for which hearers refused {:.0%} of copies",
}


def find_device_uses(entrant: Entrant) -> dict[str, tuple[float, float]]:
    """If the nodes differ: for each device, what its queues dropped and its busiest node's load."""
    uses = [use for use in entrant.frame.get(DEVICE_USES, []) if len(use) > 1]
    return {
        name: (
            sum(use[name].cpu_drops for use in uses if name in use),
            float(np.nan_to_num(average(np.array([u[name].load for u in uses if name in u])))),
        )
        for name in (uses[0] if uses else ())
    }


def find_busiest_device(entrant: Entrant) -> str | None:
    """The one whose queues overflow, or else whose CPU is busiest."""
    uses = find_device_uses(entrant)
    return max(uses, key=uses.__getitem__) if any(map(any, uses.values())) else None


def name_busiest(entrant: Entrant) -> str:
    return f", chiefly on {device}" if (device := find_busiest_device(entrant)) else ""


def find_bottleneck(entrant: Entrant, network: Network) -> str | None:
    runs, unsigned = entrant.frame, network.unsigned
    if runs.empty:
        return None
    stopped, rule = max((share, rule) for rule, share in entrant.stopped.items())
    usual = unsigned["channel_drop_ratio"].mean() if len(unsigned) else 0
    cpu, channel = average(entrant.cpu_drops), runs["channel_drop_ratio"].mean() - usual
    if stopped > max(NOTABLE_SHARE, cpu, channel):
        return f"that {stopped:.0%} of the packets were dropped as {rule}"
    if cpu > NOTABLE_SHARE and not channel > cpu:
        return (
            f"a saturated CPU, whose queue dropped {cpu:.0%} of the packets{name_busiest(entrant)}"
        )
    if channel <= NOTABLE_SHARE < runs["delivery_ratio"].mean() - average(entrant.delivery):
        own = network.conditions
        return "a backlog that kept growing" if own.traffic in ("udp", "echo") else None
    for column, cause in RULES.items():
        if column in runs and (share := runs[column].mean()) > max(NOTABLE_SHARE, channel / 2):
            return cause.format(share)
    if channel > NOTABLE_SHARE and network.has_real_links:
        return f"poor or full links, which lost {channel:.0%} of the packets"
    if channel > NOTABLE_SHARE:
        return f"a full channel, on which radios dropped {channel:.0%} of the packets"
    return None


def show_delivery(share: float, network: Network) -> str:
    """Under TCP, the goodput."""
    offered = find_offered_kbps(network)
    return f"{share:.1%}" if math.isnan(offered) else f"{show_digits(share * offered, 3)} kb/s"


def find_offered_kbps(network: Network) -> float:
    """NaN unless the traffic is a scenario's TCP."""
    runs = network.runs
    if network.conditions.traffic != "tcp" or runs.empty:
        return math.nan
    return ratio(runs["goodput_kbps"].sum(), runs["useful_ratio"].sum())


def explain_flaw(one: Answer, candidate: Rated) -> str:
    kind, detail = find_flaw(one, candidate)
    if not (isinstance(one, Verdict) and isinstance(candidate, Entrant)):
        return detail
    if kind == DELIVERS_LESS and (witnesses := one.witnesses[candidate.key]):
        other = max(witnesses, key=lambda w: (w.runs, average(w.delivery - candidate.delivery)))
        both = np.isfinite(other.delivery - candidate.delivery)
        own, theirs = (
            show_delivery(average(e.delivery[both]), one.network) for e in (candidate, other)
        )
        name = other.cost.scheme if other.level == candidate.level else other.name
        cause = find_bottleneck(candidate, one.network)
        detail = f"{own}, against {theirs} with {name}" + f"; the cause is {cause}" * bool(cause)
    detail += name_busiest(candidate) * (kind == CPU_SATURATED)
    return detail if one.is_flaw_sure(candidate) else f"so far {detail}"
