# SPDX-License-Identifier: GPL-2.0-only
"""What a candidate's runs show, arranged so that runs of the same number pair up."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from adhoc_charging.questions.candidates import Candidate
from adhoc_charging.questions.question import AIMS
from adhoc_charging.results.intervals import Values, average
from adhoc_charging.results.measures import STOPPING_RULES, name_drops


@dataclass(frozen=True, eq=False)
class Entrant(Candidate):
    """Each array has a value for every run number from 1, which is NaN if the run is missing."""

    sent: Values
    delivery: Values
    """Under TCP, the share of the offered rate that it carried."""
    cpu_drops: Values
    cpu_load: Values
    aims: Mapping[str, Values]
    join_ms: float = 0
    """CPU time for newcomers' certificates, which the runs do not have."""
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def runs(self) -> int:
        return int(np.isfinite(self.sent).sum())

    @property
    def stopped(self) -> dict[str, float]:
        """The shares of the packets that a rule such as the credit limit dropped."""
        sums = self.frame.reindex(columns=["sent", *map(name_drops, STOPPING_RULES)]).sum()
        return {rule: sums[name_drops(rule)] / max(1, sums["sent"]) for rule in STOPPING_RULES}

    def observe(self, aim: str) -> Values:
        return self.aims[aim] + self.join_ms * (aim == "cpu")

    def find_figure(self, aim: str) -> float:
        return average(self.observe(aim))


def by_run(runs: pd.DataFrame, columns: Sequence[str], last_run: int) -> Values:
    """A row for each column."""
    values = np.full((len(columns), last_run), math.nan)
    if len(runs):
        known = runs.reindex(columns=list(columns)).to_numpy(dtype=float, na_value=math.nan)
        values[:, runs["run"].to_numpy() - 1] = known.T
    return values


def enter(
    candidate: Candidate, runs: pd.DataFrame, last_run: int, join_ms: float, join_load: float
) -> Entrant:
    columns = ["sent", "useful_ratio", "cpu_drop_ratio"]
    columns += ["cpu_load_max", *(aim.column for aim in AIMS.values())]
    sent, delivery, drops, load, *figures = by_run(runs, columns, last_run)
    aims = dict(zip(AIMS, figures, strict=True))
    cost, level, flaw = candidate.cost, candidate.level, candidate.flaw
    return Entrant(cost, level, flaw, sent, delivery, drops, load + join_load, aims, join_ms, runs)
