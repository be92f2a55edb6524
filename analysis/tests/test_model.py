# SPDX-License-Identifier: GPL-2.0-only
"""The formula: by hand, and against runs on a line in which nothing waits and nothing is lost."""

import pandas as pd
import pytest

import adhoc_charging
from adhoc_charging.costs import find_cost
from adhoc_charging.estimate.forecast import forecast
from adhoc_charging.estimate.margin import find_margin
from adhoc_charging.estimate.routes import RouteModel
from adhoc_charging.questions.conditions import read_conditions
from adhoc_charging.questions.networks import Network
from adhoc_charging.questions.policies import Level
from adhoc_charging.questions.question import Question
from adhoc_charging.report.answers import find_best
from adhoc_charging.report.words.remarks import list_warnings
from adhoc_charging.results.fleet import Device
from adhoc_charging.results.measures import measures

ECDSA = {
    "scheme": "ecdsa-163",
    "sign_ms": 5.7,
    "verify_ms": 17.9,
    "security_bits": 80,
    "signature_bytes": 42,
}
RSA = {
    "scheme": "rsa-1024",
    "sign_ms": 78,
    "verify_ms": 4.3,
    "security_bits": 80,
    "signature_bytes": 128,
}
TABLE = "scheme,sign_ms,verify_ms,signature_bytes\nbig,30,7,3000\nhmac-sha256,0.5,,\nk-time,2,1,\n"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"protocol": "sprite"},
        {"relays_verify": False},
        {"destination_verifies": False},
        {"sign_every": 4},
        {"sign_every": 2, "signing": "bundle"},
        {"sign_every": 8, "signing": "bundle"},
        {"sign_every": 4, "signing": "k-time"},
        {"sign_every": 8, "signing": "hash-chain"},
        {"link_rate": 24},
        {"link_rate": 0.5, "mtu": 255},
        {"sign_confirmations": True},
        {"packet_cost": 0.003},
        {"traffic": "echo"},
        {"traffic": "tcp"},
        {"traffic": "tcp", "exempt_acks": True},
    ],
    ids=str,
)
def test_the_model_follows_the_settings(tmp_path, options):
    (tmp_path / "table.csv").write_text(TABLE)
    line = {"radio": "disk", "relays": 3, "packets": 240, "rate": 2.5, "cpu_power_mw": 400}
    result = adhoc_charging.run(
        "line", **line, **options, scheme="big", device=tmp_path / "table.csv", crypto="modelled"
    )
    config, (table,), run = result["config"], result["cost_tables"].values(), measures(result)
    model = RouteModel(table, pd.DataFrame({3: [1.0]}), read_conditions(config))
    aims = model.predict(
        find_cost(table, "big"), Level(config["sign_every"], config["signing"])
    ).aims
    assert run["delivery_ratio"] == 1
    # The model leaves out TCP's handshake, and the hashes and air time of confirmations.
    assert aims["cpu"] == pytest.approx(
        (run["cpu_ms"] + run["control_cpu_ms"]) / run["delivered"], rel=0.04
    )
    assert aims["airtime"] == pytest.approx(run["airtime_ms_per_delivered"], rel=0.1)
    assert aims["energy"] == pytest.approx(run["energy_mj_per_delivered"], rel=0.1)
    if not options.keys() & {"sign_every", "traffic"}:
        assert aims["delay"] == pytest.approx(run["delay_p50_ms"], rel=0.05)


def suppose(table, relays, config=(), **question):
    network = Network(
        "", "relays", relays, dict(config), (Device("d", table, 1),), is_supposed=True
    )
    return forecast(network, Question(**{"security_bits": 80, "sign_every": (1,), **question}))


def test_the_choice_turns_at_the_break_even():
    choices = [suppose([ECDSA, RSA], relays).choice.cost.scheme for relays in (4.3, 4.33)]
    assert choices == ["ecdsa-163", "rsa-1024"]


def test_a_choice_that_takes_no_time_gets_a_warning():
    free = ECDSA | {"sign_ms": 0, "security_bits": 128}
    assert "a time of 0 for ecdsa-163" in list_warnings(suppose([free, RSA], 1))[0]


@pytest.mark.parametrize("joins", [0, 3000])
@pytest.mark.parametrize("config", [{}, {"destination_verifies": False, "packet_cost": 0.002}])
def test_at_each_margin_the_rival_draws_level(joins, config):
    found = suppose([ECDSA, RSA], 1, config, joins_per_hour=joins)
    margin = find_margin(found, found.ranking[1])
    for times, relays in [
        ({"sign_ms": 5.7 * margin.signing}, 1),
        ({"verify_ms": 17.9 * margin.verifying}, 1),
        ({"sign_ms": 5.7 * margin.all_costs, "verify_ms": 17.9 * margin.all_costs}, 1),
        ({}, margin.relays),
    ]:
        first, second = suppose([ECDSA | times, RSA], relays, config, joins_per_hour=joins).ranking
        assert first.find_figure("cpu") == pytest.approx(second.find_figure("cpu"))


