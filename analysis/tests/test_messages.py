# SPDX-License-Identifier: GPL-2.0-only
"""Signed route discovery and signed broadcasts, against sums worked out by hand."""

import pytest

import adhoc_charging
from adhoc_charging import equations
from adhoc_charging.costs import Cost
from adhoc_charging.results.measures import measures

ECDSA = Cost("ecdsa-163", 5.7, 17.9, 80, 42)
RSA = Cost("rsa-1024", 78, 4.3, 80, 128)
RELAYS, HOPS = 2, 3
LINE = {"radio": "disk", "protocol": "none", "relays": RELAYS, "packets": 1}
AODV = "ns3::aodv::RoutingProtocol::"
ONE_REQUEST = {
    "source": {
        "ns3::charging::SourceRouting::BroadcastJitter": "0s",
        "ns3::charging::SourceRouting::RequestPeriod": "5s",
    },
    "aodv": {f"{AODV}TtlStart": 35},
}
CLUSTER = {"radio": "disk", "side": 50, "speed": "0:0", "crypto": "modelled"}


def line(**options):
    return adhoc_charging.run("line", **LINE | options)


def add_up(result, key):
    return sum(node[key] for node in result["nodes"])


def find_frame_ms(size, mbps):
    """A DIFS, the preamble, and the bytes with 36 of framing."""
    return 0.05 + 0.192 + 8 * (size + 36) / mbps / 1000


def find_discovery_ms(routing, cost, signers):
    """Requests go at 1 Mb/s and replies at 2. Each CPU's work outlasts the acknowledgements."""
    if routing == "source":
        requests, reply = [8 + 4 * nodes for nodes in range(1, HOPS + 1)], 20 + 3 + 4 * (HOPS + 1)
    else:
        requests, reply = [20 + 8 + 24] * HOPS, 20 + 8 + 20
    total = 0
    for hop, request in enumerate(requests):
        is_countersigned = signers == "every-hop" and hop > 0
        proof = 8 + (1 + is_countersigned) * cost.signature_bytes
        work = (hop == 0 or is_countersigned) * cost.sign_ms + (
            1 + is_countersigned
        ) * cost.verify_ms
        total += 2 * work + find_frame_ms(request + proof, 1) + find_frame_ms(reply + proof, 2)
    return total


@pytest.mark.parametrize("signers", ["origin", "every-hop"])
@pytest.mark.parametrize("routing", ["source", "aodv"])
def test_a_signed_discovery_takes_the_sum_of_its_steps(routing, signers):
    def discover(scheme):
        return line(routing=routing, sign_routing=signers, scheme=scheme, **ONE_REQUEST[routing])

    unsigned = discover("none")
    jitters = []
    for cost in (ECDSA, RSA):
        result = discover(cost.scheme)
        wait_ms = result["delay_parts_ms"]["route_wait"]
        jitters.append(wait_ms - find_discovery_ms(routing, cost, signers))
        signs, verifications = equations.discovery_operations(
            HOPS, RELAYS, 1 if signers == "every-hop" else None
        )
        cpu_ms = signs * cost.sign_ms + verifications * cost.verify_ms
        assert add_up(result, "control_operations") == signs + verifications
        assert add_up(result, "control_cpu_ms") == pytest.approx(cpu_ms)
        assert add_up(result, "cpu_ms") == 0
        signatures = HOPS + RELAYS * (signers == "every-hop")
        proofs = 8 * HOPS + signatures * cost.signature_bytes
        assert result["bytes_on_air"]["other"] - unsigned["bytes_on_air"]["other"] == 2 * proofs
        # Unsigned, each of the two relays waits out an acknowledgement and a backoff instead.
        saved_ms = (
            cpu_ms + proofs * (0.008 + 0.004) - (wait_ms - unsigned["delay_parts_ms"]["route_wait"])
        )
        assert RELAYS * 0.258 - 1e-6 <= saved_ms <= RELAYS * (0.258 + 31 * 0.02) + 1e-6
    # AODV waits a whole number of milliseconds, up to 10, before each request.
    assert jitters == pytest.approx([round(jitters[0]) * (routing == "aodv")] * 2, abs=1e-6)
    assert 0 <= round(jitters[0]) <= 10 * HOPS


