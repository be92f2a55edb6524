# SPDX-License-Identifier: GPL-2.0-only
"""The sentences that give an answer."""

import math

from adhoc_charging.decide.crossovers import Crossover
from adhoc_charging.decide.samples import Entrant
from adhoc_charging.decide.verdict import ENOUGH_RUNS, INDIFFERENCE, Verdict
from adhoc_charging.estimate.forecast import Forecast, find_obstacle
from adhoc_charging.protocols import name_protocol
from adhoc_charging.questions.candidates import NOT_PRICED, TOO_WEAK
from adhoc_charging.questions.networks import Network
from adhoc_charging.questions.question import AIMS
from adhoc_charging.report import answers
from adhoc_charging.report.answers import Answer, Rated, find_basis, find_flaw, find_rival
from adhoc_charging.report.words.causes import explain_flaw, find_offered_kbps, show_delivery
from adhoc_charging.results.intervals import (
    MISTAKE_PROBABILITY,
    Estimate,
    average,
    estimate,
    show_digits,
)
from adhoc_charging.results.setups import name_models, select_route_runs

POOR_DELIVERY = 0.9


def show(value: float, aim: str) -> str:
    return f"{show_digits(value, 3)} {AIMS[aim].unit}"


def show_interval(gap: Estimate, unit: str) -> str:
    ends = f" (95% interval: {show_digits(gap.low, 3)} to {show_digits(gap.high, 3)})"
    return f"{show_digits(gap.mean, 3)} {unit}" + ends * (gap.runs > 1)


def name_baseline(network: Network) -> str:
    """What the runs that have no scheme go without."""
    own = network.conditions
    return "charging" if own.signs_data and own.sign_routing == "none" else "signing"


def find_mean_relays(one: Answer) -> float:
    if isinstance(one, Forecast):
        return one.model.mean_relays
    runs = one.network.runs
    return (
        float(select_route_runs(runs)["mean_relays"].astype(float).mean())
        if len(runs)
        else math.nan
    )


def find_network_delivery(network: Network) -> float:
    """Without signatures, or else with the scheme that delivers most."""
    parts = [network.unsigned] if len(network.unsigned) else network.signed.values()
    return max((float(runs["useful_ratio"].mean()) for runs in parts), default=math.nan)


def state_network(network: Network) -> list[str]:
    delivery = find_network_delivery(network)
    if not delivery < POOR_DELIVERY:
        return []
    verb = "delivers" if math.isnan(find_offered_kbps(network)) else "carries"
    share = f"{delivery:.0%} of the {'packets' if verb == 'delivers' else 'offered rate'}"
    if isinstance(limit := network.config.get("hop_limit"), int | float):
        share += f" within its hop limit of {limit:g}"
    if network.unsigned.empty:
        return [f"{network.title}: the best simulated scheme {verb} only {share}."]
    baseline = name_baseline(network)
    return [f"{network.title}: the network itself {verb} only {share}, even without {baseline}."]


def state_shortfall(one: Answer) -> str:
    """What completes "it ...", if the choice serves its traffic badly."""
    share = average(one.choice.delivery) if isinstance(one.choice, Entrant) else math.nan
    if not share < POOR_DELIVERY:
        return ""
    if math.isnan(offered := find_offered_kbps(one.network)):
        return (
            f"{'reaches' if one.network.conditions.is_broadcast else 'delivers'} only {share:.0%}"
        )
    return (
        f"carries only {show_delivery(share, one.network)} of the {show_digits(offered, 3)} offered"
    )


def state_no_choice(one: Answer) -> str:
    network = one.network
    if isinstance(one, Verdict) and network.signs_nothing:
        return f"the protocol {network.conditions.protocol} signs nothing, so no scheme is advised"
    if len(network.runs) and not network.runs["delivered"].any():
        return "nothing was delivered"
    if isinstance(one, Forecast) and (obstacle := find_obstacle(network)):
        return f"no scheme can be named without runs, as Eq. 3 cannot follow {obstacle}"
    if isinstance(one, Verdict) and one.not_run:
        if not one.field:
            return "undecided: no scheme that meets the constraints has been run"
        return "undecided: no scheme that was run meets the constraints"
    if find_basis(one) == answers.UNDECIDED:
        return "undecided: so far no scheme meets the constraints"
    return "no scheme meets the constraints"


