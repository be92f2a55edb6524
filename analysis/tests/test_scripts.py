# SPDX-License-Identifier: GPL-2.0-only
"""The module in ordinary ns-3 scripts, and under ns-3's own settings."""

import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def run_script(cli, tmp_path):
    def run(name, *arguments):
        if not (tmp_path / name).exists():
            command = ["c++", FIXTURES / f"{name}.cc", "-o", tmp_path / name]
            subprocess.run([*command, *cli("flags").stdout.split()], check=True)
        return subprocess.run(
            [tmp_path / name, *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    return run


def test_a_script_logs_and_links_all_of_ns3_and_a_refusal_reads_like_a_fatal_error(run_script):
    done = run_script("mesh-script")
    logged, refusal, end = done.stderr.splitlines()
    assert (logged, end) == ("the script logs", "NS_FATAL, terminating")
    assert refusal.startswith('msg="adhoc-charging: node 0 uses 802.11s')
    assert done.returncode == -signal.SIGABRT


def test_a_flow_monitor_is_right_or_warned_of(run_script):
    enabled = run_script("flow-monitor-script", "enable")
    assert (enabled.stdout, enabled.stderr) == ("3 3\n3 3\n", "")
    assert run_script("flow-monitor-script").stderr.count("EnableFlowMonitor") == 1


@pytest.mark.parametrize("protocol", ["none", "scp", "sprite"])
@pytest.mark.parametrize("routing", ["static", "source"])
def test_packets_are_followed_through_wifis_fragments(cli, protocol, routing):
    result = cli.json(
        f"simulate line --protocol {protocol} --routing {routing} --packets 10 --routes "
        "--ns3::WifiRemoteStationManager::FragmentationThreshold=400"
    )
    assert result["delivered_by_relays"] == {"2": 10}
    assert result["routes"] == [{"nodes": [0, 1, 2, 3], "packets": 10}]
    assert result["billing"]["billed_packets"] == (0 if protocol == "none" else 10)


def test_a_packet_that_source_routing_splits_is_relayed_once(cli):
    result = cli.json("simulate line --radio disk --routing source --packets 5 --packet-size 5000")
    assert [node["relayed"] for node in result["nodes"]] == [0, 5, 5, 0]
    assert result["overhead_bytes"] > 0


def test_a_scenario_warns_of_an_option_that_is_given_twice(cli):
    done = cli("simulate line --check --relays 1 --relays 3 --cheat 1:drop --cheat 2:drop")
    assert done.stderr == "warning: --relays is given twice, and the last value counts\n"


def test_a_scripts_flows_and_floods_are_reported_with_what_it_recorded(cli, run_script, tmp_path):
    assert run_script("flood-script").returncode == 0
    script, out = tmp_path / "flood-script", tmp_path / "out"
    cli("sweep --scheme ecdsa-163,rsa-1024 --runs 2 --program", script, "--out", out)
    runs = pd.read_csv(out / "runs.csv")
    assert list(runs["broadcast_scheme"]) == ["ecdsa-163"] * 2 + ["rsa-1024"] * 2
    cli("plot --x broadcast_scheme --y delay", out, "--out", tmp_path / "delay.png")
    advice = cli("recommend --security-bits 80", out).stdout
    assert "In 2 runs it delivered 100.0%" in advice
    assert "were billed" not in advice
    assert "a second" not in advice
