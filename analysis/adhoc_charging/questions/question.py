# SPDX-License-Identifier: GPL-2.0-only
"""What a user asks of a scheme."""

from dataclasses import dataclass
from typing import NamedTuple

from adhoc_charging.key_sizes import SAFE_SECURITY_BITS
from adhoc_charging.questions.policies import Level


class Aim(NamedTuple):
    name: str
    unit: str
    key: str
    """In JSON."""
    column: str
    """Of runs.csv."""


AIMS = {
    "cpu": Aim("CPU time", "ms", "cpu_ms", "cpu_ms_per_delivered"),
    "delay": Aim("delay", "ms", "delay_ms", "delay_p50_ms"),
    "airtime": Aim("air time", "ms", "airtime_ms", "airtime_ms_per_delivered"),
    "energy": Aim("energy", "mJ", "energy_mj", "energy_mj_per_delivered"),
}
NO_ENERGY = (
    "the energy of signatures is unknown; give --cpu-power-mw, or sign_mj and verify_mj in the "
    "cost table"
)


@dataclass(frozen=True)
class Question:
    """None leaves a value to the network in question."""

    minimize: str = "cpu"
    max_loss: float = 2
    """In percentage points of delivery."""
    security_bits: int = SAFE_SECURITY_BITS
    delay_budget_ms: float | None = None
    max_signature_bytes: int | None = None
    protocol: str | None = None
    schemes: tuple[str, ...] | None = None
    sign_every: tuple[int, ...] | None = None
    signing: str | None = None
    further: tuple[Level, ...] = ()
    """What is tried under other signing policies."""
    hybrids: bool = False
    """Whether a race is yet to add some to the schemes."""
    joins_per_hour: float = 0
    nodes: float | None = None
    flows: float | None = None
    """These two say how the newcomers' certificates weigh against the packets."""

    @property
    def names_levels(self) -> bool:
        return bool(self.sign_every or self.signing or self.further)
