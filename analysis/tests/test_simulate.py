# SPDX-License-Identifier: GPL-2.0-only
import json
import struct
import subprocess
from collections import Counter

import pytest

from adhoc_charging.toolchain.programs import find_program

SMALL_MANET = (
    "simulate manet --nodes 20 --side 600 --radius 200 --duration 15 "
    "--flows 3 --flow-duration 5 --max-speed 20"
)


def assert_adds_up(result):
    """The tracker's counts against those of the scenario's applications, which it does not see."""
    config = result["config"]
    if config.get("traffic") == "udp":
        planned = Counter()
        for connection in result["connections"]:
            planned[connection["source"], connection["destination"]] += connection["messages"]
        sent = {(flow["source"], flow["destination"]): flow["sent"] for flow in result["flows"]}
        assert Counter(sent) == +planned
        assert result["delivered"] * config["packet_size"] == result["received_bytes"]
        lost = planned.total() - result["received_bytes"] // config["packet_size"]
        assert sum(result["dropped"].values()) + result["in_flight"] == lost
    elif config.get("traffic") == "tcp":  # Segments that arrive twice or out of order count too.
        assert 0 < result["received_bytes"] <= result["delivered_bytes"]
    for traffic in [result, *result["flows"]]:
        assert traffic["delivered"] == sum(traffic["delivered_by_relays"].values())
    assert result["sent"] == sum(flow["sent"] for flow in result["flows"])
    assert result["delivered"] == sum(result["delay_histogram"]["packets"])
    balances = [node["balance"] for node in result["nodes"]] + [result["operator_balance"]]
    assert sum(round(balance * 1e6) for balance in balances) == 0


@pytest.mark.parametrize("relays", [0, 2, 5])
@pytest.mark.parametrize(
    ("scheme", "sign_ms", "verify_ms"), [("ecdsa-163", 5.7, 17.9), ("rsa-1024", 78, 4.3)]
)
def test_on_wifi_a_signed_packet_is_later_by_its_costs_and_header(
    cli, relays, scheme, sign_ms, verify_ms
):
    line = f"simulate line --relays {relays} --packets 20 --scheme {scheme} --protocol"
    plain = cli.json(line, "none")
    hops = relays + 1
    for protocol in ("scp", "sprite"):
        signed = cli.json(line, protocol)
        header_bytes = (signed["bytes_on_air"]["data"] - plain["bytes_on_air"]["data"]) / 20
        expected = sign_ms + hops * verify_ms + header_bytes * 8 / 2000
        assert signed["delay_ms"]["mean"] - plain["delay_ms"]["mean"] == pytest.approx(
            expected, abs=hops
        )


def test_a_saturated_sender_shows_in_the_result_and_the_summary(cli):
    line = "simulate line --scheme rsa-1536 --packets 400"
    result = cli.json(line)
    assert [node["saturated"] for node in result["nodes"]] == [True, False, False, False]
    assert result["dropped"]["cpu-queue-full"] > 0
    assert result["delay_ms"]["max"] > 64 * 251.9
    assert_adds_up(result)
    assert "saturated on 1 node: node 0" in cli(line).stdout
    assert cli.json(line, "--drain=0")["in_flight"] >= 64


@pytest.mark.parametrize("routing", ["aodv", "olsr", "dsdv", "source", "source --radio disk"])
@pytest.mark.parametrize(
    "options",
    [
        "--protocol none --traffic tcp",
        "--protocol scp --packet-size 3000",
        "--protocol sprite --sign-every 3",
    ],
)
def test_every_packet_and_credit_is_accounted_for_while_nodes_move(cli, routing, options):
    result = cli.json(f"{SMALL_MANET} --warm-up 20 --drain 15 --routing {routing} {options}")
    assert_adds_up(result)
    assert result["delivered"] > 0
    assert "untraced" not in result["dropped"]
    assert result["billing"]["refused_reports"] == 0
    if result["config"]["traffic"] == "udp":  # The applications count on their own.
        assert result["sent"] == sum(connection["messages"] for connection in result["connections"])
        assert result["delivered_bytes"] == result["received_bytes"]


@pytest.mark.parametrize("relays", [0, 2])
def test_both_radios_carry_about_as_much_when_saturated(cli, relays):
    line = f"simulate line --protocol none --relays {relays} --rate 500 --duration 5 --radio"
    wifi, disk = (cli.json(line, radio) for radio in ("wifi", "disk"))
    assert wifi["delivered"] < 0.9 * wifi["sent"]
    assert disk["goodput_kbps"] == pytest.approx(wifi["goodput_kbps"], rel=0.15)
    assert "untraced" not in wifi["dropped"] | disk["dropped"]


def movement_and_traffic(result):
    return [(node["start_position"], node["end_position"]) for node in result["nodes"]], result[
        "connections"
    ]


