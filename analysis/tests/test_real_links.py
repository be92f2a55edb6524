# SPDX-License-Identifier: GPL-2.0-only
"""Fading, LoRa, managed floods and certificates on the air, against figures worked out by hand."""

import math

import pytest

import adhoc_charging
from adhoc_charging.questions.commands import repeat_options

MODELLED = {"crypto": "modelled", "device": "pi4"}


@pytest.mark.parametrize("radio", ["disk", "wifi", "80211p", "lora"])
@pytest.mark.parametrize("m", [1, 2])
def test_reach_under_fading_is_the_closed_form(radio, m):
    beacons = {"traffic": "beacon", "scheme": "none", "packet_size": 20, "packets": 4000, "rate": 1}
    result = adhoc_charging.run("line", relays=0, radio=radio, fading=m, **beacons)
    x = m * 0.8**4
    assert result["broadcast"]["reach"] == pytest.approx(math.exp(-x) * (1 + x * (m - 1)), abs=0.02)


def test_a_beacon_from_beyond_the_radius_is_counted_apart():
    beacons = {"traffic": "beacon", "scheme": "none", "packets": 4000}
    broadcast = adhoc_charging.run("line", relays=1, radio="disk", fading=0.5, **beacons)[
        "broadcast"
    ]
    assert broadcast["reach"] == pytest.approx(math.erfc(0.8**2 / 2**0.5), abs=0.02)
    assert broadcast["beyond_radius"] / 4000 == pytest.approx(math.erfc(1.6**2 / 2**0.5), abs=0.005)


def test_shadowing_is_the_same_for_every_scheme_and_radio():
    def find_links(**options):
        network = {"nodes": 20, "shadowing": 6, "duration": 2, "routing": "source", "routes": True}
        return adhoc_charging.run("manet", **network, **MODELLED, **options)["links"]

    links = find_links(radio="disk", scheme="ed25519")
    assert links == find_links(radio="wifi", scheme="ml-dsa-44")
    assert links != find_links(radio="disk", scheme="ed25519", run=2)


def test_lora_takes_the_published_time_and_reaches_by_its_sensitivity():
    def send(**options):
        beacon = {"traffic": "beacon", "scheme": "none", "relays": 0, "packets": 1}
        return adhoc_charging.run("line", radio="lora", **beacon, **options)

    # The link's header has 16 bytes, and the beacon's 13.
    assert send(packet_size=56 - 29)["delay_ms"]["mean"] == 681.984
    slow = send(packet_size=9, spreading_factor=12, bandwidth=125, preamble=8)
    assert slow["delay_ms"]["mean"] == 1974.272
    config = adhoc_charging.run(
        "manet", radio="lora", spreading_factor=12, bandwidth=125, check=True
    )["config"]
    assert config["radius"] == round(1.5 * 10 ** ((14 + 137) / 40))
    assert slow["energy"]["transmit_w"] == pytest.approx(0.084)


@pytest.mark.parametrize("protocol", ["scp", "sprite"])
@pytest.mark.parametrize("scheme", ["ed25519", "fn-dsa-512"])
def test_charged_unicast_on_lora_at_one_message_a_day(protocol, scheme):
    line = {"radio": "lora", "routing": "source", "rate": 1 / 86400, "packets": 5, "duty_cycle": 10}
    result = adhoc_charging.run(
        "line", **line, **MODELLED, protocol=protocol, scheme=scheme, packet_size=40
    )
    assert result["delivered"] == result["billing"]["billed_packets"] == 5


@pytest.mark.parametrize("rate", [1 / 86400, 0.01, 0.034, 0.1, 0.8])
def test_short_flows_keep_their_rate(rate):
    network = {"radio": "disk", "routing": "shortest", "nodes": 5, "speed": "0:0", "side": 100}
    result = adhoc_charging.run("manet", **network, protocol="none", rate=rate, duration=10 / rate)
    assert result["sent"] == 8 * 10


def test_the_duty_cycle_limits_what_is_sent():
    beacons = {"traffic": "beacon", "scheme": "none", "relays": 0, "packet_size": 27}
    # Ten hours, but for the time that the last messages may wait.
    result = adhoc_charging.run(
        "line", radio="lora", duty_cycle=1, **beacons, packets=3540, rate=0.1
    )
    assert result["energy"]["transmit_s"] == pytest.approx(360, rel=0.02)
    assert result["dropped"] == {"duty-cycle": 3540 - result["delivered"]}


