# SPDX-License-Identifier: GPL-2.0-only
"""What a reader should know beside an answer: where it is weak, and where the model is off."""

import math

import numpy as np

from adhoc_charging.advice.broadcast_model import BroadcastModel
from adhoc_charging.advice.candidates import Candidate
from adhoc_charging.advice.networks import Advice
from adhoc_charging.advice.policies import PROVING_POLICIES
from adhoc_charging.advice.samples import MIN_PACKETS, MIN_RUNS, average
from adhoc_charging.advice.wording import name_baseline, name_unit, show
from adhoc_charging.costs import NOT_SIGNATURE_SCHEMES
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.results.setups import IDEAL_REMARK, IDEAL_ROUTING

POOR_BILLING = 0.9
NOTABLE_DEPARTURE = 0.1


def explain_departures(advice: Advice) -> list[str]:
    """Where the model would choose otherwise, or is far off for the choice."""
    result, name = advice.recommendation, advice.model.name
    choice, model, each = result.choice, name[0].upper() + name[1:], name_unit(result.needs)
    if not (choice and choice.sample and choice.prediction):
        return []

    def set_beside(candidate: Candidate) -> str:
        assert candidate.sample
        predicted, taken = candidate.predict("cpu"), candidate.find_figure("cpu")
        took = "delivered nothing" if math.isnan(taken) else f"took {show(taken, 'cpu')}"
        flaw = candidate.exclusion or candidate.doubt
        end = (
            f" ({flaw.kind}: {candidate.explain_flaw()})"
            if flaw
            else f"; the cause is {candidate.sample.trouble}"
        )
        return f"{show(predicted, 'cpu')} of CPU time a {each}. In the runs it {took}{end}."

    failed = [c for c in result.excluded if c.exclusion and c.exclusion.is_from_runs]
    simulated = [c for c in result.ranking + failed if c.sample and c.level == choice.level]
    favourite = min(simulated, key=lambda c: c.predict("cpu"))
    sentences = []
    is_tie = favourite.key in {c.key for c in [choice, *result.too_close]}
    if result.needs.minimize == "cpu" and not is_tie:
        sentences.append(
            f"{model} would choose {favourite.cost.scheme}, with {set_beside(favourite)}"
        )
    if abs(choice.find_figure("cpu") - choice.predict("cpu")) > NOTABLE_DEPARTURE * choice.predict(
        "cpu"
    ):
        sentences.append(f"{model} gives {choice.cost.scheme} {set_beside(choice)}")
    return sentences


def explain_basis(advice: Advice) -> str:
    """Why an answer is not labelled simulated."""
    result = advice.recommendation
    members = [c for contest in result.contests for c in contest]
    if advice.network and len(advice.network.signed) and not advice.uses_runs:
        kind = "charged" if advice.model.is_equation_3 else "signed"
        return f"The {kind} runs are of another device or other settings."
    if result.has_short_runs:
        return "The runs send too few packets to show queues and losses."
    if missing := list(dict.fromkeys(c.name for c in members if not c.sample)):
        return f"No run has {' or '.join(missing)}."
    if not all(c.has_enough_runs for c in members):
        return f"A scheme needs {MIN_RUNS} runs and {MIN_PACKETS} packets before its runs count."
    return (
        "The runs do not yet settle the case of "
        f"{' and '.join(dict.fromkeys(c.name for c in members))}."
    )


def list_run_warnings(advice: Advice, choice: Candidate) -> list[str]:
    result, sample, warnings = advice.recommendation, choice.sample, []
    if not sample:
        return []
    if sample.billed[0] < POOR_BILLING * sample.billed[1]:
        warnings.append("Only {:,} of {:,} packets were billed.".format(*sample.billed))
    losses = np.zeros(0) if result.ceiling is None else result.ceiling - sample.delivery
    if (lost := average(losses)) > result.needs.max_loss / 100:
        cause = f"; the cause is {sample.bottleneck}" if sample.bottleneck else ""
        warnings.append(
            f"In the {np.isfinite(losses).sum()} runs that both have, {choice.cost.scheme} "
            f"delivered {100 * lost:.1f} points less than no {name_baseline(advice)} did{cause}."
        )
    typical = float(np.nanmedian(sample.aims["delay"]))
    if choice.find_figure("delay") > 2 * typical:
        warnings.append(
            "The delay is the mean of the runs' medians, and a few slow runs raise it. In half of "
            f"the runs the median is at most {show(typical, 'delay')}."
        )
    return warnings