def test_the_run_number_alone_decides_movement_and_traffic(cli):
    first = movement_and_traffic(cli.json(SMALL_MANET, "--run=3"))
    assert all(start != end for start, end in first[0])
    for options in (
        "--protocol none",
        "--protocol sprite --scheme rsa-1536",
        "--routing olsr --radius 100 --warm-up 1",
        "--routing source --radio disk",
    ):
        assert movement_and_traffic(cli.json(f"{SMALL_MANET} {options} --RngRun=3")) == first
    other = movement_and_traffic(cli.json(SMALL_MANET, "--run=4"))
    assert other[0] != first[0]
    assert other[1] != first[1]


@pytest.mark.parametrize(
    "options", ["--protocol scp --scheme ecdsa-233", "--protocol sprite --scheme rsa-704"]
)
def test_real_and_modelled_signatures_give_identical_results(cli, options):
    real, modelled = (
        cli.json(f"{SMALL_MANET} {options} --crypto {mode}") for mode in ("real", "modelled")
    )
    assert (real["config"].pop("crypto"), modelled["config"].pop("crypto")) == ("real", "modelled")
    assert real == modelled


@pytest.mark.parametrize("routing", ["source", "shortest", "aodv"])
@pytest.mark.parametrize(
    "options",
    [
        "--protocol none",
        "--protocol sprite --mtu 300",
        "--mtu 588 --packet-size 490",  # Packets outgrow the frame at a relay.
        "--traffic tcp --sign-every 2 --packet-cost 0.001",
        "--ns3::Ipv4L3Protocol::DefaultTtl=2",
        "--cheat 30%:replay --battery 2 --cpu-power-mw 400",
        "--certificates exchanged --access-point 0",
        "--certificates exchanged --newcomers 5",
    ],
)
def test_relays_that_bypass_the_ip_stack_give_its_results(cli, routing, options):
    """Checksums turn the bypass off, and change nothing else."""
    command = f"{SMALL_MANET} --radio disk --routing {routing} --crypto modelled {options}"
    bypassed, whole = cli.json(command), cli.json(f"{command} --ChecksumEnabled=true")
    del whole["config"]["ChecksumEnabled"]
    assert any(node["relayed"] for node in whole["nodes"])
    assert bypassed == whole


def test_route_lengths_are_right_at_the_highest_ttl(cli):
    line = "simulate line --radio disk --routing source --ns3::Ipv4L3Protocol::DefaultTtl=255"
    assert cli.json(line)["delivered_by_relays"] == {"2": 50}


def test_a_job_may_follow_from_another_even_without_a_queue(cli):
    assert cli.json("simulate line --cpu-queue 0 --sign-confirmations")["other_dropped"] == {}


def test_the_result_records_the_settings_in_effect(cli):
    config = cli.json(
        "simulate line --protocol sprite --sign-every 5 --duration 2 "
        "--ns3::charging::Sprite::Alpha=70"
    )["config"]
    assert (config["alpha"], config["tolerance"], config["packets"]) == (70, 4, 10)
    assert config["ns3::charging::Sprite::Alpha"] == "70"


def test_a_scheme_that_openssl_cannot_make_is_modelled_and_says_so(cli, tmp_path):
    table = tmp_path / "study sizes.csv"
    table.write_text("scheme,sign_ms,verify_ms,signature_bytes\necdsa-163,5.7,17.9,21\n")
    done = cli("simulate line --json --device", table)
    config = json.loads(done.stdout)["config"]
    assert (config["crypto"], config["signature_bytes"]) == ("modelled", 21)
    assert "modelled" in done.stderr


def test_captures_hold_the_charged_packets(cli, tmp_path):
    cli("simulate line --relays 0 --packets 3 --pcap", tmp_path / "line")
    capture = (tmp_path / "line-0-0.pcap").read_bytes()
    ip_over_llc = bytes.fromhex("aaaa030000000800")
    headers = [struct.unpack_from("!2xH5xB", packet) for packet in capture.split(ip_over_llc)[1:]]
    assert headers.count((20 + 9 + 42 + 17 + 8 + 512, 253)) == 3


def test_the_disk_radio_is_captured_as_ethernet(cli, tmp_path):
    cli(
        "simulate line --radio disk --relays 0 --packets 3 --protocol none",
        "--pcap",
        tmp_path / "line",
    )
    capture = (tmp_path / "line-1-0.pcap").read_bytes()
    assert struct.unpack_from("=I", capture, 20) == (1,)
    assert len(capture) == 24 + 3 * (16 + 14 + 20 + 8 + 512)