@pytest.mark.parametrize("routing", ["source", "aodv"])
def test_a_signed_flood_adds_one_signing_and_a_verification_for_each_hop(routing):
    unsigned = line(traffic="flood", routing=routing, scheme="none", packet_size=40)
    for cost in (ECDSA, RSA):
        result = line(traffic="flood", routing=routing, scheme=cost.scheme, packet_size=40)
        hop_ms = cost.verify_ms + 8 * cost.signature_bytes / 2000
        for figure, hops in (("max", HOPS), ("mean", 2)):
            added = result["delay_ms"][figure] - unsigned["delay_ms"][figure]
            assert added == pytest.approx(cost.sign_ms + hops * hop_ms)
        assert result["delay_parts_ms"]["cpu"] == pytest.approx(cost.sign_ms + 2 * cost.verify_ms)
        assert [(n["signs"], n["verifies"]) for n in result["nodes"]] == [(1, 0), *[(0, 1)] * 3]
        assert (result["broadcast"]["receptions"], result["broadcast"]["reach"]) == (3, 1)
        assert result["bytes_on_air"]["data"] == 4 * (13 + 40 + cost.signature_bytes)


def test_verifying_first_pays_for_every_copy():
    result = line(traffic="flood", verify_duplicates=True)
    assert [node["verifies"] for node in result["nodes"]] == [1, 2, 2, 1]
    assert (result["broadcast"]["copies"], result["broadcast"]["receptions"]) == (6, 3)


def test_a_beacon_is_for_the_neighbours():
    result = line(traffic="beacon", packets=5)
    assert [node["receptions"] for node in result["nodes"]] == [0, 5, 0, 0]
    assert (result["sent"], result["delivered"], result["broadcast"]["reach"]) == (5, 5, 1)


@pytest.mark.parametrize("routing", ["source", "aodv"])
def test_a_signature_that_outgrows_the_frames_still_finds_a_route(routing):
    large = {"device": "pi4", "scheme": "ml-dsa-44", "crypto": "modelled", "mtu": 255}
    assert line(routing=routing, sign_routing="every-hop", **large)["delivered"] == 1


@pytest.mark.parametrize(
    ("cheat", "dropped", "receptions"), [("0:forge", {"bad-signature": 1}, 0), ("2:drop", {}, 2)]
)
def test_a_flood_ends_at_a_forgery_or_a_node_that_drops(cheat, dropped, receptions):
    result = line(traffic="flood", cheat=cheat)
    assert (result["dropped"], result["broadcast"]["receptions"]) == (dropped, receptions)


def test_signatures_that_cost_nothing_leave_aodv_its_routes(tmp_path):
    """AODV learns its neighbours from the duplicates of a request."""
    (tmp_path / "free.csv").write_text("scheme,sign_ms,verify_ms,signature_bytes\nfree,0,0,16\n")
    network = {**CLUSTER, **ONE_REQUEST["aodv"], "device": tmp_path / "free.csv", "nodes": 10}
    traffic = {"flows": 10, "flow_duration": 1, "duration": 10, "rate": 1, "protocol": "none"}
    unsigned, signed = (
        adhoc_charging.run(**network, **traffic, sign_routing="origin", scheme=scheme)
        for scheme in ("none", "free")
    )
    assert signed["frames_received"] == pytest.approx(unsigned["frames_received"], rel=0.15)


def test_only_frames_that_leave_the_queue_are_on_the_air():
    result = line(traffic="flood", packets=300, rate=1000, packet_size=1000, scheme="none", mtu=600)
    frames = result["energy"]["transmit_s"] * 1000 - 8 * result["bytes_on_air"]["data"] / 2000
    frames /= find_frame_ms(0, 2) - 0.05
    assert result["dropped"]["mac-queue-timeout"] > 0
    assert frames == pytest.approx(round(frames), abs=1e-4)
    whole = result["broadcast"]["transmissions"]  # Some lose their second piece, of 421 bytes.
    assert result["bytes_on_air"]["data"] == 421 * whole + 600 * (round(frames) - whole)
    assert [node["relayed"] for node in line(traffic="flood")["nodes"]] == [0, 1, 1, 1]


def test_frames_that_still_wait_at_the_end_are_not_on_the_air():
    slow = {"link_rate": 0.02, "rate": 100, "packets": 400, "drain": 1, "packet_size": 512}
    result = line(traffic="flood", scheme="none", **slow)
    frames = result["broadcast"]["transmissions"]
    assert result["bytes_on_air"]["data"] == 525 * frames
    assert result["energy"]["transmit_s"] == pytest.approx(frames * (192 + 8 * 561) / 20e3)


