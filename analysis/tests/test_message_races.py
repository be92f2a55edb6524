# SPDX-License-Identifier: GPL-2.0-only
"""Races and reports for broadcasts, signed routing and the signing policies."""

import pytest

import adhoc_charging

TABLE = "scheme,sign_ms,verify_ms\ned25519,1,4\nrsa-2048,20,0.5\nml-dsa-44,2,0.2\n"


@pytest.fixture
def race(cli, tmp_path):
    def run(options, table=TABLE):
        (tmp_path / "table.csv").write_text(table)
        line = f"recommend --simulate --radio disk --device {tmp_path}/table.csv {options}"
        (network,) = cli.json(line, "--out", tmp_path / "out")["networks"]
        return network

    return run


def test_beacons_are_priced_by_the_model_as_by_the_runs(race, cli, tmp_path):
    network = race(
        "--traffic beacon --nodes 12 --flows 12 --side 100 --speed 0:0 --rate 10 --duration 2 "
        "--packet-size 100"
    )
    choice, (excluded,) = network["choice"], network["excluded"]
    assert (choice["scheme"], network["basis"], network["protocol"]) == (
        "rsa-2048",
        "simulated",
        "none",
    )
    assert choice["network_cpu_ms"] == pytest.approx(20 / 11 + 0.5, rel=0.01)
    assert choice["simulated"]["cpu_ms"] == pytest.approx(20 / 11 + 0.5, rel=0.01)
    assert choice["max_senders"] == (100 - 20) / 0.5
    assert (excluded["scheme"], excluded["reason"]) == ("ml-dsa-44", "too large")

    out = tmp_path / "out"
    assert "keeps up with 160 senders in range" in cli("recommend", out).stdout
    assert adhoc_charging.plot(out, "density").axes[0].get_ylabel() == "CPU load (%)"
    figure = adhoc_charging.plot(out, x="scheme", y="delivery")
    assert figure.axes[0].get_ylabel() == "Reach (%)"


def test_signed_routing_is_raced_without_charging(race):
    network = race(
        "--protocol none --sign-routing origin --routing source --scheme ed25519,rsa-2048 "
        "--nodes 20 --side 100 --speed 0:0 --flows 1 --flow-duration 1e6 --duration 10"
    )
    choice, rival = network["ranking"]
    assert (choice["scheme"], choice["sign_every"], network["basis"]) == (
        "rsa-2048",
        1,
        "simulated",
    )
    # One discovery: two signatures, and 19 + 1 verifications.
    ratio = rival["simulated"]["cpu_ms"] / choice["simulated"]["cpu_ms"]
    assert ratio == pytest.approx((2 * 1 + 20 * 4) / (2 * 20 + 20 * 0.5), rel=0.02)
    assert choice["network_cpu_ms"] == pytest.approx(choice["simulated"]["cpu_ms"], rel=0.02)


def test_a_race_falls_back_on_the_policy_that_serves(race, cli, tmp_path):
    """Every second packet is too much for this CPU, and a bundle too slow for voice."""
    network = race(
        "--relays 1 --traffic voip --packets 150", "scheme,sign_ms,verify_ms\ned25519,45,5\n"
    )
    choice = network["choice"]
    assert (choice["signing"], choice["sign_every"], network["basis"]) == (
        "hash-chain",
        10,
        "simulated",
    )
    assert "not its content" in choice["gives_up"]
    assert [(c["signing"], c["reason"]) for c in network["excluded"]] == [
        ("every", "CPU saturated"),
        ("every", "CPU saturated"),
        ("bundle", "too slow"),
    ]
    assert "use ed25519 with l = 10 under hash-chain" in cli("recommend", tmp_path / "out").stdout


def test_at_one_l_the_policy_that_protects_more_wins(race):
    network = race("--relays 1 --scheme ed25519 --sign-every 4 --signing every,hash-chain,bundle")
    assert [c["signing"] for c in network["ranking"]] == ["bundle", "hash-chain", "every"]
