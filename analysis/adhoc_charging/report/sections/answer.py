# SPDX-License-Identifier: GPL-2.0-only
"""The report's answer on signatures: its terms, its sentences, and every candidate."""

from collections.abc import Sequence
from pathlib import Path

from adhoc_charging.columns import Table
from adhoc_charging.costs import signature_costs
from adhoc_charging.decide.verdict import Verdict
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.protocols import name_protocol
from adhoc_charging.questions.candidates import TOO_WEAK, vary_strength
from adhoc_charging.questions.networks import list_networks
from adhoc_charging.questions.policies import Level
from adhoc_charging.questions.question import AIMS, Question
from adhoc_charging.questions.storage import load_questions
from adhoc_charging.report import answers
from adhoc_charging.report.answers import Answer, answer, find_basis, find_rival
from adhoc_charging.report.figures.recommendation import Map
from adhoc_charging.report.words import headlines, remarks, text
from adhoc_charging.report.words.protocols import compare_protocols
from adhoc_charging.report.words.settling import state_settling
from adhoc_charging.report.words.trends import explain_map
from adhoc_charging.results.runs import Runs
from adhoc_charging.results.setups import IDEAL_REMARK, IDEAL_ROUTING, split_setups

NAMED_NETWORKS = 5
MAPPED_NETWORKS = 24
DEVICES = {"zaurus": "zaurus, a PDA of 2003 with a 206 MHz processor"}

Answers = Sequence[Sequence[Answer]]
"""For each question, those of the networks."""


def list_questions(folder: Path, runs: Runs) -> list[Question]:
    """A race's own. After a sweep, today's strength, or the most that was simulated."""
    costs = [c for rows in runs.provenance.priced_tables.values() for c in signature_costs(rows)]
    simulated = [cost for cost in costs if cost.scheme in set(runs.frame["scheme"])]
    strongest = max((cost.security_bits or 0 for cost in simulated or costs), default=0)
    usual = Question(security_bits=min(SAFE_SECURITY_BITS, strongest))
    return load_questions(folder) or [usual] * bool(costs)


def find_answers(folder: Path, runs: Runs) -> tuple[Answers, Map]:
    """Those to the folder's questions, and those to the first one at each level of security."""
    setups, questions = split_setups(runs, by_sign_every=False), list_questions(folder, runs)
    found = [[answer(n, q) for n in list_networks(setups, q.protocol)] for q in questions]
    if not found:
        return [], []
    networks = [one.network for one in found[0][:MAPPED_NETWORKS]]
    ran = {scheme for network in networks for scheme, _ in network.signed}
    costs = [
        cost for network in networks for cost in network.costs if cost.scheme in ran or not ran
    ]
    rows = vary_strength(questions[0], costs)
    # Schemes of unknown strength have no row, and the question may be about none that ran.
    if not (rows and 0 < questions[0].security_bits <= rows[-1].security_bits):
        rows = sorted([*rows, questions[0]], key=lambda question: question.security_bits)
    return found, [[answer(network, question) for network in networks] for question in rows]


def name_networks(some: Sequence[Answer], count: int) -> str:
    titles = [one.network.title for one in some]
    has_commas = any("," in title for title in titles)
    if has_commas and len(some) == 2 < count:
        return f"at {titles[0]} and at {titles[1]}"
    if has_commas and len(some) == 2:
        return "in both networks"
    if len(some) > (1 if has_commas else NAMED_NETWORKS):
        return f"in {'all' if len(some) == count else f'{len(some)} of'} {count} networks"
    return f"at {', '.join(titles)}"


def state_question(row: Sequence[Answer], *, names_protocol: bool) -> str:
    question = row[0].question
    bits = question.security_bits
    strength = f"{bits} bits of security" + " (too weak today)" * (bits < SAFE_SECURITY_BITS)
    protocol = f" under {name_protocol(row[0].network.conditions.protocol)}" * names_protocol
    field = f", among {' and '.join(question.schemes)}" if question.schemes else ""
    choices: dict[str, list[Answer]] = {}
    for one in row:
        is_estimate = find_basis(one) == answers.ANALYTIC and one.choice
        choices.setdefault(
            headlines.state_choice(one) + " (by Eq. 3)" * bool(is_estimate), []
        ).append(one)
    parts = [f"{choice} {name_networks(some, len(row))}" for choice, some in choices.items()]
    poor = [
        f"{said} at {one.network.title}" for one in row if (said := headlines.state_shortfall(one))
    ]
    if len(poor) > 2:
        poor[1:] = [f"falls short in {len(poor) - 1} more networks"]
    return (
        f"For the least {AIMS[question.minimize].name}{protocol} with "
        f"{strength if bits else 'any strength'}{field}: {'; '.join(parts)}."
    ) + f" The choice {' and '.join(poor)}." * bool(poor)


