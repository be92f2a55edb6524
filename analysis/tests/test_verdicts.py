# SPDX-License-Identifier: GPL-2.0-only
import math

import pandas as pd
import pytest

from adhoc_charging.advice.verdicts import judge
from adhoc_charging.costs import Cost
from adhoc_charging.results.intervals import estimate
from adhoc_charging.results.setups import Setup

ECDSA = Cost("ecdsa-163", 5.7, 17.9, 80)
RSA = Cost("rsa-1024", 78, 4.3, 80)


def verdict_on(route_lengths, *charged, rate=5):
    uncharged = [
        {"protocol": "none", "scheme": None, "run": run, "delivered_by_relays": lengths}
        for run, lengths in enumerate(route_lengths)
    ]
    shared = {
        "scenario": "manet",
        "radius": 100,
        "rate": rate,
        "packet_size": 512,
        "cpu_drop_ratio": 0,
        "cpu_ms_per_delivered": 0,
    }
    (verdict,) = judge(
        Setup("", pd.DataFrame([shared | row for row in (*uncharged, *charged)]), [RSA, ECDSA])
    )
    return verdict


def simulated(cost, **figures):
    return [{"protocol": "scp", "scheme": cost.scheme, "run": run, **figures} for run in (0, 1)]


def test_intervals_are_students():
    mean, half_width, runs = estimate([1, 2, 3, math.nan])
    assert (mean, runs) == (2, 3)
    assert half_width == pytest.approx(4.303 / math.sqrt(3), abs=1e-3)
    assert estimate([7]).format(1) == "7.0"
    assert not estimate([7]).excludes_zero


def test_the_winner_changes_at_the_break_even():
    assert verdict_on([{4: 10}, {4: 10}]).winner == ECDSA
    long = verdict_on([{5: 10}, {5: 10}])
    assert long.winner == RSA
    assert [price.network_ms.mean() for price in long.prices] == pytest.approx(
        [5.7 + 6 * 17.9, 78 + 6 * 4.3]
    )
    assert (long.reason, long.is_simulated) == ("8% less CPU", False)


def test_runs_that_disagree_are_too_close_to_call():
    verdict = verdict_on([{3: 10}, {7: 10}, {5: 10}])
    assert (verdict.winner, verdict.reason) == (None, "too close to call")


def test_runs_without_deliveries_say_nothing():
    assert verdict_on([{}, {}]).reason == "nothing was delivered"
    assert verdict_on([{}, {9: 1}]).caveats == ["One run gives no interval."]


def test_the_other_metrics_are_heard_when_they_disagree():
    charged = simulated(ECDSA, cpu_ms_per_delivered=100) + simulated(RSA, cpu_ms_per_delivered=150)
    verdict = verdict_on([{0: 1, 12: 1}] * 2, *charged)
    assert verdict.winner == RSA
    assert verdict.is_simulated
    assert verdict.caveats == [
        "The mean of Eq. 3 favours ecdsa-163.",
        "Simulated CPU time, lost packets included, favours ecdsa-163.",
    ]


def test_a_scheme_that_overloads_the_device_loses_however_cheap():
    routes = [{9: 1}] * 2
    assert verdict_on(routes, rate=13).reason == "rsa-1024 overloads"
    assert verdict_on(routes, rate=60).reason == "neither keeps up"
    dropping = simulated(RSA, cpu_drop_ratio=0.2)
    assert verdict_on(routes, *dropping, *simulated(ECDSA)).winner == ECDSA
    assert verdict_on(routes, *dropping).reason == "simulate ecdsa-163"
    assert verdict_on(routes, *simulated(RSA, sign_every=2), rate=13).winner == RSA