def list_untimed(advice: Advice) -> list[str]:
    """The rows that are strong enough, but are no candidates."""
    return [
        row["scheme"]
        for row in advice.model.table
        if row["scheme"] not in NOT_SIGNATURE_SCHEMES
        and not row.keys() >= {"sign_ms", "verify_ms"}
        and row.get("security_bits", -1) >= advice.model.needs.security_bits
        and "schemes" not in advice.question
    ]


def has_ideal_routing(advice: Advice) -> bool:
    return advice.network is not None and advice.network.config.get("routing") == IDEAL_ROUTING


def list_warnings(advice: Advice) -> list[str]:
    result, model = advice.recommendation, advice.model
    choice, rival = result.choice, result.rival
    if choice is None:
        return []
    warnings = []
    if (bits := choice.cost.security_bits) is None:
        warnings.append(f"The strength of {choice.cost.scheme} is unknown.")
    elif bits < SAFE_SECURITY_BITS:
        warnings.append(
            f"{choice.cost.scheme} has {bits} bits of security. Count it as broken today, when "
            f"{SAFE_SECURITY_BITS} are the least that is accepted."
        )
    if not (choice.cost.sign_ms and choice.cost.verify_ms):
        warnings.append(
            f"The table has a time of 0 for {choice.cost.scheme}, which counts as free. If it was "
            "rounded, give more digits."
        )
    if choice.sign_every > 1 and choice.signing not in PROVING_POLICIES:
        warnings.append(choice.level.given_up)
    if unknown := model.under(choice.signing).rules.unknown_part:
        warnings.append(f"The analytic model does not know {unknown}, so only runs are used.")
    if untimed := list_untimed(advice):
        whose = "A device's" if model.devices else "The"
        warnings.append(f"{whose} table lacks a time for {', '.join(untimed)}, which was left out.")
    if model.rules.sign_routing != "none" and not any(model.discovery):
        warnings.append("No run shows the work of signed routing, so the model leaves it out.")
    if has_ideal_routing(advice):
        warnings.append(IDEAL_REMARK)
    if isinstance(model, BroadcastModel) and model.spread.is_assumed:
        warnings.append(
            "Every run has overloaded a CPU, so the model assumes that all messages arrive. To "
            "measure that, add none to the sweep's --scheme."
        )
    warnings += [
        f"A node of {load.device or advice.device} would need {load.most:.0%} of its CPU in its "
        "hardest role."
        for load in (choice.prediction.loads if choice.prediction else [])
        if load.most >= 1
    ]
    warnings += list_run_warnings(advice, choice)
    for c in result.ranking:
        if c.doubt and c.doubt.is_from_runs:
            warnings.append(f"{c.name} may deliver too little: so far {c.doubt.detail}.")
        elif c.crowding and c.level == choice.level:
            warnings.append(
                f"{c.name} may fill the channel: hops within earshot need {c.crowding:.0%} of it."
            )
    if rival and rival.prediction and choice.prediction and result.needs.minimize == "cpu":
        is_ahead = rival.prediction.node_ms.mean() < choice.prediction.node_ms.mean()
        if is_ahead and rival.predict("cpu") >= choice.predict("cpu"):
            warnings.append(f"The mean of Eq. 3 favours {rival.cost.scheme}.")
    return warnings + [
        f"Under {protocol}, the choice is {name}." for protocol, name in advice.other_choices
    ]
