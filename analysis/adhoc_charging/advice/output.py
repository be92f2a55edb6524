# SPDX-License-Identifier: GPL-2.0-only
"""What the command recommend prints, as JSON and as text."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from adhoc_charging.advice import caveats, limits, wording
from adhoc_charging.advice.candidates import Candidate
from adhoc_charging.advice.changes import Change, find_changes
from adhoc_charging.advice.confirming import find_command
from adhoc_charging.advice.margin import explain_margin, find_margin
from adhoc_charging.advice.needs import AIMS
from adhoc_charging.advice.networks import Advice
from adhoc_charging.advice.policies import EVERY
from adhoc_charging.advice.recommend import Recommendation
from adhoc_charging.advice.samples import average
from adhoc_charging.columns import align
from adhoc_charging.results.intervals import estimate, or_null, show_digits
from adhoc_charging.toolchain.programs import Json

FIGURE_HEADINGS = [
    "Runs",
    "Delivered (%)",
    "CPU time (ms)",
    "Delay (ms)",
    "Air time (ms)",
    "Energy (mJ)",
]
RANKING_NOTE = (
    "Gap: the aim against the choice, in the runs that both have, or else the least that the model "
    "and the other runs suggest. ~: by the analytic model."
)


def candidate_json(candidate: Candidate) -> Json:
    prediction, sample = candidate.prediction, candidate.sample
    simulated = sample and {
        "runs": sample.runs,
        "delivery": or_null(average(sample.delivery)),
        **{aim.key: or_null(average(sample.aims[name])) for name, aim in AIMS.items()},
    }
    delays = [prediction.aims["delay"] if prediction else math.nan, candidate.find_figure("delay")]
    entry = {
        "scheme": candidate.cost.scheme,
        "sign_every": candidate.sign_every,
        "signing": candidate.signing,
        "gives_up": candidate.level.given_up or None,
        "security_bits": candidate.cost.security_bits,
        "signature_bytes": candidate.cost.signature_bytes,
        "network_cpu_ms": or_null(
            (candidate.predict if prediction else candidate.find_figure)("cpu")
        ),
        "node_cpu_ms": prediction and float(prediction.node_ms.mean()),
        "cpu_load": prediction and prediction.load,
        "delay_ms": max((delay for delay in delays if not math.isnan(delay)), default=None),
        "simulated": simulated,
    }
    if prediction and prediction.max_senders is not None:
        entry["max_senders"] = prediction.max_senders if prediction.max_senders < math.inf else None
    if flaw := candidate.exclusion:
        entry |= {"reason": flaw.kind, "detail": candidate.explain_flaw()}
    return entry


def margin_json(advice: Advice) -> Json | None:
    choice, rival = advice.recommendation.choice, advice.recommendation.rival
    if not (choice and rival):
        return None
    margin = find_margin(advice)
    difference = estimate(
        rival.prediction.network_ms - choice.prediction.network_ms
        if rival.prediction and choice.prediction
        else rival.observe("cpu") - choice.observe("cpu")
    )
    return {
        "rival": rival.cost.scheme,
        "difference_ms": or_null(difference.mean),
        "difference_ci95": or_null(difference.ci95),
        "cost_factor": margin.all_costs,
        "sign_factor": margin.signing,
        "verify_factor": margin.verifying,
        "break_even_relays": margin.relays,
    }


def advice_json(advice: Advice, folder: Path | None) -> Json:
    result = advice.recommendation
    return {
        "network": advice.title,
        "device": advice.device,
        "devices": {device.name: device.nodes for device in advice.model.devices} or None,
        "limiting_device": limits.find_limiting_device(advice),
        "protocol": advice.model.rules.protocol,
        "basis": advice.basis,
        "mean_relays": or_null(advice.model.mean_relays),
        "runs": len(advice.model.shares),
        "network_delivery": or_null(wording.find_network_delivery(advice)),
        "needs": asdict(result.needs),
        "choice": result.choice and candidate_json(result.choice),
        "best_by": {aim: (best := result.find_best(aim)) and best.cost.scheme for aim in AIMS},
        "too_close_to_call": [candidate.cost.scheme for candidate in result.too_close],
        "ranking": [candidate_json(candidate) for candidate in result.ranking],
        "excluded": [candidate_json(candidate) for candidate in result.excluded],
        "margin": margin_json(advice),
        "departures": caveats.explain_departures(advice),
        "warnings": wording.state_network(advice) + caveats.list_warnings(advice),
        "confirm_with": find_command(advice, folder),
    }


def change_json(change: Change) -> Json:
    level, low, high = change.locate() if change.gaps else (None, None, None)
    return {
        "networks": [network.title for network in change.ends],
        "option": change.ends[0].axis,
        "between": [float(network.size) for network in change.ends],
        "from": change.choices[0].cost.scheme,
        "to": change.choices[1].cost.scheme,
        "at": level,
        "low": low,
        "high": high,
    }


def list_exclusions(result: Recommendation) -> list[list[str]]:
    """A line for each reason, naming l only where the reason depends on it."""
    everyone = result.ranking + result.excluded
    groups: dict[tuple[str, str], dict[str, None]] = {}
    for candidate in result.excluded:
        if flaw := candidate.exclusion:
            same = [c for c in everyone if c.cost.scheme == candidate.cost.scheme]
            name = (
                candidate.cost.scheme if all(c.exclusion == flaw for c in same) else candidate.name
            )
            groups.setdefault((flaw.kind, candidate.explain_flaw()), {})[name] = None
    return [[kind, f"{', '.join(names)}: {detail}"] for (kind, detail), names in groups.items()]


def list_figures(candidate: Candidate) -> list[str]:
    """Under FIGURE_HEADINGS. A tilde marks the model's."""
    sample = candidate.sample
    figures = [candidate.find_figure(aim) for aim in AIMS]
    return [
        str(sample.runs if sample else 0),
        f"{100 * average(sample.delivery):.1f}" if sample else "–",
        *("–" if math.isnan(f) else "~" * (not sample) + show_digits(f, 3) for f in figures),
    ]


