# SPDX-License-Identifier: GPL-2.0-only
"""What a reader should know beside an answer: its bottlenecks, its margin and its warnings."""

import math

import numpy as np

from adhoc_charging.costs import NOT_SIGNATURE_SCHEMES
from adhoc_charging.decide.samples import Entrant
from adhoc_charging.decide.verdict import Verdict, decide
from adhoc_charging.estimate.forecast import Forecast, Guess
from adhoc_charging.estimate.margin import find_margin
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.questions.candidates import check_policy
from adhoc_charging.questions.policies import EVERY, FALLBACKS, HASH_ROW, PROVING_POLICIES
from adhoc_charging.report.answers import Answer, Rated, find_rival
from adhoc_charging.report.words import causes
from adhoc_charging.report.words.headlines import name_baseline, show
from adhoc_charging.results.intervals import average, show_digits
from adhoc_charging.results.setups import IDEAL_REMARK, IDEAL_ROUTING

POOR_BILLING = 0.9


def find_witness(one: Answer) -> Entrant | None:
    """The choice, or else the one that comes nearest to keeping up."""
    if not isinstance(one, Verdict):
        return None
    return one.choice or max(one.field, key=lambda e: average(e.delivery), default=None)


def find_limiting_device(one: Answer) -> str | None:
    return causes.find_busiest_device(witness) if (witness := find_witness(one)) else None


def state_limiting_device(one: Answer) -> list[str]:
    witness, name = find_witness(one), find_limiting_device(one)
    if not (witness and name):
        return []
    counts = {device.name: device.nodes for device in one.network.devices}
    loads = {
        device: f"{show_digits(100 * min(1, load), 2)}%"
        for device, (_, load) in causes.find_device_uses(witness).items()
    }
    own = loads.pop(name)
    others = " and ".join(f"{share} on {device}" for device, share in loads.items())
    return [
        f"The device that limits the network is {name}, on {counts.get(name, 0)} of "
        f"{sum(counts.values())} nodes. Under {witness.name}, its busiest node worked for {own} of "
        f"the time, against {others}."
    ]


def find_max_senders(candidate: Rated) -> float:
    """Of broadcasts: how many the slowest CPU could follow."""
    if isinstance(candidate, Guess):
        limit = candidate.prediction.max_senders if candidate.prediction else None
        return math.nan if limit is None else limit
    return float(
        candidate.frame.reindex(columns=["broadcast_max_senders"]).astype(float).mean().iloc[0]
    )


def state_density(one: Answer) -> list[str]:
    witness, network = one.choice or find_witness(one), one.network
    if not (witness and math.isfinite(limit := find_max_senders(witness))):
        return []
    density, radius = "", network.config.get("radius")
    if network.conditions.traffic == "beacon" and radius:
        per_km2 = show_digits(limit / (math.pi * (radius / 1000) ** 2), 3)
        density = f" in range, which is {per_km2} to the square kilometre"
    return [
        f"With {witness.cost.scheme}, the slowest CPU keeps up with {show_digits(limit, 3)} "
        f"senders{density}. The mean node here follows "
        f"{show_digits(network.runs['broadcast_senders'].mean(), 3)}."
    ]


def state_protection(one: Answer) -> list[str]:
    """What each l and policy gives up, if there is a choice between policies."""
    shown = one.field if isinstance(one, Verdict) else one.ranking[:1]
    levels = sorted({c.level for c in shown if c.level.sign_every > 1}, key=lambda lv: lv.order)
    if all(level.signing == EVERY for level in levels):
        hint = "To weigh the policies that add protection, race with --signing bundle,hash-chain."
        if check_policy(FALLBACKS[-1], one.network):
            hint += f" They need a row {HASH_ROW} in the cost table."
        return [hint] * bool(one.choice and one.choice.level.sign_every > 1)
    texts = {level.signing: level.given_up for level in levels}
    return ["What each policy gives up:", *(f"  {name}: {text}" for name, text in texts.items())]


def explain_margin(forecast: Forecast) -> list[str]:
    choice, rival, sentences = forecast.choice, find_rival(forecast), []
    if not (choice and choice.prediction):
        return []
    if isinstance(rival, Guess) and forecast.question.minimize == "cpu":
        margin = find_margin(forecast, rival)
        factors = {"signing": margin.signing, "verifying": margin.verifying}
        alone = [f"{what} alone {show_digits(f, 3)} times" for what, f in factors.items() if f]
        length = f", or at {margin.relays:.1f} relays" if margin.relays is not None else ""
        sentences += [
            f"{rival.cost.scheme} would draw level if {choice.cost.scheme} took "
            f"{show_digits(margin.all_costs or 1, 3)} times as long ({' or '.join(alone)}){length}."
        ] * bool((margin.all_costs or 0) >= 1.005)
    if choice.prediction.load > 0:
        sentences.append(
            f"{choice.prediction.demand.capitalize()} would saturate a CPU if its times were "
            f"{show_digits(1 / choice.prediction.load, 3)} times as long."
        )
    return sentences