def test_lora_drains_a_battery_by_the_users_current():
    line = {"radio": "lora", "relays": 0, "protocol": "none", "rate": 0.1, "battery": 100}
    usual, strong = (
        adhoc_charging.run("line", **line, packet_size=40, **more)["energy"]
        for more in ({}, {"ns3::charging::DiskEnergyModel::TxCurrentA": 0.128})
    )
    assert strong["battery_j"] - usual["battery_j"] == pytest.approx(0.3 * usual["transmit_s"])


def test_a_selfish_node_knows_what_lora_costs():
    """Its funds pay for 6,250 packets, and its battery for under 3,000."""
    line = {"radio": "lora", "packets": 5, "packet_size": 40, "rate": 0.01, "cheat": "1:selfish"}
    means = {"battery": 100, "cpu_power_mw": 100, "opening_balance": 100000}
    assert adhoc_charging.run("line", **line, **means, crypto="modelled")["dropped"] == {"cheat": 5}


def test_a_node_follows_only_the_senders_within_the_hop_limit():
    flood = {"radio": "disk", "traffic": "flood", "scheme": "none", "relays": 4, "hop_limit": 1}
    assert adhoc_charging.run("line", **flood)["broadcast"]["senders"] == pytest.approx(2 / 6)


def test_a_forged_certificate_is_not_trusted():
    beacons = {"traffic": "beacon", "radio": "disk", "relays": 0, "certificate_every": 5}
    result = adhoc_charging.run("line", **beacons, cheat="0:forge-certificate")
    assert result["broadcast"]["senders_trusted"] == 0
    assert result["broadcast"]["refused"] == {"bad-signature": 10, "no-certificate": 40}
    assert [*result["nodes"][1]["work"]] == ["certificate"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            "--relays 1 --radio lora --duty-cycle 1 --rate 0.005 --sign-every 1",
            "the cause is the duty cycle",
        ),
        (
            "--nodes 2 --side 50 --traffic beacon --flows 2 --rate 1 --duration 20 "
            "--certificate-every 10 --max-runs 20",
            "the cause is missing certificates",
        ),
        (
            "--relays 4 --traffic flood --hop-limit 1",
            "40% of the packets within its hop limit of 1",
        ),
    ],
)
def test_an_answer_names_the_rule_that_lost_packets(cli, tmp_path, options, cause):
    schemes = "--device pi4 --scheme ed25519,fn-dsa-512 --packet-size 40"
    assert cause in cli(f"recommend --simulate {options} {schemes} --out", tmp_path).stdout


def test_networks_are_named_by_what_was_swept_and_not_by_what_follows(cli, tmp_path):
    lora = "--radio lora --spreading-factor 7,9 --rate 0.01"
    cli(f"sweep --scenario line {lora} --packets 10 --runs 1 --out", tmp_path)
    for command in ("prices", "recommend"):
        text = cli(command, tmp_path).stdout
        assert "spreading_factor 9" in text
        assert "confirm_timeout" not in text


@pytest.mark.parametrize("radio", ["disk", "wifi", "lora"])
@pytest.mark.parametrize("limit", [0, 3])
def test_a_flood_reaches_one_hop_beyond_its_limit(radio, limit):
    flood = {"traffic": "flood", "scheme": "none", "packets": 1, "packet_size": 20}
    result = adhoc_charging.run("line", relays=5, radio=radio, hop_limit=limit, **flood)
    assert result["broadcast"]["receptions"] == result["broadcast"]["transmissions"] == limit + 1


@pytest.mark.parametrize("radio", ["disk", "wifi", "80211p", "lora"])
def test_managed_flooding_lets_the_furthest_node_go_first(tmp_path, radio):
    """Node 1 hears the sender 40 dB better than node 2 does, and only that reaches node 3."""
    (tmp_path / "row.csv").write_text("x,y\n0,0\n90,0\n900,0\n1800,0\n")
    network = {"layout": tmp_path / "row.csv", "radius": 1000, "radio": radio, "scheme": "none"}
    flood = {"traffic": "flood", "flows": 4, "rate": 0.001, "duration": 50000, "packet_size": 20}
    plain, managed = (
        adhoc_charging.run("manet", **network, **flood, flooding=how)
        for how in ("plain", "managed")
    )
    assert plain["nodes"][1]["relayed"] >= 145
    # It has no rival for the floods that come from node 3, but node 0, which is as far from node 2.
    assert managed["nodes"][1]["relayed"] < 70
    assert managed["broadcast"]["reach"] > 0.9


