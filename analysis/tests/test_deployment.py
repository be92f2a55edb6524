# SPDX-License-Identifier: GPL-2.0-only
"""The scenarios' options for traffic, cheats, the access point and batteries, and the examples."""

import shutil
import subprocess
from pathlib import Path

import pytest

from adhoc_charging import run
from adhoc_charging.toolchain.programs import ask, call

DISSECTOR = Path(__file__).parents[2] / "utils/wireshark/adhoc-charging.lua"
SMALL = {
    "radio": "disk",
    "routing": "source",
    "nodes": 20,
    "side": 500,
    "duration": 20,
    "flow_duration": 2,
    "crypto": "modelled",
}


def test_an_echo_is_signed_both_ways():
    plain, charged = (
        run("line", traffic="echo", rate=1, radio="disk", protocol=protocol)
        for protocol in ("none", "sprite")
    )
    assert (charged["sent"], charged["round_trip_ms"]["count"]) == (100, 50)
    assert charged["round_trip_ms"]["mean"] - plain["round_trip_ms"]["mean"] == pytest.approx(
        118.8, abs=2
    )


def test_voice_is_judged_against_its_budget():
    fits, late, overloaded = (
        run("line", traffic="voip", packets=400, radio="disk", crypto="modelled", **more)
        for more in ({"relays": 1}, {"relays": 3}, {"scheme": "rsa-1024"})
    )
    assert (
        fits["config"]["rate"],
        fits["config"]["packet_size"],
        fits["config"]["delay_budget"],
    ) == (50, 172, 70)
    assert fits["voice"] == {"lost": 0, "late": 0, "loss_ratio": 0}
    assert late["voice"] == {"lost": 0, "late": 400, "loss_ratio": 1}
    assert overloaded["voice"]["lost"] == overloaded["dropped"]["cpu-queue-full"] > 0


def test_a_share_of_the_flows_goes_to_a_faster_access_point(tmp_path):
    fast = tmp_path / "fast.csv"
    fast.write_text("scheme,sign_ms,verify_ms\necdsa-163,0.1,0.2\n")
    result = run(**SMALL, access_point=3, access_point_share=0.5, access_point_device=fast)
    hub, flows = result["nodes"][3], result["connections"]
    assert hub["start_position"] == hub["end_position"] == [250, 250]
    assert hub["cpu_ms"] == pytest.approx(0.1 * hub["signs"] + 0.2 * hub["verifies"])
    assert 0.4 < sum(flow["destination"] == 3 for flow in flows) / len(flows) < 0.7
    assert all(flow["source"] != flow["destination"] for flow in flows)
    assert result["uploads"]["acknowledged"] > 0 == result["uploads"]["waiting"]
    assert result["nodes"][4]["end_position"] == run(**SMALL)["nodes"][4]["end_position"]


def test_payment_makes_selfish_nodes_forward():
    network = SMALL | {"radius": 150, "battery": 100, "cpu_power_mw": 400, "cheat": "100%:selfish"}
    unpaid, paid, rich = (
        run(**network, **more) for more in ({"protocol": "none"}, {}, {"opening_balance": 1e9})
    )
    assert list(unpaid["delivered_by_relays"]) == list(rich["delivered_by_relays"]) == ["0"]
    assert paid["delivered"] > 2 * unpaid["delivered"]
    assert "cheat" not in paid["dropped"]


def test_the_same_nodes_cheat_under_every_protocol(cli):
    def cheats(protocol):
        result = cli.json(
            f"simulate manet --nodes 10 --duration 1 --protocol {protocol} --cheat 0:refuse "
            "--cheat 30%:drop"
        )
        return {node["id"]: node["behaviour"] for node in result["nodes"] if "behaviour" in node}

    assert sorted(cheats("scp").values()) == ["drop", "drop", "drop", "refuse"]
    assert cheats("scp") == cheats("none")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cheat drop", "must be NODE:BEHAVIOUR"),
        ("--cheat 0:free-ride:HonestPackets=x", "does not accept 'x' for HonestPackets"),
        ("--cheat 10%:drop", "10%:drop is less than half a node"),
        ("--access-point 4", "a node from 0 to 3"),
        ("--access-point-share 0.5", "need --access-point"),
        ("--newcomers 1", "need --certificates exchanged"),
        ("--battery 10", "--cpu-power-mw"),
        ("--signing bundle --sign-every 66", "CpuQueue must be at least 65"),
        ("--signing sometimes", "choose bundle, every, hash-chain, k-time"),
    ],
)
def test_a_mistake_is_named(cli, options, cause):
    assert cause in cli.refusal(f"simulate line {options}")


def test_the_calibration_gives_the_other_round_trips_within_a_tenth():
    rows = [
        row
        for row in ask("demonstrator", ["--json", "--segments=10"])["rows"]
        if row["bytes"] and "measured" in row
    ]
    assert [(row["sign_every"], row["bytes"]) for row in rows if not row["fitted"]] == [
        (2, 128),
        (2, 1024),
        (1, 1024),
    ]
    assert all(
        row["calibrated"] == pytest.approx(row["measured"], rel=0.1)
        for row in rows
        if not row["fitted"]
    )
    plain, signed = (
        next(row["table_ii"] for row in rows if row["sign_every"] == every) for every in (None, 1)
    )
    assert signed - plain == pytest.approx(118.8, abs=2)


def test_the_own_protocol_pays_its_relays_and_refuses_tampering():
    _, scp, honest, tampered = (line.split() for line in call("own-protocol", []).splitlines())
    assert honest[2:3] + honest[4:] == ["50", "-15000.0", "5000.0", "5000.0", "5000.0", "0.0"]
    assert float(honest[3]) < float(scp[3]) / 5
    assert tampered[2] == "0"