def state_answers(found: Answers, folder: Path) -> list[str]:
    if not found:
        return ["The cost table has no scheme to choose."]
    protocols = {row[0].network.conditions.protocol for row in found}
    sentences = []
    for row in found:
        start = state_question(row, names_protocol=protocols not in ({"scp"}, {"none"}))
        changes = map(headlines.state_crossover, text.list_crossovers(row, folder))
        sentences.append(" ".join([start, *changes]))
    poor = [sentence for one in found[0] for sentence in headlines.state_network(one.network)]
    if len(poor) > 2:
        poor[1:] = [f"{len(poor) - 1} more networks deliver under {headlines.POOR_DELIVERY:.0%}."]
    return sentences + poor


def explain_cheaper(row: Sequence[Answer], cells: Map) -> list[str]:
    """Once for each kind of reason. The map shows by itself what a weaker key would save."""
    said: dict[str, str] = {}
    for one in row:
        for sentence in headlines.explain_cheaper(one):
            if not (cells and f"({TOO_WEAK}:" in sentence):
                reason = sentence.partition(" but ")[2].partition(":")[0]
                said.setdefault(reason, f"At {one.network.title}, {sentence}")
    return list(said.values())


def list_notes(found: Answers, cells: Map, folder: Path) -> list[str]:
    """What the figures do not say."""
    row = found[0]
    notes = explain_cheaper(row, cells) + explain_map(cells)
    if len(row) == 1:  # Those of several networks are under the candidates.
        notes += remarks.state_limiting_device(row[0]) + remarks.state_density(row[0])
    elif limiting := {remarks.find_limiting_device(one) or "" for one in row} - {""}:
        notes.append(f"The networks are limited by {' or '.join(sorted(limiting))}.")
    compared = [sentences for one in row if (sentences := compare_protocols(one))]
    notes += (
        [" ".join(s for both in (compared[0], *compared[1:][-1:]) for s in both)]
        if compared
        else []
    )
    notes += [IDEAL_REMARK] * any(one.network.config.get("routing") == IDEAL_ROUTING for one in row)
    unsettled = [said for each in found for one in each for said in state_settling(one, folder)]
    if len(unsettled) > 1:
        unsettled = ["The report has the commands that settle what is open, under the candidates."]
    return notes + unsettled


def explain_terms(found: Answers) -> str:
    networks = [one.network for row in found for one in row]
    names = list({device.name: None for network in networks for device in network.devices})
    shown = [DEVICES.get(name, name) for name in names[:NAMED_NETWORKS]]
    terms = [
        "A node takes as long to sign and to verify as was measured on its device, which is "
        f"{' or '.join(shown)}."
    ] * bool(names)
    if all(network.conditions.signs_data for network in networks):
        terms = [
            "Relays are paid for forwarding, so a sender signs every l-th packet and each relay "
            f"verifies it. With {Level(1).name} all packets are signed, which is the safest.",
            *terms,
            "Eq. 3 is a formula for the CPU time of one signing and a verification at each hop, "
            "from a study by Westhoff and others.",
        ]
    else:
        terms.insert(
            0, "Senders sign their broadcasts or route requests, and each hearer verifies them."
        )
    terms += ["The radius is the radios' range."] * any(n.axis == "radius" for n in networks)
    return " ".join([*terms, f"Today a scheme needs {SAFE_SECURITY_BITS} bits of security."])


def describe_rival(one: Answer) -> str:
    if not (rival := find_rival(one)):
        return "none"
    is_out = rival in one.excluded
    return rival.cost.scheme + (
        f": {answers.name_flaw(one, rival)}" if is_out else f" {text.show_gap(one, rival)}"
    )


def tabulate_evidence(found: Answers) -> Table:
    rows = [
        {
            "Network": one.network.title,
            "Choice": f"{one.choice.cost.scheme}, {one.choice.level.name}",
            "Basis": find_basis(one),
            **text.list_figures(one, one.choice),
            "Nearest rival": describe_rival(one),
        }
        for row in found
        for one in row
        if one.choice
    ]
    return Table(
        "The evidence",
        "The choice's own figures: the median delay, and the rest for each delivered packet, or "
        "for each reception of a broadcast. Simulated means that the runs settle the choice, "
        "partial that some schemes were not run, and analytic that Eq. 3 stands in for runs.",
        *text.to_cells(rows),
    )


def tabulate_candidates(found: Answers, folder: Path) -> dict[str, Table]:
    ranked, excluded, said = [], [], []
    for one in (one for row in found for one in row):
        title = one.network.title + f", {one.question.security_bits} bits" * (len(found) > 1)
        ranked += [{"Network": title, **row} for row in text.list_ranking(one)]
        excluded += [[title, *cells] for cells in text.list_exclusions(one) if cells[0] != TOO_WEAK]
        sentences = [
            *headlines.state_other_aims(one),
            *(headlines.state_certainty(one) if isinstance(one, Verdict) else []),
            *remarks.list_remarks(one),
            *state_settling(one, folder),
        ]
        said += [[title, " ".join(sentences)]] if sentences else []
    return {
        "candidates": Table("The ranking", text.RANKING_NOTE, *text.to_cells(ranked)),
        "excluded": Table(
            "What is ruled out",
            "Besides what is too weak.",
            ["Network", "Reason", "Candidates"],
            excluded,
        ),
        "remarks": Table("Other aims, certainty and warnings", "", ["Network", "Remarks"], said),
    }
