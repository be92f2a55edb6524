# SPDX-License-Identifier: GPL-2.0-only
"""The schemes with l and a policy that may answer a question, and what their table rules out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from adhoc_charging.costs import Cost, signature_costs
from adhoc_charging.errors import UserError
from adhoc_charging.importers.costs.checks import COUNTS
from adhoc_charging.questions.networks import Network
from adhoc_charging.questions.policies import COST_ROWS, FALLBACKS, Level
from adhoc_charging.questions.question import Question
from adhoc_charging.results.fleet import find_row
from adhoc_charging.toolchain.outlines import find_frames

TOO_WEAK = "too weak"
TOO_LARGE = "too large"
TOO_SLOW = "too slow"
CPU_SATURATED = "CPU saturated"
NOT_APPROVED = "not approved"
NOT_PRICED = "not priced"
NOT_MEASURED = "not measured"
NOT_RUN = "not run"

CAVEATS = {
    "dsa-": "FIPS 186-5 no longer approves DSA",
    "(?:hss-)?lms|xmss": "its key has a state, and makes only a fixed number of signatures",
}
"""By the start of the names of schemes that are recommended only to a user who names them."""
MAX_DATAGRAM_BYTES = 65_535
MAX_ROUTING_SIGNATURE_BYTES = 32_000

Key = tuple[str, Level]


class Flaw(NamedTuple):
    kind: str
    detail: str


@dataclass(frozen=True, eq=False)
class Candidate:
    cost: Cost
    level: Level
    flaw: Flaw | None

    @property
    def key(self) -> Key:
        return self.cost.scheme, self.level

    @property
    def name(self) -> str:
        return f"{self.cost.scheme} with {self.level.name}"


def complete(question: Question, network: Network) -> Question:
    """With the values that the network implies. A signature should not outweigh the voice."""
    own = network.conditions
    if own.is_broadcast and question.joins_per_hour:
        raise UserError("--joins-per-hour is for flows; broadcasts have --certificate-every")
    voice_bytes = int(own.packet_size) if own.traffic == "voip" and own.signs_data else None
    return replace(
        question,
        delay_budget_ms=question.delay_budget_ms or own.delay_budget,
        max_signature_bytes=question.max_signature_bytes or voice_bytes,
        nodes=question.nodes or own.nodes,
        flows=question.flows or own.flows,
    )


def vary_strength(question: Question, costs: Iterable[Cost]) -> list[Question]:
    """The question for each level of security among the schemes, the weakest first."""
    named = [cost for cost in costs if cost.scheme in (question.schemes or [cost.scheme])]
    strengths = {cost.security_bits for cost in named if cost.security_bits}
    return [replace(question, security_bits=bits) for bits in sorted(strengths)]


def count_join_verifications(question: Question, network: Network) -> float:
    """For each packet: every node checks each newcomer's certificate once."""
    own = network.conditions
    packets_per_hour = 3600 * (question.flows or 1) * own.rate * (1 + own.returns)
    return question.joins_per_hour * (question.nodes or 0) / packets_per_hour


def list_levels(question: Question, network: Network) -> list[Level]:
    """Those that the question names, or else those that ran, or else l = 1."""
    if not network.conditions.signs_data:
        return [Level(1)]
    own = question.signing or network.conditions.signing
    levels = {
        level
        for _, level in network.signed
        if level.sign_every in (question.sign_every or [level.sign_every])
        and question.signing in (None, level.signing)
    }
    lacking = set(question.sign_every or [1] * (not levels)) - {lv.sign_every for lv in levels}
    levels |= {*(Level(every, own) for every in lacking), *question.further}
    return sorted(levels, key=lambda level: level.order)


def list_fallbacks(question: Question, network: Network, levels: Sequence[Level]) -> list[Level]:
    """What may be tried after these levels, unless the question names its own."""
    own = network.conditions
    if question.names_levels or own.traffic == "tcp" or not own.signs_data:
        return []
    # A bundle enters the CPU's queue at once.
    takes_policies = own.protocol in ("scp", "sprite") and own.cpu_queue >= FALLBACKS[-1].sign_every
    usable = FALLBACKS if takes_policies else FALLBACKS[:1]
    return [level for level in usable if level.order > levels[-1].order]


def find_room(network: Network) -> int:
    """The longest signature that the network's messages can carry."""
    own, sizes = network.conditions, find_frames()["bytes"]
    room = COUNTS["signature_bytes"] if own.sign_routing == "none" else MAX_ROUTING_SIGNATURE_BYTES
    if not own.signs_data or own.traffic == "tcp":  # Those are split as they need.
        return room
    return min(room, int(MAX_DATAGRAM_BYTES - sizes["ip"] - sizes["scp"] - own.segment_bytes))


def check_scheme(cost: Cost, question: Question, room: int) -> Flaw | None:
    size, limit = cost.signature_bytes or 0, question.max_signature_bytes
    needed = question.security_bits
    if needed > 0 and cost.security_bits is None:
        return Flaw(TOO_WEAK, "its strength is unknown; give it in the column security_bits")
    if (cost.security_bits or 0) < needed:
        return Flaw(TOO_WEAK, f"{cost.security_bits} bits, and {needed} are needed")
    if limit is not None and not 0 < size <= limit:
        return Flaw(TOO_LARGE, f"{size or 'unknown'} bytes, and {limit} are allowed")
    if size > room:
        return Flaw(TOO_LARGE, f"{size} bytes, and a packet has room for {room}")
    for start, caveat in CAVEATS.items():
        if not question.schemes and re.search(rf"(?:^|\+)(?:{start})", cost.scheme):
            return Flaw(NOT_APPROVED, f"{caveat}; name it in --scheme to use it")
    return None


def check_policy(level: Level, network: Network) -> Flaw | None:
    row = COST_ROWS.get(level.signing)
    lacking = [d.name for d in network.devices if row and "sign_ms" not in find_row(d.table, row)]
    detail = f"its own work would be free; add a row {row} to the table {' and '.join(lacking)}"
    return Flaw(NOT_PRICED, detail) if lacking else None


def list_candidates(
    question: Question, network: Network, levels: Sequence[Level]
) -> list[Candidate]:
    """A policy without a price is ranked only if the question is about no other."""
    if not any(signature_costs(device.table) for device in network.devices):
        raise UserError(f"the table {network.device} has no scheme with both sign_ms and verify_ms")
    unpriced = {level: check_policy(level, network) for level in levels}
    room = find_room(network)
    is_alone = len({level.signing for level in levels}) == 1
    return [
        Candidate(cost, level, check_scheme(cost, question, room) or (None if is_alone else flaw))
        for level, flaw in unpriced.items()
        for cost in network.costs
        if cost.scheme in (question.schemes or [cost.scheme])
    ]
