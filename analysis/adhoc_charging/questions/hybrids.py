# SPDX-License-Identifier: GPL-2.0-only
"""The hybrids that join a race on request."""

import re
from collections.abc import Sequence
from dataclasses import replace

from adhoc_charging.costs import Cost
from adhoc_charging.errors import UserError
from adhoc_charging.questions.candidates import check_scheme
from adhoc_charging.questions.question import Question
from adhoc_charging.schemes import HYBRID

CLASSICAL = re.compile(r"(?:ecdsa|rsa|dsa|ed|sm2)[^+]*")


def add_hybrids(question: Question, costs: Sequence[Cost]) -> Question:
    """Pair each other scheme with the quickest classical one that is strong enough alone."""
    if not question.hybrids:
        return question
    fit = [
        cost
        for cost in costs
        if cost.signature_bytes
        and cost.scheme in (question.schemes or [cost.scheme])
        and not check_scheme(cost, question, cost.signature_bytes)
    ]
    classical = [cost for cost in fit if CLASSICAL.fullmatch(cost.scheme)]
    modern = [c.scheme for c in fit if c not in classical and not HYBRID.search(c.scheme)]
    if not (classical and modern):
        raise UserError(
            "--hybrids needs a classical and a post-quantum scheme among those that may enter the "
            "race; for other pairs, name them as in --scheme ed25519+ml-dsa-44"
        )
    partner = min(classical, key=lambda cost: cost.sign_ms + cost.verify_ms).scheme
    own = question.schemes or [cost.scheme for cost in fit]
    schemes = dict.fromkeys([*own, *(f"{partner}+{name}" for name in modern)])
    return replace(question, schemes=tuple(schemes), hybrids=False)