def test_frames_in_a_wifi_radio_that_runs_empty_are_not_on_the_air():
    flood = {"traffic": "flood", "scheme": "none", "rate": 500, "packets": 1000, "relays": 1}
    result = line(radio="wifi", packet_size=2000, battery=0.5, idle_power_mw=1, **flood)
    each = find_frame_ms(2013, 2) - 0.05
    frames = result["energy"]["transmit_s"] * 1000 / each
    assert result["broadcast"]["transmissions"] == pytest.approx(frames, abs=3)
    assert result["dropped"]["battery-empty"] > 0
    assert result["delivered"] + result["dropped"]["unheard"] <= frames


@pytest.mark.parametrize("radio", ["disk", "wifi"])
def test_lost_fragments_change_no_overhead_and_no_relay_passes_on_more_than_it_got(radio):
    flow = {"radio": radio, "protocol": "none", "relays": 4, "packets": 200, "rate": 100}
    result = line(mtu=500, packet_size=1400, **flow)
    assert result["delivered"] < 200
    assert result["overhead_bytes"] == 8 + 3 * 20
    relayed = [node["relayed"] for node in line(mtu=128, packet_size=3000, **flow)["nodes"][1:]]
    assert [200, *relayed] == sorted([200, *relayed], reverse=True)


def test_the_load_counts_the_job_that_is_still_running():
    result = line(traffic="beacon", device="cortex-m4", scheme="rsa-2048", packets=5)
    assert result["broadcast"]["cpu_load_max"] == pytest.approx(1)


def test_routing_and_data_share_the_one_cpu():
    """The second request, after 0.5 s, is verified while the packet waits to be."""
    both = {
        "protocol": "scp",
        "routing": "source",
        "device": "esp32-wolfssl",
        "scheme": "ecdsa-256",
    }
    assert line(**both)["delay_parts_ms"]["cpu_wait"] == 0
    result = line(**both, sign_routing="origin")
    assert result["delay_parts_ms"]["cpu_wait"] > 0
    assert [node["verifies"] for node in result["nodes"]] == [0, 1, 1, 1]


def test_the_break_evens_of_a_discovery_and_a_flood_hold_in_runs():
    assert equations.break_even_reached(ECDSA, RSA, 0) == pytest.approx(2 * 72.3 / 13.6 - 1)
    assert equations.break_even_receivers(ECDSA, RSA) == pytest.approx(72.3 / 13.6)
    assert equations.break_even_reached(ECDSA, RSA, 3, neighbours=8) is None
    discovery = {
        "routing": "source",
        "protocol": "none",
        "sign_routing": "origin",
        "flow_duration": 1e6,
    }

    def find_winner(reached, key, options):
        def spend(cost):
            run = {"nodes": reached + 1, "flows": 1, "duration": 2, "scheme": cost.scheme}
            return add_up(adhoc_charging.run(**CLUSTER, **run, **options), key)

        return min((ECDSA, RSA), key=spend)

    assert [find_winner(n, "control_cpu_ms", discovery) for n in (9, 10)] == [ECDSA, RSA]
    assert [find_winner(n, "cpu_ms", {"traffic": "flood"}) for n in (5, 6)] == [ECDSA, RSA]


def test_a_cpu_falls_behind_at_the_stated_density():
    beacons = {"traffic": "beacon", "rate": 10, "duration": 20, "packet_size": 40}
    below, above = (adhoc_charging.run(**CLUSTER, **beacons, nodes=n, flows=n) for n in (6, 7))
    assert below["broadcast"]["max_senders"] == pytest.approx((100 - 5.7) / 17.9)
    assert [result["broadcast"]["senders"] for result in (below, above)] == pytest.approx([5, 6])
    assert (below["broadcast"]["refused"], below["broadcast"]["reach"] > 0.97) == ({}, True)
    assert below["broadcast"]["cpu_load_max"] == pytest.approx(0.057 + 5 * 0.179, abs=0.02)
    assert above["broadcast"]["refused"]["cpu-queue-full"] > 0
    assert measures(above)["cpu_drop_ratio"] > 0
    assert above["sent"] == above["delivered"] + sum(above["dropped"].values()) == 1400


def test_a_message_that_no_one_hears_or_that_still_waits_has_its_fate():
    apart = CLUSTER | {"side": 50000, "nodes": 2, "flows": 1, "duration": 1, "traffic": "flood"}
    assert adhoc_charging.run(**apart)["dropped"] == {"unheard": 5}
    assert adhoc_charging.run(**apart | {"traffic": "beacon"})["dropped"] == {"no-audience": 5}
    result = line(traffic="beacon", scheme="rsa-1024", packets=100, rate=1000, drain=0)
    assert (result["delivered"], result["in_flight"]) == (1, 65)
    assert result["dropped"] == {"cpu-queue-full": 34}


