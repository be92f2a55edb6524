# SPDX-License-Identifier: GPL-2.0-only
"""Confidence intervals over runs."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from adhoc_charging.results.measures import OWN_METRIC

Values = NDArray[np.float64]

Range = tuple[float, float]

ANY, NOT_NEGATIVE, SHARE = (-math.inf, math.inf), (0, math.inf), (0, 1)
"""The values that a figure can have. Its interval ends there."""
COLUMNS = ["mean", "low", "high", "runs"]

MISTAKE_PROBABILITY = 0.05
MIXTURE_PRECISION = 0.05
"""Wang and Ramdas's c². Any value is valid; this one suits the few runs that most contests take."""


def or_null(number: float) -> float | None:
    """For JSON, which has no NaN."""
    return None if math.isnan(number) else number


def show_digits(value: float, digits: int) -> str:
    """So many significant digits, and never an exponent."""
    return np.format_float_positional(value, digits, fractional=False, trim="-")


class Estimate(NamedTuple):
    """A mean over runs. With fewer than two runs, the half-width is NaN."""

    mean: float
    ci95: float
    runs: int
    possible: Range = ANY

    @property
    def low(self) -> float:
        return max(self.mean - self.ci95, min(self.mean, self.possible[0]))

    @property
    def high(self) -> float:
        return min(self.mean + self.ci95, max(self.mean, self.possible[1]))

    def list_figures(self, scale: float = 1) -> tuple[float, float, float, int]:
        """Under COLUMNS."""
        return scale * self.mean, scale * self.low, scale * self.high, self.runs

    @property
    def excludes_zero(self) -> bool:
        return abs(self.mean) > self.ci95

    def format_mean(self) -> str:
        return show_digits(self.mean, 5)

    def format_significant(self, scale: float = 1) -> str:
        half_width = show_digits(scale * self.ci95, 2)
        return self._show(lambda value: show_digits(scale * value, 4), half_width)

    def format(self, digits: int, scale: float = 1) -> str:
        def show(value: float) -> str:
            return f"{round(scale * value, digits) + 0.0:.{digits}f}"  # The sum turns -0 into 0.

        return self._show(show, show(self.ci95))

    def _show(self, show: Callable[[float], str], half_width: str) -> str:
        if self.runs < 2:
            return show(self.mean) if self.runs else "–"
        if (self.low, self.high) == (self.mean - self.ci95, self.mean + self.ci95):
            return f"{show(self.mean)} ± {half_width}"
        return f"{show(self.mean)} ({show(self.low)} to {show(self.high)})"


def average(values: Values) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else math.nan


def find_range(column: str) -> Range:
    """Of a column of runs.csv."""
    is_share = column.endswith(("_ratio", "_reach")) or column.startswith(("share_", "fairness"))
    has_sign = column.startswith(("operator_balance", "balance", "utility", OWN_METRIC))
    return ANY if has_sign else SHARE if is_share else NOT_NEGATIVE


def count_runs_needed(deviation: float, half_width: float) -> int:
    """The fewest runs whose interval is that narrow, if the pilot's deviation is the true one."""
    runs = max(2, math.floor((special.ndtri(0.975) * deviation / half_width) ** 2))
    while (
        runs < 10**9 and special.stdtrit(runs - 1, 0.975) * deviation / math.sqrt(runs) > half_width
    ):
        runs += 1
    return runs


def estimate(values: Iterable[float], possible: Range = ANY) -> Estimate:
    """The mean and Student's 95% interval of independent values, leaving out NaN."""
    sample = np.fromiter(values, dtype=float)
    sample = sample[np.isfinite(sample)]
    count = len(sample)
    if count < 2:
        return Estimate(float(sample[0]) if count else math.nan, math.nan, count, possible)
    half_width = special.stdtrit(count - 1, 0.975) * sample.std(ddof=1) / math.sqrt(count)
    is_rounding = half_width < 1e-12 * abs(sample.mean())
    return Estimate(
        float(sample.mean()), 0.0 if is_rounding else float(half_width), count, possible
    )


def bound(values: Values, rivals: int = 1) -> Estimate:
    """The mean and an interval that stays valid however often it is looked at as runs are added.

    It is the confidence sequence of Wang and Ramdas for a normal mean with unknown variance, by the
    Gaussian mixture. Among so many rivals, each end errs with a probability of about 5% in all.
    """
    sample = values[np.isfinite(values)]
    count = len(sample)
    if count == 0:
        return Estimate(math.nan, math.inf, 0)
    both_ends = 2 * MISTAKE_PROBABILITY / rivals
    weight = count + MIXTURE_PRECISION
    root = (both_ends**2 * MIXTURE_PRECISION / weight) ** (1 / count)
    room = weight * root - MIXTURE_PRECISION
    half_width = sample.std() * math.sqrt(weight * (1 - root) / room) if room > 0 else math.inf
    return Estimate(float(sample.mean()), float(half_width), count)
