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


def test_sparse_flows_keep_their_rate():
    network = {"radio": "disk", "routing": "shortest", "nodes": 5, "speed": "0:0", "side": 100}
    result = adhoc_charging.run(
        "manet", **network, protocol="none", rate=1 / 86400, duration=864000
    )
    assert 80 <= result["sent"] <= 92


def test_the_duty_cycle_limits_what_is_sent():
    beacons = {"traffic": "beacon", "scheme": "none", "relays": 0, "packet_size": 27}
    result = adhoc_charging.run(
        "line", radio="lora", duty_cycle=1, **beacons, packets=100, rate=0.1
    )
    assert (result["delivered"], result["dropped"]) == (36_000 // 682, {"duty-cycle": 48})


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
        {"radio": "lora", "radius": 250, "rate": 0.01, "flow_duration": 30, "duty_cycle": 1},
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
