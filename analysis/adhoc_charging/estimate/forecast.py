# SPDX-License-Identifier: GPL-2.0-only
"""The candidates in the order of the formula, for a network whose signatures no run shows."""

import math
from dataclasses import dataclass, fields
from functools import cached_property

import pandas as pd

from adhoc_charging.estimate.broadcasts import BroadcastModel
from adhoc_charging.estimate.routes import Prediction, RouteModel
from adhoc_charging.questions import candidates
from adhoc_charging.questions.candidates import Candidate, Flaw
from adhoc_charging.questions.conditions import Conditions
from adhoc_charging.questions.networks import Network
from adhoc_charging.questions.policies import EVERY, GIVEN_UP, Level
from adhoc_charging.questions.question import AIMS, Question
from adhoc_charging.results.paired_options import split_pair
from adhoc_charging.results.setups import find_route_shares
from adhoc_charging.toolchain.outlines import find_frames

CROWDED = 0.8
"""A channel that is fuller leaves no room for collisions and control packets."""
UNKNOWN_TO_THE_FORMULA = {
    "radio": "the radio {}",
    "topology": "the links of a topology",
    "shadowing": "shadowing",
    "fading": "fading",
    "flooding": "{} flooding",
    "certificate_every": "certificates on the air",
}


@dataclass(frozen=True, eq=False)
class Guess(Candidate):
    prediction: Prediction | None = None
    """None if the formula cannot follow the network."""

    @property
    def crowding(self) -> float:
        """The share of the channel that it may need, if that is too much."""
        return self.prediction.crowd if self.prediction and self.prediction.crowd >= CROWDED else 0

    def find_figure(self, aim: str) -> float:
        """NaN if it is unknown, as all but CPU time is without the signature's size."""
        is_known = aim == "cpu" or self.cost.signature_bytes
        return self.prediction.aims[aim] if self.prediction and is_known else math.nan


@dataclass(frozen=True, eq=False)
class Forecast:
    network: Network
    question: Question
    model: RouteModel | BroadcastModel
    guesses: list[Guess]

    @cached_property
    def ranking(self) -> list[Guess]:
        aim, fit = self.question.minimize, [guess for guess in self.guesses if not guess.flaw]
        return sorted(fit, key=lambda g: (g.level.order, g.crowding, g.find_figure(aim)))

    @property
    def choice(self) -> Guess | None:
        return self.ranking[0] if self.ranking else None

    @property
    def excluded(self) -> list[Guess]:
        return [guess for guess in self.guesses if guess.flaw]

    @cached_property
    def scores(self) -> dict[str, dict[candidates.Key, float]]:
        return {aim: {guess.key: guess.find_figure(aim) for guess in self.guesses} for aim in AIMS}


def find_obstacle(network: Network, level: Level | None = None) -> str | None:
    """What the formula cannot follow."""
    own, varied = network.conditions, network.config.get("varied", "").split()
    if len(network.devices) > 1:
        return "which role each of several devices has"
    if own.sign_routing != "none":
        return "signed routing"
    for setting, what in UNKNOWN_TO_THE_FORMULA.items():
        if network.config.get(setting) not in (None, 0, "0", "none", "plain", "wifi", "disk"):
            return what.format(network.config[setting])
    if own.protocol not in ("scp", "sprite") and not own.is_broadcast:
        return f"the protocol {own.protocol}"
    if level and level.signing not in GIVEN_UP:
        return f"the signing policy {level.signing}"
    names = [field.name for field in fields(Conditions) if field.name in varied]
    return f"{names[0]}, which differs between nodes or over time" if names else None


def count_near_flows(network: Network) -> float:
    """How many flows share a node's channel."""
    config = network.config
    if network.runs.empty:
        return float(config.get("flows", 1))
    sides = split_pair("area", config.get("area")) or (config.get("side"),) * 2
    values = [
        v for v in (*sides, config.get("radius"), config.get("flows")) if isinstance(v, int | float)
    ]
    if len(values) < 4:
        return 1
    width, depth, radius, flows = values
    reach = find_frames()["sense_factor"] * radius
    # A strip that is narrower than the reach cuts off most of the circle.
    return float(
        flows * min(1, math.pi * reach**2 / (width * depth), 2 * reach / max(width, depth))
    )


def make_model(network: Network, question: Question) -> RouteModel | BroadcastModel:
    runs, own, table = network.runs, network.conditions, network.devices[0].table
    shares = find_route_shares(runs) if len(runs) else pd.DataFrame({network.size: [1.0]})
    if own.is_broadcast:
        return BroadcastModel(table, shares, own, network.unsigned)
    joins = question.joins_per_hour, candidates.count_join_verifications(question, network)
    return RouteModel(table, shares, own, count_near_flows(network), *joins)


def check_prediction(guess: Guess, prediction: Prediction, question: Question) -> Flaw | None:
    demand, delay_ms, budget = prediction.demand, prediction.aims["delay"], question.delay_budget_ms
    if prediction.load >= 1:
        return Flaw(candidates.CPU_SATURATED, f"{demand} needs {prediction.load:.0%} of a CPU")
    if prediction.channel >= 1:
        return Flaw(candidates.TOO_LARGE, f"{demand} needs {prediction.channel:.0%} of the channel")
    if budget and delay_ms > budget:
        detail = f"a signed packet takes {delay_ms:.1f} ms, and {budget:g} are allowed"
        return Flaw(candidates.TOO_SLOW, detail)
    if math.isnan(guess.find_figure(question.minimize)):
        missing = AIMS[question.minimize].name if guess.cost.signature_bytes else "signature_bytes"
        return Flaw(candidates.NOT_MEASURED, f"its {missing} is unknown")
    return None


def forecast(network: Network, question: Question) -> Forecast:
    question = candidates.complete(question, network)
    model, levels = make_model(network, question), candidates.list_levels(question, network)
    levels += [
        lv for lv in candidates.list_fallbacks(question, network, levels) if lv.signing == EVERY
    ]

    def assess(candidate: Candidate) -> Guess:
        cost, level, flaw = candidate.cost, candidate.level, candidate.flaw
        if obstacle := find_obstacle(network, level):
            return Guess(
                cost, level, flaw or Flaw(candidates.NOT_RUN, f"Eq. 3 cannot follow {obstacle}")
            )
        prediction = model.predict(cost, level)
        flaw = flaw or check_prediction(Guess(cost, level, None, prediction), prediction, question)
        return Guess(cost, level, flaw, prediction)

    field = [] if model.shares.empty else candidates.list_candidates(question, network, levels)
    return Forecast(network, question, model, list(map(assess, field)))
