# SPDX-License-Identifier: GPL-2.0-only
"""A scheme with l and a policy, what is known of it, and the limits that it alone can break."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from adhoc_charging.advice.model import Model, Prediction
from adhoc_charging.advice.needs import AIMS, Needs
from adhoc_charging.advice.policies import EVERY, Level
from adhoc_charging.advice.samples import Sample, average
from adhoc_charging.costs import Cost
from adhoc_charging.results.intervals import Values, bound

MAX_CPU_DROP_RATIO = 0.05
CROWDED = 0.8
"""A channel that is fuller leaves no room for collisions and control packets."""

INDIFFERENCE = 0.05
"""Schemes within 5% of each other are equally good."""
SHARE_TOLERANCE = 0.01
"""Likewise for shares of packets."""

TOO_WEAK = "too weak"
DELIVERS_LESS = "delivers less"
NOT_MEASURED = "not measured"

Key = tuple[str, int, str]
"""The scheme, l and the signing policy."""


class Flaw(NamedTuple):
    kind: str
    detail: str
    is_from_runs: bool = False
    is_sure: bool = True
    against: Key | None = None
    """The candidate whose runs show it up."""


@dataclass(frozen=True)
class Candidate:
    cost: Cost
    sign_every: int
    prediction: Prediction | None
    """None if the model does not know the protocol or policy."""
    sample: Sample | None = None
    join_ms: float = 0
    """CPU time for newcomers' certificates, which the runs do not have."""
    millijoules: tuple[float, float] = (math.nan, math.nan)
    exclusion: Flaw | None = None
    doubt: Flaw | None = None
    """That it delivers too little, as long as the runs do not show it for sure."""
    signing: str = EVERY
    by_device: tuple[Cost, ...] = ()
    """If the nodes differ. `cost` is then that of the mean node."""

    @cached_property
    def level(self) -> Level:
        return Level(self.sign_every, self.signing)

    @property
    def key(self) -> Key:
        return self.cost.scheme, self.sign_every, self.signing

    @property
    def name(self) -> str:
        return f"{self.cost.scheme} with {self.level.name}"

    @property
    def has_enough_runs(self) -> bool:
        return bool(self.sample and self.sample.is_enough(self.sign_every))

    @property
    def crowding(self) -> float:
        """The share of the channel that it may need, if that is too much and no run tells."""
        crowd = self.prediction.crowd if self.prediction and not self.sample else 0
        return crowd if crowd >= CROWDED else 0

    def predict(self, aim: str) -> float:
        """NaN if it is unknown, as all but CPU time is without the signature's size."""
        is_known = aim == "cpu" or self.cost.signature_bytes
        return self.prediction.aims[aim] if self.prediction and is_known else math.nan

    def observe(self, aim: str) -> Values:
        """By run number."""
        assert self.sample
        return self.sample.aims[aim] + (self.join_ms if aim == "cpu" else 0)

    def find_figure(self, aim: str) -> float:
        """Simulated if it can be."""
        return average(self.observe(aim)) if self.sample else self.predict(aim)

    def explain_flaw(self) -> str:
        flaw, cause = self.exclusion or self.doubt, self.sample and self.sample.bottleneck
        assert flaw
        return flaw.detail + (
            f"; the cause is {cause}" if cause and flaw.kind == DELIVERS_LESS else ""
        )

    def outclasses(self, other: "Candidate") -> bool:
        """Whether it is in no way dearer, so that the other cannot win by any aim."""
        mine, theirs = (
            [
                figure
                for cost in c.by_device or [c.cost]
                for figure in (
                    cost.sign_ms,
                    cost.verify_ms,
                    cost.per_byte_us,
                    cost.signature_bytes or math.inf,
                )
            ]
            for c in (self, other)
        )
        pairs = [
            *zip(mine, theirs, strict=True),
            *zip(self.millijoules, other.millijoules, strict=True),
        ]
        is_no_dearer = not any(a > b for a, b in pairs) and other.cost.signature_bytes is not None
        return self.level == other.level and is_no_dearer and any(a < b for a, b in pairs)


