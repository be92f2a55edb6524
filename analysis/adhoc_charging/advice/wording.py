# SPDX-License-Identifier: GPL-2.0-only
"""The sentences of an answer, which the command and the report share."""

import math

from adhoc_charging.advice.candidates import INDIFFERENCE, Candidate
from adhoc_charging.advice.changes import Change
from adhoc_charging.advice.needs import AIMS, Needs
from adhoc_charging.advice.networks import Advice
from adhoc_charging.advice.policies import EVERY
from adhoc_charging.advice.recommend import Recommendation
from adhoc_charging.advice.samples import average
from adhoc_charging.results.intervals import show_digits
from adhoc_charging.toolchain.programs import BROADCASTS

POOR_DELIVERY = 0.9


def show(value: float, aim: str) -> str:
    return f"{show_digits(value, 3)} {AIMS[aim].unit}"


def name_unit(needs: Needs) -> str:
    """What the figures are for."""
    return "reception" if needs.traffic in BROADCASTS else "packet"


def name_baseline(advice: Advice) -> str:
    """What the runs that have no scheme go without."""
    return "charging" if advice.model.is_equation_3 else "signing"


def state_setting(advice: Advice) -> str:
    needs, rules = advice.model.needs, advice.model.rules
    parts = [] if rules.protocol == "none" else [rules.protocol]
    parts += [] if rules.sign_routing == "none" else [f"routing signed by {rules.sign_routing}"]
    under = f" under {' and '.join(parts)}" * bool(parts)
    size = f"{needs.rate:g} packets a second of {needs.packet_size:g} bytes"
    routes = (
        "" if needs.traffic in BROADCASTS else f"{advice.model.mean_relays:.2f} relays on average; "
    )
    return (
        f"{advice.basis.capitalize()}; least {AIMS[needs.minimize].name}{under}; {routes}"
        f"{needs.traffic}, {size}; {needs.security_bits} bits or more."
    )


def state_protection(result: Recommendation) -> list[str]:
    """What each l and policy in the ranking gives up, if there is a choice between policies."""
    shown = [c for c in result.ranking + result.excluded if c.sample or c is result.choice]
    levels = sorted({c.level for c in shown if c.sign_every > 1}, key=lambda level: level.order)
    if all(level.signing == EVERY for level in levels):
        is_unprotected = result.choice and result.choice.sign_every > 1
        hint = "To weigh the policies that add protection, race with --signing bundle,hash-chain."
        return [hint] * bool(is_unprotected)
    texts = {level.signing: level.given_up for level in levels}
    return ["What each policy gives up:", *(f"  {name}: {text}" for name, text in texts.items())]


def compare(result: Recommendation, candidate: Candidate, aim: str) -> str:
    """With the choice, as in "12% more delay"."""
    scores = result.scores[aim]
    theirs, own = scores[candidate.key], scores[result.ranking[0].key]
    if own == 0:
        return f"{show(theirs, aim)} more {AIMS[aim].name}"
    ratio = theirs / own
    if ratio >= 2:
        return f"{show_digits(ratio, 2)} times the {AIMS[aim].name}"
    return (
        f"{show_digits(100 * abs(ratio - 1), 2)}% {'more' if ratio >= 1 else 'less'} "
        f"{AIMS[aim].name}"
    )


def show_gap(result: Recommendation, candidate: Candidate) -> str:
    """By the aim, against the choice in the same runs."""
    scores = result.scores[result.needs.minimize]
    own = scores[result.ranking[0].key]
    return f"{scores[candidate.key] / own - 1:+.0%}" if own else "–"


def find_network_delivery(advice: Advice) -> float:
    """Without charging, or else with the candidate that delivers most."""
    result = advice.recommendation
    if result.ceiling is not None:
        return average(result.ceiling)
    samples = [c.sample for c in result.ranking + result.excluded if c.sample]
    return max((average(sample.delivery) for sample in samples), default=math.nan)