def test_certificates_cost_bytes_and_one_verification():
    beacons = {"traffic": "beacon", "radio": "80211p", "relays": 0, "packets": 20, "rate": 10}
    bare, result = (
        adhoc_charging.run("line", **beacons, **MODELLED, scheme="ml-dsa-44", certificate_every=n)
        for n in ("none", 5)
    )
    size = 18 + 1312 + 2420
    assert result["config"]["certificate_bytes"] == size
    # Four messages have it, and a third frame. The others have a digest. Each has a length.
    assert (
        result["bytes_on_air"]["data"] - bare["bytes_on_air"]["data"]
        == 4 * (size + 4) + 16 * 8 + 20 * 2
    )
    assert (
        result["broadcast"]["reach"],
        result["nodes"][1]["work"]["certificate"]["operations"],
    ) == (1, 1)


def test_a_hearer_accepts_nothing_before_it_has_the_certificate(tmp_path):
    (tmp_path / "pair.csv").write_text("x,y\n0,0\n100,0\n")
    network = {
        "layout": tmp_path / "pair.csv",
        "radio": "80211p",
        "device": "pi4",
        "scheme": "ed25519",
    }
    beacons = {"traffic": "beacon", "flows": 2, "rate": 10, "duration": 2, "certificate_every": 5}
    broadcast = adhoc_charging.run("manet", **network, **beacons)["broadcast"]
    # Node 0 sends it with its first message, and node 1 with its fifth.
    assert (broadcast["receptions"], broadcast["refused"]) == (36, {"no-certificate": 4})
    assert (broadcast["senders_met"], broadcast["senders_trusted"]) == (2, 2)
    assert broadcast["trust_max_ms"] == pytest.approx(402, abs=2)
    assert broadcast["trust_mean_ms"] == pytest.approx(202, abs=2)


def test_a_race_takes_hybrids_on_request(cli, tmp_path):
    race = "recommend --simulate --relays 1 --device pi4 --hybrids --dry-run --out"
    plan = cli(race, tmp_path, "--scheme", "ed25519,rsa-2048,ml-dsa-44").stdout
    assert plan.count("+") == 1
    assert "+ml-dsa-44" in plan
    assert "needs a classical and a post-quantum" in cli.refusal(
        race, tmp_path, "--scheme", "ed25519"
    )


@pytest.mark.parametrize(
    "options",
    [
        {"radio": "lora", "radius": 250, "rate": 0.01, "duration": 3600, "duty_cycle": 1},
        {"radio": "80211p", "traffic": "flood", "hop_limit": 0, "certificate_every": 3},
        {"shadowing": 4, "fading": 1.5, "access_point": "1+2", "download_share": 0.5},
        {"route_metric": "etx"},
    ],
    ids=str,
)
def test_a_printed_command_repeats_the_settings(options):
    config = adhoc_charging.run("manet", **options, check=True)["config"]
    assert adhoc_charging.run("manet", **repeat_options(config), check=True)["config"] == config


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--spreading-factor 7", "needs --radio lora"),
        ("--radio lora --link-rate 1", "LoRa has no --link-rate"),
        ("--radio lora --mtu 255", "at most 239"),
        ("--radio lora --bandwidth 100", "one of 62.5, 125, 250, 500"),
        ("--radio lora --duty-cycle 10", "at least 3600 s"),
        ("--radio 80211p --link-rate 54", "802.11p's rates"),
        ("--fading 0.2", "from 0.5 to 100"),
        ("--traffic beacon --hop-limit 2", "need --traffic flood"),
        ("--certificate-every 5", "needs --traffic beacon or flood"),
        ("--traffic beacon --certificate-every 0", "from 1 on"),
        ("--routing aodv --route-metric etx", "needs --routing source or shortest"),
    ],
)
def test_an_option_without_effect_is_refused(cli, options, message):
    assert message in cli.refusal(f"simulate manet {options}")
