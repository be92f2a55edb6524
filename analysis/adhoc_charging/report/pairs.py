# SPDX-License-Identifier: GPL-2.0-only
"""The decider's answers when only two schemes may be used, which is how the study compares them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from adhoc_charging.advice import caveats, wording
from adhoc_charging.advice.candidates import Candidate
from adhoc_charging.advice.model import Model
from adhoc_charging.advice.needs import AIMS, Question, make_needs, make_rules
from adhoc_charging.advice.networks import Advice, advise, find_networks, read_config
from adhoc_charging.costs import Cost, Pair, rival_pairs
from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.results.setups import Setup

MAX_PAIRS = 12


@dataclass(frozen=True)
class Verdict:
    size: float
    pair: Pair
    advice: Advice

    @property
    def is_simulated(self) -> bool:
        return self.advice.recommendation.is_firm

    @property
    def winner(self) -> Cost | None:
        result = self.advice.recommendation
        return result.choice.cost if result.choice and not result.too_close else None

    @property
    def saving(self) -> float | None:
        """The share of the aim that the winner saves, if that is why it wins."""
        result = self.advice.recommendation
        if (
            not (self.winner and result.choice and result.rival)
            or result.rival.doubt
            or result.rival.crowding
        ):
            return None
        scores = result.scores[result.needs.minimize]
        return 1 - scores[result.choice.key] / scores[result.rival.key]

    @property
    def brief_reason(self) -> str:
        result = self.advice.recommendation
        if self.saving is not None:
            return f"{self.saving:.0%} less"
        if not self.winner:
            return "too close" if result.choice else "neither"
        flaw = result.rival.doubt if result.rival else result.excluded[0].exclusion
        return f"other {flaw.kind if flaw else 'too large'}".replace("CPU saturated", "overloads")

    @property
    def reason(self) -> str:
        result = self.advice.recommendation
        if self.saving is not None:
            return f"{self.brief_reason} {AIMS[result.needs.minimize].name}"
        if self.winner:
            return f"the {self.brief_reason}"
        return "too close to call" if result.choice else wording.state_choice(self.advice)

    @property
    def remarks(self) -> list[str]:
        result = self.advice.recommendation
        out = [f"{c.cost.scheme}: {c.explain_flaw()}." for c in result.excluded]
        return out + caveats.explain_departures(self.advice)

    def find_candidate(self, side: int) -> Candidate | None:
        result, scheme = self.advice.recommendation, self.pair[side].scheme
        return next((c for c in result.ranking + result.excluded if c.cost.scheme == scheme), None)

    def predict(self, side: int, figure: str) -> "pd.Series[float]":
        """By run number; `figure` is network_ms or node_ms."""
        candidate = self.find_candidate(side)
        prediction = candidate and candidate.prediction
        return getattr(prediction, figure) if prediction else pd.Series(dtype=float)

    def observe(self, side: int) -> Sequence[float]:
        candidate = self.find_candidate(side)
        return list(candidate.observe("cpu")) if candidate and candidate.sample else []


def make_model(setup: Setup, runs: pd.DataFrame) -> Model:
    """For routes without relays; the caller puts in its own."""
    config = read_config(runs, setup.settings)
    return Model(
        setup.table, pd.DataFrame({0: [1.0]}), make_needs({}, config), make_rules({}, config)
    )


def predict_cpu_ms(setup: Setup, runs: pd.DataFrame) -> "pd.Series[float]":
    """For charged runs: the model's time of all nodes, over each one's own delivered routes."""
    costs = {cost.scheme: cost for cost in setup.costs}
    predictions = pd.Series(math.nan, runs.index)
    for (_, scheme), group in runs[runs["protocol"] != "none"].groupby(["protocol", "scheme"]):
        model = make_model(setup, group)
        if scheme in costs and not model.rules.unknown_part:
            # The time is linear in the number of relays.
            every = int(group["sign_every"].iloc[0])
            none, one = (
                replace(model, shares=pd.DataFrame({relays: [1.0]}))
                .predict(costs[str(scheme)], every)
                .aims["cpu"]
                for relays in (0, 1)
            )
            predictions[group.index] = none + (one - none) * group["mean_relays"].astype(float)
    return predictions


def compared_pairs(setup: Setup) -> list[Pair]:
    """The table's rival pairs at the packets' size; if too many, the simulated and safe ones."""
    segment_bytes = make_model(setup, setup.frame).segment_bytes
    pairs = rival_pairs([cost.for_segment(segment_bytes) for cost in setup.costs])
    simulated = set(setup.signed["scheme"])

    def rank(pair: Pair) -> tuple[int, bool]:
        is_weak = any((cost.security_bits or 0) < SAFE_SECURITY_BITS for cost in pair)
        return -sum(cost.scheme in simulated for cost in pair), is_weak

    kept = sorted(pairs, key=rank)[:MAX_PAIRS]
    return [pair for pair in pairs if pair in kept]


def judge(setup: Setup, pairs: Sequence[Pair], question: Question) -> list[Verdict]:
    """A verdict for each size of network and each pair, at the setup's own l."""
    asked = {name: question[name] for name in ("minimize", "max_loss") if name in question}
    asked |= {"security_bits": 0, "sign_every": [int(setup.number("sign_every", 1))]}
    verdicts = []
    for size in setup.sizes:
        networks = find_networks(setup, size)
        network = networks.get(question.get("protocol", ""), next(iter(networks.values())))
        for pair in pairs:
            schemes = [cost.scheme for cost in pair]
            verdicts.append(Verdict(size, pair, advise(network, asked | {"schemes": schemes})))
    return verdicts
