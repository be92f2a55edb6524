# SPDX-License-Identifier: GPL-2.0-only
"""Where, along a list of radii or route lengths, the choice changes."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from adhoc_charging.advice.candidates import Candidate
from adhoc_charging.advice.networks import POLICY_SETTINGS, Advice, Network, advise_for_folder
from adhoc_charging.results.intervals import Values, estimate
from adhoc_charging.results.runs import load_runs
from adhoc_charging.results.setups import AXES, show_value

PROBES = "between"
"""The subfolder for runs at radii between those that were asked for."""
STEPS = 200


@dataclass(frozen=True)
class Change:
    below: Advice
    above: Advice
    gaps: dict[float, Values]
    """By size and run number, how much more the choice below takes than the choice above.

    Empty unless the two were simulated at both ends, and differ there by the aim and not a limit.
    """

    @property
    def ends(self) -> tuple[Network, Network]:
        assert self.below.network
        assert self.above.network
        return self.below.network, self.above.network

    @property
    def choices(self) -> list[Candidate]:
        return [advice.recommendation.ranking[0] for advice in (self.below, self.above)]

    def find_bracket(self) -> tuple[float, float]:
        """The neighbouring sizes at which the two first trade places."""
        means = {size: estimate(gaps).mean for size, gaps in sorted(self.gaps.items())}
        return next((a, b) for a, b in itertools.pairwise(means) if means[a] <= 0 < means[b])

    def locate(self) -> tuple[float, float | None, float | None]:
        """The size at which they are level, and the ends of its 95% interval.

        The interval has the sizes at which the gap, interpolated run by run, may be zero. An end is
        None if it lies beyond the sizes that were simulated.
        """
        low, high = self.find_bracket()
        at_low, at_high = (estimate(self.gaps[size]).mean for size in (low, high))
        level = low + (high - low) * at_low / (at_low - at_high)
        possible = [level]
        for (a, first), (b, second) in itertools.pairwise(sorted(self.gaps.items())):
            count = min(len(first), len(second))
            for weight in np.linspace(0, 1, STEPS + 1):
                gap = estimate((1 - weight) * first[:count] + weight * second[:count])
                if not gap.excludes_zero:
                    possible.append(float(a + weight * (b - a)))
        start, end = min(possible), max(possible)
        return (
            level,
            start if start > min(self.gaps) else None,
            end if end < max(self.gaps) else None,
        )


def describe_rest(network: Network) -> frozenset[tuple[str, str]]:
    """Equal for networks that differ only in size."""
    ignored = {*AXES, network.axis, "sign_every", "signing", "tolerance", *POLICY_SETTINGS} - {
        "protocol"
    }
    return frozenset(
        (name, show_value(value))
        for name, value in network.config.items()
        if name not in ignored and value not in (None, "none", "default")
    )


def find_gaps(advice: Advice, choices: Sequence[Candidate]) -> Values | None:
    result = advice.recommendation
    simulated = {c.key: c for c in result.ranking if c.sample and not c.doubt}
    if choices[0].level != choices[1].level or any(c.key not in simulated for c in choices):
        return None
    first, second = (simulated[c.key] for c in choices)
    return first.observe(result.needs.minimize) - second.observe(result.needs.minimize)


def find_changes(answers: Sequence[Advice], folder: Path) -> Iterator[Change]:
    """The answers are to one question."""
    rows: dict[frozenset[tuple[str, str]], dict[float, Advice]] = {}
    for advice in answers:
        if advice.network and advice.recommendation.choice:
            rows.setdefault(describe_rest(advice.network), {})[advice.network.size] = advice
    probes: list[Advice] | None = None
    for rest, row in rows.items():
        for low, high in itertools.pairwise(sorted(row)):
            change = Change(row[low], row[high], {})
            had_same_field = row[low].model.needs.sign_every == row[high].model.needs.sign_every
            if change.choices[0].key == change.choices[1].key or not had_same_field:
                continue
            at_low, at_high = (find_gaps(row[size], change.choices) for size in (low, high))
            if (
                at_low is not None
                and at_high is not None
                and estimate(at_low).mean <= 0 < estimate(at_high).mean
            ):
                change.gaps.update({low: at_low, high: at_high})
                if probes is None:
                    runs = load_runs(folder / PROBES)
                    probes = list(advise_for_folder(runs, row[low].question)) if runs.names else []
                for probe in probes:
                    network, gaps = probe.network, find_gaps(probe, change.choices)
                    if (
                        gaps is not None
                        and network
                        and low < network.size < high
                        and describe_rest(network) == rest
                    ):
                        change.gaps[network.size] = gaps
            yield change