def state_choice(one: Answer) -> str:
    if not (choice := one.choice):
        return state_no_choice(one)
    if isinstance(one, Forecast) and (close := answers.list_too_close(one)):
        schemes = " and ".join(c.cost.scheme for c in [choice, *close])
        return f"too close to call between {schemes}, with {choice.level.name}"
    is_undecided = find_basis(one) == answers.UNDECIDED
    start = f"undecided: {choice.name} leads" if is_undecided else f"use {choice.name}"
    among = ["that were run"] * bool(isinstance(one, Verdict) and one.not_run)
    among += [f"whose {AIMS[one.question.minimize].name} is known"] * bool(
        answers.list_unmeasured(one)
    )
    return f"{start} among the schemes {' and '.join(among)}" if among else start


def state_headline(one: Answer) -> str:
    shortfall = state_shortfall(one)
    protocol = one.network.conditions.protocol
    under = "" if protocol in ("scp", "none") else f" under {name_protocol(protocol)}"
    headline = f"{one.network.title} on {one.network.device}{under}: {state_choice(one)}"
    return f"{headline}, but it {shortfall}." if shortfall else f"{headline}."


def state_setting(one: Answer) -> str:
    own, question = one.network.conditions, one.question
    signers = [own.protocol] * own.signs_data
    signers += [f"routing signed by {own.sign_routing}"] * (own.sign_routing != "none")
    relays = find_mean_relays(one)
    knows_traffic = isinstance(one, Forecast) or "traffic" in one.network.config
    parts = [
        "Estimated without runs of the schemes" if isinstance(one, Forecast) else "From runs",
        *([name_models(one.network.config)] if len(one.network.runs) else []),
        f"least {AIMS[question.minimize].name}" + f" under {' and '.join(signers)}" * bool(signers),
        *[f"{relays:.2f} relays on average"] * (not own.is_broadcast and relays >= 0),
        *[f"{own.traffic}, packets of {own.packet_size:g} bytes, {own.rate:g} a second"]
        * knows_traffic,
        f"{question.security_bits} bits or more.",
    ]
    return "; ".join(parts)


def state_figures(one: Answer, choice: Rated) -> str:
    is_broadcast = one.network.conditions.is_broadcast
    *first, last = [
        f"{show(figure, aim)} of {AIMS[aim].name}"
        for aim in ("cpu", "airtime", "energy")
        if aim == "cpu" or not math.isnan(choice.find_figure(aim))
        for figure in [choice.find_figure(aim)]
    ]
    costs = " and ".join(filter(None, [", ".join(first), last]))
    delay, each = (
        show(choice.find_figure("delay"), "delay"),
        "reception" if is_broadcast else "packet",
    )
    if not isinstance(choice, Entrant):
        waits = f"a signed packet is delayed by {delay}, and " * bool(choice.cost.signature_bytes)
        return f"By the formula, {waits}a {each} takes {costs}."
    verb, each = ("reached", each) if is_broadcast else ("delivered", "delivered packet")
    joins = (
        f" Of the CPU time, {show(choice.join_ms, 'cpu')} are added for newcomers' certificates."
    )
    return (
        f"In {choice.runs} run{'s' * (choice.runs > 1)} it {verb} "
        f"{show_delivery(average(choice.delivery), one.network)} with a median delay of {delay}, "
        f"and each {each} took {costs}.{joins * bool(choice.join_ms)}"
    )


def compare(one: Answer, candidate: Rated, aim: str) -> str:
    """With the choice, as in "12% more delay"."""
    own, theirs = answers.pair_means(one.ranking[0], candidate, aim)
    if own == 0:
        return f"{show(theirs, aim)} more {AIMS[aim].name}"
    if (ratio := theirs / own) >= 2:
        return f"{show_digits(ratio, 2)} times the {AIMS[aim].name}"
    more = "more" if ratio >= 1 else "less"
    return f"{show_digits(100 * abs(ratio - 1), 2)}% {more} {AIMS[aim].name}"


def state_rival(one: Answer) -> list[str]:
    peers, aim = answers.list_peers(one), one.question.minimize
    rival = find_rival(one)
    if not peers or rival not in peers:
        return []
    if isinstance(one, Verdict) and not one.contests and (close := answers.list_too_close(one)):
        names = " or ".join(c.cost.scheme for c in close)
        return [
            f"By {AIMS[aim].name} it is level with {names}, and at most {INDIFFERENCE:.0%} worse. "
            "The other aims break such a tie."
        ]
    verb = "would take" if isinstance(one, Forecast) else "took"
    shared = answers.find_difference(one.ranking[0], rival, aim).runs
    is_part = isinstance(one, Verdict) and shared < one.ranking[0].runs
    where = f" in the {shared} runs that both have" if is_part else ""
    return [f"Its nearest rival, {rival.cost.scheme}, {verb} {compare(one, rival, aim)}{where}."]


