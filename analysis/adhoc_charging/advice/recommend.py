# SPDX-License-Identifier: GPL-2.0-only
"""The one decider: which candidate suits a network, and which runs would make that firm."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adhoc_charging.advice.candidates import (
    INDIFFERENCE,
    SHARE_TOLERANCE,
    Candidate,
    Key,
    list_limits,
)
from adhoc_charging.advice.needs import AIMS, Needs
from adhoc_charging.advice.ranking import find_scores, is_too_close, rank, screen
from adhoc_charging.advice.samples import MIN_RUNS, Sample, average
from adhoc_charging.results.intervals import Values, bound

HOPELESS = 1.5
"""A candidate that is expected to take this many times as much as the choice is not simulated."""
GREAT_LOSS = 0.1
"""If the choice delivers this much less than no charging does, a larger l is tried."""
FULL_RUNS = 5
"""The choice and its rival get these even if fewer tell them apart, as their figures are shown."""

Contest = tuple[Candidate, ...]
"""Candidates whose further runs would answer one open question."""


@dataclass(frozen=True)
class Recommendation:
    needs: Needs
    ranking: list[Candidate]
    excluded: list[Candidate]
    ceiling: Values | None
    """By run number, the delivery without charging. No scheme is expected to deliver more."""

    @property
    def choice(self) -> Candidate | None:
        return self.ranking[0] if self.ranking else None

    @cached_property
    def scores(self) -> dict[str, dict[Key, float]]:
        return {aim: find_scores(self.ranking, aim) for aim in AIMS}

    @property
    def peers(self) -> list[Candidate]:
        """The others with the choice's l and policy, in order."""
        return [c for c in self.ranking[1:] if c.level == self.ranking[0].level]

    @cached_property
    def rival(self) -> Candidate | None:
        """The nearest one. A mere dearer copy of another is the last to count as a rival."""
        return min(self.peers, key=self.is_outclassed, default=None)

    @property
    def too_close(self) -> list[Candidate]:
        choice, aim = self.choice, self.needs.minimize
        rivals = [c for c in self.peers if choice and not (c.doubt or choice.outclasses(c))]
        return [c for c in rivals if is_too_close(self.ranking[0], c, aim)]

    def is_outclassed(self, candidate: Candidate) -> bool:
        return not candidate.sample and any(c.outclasses(candidate) for c in self.ranking)

    def list_by(self, aim: str) -> list[Candidate]:
        """The choice and its peers in the order of an aim; none if a figure is unknown."""
        field, scores = [*self.ranking[:1], *self.peers], self.scores[aim]
        is_known = not any(math.isnan(scores[c.key]) for c in field)
        return sorted(field, key=lambda c: (c.crowding, scores[c.key])) if is_known else []

    def find_best(self, aim: str) -> Candidate | None:
        """None if that is unknown, too close to call, or would rest on too few runs."""
        order = self.list_by(aim)
        if aim == self.needs.minimize:  # The ranking has put those in doubt behind.
            order = [c for c in order if not c.doubt]
        if not order or order[0].doubt or any(c.sample and not c.has_enough_runs for c in order):
            return None
        rivals = [c for c in order[1:] if not c.doubt]
        return None if any(is_too_close(order[0], c, aim) for c in rivals) else order[0]

    @cached_property
    def contests(self) -> list[Contest]:
        """All that stands between the answer and the label "simulated"."""
        by_key = {c.key: c for c in self.ranking + self.excluded}
        contests: list[Contest] = []
        for candidate in by_key.values():
            flaw = candidate.exclusion or candidate.doubt
            if flaw and not flaw.is_sure and self._might_be_preferred(candidate):
                contests.append((candidate, by_key[flaw.against]) if flaw.against else (candidate,))
        delivers_all = self._reaches_ceiling and not self._has_few_uncharged
        return contests + list(self._challenge(delivers_all=delivers_all or self._keeps_up(1.0)))

    @property
    def wants_uncharged(self) -> bool:
        """Whether uncharged runs for all of the choice's numbers might spare some contest."""
        if not (self._reaches_ceiling and self._has_few_uncharged) or self._keeps_up(1.0):
            return False
        fewest, most = (len(list(self._challenge(delivers_all=flag))) for flag in (True, False))
        return fewest < most

    @property
    def is_firm(self) -> bool:
        flaws = [c.exclusion for c in self.excluded if c.exclusion]
        return not self.contests and bool(self.choice or any(f.is_from_runs for f in flaws))

    @property
    def has_short_runs(self) -> bool:
        """More runs would not help then."""
        members = [c for contest in self.contests for c in contest]
        return any(c.sample.has_short_runs(c.sign_every) for c in members if c.sample)

    def list_wanted(self) -> dict[Key, int]:
        """For each candidate that should run again, up to which run number."""
        wanted: dict[Key, int] = {}
        for contest in [] if self.has_short_runs else self.contests:
            last = min(c.sample.last_run if c.sample else 0 for c in contest)
            for candidate in contest:
                target = max(MIN_RUNS, last + max(1, last // 4))
                wanted[candidate.key] = max(target, wanted.get(candidate.key, 0))
        if self.contests or not self.choice:
            return wanted
        # The answer is firm. What else it names should have been simulated too.
        named = [
            *self.peers[:1],
            *(c for aim in AIMS for c in self.list_by(aim)[:1] if not c.doubt),
        ]
        wanted = {c.key: MIN_RUNS for c in named}
        return wanted | {c.key: FULL_RUNS for c in (self.choice, self.rival) if c}

    @cached_property
    def _rivals(self) -> int:
        """How many candidates could mislead, and so share the probability of a mistake."""
        return max(1, sum(bool(c.sample) for c in self.peers))

    def _is_no_better(self, candidate: Candidate, choice: Candidate) -> bool:
        if not (candidate.has_enough_runs and choice.has_enough_runs):
            return False
        theirs, own = (c.observe(self.needs.minimize) for c in (candidate, choice))
        return bound((1 + INDIFFERENCE) * theirs - own, self._rivals).low >= 0

    def _might_be_preferred(self, candidate: Candidate) -> bool:
        """If it had not the flaw that it seems to have."""
        choice = self.choice
        if not choice or choice.doubt or candidate.level.order < choice.level.order:
            return True
        return candidate.level == choice.level and not (
            self.is_outclassed(candidate) or self._is_no_better(candidate, choice)
        )

    def _keeps_up(self, delivery: Values | float) -> bool:
        """Whether the choice delivers enough beside this, in the runs that both have."""
        if not (self.choice and self.choice.sample):
            return True
        gap = bound(delivery - self.choice.sample.delivery, self._rivals)
        return gap.high < self.needs.max_loss / 100 + SHARE_TOLERANCE

    def _lacks_runs(self, delivery: Values) -> bool:
        """Whether the choice fared clearly worse in a run that the other has not had."""
        if not (self.choice and self.choice.sample):
            return False
        own, is_paired = self.choice.sample.delivery, np.isfinite(delivery)
        worst = np.nanmin(own[is_paired], initial=math.inf)
        return bool((own[~is_paired] < worst - self.needs.max_loss / 100).any())

    @property
    def _reaches_ceiling(self) -> bool:
        return self.ceiling is not None and self._keeps_up(self.ceiling)

    @property
    def _has_few_uncharged(self) -> bool:
        return self.ceiling is not None and self._lacks_runs(self.ceiling)

    def _cannot_outdeliver(self, other: Sample, own: Sample) -> bool:
        is_behind = bound(other.delivery - own.delivery, self._rivals).high < 0
        return is_behind or (
            self._keeps_up(other.delivery) and not self._lacks_runs(other.delivery)
        )

    def _find_own_loss(self, sample: Sample) -> float:
        """What charging costs in delivery; without uncharged runs, what queues dropped."""
        if self.ceiling is None:
            return average(sample.cpu_drops + sample.channel_drops)
        return average(self.ceiling - sample.delivery)

    def _challenge(self, *, delivers_all: bool) -> Iterator[Contest]:
        """`delivers_all` says that the choice delivers as much as any scheme could."""
        choice, scores = self.choice, self.scores[self.needs.minimize]
        if choice is None:
            return
        sample = choice.sample
        limits = list_limits(sample, self.needs) if sample else []
        if not choice.has_enough_runs or any(bound(excess).high >= 1 for _, excess in limits):
            yield (choice,)
        loses_much = sample and self._find_own_loss(sample) > GREAT_LOSS
        for other in self.ranking[1:]:
            is_peer = other.level == choice.level
            if other.doubt:  # Its own contest decides that.
                continue
            if other.sample:
                is_beaten = not is_peer or self._is_no_better(other, choice)
                is_matched = (
                    delivers_all
                    or choice.outclasses(other)
                    or (sample and self._cannot_outdeliver(other.sample, sample))
                )
                if not (is_beaten and is_matched):
                    yield other, choice
            elif other is self.rival:
                yield (other,)
            elif not self.is_outclassed(other):
                has_hope = scores[other.key] < HOPELESS * scores[choice.key] or not delivers_all
                if has_hope if is_peer else loses_much:
                    yield (other,)


def recommend(
    candidates: Sequence[Candidate], needs: Needs, ceiling: Values | None = None
) -> Recommendation:
    screened = screen(candidates, needs)
    live = [c for c in screened if not c.exclusion]
    ranking = rank(live, find_scores(live, needs.minimize))
    return Recommendation(needs, ranking, [c for c in screened if c.exclusion], ceiling)
