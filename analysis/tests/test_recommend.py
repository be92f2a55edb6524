# SPDX-License-Identifier: GPL-2.0-only
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

from adhoc_charging.results.intervals import count_runs_needed


def test_from_openssl_speed_to_a_recommendation(cli):
    speed = Path(__file__).with_name("fixtures") / "openssl-3.0-speed.txt"
    for relays, scheme in ((3, "ecdsa-256"), (30, "rsa-2048")):
        (answer,) = cli.json(f"recommend --relays {relays} --device", speed)["networks"]
        assert (answer["choice"]["scheme"], answer["basis"], answer["warnings"]) == (
            scheme,
            "analytic",
            [],
        )


def test_a_weak_key_gets_a_warning_and_no_fit_is_said(cli):
    assert "Count it as broken today" in cli("recommend --relays 6 --year 2015").stdout
    assert "no scheme meets the constraints" in cli("recommend --relays 2 --traffic voip").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "either a results folder or a mean route length"),
        ("--relays nan", "not a finite number"),
        ("--relays 1 --year 2050", "end in 2039"),
        ("--relays 1 --year 2020 --security-bits 80", "give only one"),
        ("--relays 1 --device htc-s620", "no scheme with both"),
    ],
)
def test_a_mistake_is_named(cli, options, cause):
    assert cause in cli.refusal(f"recommend {options}")