def check_table(cost: Cost, needs: Needs) -> Flaw | None:
    size, limit = cost.signature_bytes or 0, needs.max_signature_bytes
    if needs.security_bits > 0 and cost.security_bits is None:
        return Flaw(TOO_WEAK, "its strength is unknown; give it in the column security_bits")
    if (cost.security_bits or 0) < needs.security_bits:
        return Flaw(TOO_WEAK, f"{cost.security_bits} bits, and {needs.security_bits} are needed")
    if limit is not None and not 0 < size <= limit:
        return Flaw("too large", f"{size or 'unknown'} bytes, and {limit} are allowed")
    return None


def check_prediction(prediction: Prediction, needs: Needs, *, is_simulated: bool) -> Flaw | None:
    """A short run hides a CPU that falls behind, but runs know best about the channel."""
    load = max(prediction.loads, key=lambda load: load.certain)
    if load.certain >= 1:
        whose = f" of {load.device}" * bool(load.device)
        return Flaw(
            "CPU saturated", f"{prediction.demand} needs {load.certain:.0%} of a CPU{whose}"
        )
    if prediction.channel >= 1 and not is_simulated:
        return Flaw(
            "too large", f"{prediction.demand} needs {prediction.channel:.0%} of the channel"
        )
    delay_ms, budget = prediction.aims["delay"], needs.delay_budget_ms
    if budget is not None and delay_ms > budget:
        return Flaw(
            "too slow", f"a signed packet takes {delay_ms:.1f} ms, and {budget:g} are allowed"
        )
    return None


def list_limits(sample: Sample, needs: Needs) -> list[tuple[Flaw, Values]]:
    """With each, by how many tolerances each run is over it."""
    drops = f"full CPU queues dropped {average(sample.cpu_drops):.0%} of the simulated packets"
    drops += sample.on_device
    limits = [
        (Flaw("CPU saturated", drops), (sample.cpu_drops - MAX_CPU_DROP_RATIO) / SHARE_TOLERANCE)
    ]
    if budget := needs.delay_budget_ms:
        delays = sample.aims["delay"]
        late = (
            f"the median simulated packet takes {average(delays):.1f} ms, and {budget:g} are "
            "allowed"
        )
        # A rare run whose packets wait seconds for a route must not outweigh all the others.
        excess = np.minimum(delays / budget - 1, 1)
        limits.append((Flaw("too slow", late), excess / INDIFFERENCE))
    return limits


def check_sample(sample: Sample, sign_every: int, needs: Needs) -> Flaw | None:
    is_enough = sample.is_enough(sign_every)
    broken = [
        flaw._replace(is_from_runs=True, is_sure=is_enough and bound(excess).low > -1)
        for flaw, excess in list_limits(sample, needs)
        if average(excess) > 0
    ]
    if not np.isfinite(sample.aims["delay"]).any():
        broken.append(Flaw(DELIVERS_LESS, "no packet arrived", True, is_enough))
    return max(broken, key=lambda flaw: flaw.is_sure, default=None)


def assess(cost: Cost, level: Level, model: Model, sample: Sample | None) -> Candidate:
    sign_every, model = level.sign_every, model.under(level.signing)
    needs, unknown = model.needs, model.rules.unknown_part
    prediction = None if unknown else model.predict(cost, sign_every)
    flaw = check_table(cost, needs)
    if prediction:
        flaw = flaw or check_prediction(prediction, needs, is_simulated=bool(sample))
    if sample:
        flaw = flaw or check_sample(sample, sign_every, needs)
    elif unknown:
        detail = f"it was not simulated, and the analytic model does not know {unknown}"
        flaw = flaw or Flaw("not priced", detail, is_sure=False)
    join_ms = model.join_verifications * cost.verify_ms
    candidate = Candidate(
        cost,
        sign_every,
        prediction,
        sample,
        join_ms,
        model.find_millijoules(cost),
        signing=level.signing,
        by_device=tuple(own for name, _, own in model.split(cost) if name),
    )
    if not flaw and math.isnan(candidate.find_figure(needs.minimize)):
        missing = AIMS[needs.minimize].name if cost.signature_bytes else "signature_bytes"
        flaw = Flaw(NOT_MEASURED, f"its {missing} is unknown")
    return replace(candidate, exclusion=flaw)
