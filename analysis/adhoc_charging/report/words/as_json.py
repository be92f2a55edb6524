# SPDX-License-Identifier: GPL-2.0-only
"""What recommend --json prints."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from adhoc_charging.decide.crossovers import Crossover
from adhoc_charging.decide.samples import Entrant
from adhoc_charging.decide.verdict import Verdict
from adhoc_charging.estimate.forecast import Forecast, Guess
from adhoc_charging.estimate.margin import Margin, find_margin
from adhoc_charging.questions.policies import EVERY
from adhoc_charging.questions.question import AIMS
from adhoc_charging.report import answers
from adhoc_charging.report.answers import Answer, Rated
from adhoc_charging.report.words import headlines, remarks
from adhoc_charging.report.words.causes import explain_flaw
from adhoc_charging.report.words.protocols import compare_protocols
from adhoc_charging.report.words.settling import find_command
from adhoc_charging.report.words.text import list_crossovers
from adhoc_charging.results.intervals import average, or_null
from adhoc_charging.toolchain.programs import Json

OF_THE_TRAFFIC = ("traffic", "rate", "packet_size", "link_rate", "mtu", "exempt_acks")


def describe_runs(verdict: Verdict, entrant: Entrant) -> Json:
    return {
        "runs": entrant.runs,
        "delivery": or_null(average(entrant.delivery) / verdict.full_delivery),
        "goodput_kbps": or_null(entrant.frame["goodput_kbps"].astype(float).mean()),
        **{aim.key: or_null(average(entrant.aims[name])) for name, aim in AIMS.items()},
    }


def describe_candidate(one: Answer, candidate: Rated) -> Json:
    """Its figures are those of its runs or of the formula, as the answer's are."""
    entry: Json = {
        "scheme": candidate.cost.scheme,
        "sign_every": candidate.level.sign_every,
        "signing": candidate.level.signing,
        "gives_up": candidate.level.given_up or None,
        "security_bits": candidate.cost.security_bits,
        "signature_bytes": candidate.cost.signature_bytes,
        "network_cpu_ms": or_null(candidate.find_figure("cpu")),
        "node_cpu_ms": None,
        "cpu_load": None,
        "delay_ms": or_null(candidate.find_figure("delay")),
        "simulated": None,
    }
    if isinstance(candidate, Guess) and (prediction := candidate.prediction):
        entry |= {"node_cpu_ms": float(prediction.node_ms.mean()), "cpu_load": prediction.load}
    if isinstance(one, Verdict) and isinstance(candidate, Entrant) and candidate.runs:
        entry["cpu_load"] = or_null(average(candidate.cpu_load))
        entry["simulated"] = describe_runs(one, candidate)
    if one.network.conditions.is_broadcast:
        limit = remarks.find_max_senders(candidate)
        entry["max_senders"] = limit if math.isfinite(limit) else None
    if candidate not in one.ranking:
        entry["reason"] = answers.find_flaw(one, candidate).kind
        entry["detail"] = explain_flaw(one, candidate)
    return entry


def describe_margin(one: Answer) -> Json | None:
    choice, rival = one.choice, answers.find_rival(one)
    if not (choice and rival):
        return None
    margin = (
        find_margin(one, rival)
        if isinstance(one, Forecast) and isinstance(rival, Guess)
        else Margin()
    )
    difference = answers.find_difference(choice, rival, "cpu")
    return {
        "rival": rival.cost.scheme,
        "difference_ms": or_null(difference.mean),
        "difference_ci95": or_null(difference.ci95),
        "cost_factor": margin.all_costs,
        "sign_factor": margin.signing,
        "verify_factor": margin.verifying,
        "break_even_relays": margin.relays,
    }


def describe_needs(one: Answer) -> Json:
    """The question with all that it left to the network."""
    own, levels = asdict(one.network.conditions), {c.level for c in [*one.ranking, *one.excluded]}
    signing = one.question.signing or EVERY
    return {
        **asdict(one.question),
        **{name: own[name] for name in (*OF_THE_TRAFFIC, "protocol")},
        "sign_every": sorted(level.sign_every for level in levels if level.signing == signing),
        "further": sorted(level for level in levels if level.signing != signing),
    }


def describe_answer(one: Answer, folder: Path | None) -> Json:
    network, is_run = one.network, isinstance(one, Verdict)
    devices = {device.name: device.nodes for device in network.devices}
    return {
        "network": network.title,
        "device": network.device,
        "devices": devices if len(devices) > 1 else None,
        "limiting_device": remarks.find_limiting_device(one),
        "protocol": network.conditions.protocol,
        "basis": answers.find_basis(one),
        "headline": headlines.state_headline(one),
        "mean_relays": or_null(headlines.find_mean_relays(one)),
        "runs": network.runs["run"].nunique(),
        "network_delivery": or_null(headlines.find_network_delivery(network)),
        "needs": describe_needs(one),
        "choice": one.choice and describe_candidate(one, one.choice),
        "best_by": {
            aim: (best := answers.find_best(one, aim)) and best.cost.scheme for aim in AIMS
        },
        "too_close_to_call": [c.cost.scheme for c in answers.list_too_close(one)],
        "ranking": [describe_candidate(one, c) for c in one.ranking],
        "excluded": [describe_candidate(one, c) for c in one.excluded],
        "margin": describe_margin(one),
        "certainty": headlines.state_certainty(one) if isinstance(one, Verdict) else [],
        "departures": headlines.explain_cheaper(one),
        "protocols": compare_protocols(one) if is_run else [],
        "warnings": headlines.state_network(network) + remarks.list_warnings(one),
        "confirm_with": find_command(one, folder),
    }


def describe_crossover(crossover: Crossover) -> Json:
    level, low, high = crossover.locate() if crossover.gaps else (None, None, None)
    return {
        "networks": [network.title for network in crossover.ends],
        "option": crossover.ends[0].axis,
        "between": [float(network.size) for network in crossover.ends],
        "from": crossover.choices[0].cost.scheme,
        "to": crossover.choices[1].cost.scheme,
        "at": level,
        "low": low,
        "high": high,
    }


def describe_answers(rows: Sequence[Sequence[Answer]], folder: Path | None) -> Json:
    """`rows` has the answers to each question."""
    networks = [describe_answer(one, folder) for row in rows for one in row]
    changes = [describe_crossover(c) for row in rows for c in list_crossovers(row, folder)]
    return {"networks": networks, "changes": changes}