@pytest.fixture(scope="module")
def swept(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    cli(
        "sweep --radio disk --routing source --nodes 15 --side 400 --duration 5 --flows 3 "
        "--radius 150,250 --protocol none,scp --scheme ecdsa-163,rsa-1024 --runs 3 --out",
        folder,
    )
    return folder


def test_another_device_is_priced_on_uncharged_routes_and_its_race_confirms_it(
    cli, swept, tmp_path
):
    runs = pd.read_csv(swept / "runs.csv").query("protocol == 'none' and radius == 150")
    assert cli.json("recommend --security-bits 80", swept)["networks"][0]["basis"] == "undecided"
    answer = cli.json("recommend --device rt1060-wolfssl", swept)["networks"][0]
    assert answer["basis"] == "analytic"
    assert answer["choice"]["network_cpu_ms"] == pytest.approx(
        2.46 + (runs["mean_relays"].mean() + 1) * 5.18
    )

    cli("", *shlex.split(answer["confirm_with"])[1:], cwd=tmp_path)
    confirmed = cli.json("recommend", tmp_path / "results/confirm")["networks"][0]
    assert (confirmed["basis"], confirmed["choice"]["scheme"]) == ("simulated", "ecdsa-256")
    again = pd.read_csv(tmp_path / "results/confirm/runs.csv").query(
        "protocol == 'none' and run <= 3"
    )
    assert list(again["mean_relays"]) == list(runs["mean_relays"])


def test_a_simulation_can_refute_the_delay_budget(cli, tmp_path):
    cli(
        "sweep --scenario line --traffic voip --device rt1060-wolfssl --scheme ecdsa-256 "
        "--relays 3 --link-rate 1 --packet-cost 0.012 --delay-budget 88 --runs 1 --out",
        tmp_path,
    )
    (answer,) = cli.json("recommend", tmp_path)["networks"]
    (refuted,) = [
        row for row in answer["excluded"] if (row["scheme"], row["sign_every"]) == ("ecdsa-256", 1)
    ]
    assert refuted["detail"].startswith("so far the median packet took")
    assert "--packet-cost 0.012" in answer["confirm_with"]


def test_selfish_networks_are_priced_on_paid_routes_and_empty_ones_are_named(cli, tmp_path):
    cli(
        "sweep --radio disk --routing source --nodes 20 --side 500 --duration 5 --radius 1,170",
        "--protocol=none,scp",
        "--cheat=100%:rational",
        "--energy-price=1",
        "--cpu-power-mw=400",
        "--runs=1",
        "--out",
        tmp_path,
    )
    empty, paid = cli.json("recommend", tmp_path)["networks"]
    assert (empty["choice"], empty["mean_relays"]) == (None, None)
    assert paid["mean_relays"] == pytest.approx(
        pd.read_csv(tmp_path / "runs.csv")["mean_relays"].max()
    )
    assert "1 m on zaurus: nothing was delivered" in cli("recommend", tmp_path).stdout


def test_only_a_policy_without_proofs_is_said_to_let_packets_be_altered(cli, tmp_path):
    line = "sweep --scenario line --packets 8 --protocol none,scp --sign-every 2 --runs 1"
    cli(f"{line} --signing every,bundle,k-time --out", tmp_path)
    warned, question = {}, "recommend --security-bits 80 --sign-every 2"
    for policy in ("every", "bundle", "k-time"):
        (answer,) = cli.json(f"{question} --signing {policy}", tmp_path)["networks"]
        assert answer["choice"]["simulated"]["runs"] == 1
        warned[answer["choice"]["signing"]] = "can alter" in str(answer["warnings"])
    assert warned == {"every": True, "bundle": False, "k-time": False}


@pytest.mark.parametrize(
    "traffic",
    [
        "--relays 2 --rate 1",
        "--relays 1 --rate 1",
        "--relays 3 --rate 0.8 --packet-size 50",
        "--relays 2 --rate 0.2 --flows 8",
    ],
)
def test_a_slow_link_does_not_get_large_signatures(cli, traffic):
    (answer,) = cli.json(f"recommend --device cortex-m4-pqm4 --link-rate 0.05 {traffic}")[
        "networks"
    ]
    assert answer["choice"]["scheme"] == "fn-dsa-512"
    command = answer["confirm_with"]
    assert command is None if "--flows" in traffic else "--link-rate 0.05" in command


def test_voice_runs_count_only_for_their_own_budget(cli, tmp_path):
    line = "--scenario line --radio disk --traffic voip --device rt1060-wolfssl --scheme ecdsa-256"
    cli(f"sweep {line} --runs 3 --out", tmp_path)
    (own,), (other,) = (
        cli.json(f"recommend --delay-budget {ms}", tmp_path)["networks"] for ms in (70, 40)
    )
    assert (own["basis"], other["basis"], other["choice"]["simulated"]) == (
        "partial",
        "analytic",
        None,
    )
    assert "--delay-budget 40" in other["confirm_with"]


def test_a_credit_limit_is_named_as_the_cause_of_a_loss(cli, tmp_path):
    cli(
        "sweep --scenario line --radio disk --protocol none,scp --credit-limit 500 --runs 1 --out",
        tmp_path,
    )
    assert "were dropped as no-credit" in cli("recommend --year 2015", tmp_path).stdout


def test_a_row_without_both_times_is_not_passed_over_in_silence(cli, tmp_path):
    (tmp_path / "half.csv").write_text("scheme,sign_ms,verify_ms\necdsa-256,1,2\ned25519,1,\n")
    assert (
        "lacks a time for ed25519"
        in cli("recommend --relays 1 --device", tmp_path / "half.csv").stdout
    )


def test_protocols_are_decided_apart(cli, tmp_path):
    line = "--scenario line --radio disk --relays 5 --sign-confirmations --confirm-every 1"
    cli(f"sweep {line} --protocol scp,sprite --scheme ecdsa-163,rsa-1024 --runs 1 --out", tmp_path)
    (scp,), (sprite,) = (
        cli.json(f"recommend --year 2015 {option}", tmp_path)["networks"]
        for option in ("", "--protocol sprite")
    )
    assert (scp["choice"]["scheme"], sprite["choice"]["scheme"]) == ("ecdsa-163", "rsa-1024")
    assert "Under sprite, rsa-1024 with l = 1 leads." in scp["warnings"]
    assert "with ecdsa-163, Sprite in place of SCP changes" in scp["protocols"][0]


def test_a_sweep_over_l_is_one_network_with_those_values(cli, tmp_path):
    cli("sweep --scenario line --radio disk --sign-every 4,8 --runs 1 --out", tmp_path)
    (answer,) = cli.json("recommend --year 2015", tmp_path)["networks"]
    assert (answer["needs"]["sign_every"], answer["choice"]["sign_every"]) == ([4, 8], 4)


def test_a_network_that_delivers_little_is_said_first(cli, tmp_path):
    network = "--radio disk --routing source --nodes 15 --side 400 --duration 5 --radius 80"
    cli(f"sweep {network} --protocol none --runs 2 --out", tmp_path)
    delivery = pd.read_csv(tmp_path / "runs.csv")["delivery_ratio"].mean()
    start = f"80 m: the network itself delivers only {delivery:.0%} of the packets"
    assert cli("recommend", tmp_path).stdout.startswith(start)


def test_charged_routes_do_not_price_another_device(cli, tmp_path):
    cli("sweep --scenario line --packets 2 --runs 1 --out", tmp_path)
    assert "needs uncharged runs" in cli.refusal("recommend --device ipaq", tmp_path)


def test_compare_pairs_by_run_number_and_the_other_settings(cli, swept):
    runs = (
        pd.read_csv(swept / "runs.csv")
        .fillna({"scheme": "none"})
        .set_index(["scheme", "radius", "run"])
        .sort_index()["delay_mean_ms"]
    )
    found = json.loads(cli("compare --json --metric delay_mean_ms", swept, "scp", "none").stdout)[
        "differences"
    ]
    assert [row["at"] for row in found] == [
        f"scheme {scheme}, radius {radius}"
        for scheme in ("ecdsa-163", "rsa-1024")
        for radius in (150, 250)
    ]
    gaps = runs["rsa-1024", 250] - runs["none", 250]
    assert found[3]["difference"] == pytest.approx(gaps.mean())
    assert found[3]["ci95"] == pytest.approx(4.303 * gaps.std() / 3**0.5, rel=1e-3)
    assert (
        "too close to call"
        in cli("compare --metric sent", swept, "radius=150", "radius=250").stdout
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--metric speed scp none", "unknown metric 'speed'; choose from sent"),
        ("--metric sent scp sprite", "'sprite' is in none of these runs"),
        ("--metric sent scp radius=100", "radius is 150, 250"),
        ("--metric sent scp radius=150", "have runs in common"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(cli, swept, words, cause):
    assert cause in cli.refusal("compare", swept, *words.split())


def test_a_pilot_says_how_many_runs_are_needed(cli, swept):
    assert count_runs_needed(1, 0.5) == 18  # t is 2.110 for 18 runs, and 2.120 for 17.
    deviation = (
        pd.read_csv(swept / "runs.csv")
        .groupby(["protocol", "scheme", "radius"], dropna=False)["mean_relays"]
        .std()
        .max()
    )
    assert (
        f"--runs {count_runs_needed(deviation, 0.05)}."
        in cli("runs-needed --metric mean_relays --half-width 0.05", swept).stdout
    )