def explain_cheaper(one: Answer) -> list[str]:
    """Why the choice is not the one that a figure of the aim shows lowest."""
    if not (isinstance(one, Verdict) and (choice := one.choice)):
        return []
    aim, sentences = one.question.minimize, []
    cheaper = sorted(
        (e for e in one.entrants if answers.find_difference(choice, e, aim).mean < 0), key=one.score
    )
    out = [e for e in cheaper if e not in one.ranking and e.level.order <= choice.level.order]
    for entrant in sorted(out, key=lambda e: find_flaw(one, e).kind == TOO_WEAK)[:1]:
        name = entrant.cost.scheme if entrant.level == choice.level else entrant.name
        sentences.append(
            f"{name} took {compare(one, entrant, aim)}, but is out "
            f"({find_flaw(one, entrant).kind}: {explain_flaw(one, entrant)})."
        )
    for entrant in [e for e in cheaper if e.level.order > choice.level.order][:1]:
        is_unpriced = entrant.flaw and entrant.flaw.kind == NOT_PRICED
        reason = explain_flaw(one, entrant) if is_unpriced else "it protects the packets less"
        sentences.append(
            f"{choice.level.name} is held: {entrant.name} took {compare(one, entrant, aim)}, but "
            f"{reason}."
        )
    return sentences


def state_other_aims(one: Answer) -> list[str]:
    sentences, also, own = [], [], one.question.minimize
    for aim in [aim for aim in AIMS if aim != own and answers.list_peers(one)]:
        if (best := answers.find_best(one, aim)) is one.choice:
            also.append(AIMS[aim].name)
        elif best:
            sentences.append(
                f"By {AIMS[aim].name}, {best.cost.scheme} leads: {compare(one, best, aim)}, for "
                f"{compare(one, best, own)}."
            )
    return [f"The choice also leads by {' and by '.join(also)}."] * bool(also) + sentences


def state_certainty(verdict: Verdict) -> list[str]:
    """What is still open, with its intervals, or else what the runs may have missed."""
    choice, aim, network = verdict.choice, verdict.question.minimize, verdict.network
    if verdict.has_short_runs:
        return ["The runs send too few packets to show queues and losses."]
    if not verdict.contests:
        if not (choice and network.varies):
            return []
        rare = 1 - MISTAKE_PROBABILITY ** (1 / choice.runs)
        return [
            f"Its {choice.runs} runs may have missed a loss that strikes under {rare:.0%} of runs."
        ]
    sentences = []
    if choice and choice.runs < verdict.runs_for_choice:
        reason = ", since a loss may strike only some of them" * (
            verdict.enough_runs == ENOUGH_RUNS
        )
        sentences.append(f"A choice needs {verdict.runs_for_choice} runs here{reason}.")
    pairs = [contest for contest in verdict.contests if len(contest) == 2]
    rival = find_rival(verdict)
    for other, own in pairs or [(r, choice) for r in [rival] if isinstance(r, Entrant) and choice]:
        gap = answers.find_difference(own, other, aim)
        more = estimate(100 * (other.delivery - own.delivery) / verdict.full_delivery)
        if gap.runs:
            sentences.append(
                f"In {gap.runs} run{'s' * (gap.runs > 1)}, {other.name} minus {own.name} is "
                f"{show_interval(gap, AIMS[aim].unit)} of {AIMS[aim].name}, and "
                f"{show_interval(more, 'points')} of delivery."
            )
    for (entrant,) in {contest: None for contest in verdict.contests if len(contest) == 1}:
        for flaw, excess in verdict.list_limits(entrant):
            if entrant.runs >= verdict.enough_runs and estimate(excess).high > -1:
                sentences.append(f"{entrant.name} is near a limit: {flaw.detail}.")
    return sentences


def state_crossover(crossover: Crossover) -> str:
    below, above = crossover.ends
    first, second = crossover.choices
    names = [c.cost.scheme if first.level == second.level else c.name for c in (first, second)]
    start = f"With {below.name}, the" if below.name else "The"
    start += f" choice changes from {names[0]} to {names[1]}"
    unit = {"radius": " m", "relays": " relays"}.get(below.axis, f" of {below.axis}")
    if not crossover.gaps:
        return f"{start} between {below.size:g} and {above.size:g}{unit}."
    level, low, high = crossover.locate()
    ends = [
        show_digits(end, 3) if end is not None else f"{word} {network.size:g}"
        for end, word, network in ((low, "under", below), (high, "over", above))
    ]
    return f"{start} at {show_digits(level, 3)}{unit} (95% interval: {ends[0]} to {ends[1]})."
