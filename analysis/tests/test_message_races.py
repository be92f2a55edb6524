# SPDX-License-Identifier: GPL-2.0-only
"""Races and reports for broadcasts, signed routing and the signing policies."""

import pytest

import adhoc_charging
from adhoc_charging.decide.tracks import name_levels
from adhoc_charging.questions.question import Question
from adhoc_charging.report.figures.swept import list_swept_figures
from adhoc_charging.results.compare import compare
from adhoc_charging.results.curves import find_curves
from adhoc_charging.results.runs import load_runs

TABLE = "scheme,sign_ms,verify_ms\ned25519,1,4\nrsa-2048,20,0.5\nml-dsa-44,2,0.2\n"
HASHES = "hmac-sha256,0.01,\n"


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
    choice = network["choice"]
    assert (choice["scheme"], network["basis"], network["protocol"]) == (
        "rsa-2048",
        "simulated",
        "none",
    )
    assert choice["simulated"]["cpu_ms"] == pytest.approx(20 / 11 + 0.5, rel=0.01)
    assert choice["max_senders"] == (100 - 20) / 0.5
    assert [(c["scheme"], c["reason"]) for c in network["excluded"]] == [
        ("ml-dsa-44", "delivers less")
    ]

    out = tmp_path / "out"
    (slower,) = cli.json("recommend --rate 5 --scheme rsa-2048", out)["networks"]
    assert (slower["basis"], slower["choice"]["max_senders"]) == ("analytic", pytest.approx(360))
    assert slower["choice"]["network_cpu_ms"] == pytest.approx(20 / 11 + 0.5, rel=0.01)
    assert "would draw level" in cli("recommend --device pi4", out).stdout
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


def test_a_scheme_that_signed_routing_chokes_is_out_and_the_formula_says_nothing(cli, tmp_path):
    line = "--relays 3 --protocol none --sign-routing every-hop --device cortex-m4"
    race = f"recommend --simulate {line} --scheme ecdsa-256,rsa-2048 --rate 50 --packets 200 --out"
    (raced,) = cli.json(race, tmp_path)["networks"]
    assert [(c["scheme"], c["reason"]) for c in raced["excluded"]] == [
        ("rsa-2048", "CPU saturated")
    ]
    (other,) = cli.json("recommend --device pi4", tmp_path)["networks"]
    assert (other["choice"], other["ranking"]) == (None, [])
    assert "Eq. 3 cannot follow signed routing" in other["headline"]
    assert "--device pi4" in other["confirm_with"]


def test_a_sender_both_signs_and_verifies_though_others_are_silent(race):
    beacons = "--traffic beacon --side 50 --speed 0:0 --rate 10 --packet-size 40 --duration 3"
    network = race(f"{beacons} --flows 11 --nodes 12", "scheme,sign_ms,verify_ms\ned25519,60,5\n")
    (excluded,) = network["excluded"]
    assert excluded["reason"] == "CPU saturated"
    assert excluded["cpu_load"] == pytest.approx(10 * (60 + 10 * 5) / 1000, rel=0.02)


def test_overloaded_runs_do_not_make_the_network_seem_sparse(cli, tmp_path):
    cli(
        "sweep --radio disk --nodes 6 --flows 6 --side 50 --speed 0:0 --duration 20 --rate 4 "
        "--traffic beacon --device cortex-m4 --scheme ecdsa-384 --crypto modelled --runs 1 --out",
        tmp_path,
    )
    assert "add none to the sweep's --scheme" in cli.refusal("recommend --rate 1", tmp_path)


def test_one_scheme_is_never_averaged_with_its_unsigned_runs(cli, tmp_path):
    cli(
        "sweep --scenario line --radio disk --relays 1,2 --traffic beacon --packets 2 "
        "--scheme none,rsa-1024 --runs 1 --out",
        tmp_path,
    )
    runs = load_runs(tmp_path)
    gaps = [one.difference.mean for one in compare(runs, "delay_p50_ms", "rsa-1024", "none")]
    assert gaps == pytest.approx([78 + 4.3 + 8 * 128 / 2000] * 2)
    assert len(compare(runs, "delay_p50_ms", "relays=1", "relays=2")) == 2
    with pytest.raises(adhoc_charging.UserError, match="also differ in scheme"):
        find_curves(runs, "relays", "delay", [], {})
    assert "delivery-by-relays" in list_swept_figures(runs, "relays")


def test_each_size_has_its_own_mix_of_devices(cli, tmp_path):
    cli(
        "sweep --scenario line --radio disk --relays 1,8 --packets 2 --device pi4 "
        "--device-mix 10%:cortex-m4 --scheme ed25519 --runs 1 --out",
        tmp_path,
    )
    devices = [network["devices"] for network in cli.json("recommend", tmp_path)["networks"]]
    assert devices == [None, {"pi4": 9, "cortex-m4": 1}]


@pytest.mark.parametrize("policies", [["bundle", "hash-chain"], ["hash-chain", "bundle"]])
def test_named_policies_race_against_signing_every_packet(policies):
    question = name_levels(Question(), policies)
    assert (question.sign_every, question.signing) == ((1,), "every")
    assert question.further == ((10, "bundle"), (10, "hash-chain"))


def test_a_race_falls_back_on_the_policy_that_serves(race, cli, tmp_path):
    """Every second packet is too much for this CPU, and a bundle too slow for voice."""
    network = race(
        "--relays 1 --traffic voip --packets 150",
        "scheme,sign_ms,verify_ms\ned25519,45,5\n" + HASHES,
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
    network = race(
        "--relays 1 --scheme ed25519 --sign-every 4 --signing every,hash-chain,bundle",
        TABLE + HASHES,
    )
    assert [c["signing"] for c in network["ranking"]] == ["bundle", "hash-chain", "every"]


@pytest.mark.parametrize(("policy", "row"), [("k-time", "k-time"), ("hash-chain", "hmac-sha256")])
def test_a_policy_that_the_table_does_not_price_wins_nothing(race, policy, row):
    table = "scheme,sign_ms,verify_ms\ned25519,300,5\n"
    network = race(f"--relays 1 --signing {policy}", table)
    overloaded, free = network["excluded"]
    assert (network["choice"], overloaded["reason"]) == (None, "CPU saturated")
    assert (free["reason"], free["simulated"]) == ("not priced", None)
    assert f"add a row {row} " in free["detail"]


def test_a_policy_that_the_table_prices_may_win(race):
    network = race(
        "--relays 1 --signing k-time", "scheme,sign_ms,verify_ms\ned25519,300,5\nk-time,1,1\n"
    )
    assert network["choice"]["signing"] == "k-time"


def test_no_named_policy_is_dropped():
    question = name_levels(Question(sign_every=(1,)), ["bundle", "hash-chain"])
    assert (question.signing, question.further) == ("bundle", ((1, "hash-chain"),))