def list_shown(result: Recommendation) -> list[Candidate]:
    """Once the choice has runs, estimates for another l would only distract."""
    first = result.ranking[0]
    return [c for c in result.ranking if c.sample or not first.sample or c.level == first.level]


def tabulate_ranking(advice: Advice) -> list[list[str]]:
    result = advice.recommendation
    by_model = f"CPU by {advice.model.name} (ms)"
    rows = [["Scheme", "l", "Bits", *FIGURE_HEADINGS, "Gap", by_model, "CPU load"]]
    return rows + [
        [
            c.cost.scheme,
            str(c.sign_every) + f", {c.signing}" * (c.signing != EVERY),
            str(c.cost.security_bits or "?"),
            *list_figures(c),
            wording.show_gap(result, c),
            *(
                [show_digits(c.predict("cpu"), 3), f"{c.prediction.load:.1%}"]
                if c.prediction
                else "––"
            ),
        ]
        for c in list_shown(result)
    ]


def state_settling(advice: Advice, folder: Path | None) -> list[str]:
    result = advice.recommendation
    if not result.contests:
        return []
    if command := find_command(advice, folder):
        return [f"{caveats.explain_basis(advice)} To settle it: {command}"]
    if result.choice and not result.choice.cost.signature_bytes:
        return [f"To simulate {result.choice.cost.scheme}, give its signature_bytes in the table."]
    if advice.network:
        return ["No built-in scenario can simulate this link, or this device on this layout."]
    return [
        "The scenario line cannot simulate this link rate, route length or number of flows; race "
        "a whole network with --simulate, or use sweep --program."
    ]


def list_remarks(advice: Advice) -> list[str]:
    return [
        *limits.state_limiting_device(advice),
        *limits.state_density(advice),
        *wording.state_protection(advice.recommendation),
        *caveats.explain_departures(advice),
        *explain_margin(advice),
        *(f"Warning: {warning}" for warning in caveats.list_warnings(advice)),
    ]


def advice_text(advice: Advice, folder: Path | None) -> str:
    result, needs, runs = advice.recommendation, advice.model.needs, len(advice.model.shares)
    if runs == 0:
        return f"{advice.title}: nothing was delivered, so there are no routes to price."
    lines = [
        *wording.state_network(advice),
        f"{advice.title} on {advice.device}: {wording.state_choice(advice)}.",
        wording.state_setting(advice),
    ]
    if result.choice:
        lines += [wording.state_figures(result.choice, needs), *wording.state_rival(result)]
        lines += wording.state_other_aims(result)
        lines += ["", align([["", *row] for row in tabulate_ranking(advice)])]
        lines.append(f"  {RANKING_NOTE}")
    if result.excluded:
        lines += ["", "Excluded:", align([["", *row] for row in list_exclusions(result)])]
    return "\n".join([*lines, "", *list_remarks(advice), *state_settling(advice, folder)]).strip()


def format_answers(
    answers: Sequence[Sequence[Advice]], folder: Path | None, *, as_json: bool
) -> str:
    """`answers` has those of each question."""
    flat = [advice for row in answers for advice in row]
    changes = [change for row in answers for change in find_changes(row, folder)] if folder else []
    if as_json:
        networks = [advice_json(advice, folder) for advice in flat]
        return json.dumps(
            {"networks": networks, "changes": list(map(change_json, changes))}, indent=2
        )
    texts = [advice_text(advice, folder) for advice in flat]
    return "\n\n\n".join(filter(None, [*texts, "\n".join(map(wording.state_change, changes))]))
