# SPDX-License-Identifier: GPL-2.0-only
"""Putting candidates in order: first by what they deliver, then by an aim."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from adhoc_charging.advice.candidates import DELIVERS_LESS, SHARE_TOLERANCE, Candidate, Flaw, Key
from adhoc_charging.advice.needs import Needs
from adhoc_charging.advice.samples import average
from adhoc_charging.results.intervals import bound, estimate


def find_loss(candidate: Candidate, others: Sequence[Candidate], needs: Needs) -> Flaw | None:
    """Whether another delivers too much more in the runs that both have."""
    sample, allowed, losses = candidate.sample, needs.max_loss / 100, []
    for other in others:
        if not (sample and other.sample):
            continue
        gaps = other.sample.delivery - sample.delivery
        gap = bound(gaps, max(1, len(others) - 1))
        if gap.mean > allowed + 1e-12:
            paired = np.isfinite(gaps)
            name = other.cost.scheme if other.level == candidate.level else other.name
            detail = (
                f"{average(sample.delivery[paired]):.1%} of the packets, against "
                f"{average(other.sample.delivery[paired]):.1%} with {name}"
            )
            is_sure = candidate.has_enough_runs and gap.low > allowed - SHARE_TOLERANCE
            losses.append(
                (is_sure, gap.mean, Flaw(DELIVERS_LESS, detail, True, is_sure, other.key))
            )
    return max(losses)[-1] if losses else None


def screen(candidates: Sequence[Candidate], needs: Needs) -> list[Candidate]:
    """Mark those that deliver too little, and those that can only do worse than one that failed."""
    simulated = [c for c in candidates if c.sample and not c.exclusion]
    screened = []
    for candidate in candidates:
        if not candidate.exclusion and (loss := find_loss(candidate, simulated, needs)):
            is_out = loss.is_sure
            candidate = replace(
                candidate, exclusion=loss if is_out else None, doubt=None if is_out else loss
            )
        screened.append(candidate)

    def inherit(candidate: Candidate) -> Candidate:
        for better in screened:
            flaw = better.exclusion or better.doubt
            if flaw and flaw.is_from_runs and better.outclasses(candidate):
                passed = Flaw(flaw.kind, f"no faster and no smaller than {better.cost.scheme}")
                return (
                    replace(candidate, exclusion=passed)
                    if better.exclusion
                    else replace(candidate, doubt=passed)
                )
        return candidate

    return [c if c.sample or c.exclusion else inherit(c) for c in screened]


def find_scores(live: Sequence[Candidate], aim: str) -> dict[Key, float]:
    """Each one's figure as it would be over the same runs, though some have fewer runs or none."""
    simulated = [c for c in live if c.sample]
    scores = {}
    if simulated:
        anchor = max(simulated, key=lambda c: c.sample.runs if c.sample else 0)
        for candidate in simulated:
            mine, its = candidate.observe(aim), anchor.observe(aim)
            paired = np.isfinite(mine - its)
            scores[candidate.key] = (
                average(mine[paired]) * (average(its) / average(its[paired]))
                if its[paired].any()
                else average(mine)
            )

    # The model leaves out waiting and loss. Grant the others as little of it as any run has shown.
    for candidate in [c for c in live if not c.sample]:
        predicted = candidate.predict(aim)
        peers = [c for c in simulated if c.level == candidate.level]
        guesses = [
            predicted + score - model if score >= model else predicted * score / model
            for score, model in ((scores[c.key], c.predict(aim)) for c in peers)
        ]
        floors = [math.nextafter(scores[c.key], math.inf) for c in peers if c.outclasses(candidate)]
        scores[candidate.key] = max([min(guesses, default=predicted), *floors])
    return scores


def is_too_close(first: Candidate, other: Candidate, aim: str) -> bool:
    """Whether the 95% interval of their differences, run by run, includes zero."""
    if first.sample and other.sample:
        gap = estimate(other.observe(aim) - first.observe(aim))
        return abs(gap.mean) <= 1e-12 * first.find_figure(aim) or (
            gap.runs > 1 and not gap.excludes_zero
        )
    if first.prediction and other.prediction and aim == "cpu":
        gap = estimate(other.prediction.network_ms - first.prediction.network_ms)
        if gap.runs > 1 and not gap.excludes_zero:
            return True
    return math.isclose(first.predict(aim), other.predict(aim))


def rank(live: Sequence[Candidate], scores: dict[Key, float]) -> list[Candidate]:
    """The smallest l comes first, since unsigned packets are less protected; then the policy.

    But an l at which all seem to deliver too little comes last.
    """
    sound = {c.level for c in live if not c.doubt}
    return sorted(
        live,
        key=lambda c: (
            c.level not in sound,
            c.level.order,
            bool(c.doubt),
            c.crowding,
            scores[c.key],
        ),
    )