@pytest.mark.parametrize(
    ("config", "question", "expected"),
    [
        ({}, {"security_bits": 81}, {"ecdsa-163": "too weak", "rsa-1024": "too weak"}),
        ({"rate": 13}, {}, {"rsa-1024": "CPU saturated"}),
        ({"rate": 12.5}, {}, {}),
        ({"rate": 12.5, "traffic": "echo"}, {}, {"rsa-1024": "CPU saturated"}),
        ({}, {"delay_budget_ms": 70}, {"rsa-1024": "too slow"}),
        ({}, {"max_signature_bytes": 100}, {"rsa-1024": "too large"}),
        ({"link_rate": 0.095}, {}, {"rsa-1024": "too large"}),
        ({"link_rate": 0.19}, {}, {}),
        ({"link_rate": 0.19, "traffic": "echo"}, {}, {"rsa-1024": "too large"}),
        ({}, {"joins_per_hour": 190_000}, {"ecdsa-163": "CPU saturated"}),
        *(
            (config, {}, {"ecdsa-163": "not run", "rsa-1024": "not run"})
            for config in (
                {"protocol": "Mine"},
                {"signing": "Mine"},
                {"varied": "relays_verify"},
                {"sign_routing": "origin"},
            )
        ),
    ],
)
def test_each_constraint_excludes_with_its_reason(config, question, expected):
    excluded = suppose([ECDSA, RSA], 2, config, **question).excluded
    assert {c.cost.scheme: c.flaw.kind for c in excluded} == expected


@pytest.mark.parametrize("more", [{"rate": 4}, {"rate": 20}, {"rate": 20, "exempt_acks": True}])
def test_tcp_signs_as_many_acknowledgements_as_the_formula_expects(more):
    line = {"radio": "disk", "relays": 0, "packets": 400, "traffic": "tcp", "crypto": "modelled"}
    result = adhoc_charging.run("line", **line, **more)
    sender, receiver = (node["signs"] for node in result["nodes"])
    expected = read_conditions(result["config"]).signed_returns
    assert receiver / sender == pytest.approx(expected, abs=0.02)


def test_a_scheme_of_unknown_size_is_ranked_by_cpu_time_only():
    table = [{"scheme": "unsized", "sign_ms": 1, "verify_ms": 1, "security_bits": 80}, RSA]
    assert find_best(suppose(table, 2), "airtime") is None
    choices = [suppose(table, 2, minimize=aim).choice.cost.scheme for aim in ("cpu", "airtime")]
    assert choices == ["unsized", "rsa-1024"]


@pytest.mark.parametrize("protocol", ["none", "scp", "sprite"])
def test_the_parts_of_the_delay_add_up(protocol):
    sparse = {"radio": "disk", "routing": "source", "nodes": 30, "side": 700, "radius": 130}
    result = adhoc_charging.run(
        **sparse, duration=30, protocol=protocol, packet_size=3000, packet_cost=0.002
    )
    for figures in [result, *(flow for flow in result["flows"] if flow["delivered"])]:
        parts = figures["delay_parts_ms"]
        assert sum(parts.values()) == pytest.approx(figures["delay_ms"]["mean"])
        assert min(parts.values()) >= 0
    assert min(result["delay_parts_ms"].values()) > 0


@pytest.mark.parametrize(("traffic", "header"), [("udp", 28), ("beacon", 13)])
def test_the_networks_part_of_the_delay_is_the_time_on_the_air(traffic, header):
    line = {"radio": "disk", "relays": 0, "protocol": "none", "scheme": "none"}
    parts = adhoc_charging.run("line", **line, traffic=traffic)["delay_parts_ms"]
    air_ms = 0.05 + 0.192 + 8 * (512 + header + 36) / 2000  # After a DIFS and the preamble.
    assert parts == {"route_wait": 0, "cpu_wait": 0, "cpu": 0, "network": pytest.approx(air_ms)}


def test_overhead_is_headers_and_signature():
    def overhead(**options):
        return adhoc_charging.run("line", radio="disk", relays=0, packets=4, **options)[
            "overhead_bytes"
        ]

    assert overhead(protocol="none") == 20 + 8
    assert overhead(scheme="rsa-1024") - overhead(scheme="rsa-1024", sign_every=2) == 128 / 2
