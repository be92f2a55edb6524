# SPDX-License-Identifier: GPL-2.0-only
"""How far the cost table could be off before the choice would change."""

from dataclasses import dataclass

from adhoc_charging.advice.networks import Advice
from adhoc_charging.results.intervals import show_digits


@dataclass(frozen=True)
class Margin:
    """By Eq. 3, the factors on the choice's times at which the rival would draw level."""

    all_costs: float | None
    signing: float | None
    verifying: float | None
    relays: float | None
    """Or the route length at which it would."""


def find_margin(advice: Advice) -> Margin:
    choice, rival, model = advice.recommendation.choice, advice.recommendation.rival, advice.model
    if not (choice and rival and choice.prediction and rival.prediction):
        return Margin(None, None, None, None)
    own, lead = choice.prediction, rival.predict("cpu") - choice.predict("cpu")
    parts = (own.signing_ms + own.verifying_ms, own.signing_ms, own.verifying_ms)
    whole, signing, verifying = (1 + lead / ms if ms > 0 and lead > -ms else None for ms in parts)
    none, one = (model.count_operations(choice.sign_every, relays)[1] for relays in (0, 1))
    lead_per_relay = (one - none) * (rival.cost.verify_ms - choice.cost.verify_ms)
    relays = model.mean_relays - lead / lead_per_relay if lead_per_relay else -1
    return Margin(
        whole, signing, verifying, relays if relays >= 0 and model.is_equation_3 else None
    )


def explain_margin(advice: Advice) -> list[str]:
    result, margin = advice.recommendation, find_margin(advice)
    choice, rival, sentences = result.choice, result.rival, []
    if choice and rival and result.needs.minimize == "cpu" and (margin.all_costs or 0) >= 1.005:
        factors = {"signing": margin.signing, "verifying": margin.verifying}
        alone = [f"{what} alone {show_digits(f, 3)} times" for what, f in factors.items() if f]
        length = (
            "; no route length would do it"
            if margin.relays is None
            else f", or at {margin.relays:.1f} relays"
        ) * advice.model.is_equation_3
        sentences.append(
            f"By {advice.model.name}, {rival.cost.scheme} would draw level if "
            f"{choice.cost.scheme} took "
            f"{show_digits(margin.all_costs or 1, 3)} times as long ({' or '.join(alone)}){length}."
        )
    if choice and choice.prediction and choice.prediction.load > 0:
        headroom = show_digits(1 / choice.prediction.load, 3)
        demand = choice.prediction.demand + " with routing" * any(advice.model.discovery)
        sentences.append(
            f"{demand.capitalize()} would saturate a CPU if its times were {headroom} times as "
            "long."
        )
    return sentences