def test_real_and_modelled_signatures_give_the_same_messages():
    for options in ({"traffic": "flood"}, {"routing": "aodv", "sign_routing": "every-hop"}):
        real, modelled = (line(**options, crypto=mode) for mode in ("real", "modelled"))
        assert real | {"config": None} == modelled | {"config": None}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--sign-routing origin", "needs --routing source or aodv"),
        ("--verify-duplicates", "needs --traffic flood"),
        ("--traffic flood --protocol scp", "never charged"),
        ("--traffic beacon --sign-every 2", "--sign-every would have no effect"),
        ("--traffic flood --routing source --sign-routing origin", "asks for no routes"),
        ("--scheme none", "needs --protocol none"),
        ("--traffic flood --ns3::charging::Layer::PacketCost 1ms", "--packet-cost would have no"),
        ("--traffic flood --access-point 1", "--access-point would have no effect"),
        ("--traffic beacon --cheat 1:drop", "no node passes beacons on"),
        ("--traffic flood --scheme none --cheat 0:forge", "while nothing is signed"),
        ("--traffic flood --cheat 1:tamper", "means nothing"),
    ],
)
def test_an_option_that_cannot_act_is_refused(options, cause):
    words = options.replace("--verify-duplicates", "--verify-duplicates true").split()
    with pytest.raises(adhoc_charging.UserError, match=cause):
        adhoc_charging.run(
            "line", **{k[2:]: v for k, v in zip(words[::2], words[1::2], strict=True)}
        )


def test_the_command_gives_the_break_evens_of_floods(cli):
    pair = "break-even --pair ecdsa-163,rsa-1024"
    assert cli.json(f"{pair} --traffic flood")["pairs"][0]["receivers"] == pytest.approx(
        5.316, abs=1e-3
    )
    assert "6.632" in cli(f"{pair} --sign-routing origin").stdout
    assert "ecdsa-163 always" in cli(f"{pair} --sign-routing every-hop").stdout


def test_the_cpu_time_for_a_delivered_packet_includes_signed_routing():
    result = line(routing="source", sign_routing="origin", packets=2, **ONE_REQUEST["source"])
    discovery_ms = 2 * ECDSA.sign_ms + 2 * HOPS * ECDSA.verify_ms
    assert measures(result)["cpu_ms_per_delivered"] == pytest.approx(discovery_ms / 2)
    assert measures(result)["cpu_load_max"] == pytest.approx(2 * ECDSA.verify_ms / 400)


@pytest.mark.parametrize("radio", ["disk", "wifi"])
@pytest.mark.parametrize(("traffic", "header"), [("flood", 13), ("udp", 28)])
def test_what_a_full_radio_drops_was_neither_relayed_nor_on_the_air(radio, traffic, header):
    network = {"radio": radio, "nodes": 12, "side": 500, "speed": "0:0", "routing": "shortest"}
    load = {"traffic": traffic, "flows": 12, "rate": 150, "packet_size": 1000, "duration": 2}
    result = adhoc_charging.run(**network, **load, protocol="none", scheme="none")
    size, on_air = 1000 + header, result["bytes_on_air"]["data"]
    unsent = result["dropped"]["mac-queue-timeout"] + result["dropped"].get("queue-disc", 0)
    assert unsent > result["sent"] / 2
    assert result["overhead_bytes"] == header
    assert add_up(result, "relayed_bytes") == size * add_up(result, "relayed") > 0
    assert on_air / 250 < add_up(result, "transmit_ms") < 1.6 * on_air / 250
    if traffic == "flood":
        sent = result["sent"] - unsent + add_up(result, "relayed")
        assert on_air / size == result["broadcast"]["transmissions"] == sent


def test_many_receptions_keep_their_counts_and_delays():
    """More than the statistics keep one by one, and for longer than a filter keeps its numbers."""
    flood = {"traffic": "flood", "flows": 1, "rate": 8, "duration": 1300, "scheme": "none"}
    result = adhoc_charging.run(**CLUSTER, **flood, nodes=21, packet_size=1)
    assert result["sent"] == result["delivered"] == 10400
    assert result["broadcast"]["receptions"] == result["broadcast"]["audience"] == 20 * 10400
    assert result["delay_histogram"] == {"up_to_ms": [1, 2, 5], "packets": [20 * 10400, 0, 0]}
    assert list(result["delay_ms"].values()) == pytest.approx([find_frame_ms(14, 2)] * 4)
