# SPDX-License-Identifier: GPL-2.0-only
"""Printed times and rates, and the choice of the most exact one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from adhoc_charging.importers.text import Line, warn

NUMBER = r"\d+(?:\.\d+)?"


@dataclass(frozen=True)
class Figure:
    """What one printed number says that an operation takes."""

    value: float
    """In the unit of the cost table's column."""
    steps: int
    """The number in units of its last digit, so 250 for 2.50. More are more exact."""


def from_amount(number: str, scale: float = 1) -> Figure:
    """`scale` is the number's unit in that of the column: 1000 for seconds."""
    digits = Decimal(number).as_tuple().digits
    return Figure(float(number) * scale, int("".join(map(str, digits))))


def from_rate(number: str) -> Figure | None:
    """From operations a second. None if there were none."""
    rate = from_amount(number)
    return Figure(float(f"{1000 / rate.value:.6g}"), rate.steps) if rate.value else None


def from_total(number: str, scale: float, operations: str) -> Figure | None:
    """From the time that several operations took."""
    total, count = from_amount(number, scale), int(operations)
    return Figure(float(f"{total.value / count:.6g}"), total.steps) if count else None


def most_exact(figures: Iterable[Figure | None]) -> Figure | None:
    """None if all are 0, which is what a tool prints for a failure or an operation too slow."""
    return max((f for f in figures if f and f.steps), key=lambda f: f.steps, default=None)


@dataclass(frozen=True)
class Timing:
    """One operation of one scheme."""

    line: Line
    scheme: str
    """As it is spelt."""
    operation: str
    """sign or verify."""
    ms: Figure | None
    sd_ms: float | None = None


def warn_of_weak_figures(timings: Sequence[Timing]) -> None:
    kinds = {
        "not measured, as the figure is 0 or missing": [t for t in timings if not t.ms],
        "rough, as the figure has a single digit": [
            t for t in timings if t.ms and 0 < t.ms.steps < 10
        ],
    }
    for cause, weak in kinds.items():
        if weak:
            names = ", ".join(f"{t.scheme} {t.operation} (line {t.line.number})" for t in weak)
            warn(f"{weak[0].line.file}: {cause}: {names}")