def state_network(advice: Advice) -> list[str]:
    delivery = find_network_delivery(advice)
    if not delivery < POOR_DELIVERY:
        return []
    if advice.recommendation.ceiling is None:
        return [
            f"{advice.title}: no simulated scheme delivers more than {delivery:.0%} of the packets."
        ]
    return [
        f"{advice.title}: the network itself delivers only {delivery:.0%} of the packets, even "
        f"without {name_baseline(advice)}."
    ]


def state_choice(advice: Advice) -> str:
    result = advice.recommendation
    if advice.model.shares.empty:
        return "nothing was delivered"
    if result.choice is None:
        is_unpriced = any(
            c.exclusion and not (c.sample or c.exclusion.is_sure) for c in result.excluded
        )
        return (
            "no scheme can be named without simulating it"
            if is_unpriced
            else "no scheme meets the constraints"
        )
    if result.too_close and not result.is_firm:
        schemes = " and ".join(c.cost.scheme for c in [result.choice, *result.too_close])
        return f"too close to call between {schemes}, with {result.choice.level.name}"
    return f"use {result.choice.name}"


def state_figures(choice: Candidate, needs: Needs) -> str:
    each = name_unit(needs)
    *first, last = [
        f"{show(figure, aim)} of {AIMS[aim].name}"
        for aim in ("cpu", "airtime", "energy")
        if not math.isnan(figure := choice.find_figure(aim))
    ]
    per_packet = " and ".join(filter(None, [", ".join(first), last]))
    delay = show(choice.find_figure("delay"), "delay")
    if not (choice.sample or choice.cost.signature_bytes):
        return f"By the model, a {each} takes {per_packet}."
    if not choice.sample:
        return (
            f"By the model, a signed packet is delayed by {delay}, and a {each} takes {per_packet}."
        )
    verb, what = (
        ("reached", each) if needs.traffic in BROADCASTS else ("delivered", "delivered packet")
    )
    return (
        f"It {verb} {average(choice.sample.delivery):.1%} with a median delay of {delay}, and "
        f"each {what} took {per_packet}."
    )


def state_rival(result: Recommendation) -> list[str]:
    rival = result.rival
    if not rival:
        return []
    if result.is_firm and rival in result.too_close:
        return [
            f"The runs cannot tell it from {rival.cost.scheme}, but show that it is at most "
            f"{INDIFFERENCE:.0%} "
            "worse."
        ]
    verb = "took" if rival.sample and result.ranking[0].sample else "would take"
    return [
        f"Its nearest rival, {rival.cost.scheme}, {verb} "
        f"{compare(result, rival, result.needs.minimize)}."
    ]


def state_other_aims(result: Recommendation) -> list[str]:
    sentences, also = [], []
    for aim in [aim for aim in AIMS if aim != result.needs.minimize and result.peers]:
        best = result.find_best(aim)
        if best is result.choice:
            also.append(AIMS[aim].name)
        elif best:
            sentences.append(
                f"By {AIMS[aim].name}, {best.cost.scheme} "
                f"{'wins' if best.sample and result.is_firm else 'would win'}: "
                f"{compare(result, best, aim)}, for {compare(result, best, result.needs.minimize)}."
            )
        elif result.list_by(aim):
            sentences.append(f"By {AIMS[aim].name} no winner stands out.")
    verb = "The choice also wins" if result.is_firm else "The choice would also win"
    return [f"{verb} by {' and by '.join(also)}."] * bool(also) + sentences


def state_change(change: Change) -> str:
    below, above = change.ends
    first, second = change.choices
    names = [c.cost.scheme if first.level == second.level else c.name for c in (first, second)]
    start = f"With {below.name}, the" if below.name else "The"
    start += f" choice changes from {names[0]} to {names[1]}"
    unit = {"radius": " m", "relays": " relays"}.get(below.axis, f" of {below.axis}")
    if not change.gaps:
        return f"{start} between {below.size:g} and {above.size:g}{unit}."
    level, low, high = change.locate()
    ends = [
        show_digits(end, 3) if end is not None else f"{word} {network.size:g}"
        for end, word, network in ((low, "under", below), (high, "over", above))
    ]
    return f"{start} at {show_digits(level, 3)}{unit} (95% interval: {ends[0]} to {ends[1]})."