def list_run_warnings(verdict: Verdict, choice: Entrant) -> list[str]:
    runs, network, warnings = choice.frame, verdict.network, []
    if network.conditions.signs_data and len(runs):
        billed = int(runs["billed_packets"].sum())
        has_free_packets = network.conditions.exempt_acks or "broadcast_audience" in runs
        due = (
            billed + runs["unbilled_packets"].sum() if has_free_packets else runs["delivered"].sum()
        )
        warnings += [f"Only {billed:,} of {int(due):,} packets were billed."] * bool(
            billed < POOR_BILLING * due
        )
    both = np.isfinite(verdict.baseline - choice.delivery)
    own, unsigned = average(choice.delivery[both]), average(verdict.baseline[both])
    if unsigned - own > verdict.question.max_loss / 100 * verdict.full_delivery:
        cause = causes.find_bottleneck(choice, network)
        warnings.append(
            f"In the {both.sum()} runs that both have, {choice.cost.scheme} delivered "
            f"{causes.show_delivery(own, network)}, against "
            f"{causes.show_delivery(unsigned, network)} "
            f"without {name_baseline(network)}{f'; the cause is {cause}' * bool(cause)}."
        )
    typical = float(np.nanmedian(choice.aims["delay"]))
    if choice.find_figure("delay") > 2 * typical:
        warnings.append(
            "The delay is the mean of the runs' medians, and a few slow runs raise it. In half of "
            f"the runs the median is at most {show(typical, 'delay')}."
        )
    for sibling in [other for other in network.siblings if choice.key in other.signed]:
        other = decide(sibling, verdict.question).choice
        if other and other.key != choice.key:
            warnings.append(f"Under {sibling.conditions.protocol}, {other.name} leads.")
    return warnings


def list_formula_warnings(forecast: Forecast, choice: Guess) -> list[str]:
    warnings = [
        f"{c.name} may fill the channel: hops within earshot need {c.crowding:.0%} of it."
        for c in forecast.ranking
        if c.crowding and c.level == choice.level
    ]
    rival = find_rival(forecast)
    if isinstance(rival, Guess) and rival.prediction and choice.prediction:
        is_ahead = rival.prediction.node_ms.mean() < choice.prediction.node_ms.mean()
        is_dearer = rival.find_figure("cpu") >= choice.find_figure("cpu")
        if is_ahead and is_dearer and forecast.question.minimize == "cpu":
            warnings.append(f"The mean of Eq. 3 favours {rival.cost.scheme}.")
    return warnings


def list_untimed(one: Answer) -> list[str]:
    """The rows that are strong enough, but are no candidates."""
    known = NOT_SIGNATURE_SCHEMES | {cost.scheme for cost in one.network.costs}
    rows = [row for device in one.network.devices for row in device.table]
    strong = [r["scheme"] for r in rows if r.get("security_bits", -1) >= one.question.security_bits]
    return [
        name for name in dict.fromkeys(strong) if name not in known and not one.question.schemes
    ]


def list_warnings(one: Answer) -> list[str]:
    warnings = [IDEAL_REMARK] * (one.network.config.get("routing") == IDEAL_ROUTING)
    if not (choice := one.choice):
        return warnings
    scheme, devices = choice.cost.scheme, one.network.devices
    if (bits := choice.cost.security_bits) is None:
        warnings.append(f"The strength of {scheme} is unknown.")
    elif bits < SAFE_SECURITY_BITS:
        warnings.append(
            f"{scheme} has {bits} bits of security. Count it as broken today, when "
            f"{SAFE_SECURITY_BITS} are the least that is accepted."
        )
    rows = [row for device in devices for row in device.table if row["scheme"] == scheme]
    if not all(row["sign_ms"] and row["verify_ms"] for row in rows):
        warnings.append(
            f"The table has a time of 0 for {scheme}, which counts as free. If it was rounded, "
            "give more digits."
        )
    if unpriced := check_policy(choice.level, one.network):
        warnings.append(f"The policy {choice.level.signing} is not priced: {unpriced.detail}.")
    if choice.level.sign_every > 1 and choice.level.signing not in PROVING_POLICIES:
        warnings.append(choice.level.given_up)
    if untimed := list_untimed(one):
        whose = "A device's" if len(devices) > 1 else "The"
        warnings.append(f"{whose} table lacks a time for {', '.join(untimed)}, which was left out.")
    if isinstance(one, Verdict):
        return warnings + list_run_warnings(one, one.ranking[0])
    return warnings + list_formula_warnings(one, one.ranking[0])


def list_remarks(one: Answer) -> list[str]:
    return [
        *state_limiting_device(one),
        *state_density(one),
        *state_protection(one),
        *(explain_margin(one) if isinstance(one, Forecast) else []),
        *(f"Warning: {warning}" for warning in list_warnings(one)),
    ]