def dissect(capture, shown, *fields):
    command = [
        "tshark",
        "-X",
        f"lua_script:{DISSECTOR}",
        "-r",
        capture,
        "-Y",
        shown,
        "-T",
        "fields",
    ]
    done = subprocess.run(
        [*command, *(f"-e{field}" for field in fields)], capture_output=True, text=True, check=True
    )
    return [line.split("\t") for line in done.stdout.splitlines()]


@pytest.mark.skipif(not shutil.which("tshark"), reason="needs tshark")
@pytest.mark.parametrize("network", [{"radio": "wifi"}, {"radio": "disk", "routing": "source"}])
@pytest.mark.parametrize("protocol", ["scp", "sprite"])
def test_wireshark_shows_the_headers(tmp_path, protocol, network):
    run(
        "line",
        protocol=protocol,
        packets=3,
        sign_every=2,
        signing="bundle",
        access_point=0,
        certificates="exchanged",
        newcomers=1,
        join_within=0,
        pcap=tmp_path / "c",
        **network,
    )
    (capture,) = tmp_path.glob("c-3-*.pcap")
    data = dissect(
        capture,
        "charging.kind == 1 && udp",
        "charging.sequence",
        "charging.signature",
        "charging.proof",
        "charging.relay",
        "udp.length",
    )
    last_hop = {row[0]: row[1:] for row in data}
    assert {
        sequence: (len(row[0]) // 2, len(row[1]) // 2) for sequence, row in last_hop.items()
    } == {"1": (42, 16), "2": (0, 0), "3": (42, 0)}
    assert {tuple(row[2:]) for row in last_hop.values()} == {("10.1.0.2,10.1.0.3", "520")}

    (capture,) = tmp_path.glob("c-1-*.pcap")
    reports = dissect(capture, "charging.report", "charging.seen", "charging.run.bytes")
    assert any("2" in seen if protocol == "sprite" else sizes == "512" for seen, sizes in reports)
    assert ["10.1.0.2"] in dissect(capture, "charging.subject", "charging.subject")
    assert dissect(capture, "charging.funds", "frame.number")
    assert not dissect(
        capture,
        "charging.malformed || _ws.malformed || _ws.lua.error || data.len != 512",
        "frame.number",
    )


@pytest.mark.skipif(not shutil.which("tshark"), reason="needs tshark")
@pytest.mark.parametrize(
    ("protocol", "field", "values"),
    [
        ("salem", "charging.initiator", {"10.1.0.1"}),
        ("nuglets", "charging.credits", {"102400000", "0"}),
        ("pay-per-forward", "srcroute.cost", {"0", "200000", "400000"}),
    ],
)
def test_wireshark_shows_the_rivals(tmp_path, protocol, field, values):
    network = {"radio": "disk", "routing": "source", "route_metric": "price", "access_point": 1}
    run("line", protocol=protocol, packets=60, pcap=tmp_path / "c", **network)
    (capture,) = tmp_path.glob("c-2-*.pcap")
    assert {one for (row,) in dissect(capture, field, field) for one in row.split(",")} == values
    faults = "charging.malformed || _ws.malformed || _ws.lua.error || data.len != 512"
    assert not dissect(capture, faults, "frame.number")


@pytest.mark.skipif(not shutil.which("tshark"), reason="needs tshark")
def test_wireshark_shows_the_stubs_that_a_late_relay_fetches(tmp_path):
    network = {"nodes": 8, "side": 600, "speed": "20:20", "flows": 3, "duration": 30}
    run(
        "manet",
        radio="disk",
        routing="source",
        signing="k-time",
        sign_every=20,
        pcap=tmp_path / "c",
        **network,
    )
    shown = "charging.held || charging.malformed || _ws.lua.error"
    rows = [
        row
        for capture in tmp_path.glob("c-*.pcap")
        for row in dissect(capture, shown, "_ws.col.Info", "charging.digest")
    ]
    assert {(info, len(digest) // 2) for info, digest in rows} == {
        ("Request for stubs", 0),
        ("Stubs", 32),
    }


@pytest.mark.parametrize("link_rate", [2, 11, 54])
def test_both_radios_draw_the_same_from_a_battery(tmp_path, link_rate):
    (layout := tmp_path / "row.csv").write_text("x,y\n0,0\n100,0\n200,0\n300,0\n")
    network = {"layout": layout, "radius": 150, "routing": "source", "protocol": "none"}
    traffic = {"duration": 20, "flows": 1, "link_rate": link_rate, "packet_size": 64}
    wifi, disk = (
        run(**network, **traffic, radio=radio, battery=1000, idle_power_mw=1)["energy"]["battery_j"]
        for radio in ("wifi", "disk")
    )
    assert wifi == pytest.approx(disk, rel=0.01)


def test_a_radio_receives_one_signal_at_a_time():
    """Those who are hidden from each other keep the node between them busy, but never twice."""
    result = run(
        **{
            "radio": "disk",
            "nodes": 20,
            "duration": 5,
            "side": 400,
            "radius": 150,
            "flows": 20,
            "rate": 100,
        },
        **{"ns3::charging::DiskChannel::SenseFactor": 1, "drain": 0, "warm_up": 0},
        **{"traffic": "beacon", "scheme": "none", "battery": 1000, "idle_power_mw": 1},
    )
    most_j = max(node["battery_j"] - node["transmit_ms"] * 0.201e-3 for node in result["nodes"])
    assert 0.9 < most_j / (5 * 0.939) <= 1