def test_the_tutorial_writes_a_result(tmp_path):
    subprocess.run(
        [find_program("minimal"), f"--result={tmp_path / 'r.json'}"],
        check=True,
        capture_output=True,
    )
    result = json.loads((tmp_path / "r.json").read_text())
    assert [node["balance"] for node in result["nodes"]] == [-500, 1000, -500]
    assert_adds_up(result)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate", "line|manet"),
        ("simulate ring", "unknown scenario 'ring'"),
        ("simulate line --radius 5", "unknown option --radius; choose from --relays"),
        ("simulate line 3", "unexpected argument '3'"),
        ("simulate line --relays", "--relays needs a value"),
        ("simulate line --relays -1", "whole number from 0 to 60, not '-1'"),
        ("simulate line --relays 2x", "not '2x'"),
        ("simulate line --rate nan", "--rate must be a number"),
        ("simulate line --scheme rsa-1000", "the table zaurus has ecdsa-113"),
        ("simulate line --protocol none --scheme dsa", "unknown scheme 'dsa'"),
        ("simulate line --device nowhere.csv", "'nowhere.csv' is neither a file"),
        ("simulate line --device /", "cannot read /"),
        ("simulate line --protocol barter", "nuglets, pay-per-forward, salem, scp, sprite"),
        ("simulate line --sign-every 0", "from 1 to 1000"),
        ("simulate line --protocol sprite --gamma 1", "gamma above 0 and below 1"),
        ("simulate line --confirm-timeout 0", "from 0.001"),
        ("simulate line --link-rate 3", "1, 2, 5.5, 11"),
        ("simulate line --pcap /nowhere/x", "cannot write /nowhere/x"),
        ("simulate line --result /nowhere/x", "cannot write /nowhere/x"),
        (
            "simulate line --ns3::charging::Scp::ConfirmTimeout=3parsecs",
            "does not accept '3parsecs'",
        ),
        ("simulate line --RngSeed=0", "does not accept '0'"),
        ("simulate line --RngSeed=4294967295", "does not accept '4294967295'"),
        ("simulate line --ns3::charging::DiskChannel::Range=10", "use --radius"),
        ("simulate line --packets 10000000 --rate 0.001", "a million seconds"),
        ("simulate manet --routing static", "one of aodv, olsr, dsdv"),
        ("simulate manet --min-speed 3", "--min-speed must be"),
        ("simulate manet --rate 100000", "limit of 50 million"),
        ("simulat", "break-even, compare, convert"),
        ("break-even --devise x", "Choose from --device"),
        ("break-even --pair rsa-512", "two schemes"),
        ("break-even --pair rsa-512,dsa", "unknown scheme 'dsa'"),
        ("report nowhere", "does not exist"),
        ("study --paper --routing olsr", "--paper fixes --routing"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(cli, line, cause):
    assert cause in cli.refusal(line)


@pytest.mark.parametrize(
    ("program", "option", "cause"),
    [
        ("measure", "--wrong=1", "unknown option --wrong"),
        ("minimal", "--scheme=x", "unknown scheme"),
    ],
)
def test_the_other_programs_answer_a_mistake_alike(program, option, cause):
    done = subprocess.run([find_program(program), option], capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: {cause}")


@pytest.mark.parametrize(("protocol", "kbps"), [("none", 736), ("sprite", 675)])
def test_goodput_is_taken_over_the_time_of_the_traffic(cli, protocol, kbps):
    result = cli.json(
        "simulate manet --radio disk --routing source --crypto modelled --nodes 50 --side 700 "
        f"--radius 150 --duration 30 --rate 40 --run 2 --protocol {protocol}"
    )
    assert result["goodput_kbps"] == pytest.approx(8 * result["received_bytes"] / 30_000)
    assert [round(result[key]) for key in ("goodput_kbps", "throughput_kbps")] == [kbps, kbps]


@pytest.mark.parametrize("traffic", ["udp", "tcp"])
def test_a_burst_has_no_more_goodput_than_its_slowest_cpu_allows(cli, traffic):
    result = cli.json(
        "simulate line --radio disk --crypto modelled --scheme rsa-1024 --rate 1000 --packets 60 "
        f"--exempt-acks --traffic {traffic}"
    )
    assert 0.85 < result["goodput_kbps"] / (8 * 512 / 78) <= 1.001


@pytest.mark.parametrize("routing", ["aodv", "olsr", "dsdv", "source", "shortest"])
def test_each_routing_is_ready_after_its_default_warm_up(cli, tmp_path, routing):
    (row := tmp_path / "row.csv").write_text("x,y\n" + "".join(f"{200 * i},0\n" for i in range(7)))
    options = f"--radio disk --routing {routing} --flows 3 --duration 5 --protocol none"
    result = cli.json(f"simulate manet {options} --layout", row)
    assert result["delivered"] == result["sent"] > 60


@pytest.mark.parametrize(("size", "has_room"), [(23, False), (24, True)])
def test_a_request_of_aodv_needs_room_in_its_socket(cli, size, has_room):
    command = "simulate manet --radio disk --crypto modelled --nodes 15 --side 600 --duration 3"
    command += f" --packet-size 16 --ns3::UdpSocket::RcvBufSize={size}"
    bypassed, whole = cli.json(command), cli.json(f"{command} --ChecksumEnabled=true")
    assert bypassed["delivered"] == whole["delivered"]
    assert (bypassed["delivered"] > 0) == has_room
