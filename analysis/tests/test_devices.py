# SPDX-License-Identifier: GPL-2.0-only
"""The built-in tables, and tables from this machine or from `openssl speed`."""

from pathlib import Path

import pytest

from adhoc_charging.costs import read_tables, rival_pairs, signature_costs

FIXTURES = Path(__file__).with_name("fixtures")
SPEED = (FIXTURES / "openssl-3.0-speed.txt").read_text()


def times(device):
    (rows,) = read_tables(str(device)).values()
    return {row["scheme"]: (row.get("sign_ms"), row.get("verify_ms")) for row in rows}


def test_every_built_in_figure_has_its_source_and_gaps_stay_empty(cli):
    assert all(row.get("source") for rows in read_tables().values() for row in rows)
    assert times("htc-s620")["ecdsa-160"] == (None, 4500)
    assert "no sign_ms for ecdsa-160" in cli.refusal(
        "simulate line --device htc-s620 --scheme ecdsa-160"
    )


@pytest.mark.parametrize("device", ["pi4", "cortex-m4"])
def test_one_device_has_classical_and_post_quantum_schemes(device):
    schemes = {cost.scheme for cost in signature_costs(read_tables(device)[device])}
    assert schemes >= {"ed25519", "ecdsa-256", "rsa-2048", "ml-dsa-44", "fn-dsa-512"}


@pytest.mark.parametrize(
    ("device", "scheme", "sign_ms", "verify_ms"),
    [
        # Cycles over the cycles of a millisecond.
        ("pi4", "ed25519", 134_998 / 1.8e6, 425_152 / 1.8e6),
        ("pi4", "ml-dsa-44", 585_779 / 1.8e6, 212_507 / 1.8e6),
        ("cortex-m4", "ecdsa-256", 375_000 / 80e3, 976_000 / 80e3),
        ("cortex-m4", "ml-dsa-65", 6_193_171 / 80e3, 2_415_944 / 80e3),
        # Milliseconds over the operations done in them.
        ("pi4", "ecdsa-256", 2000.638 / 17_760, 2001.828 / 6850),
        ("cortex-m4", "ed25519", 1027 / 64, 1024 / 28),
        ("cortex-m4", "rsa-2048", 2016 / 2, 1008 / 36),
        ("router-mt7621", "ed25519", 1000 / 1207.5, 1000 / 559.9),
        ("router-mt7622", "ed25519", 1000 / 3283.5, 1000 / 1696.9),
        # The same, times the source's clock over the table's.
        ("router-mt7622", "ecdsa-256", 1000 / 4448 * 1200 / 1350, 1000 / 1430 * 1200 / 1350),
    ],
)
def test_a_row_follows_from_its_sources_raw_figures(device, scheme, sign_ms, verify_ms):
    assert times(device)[scheme] == pytest.approx((sign_ms, verify_ms), rel=1e-3)


@pytest.mark.parametrize(
    ("device", "call_ms", "bytes_per_ms"),
    [
        ("pi4", 2 * 16 / 19_061.78, 170_360.83),
        ("cortex-m4", 2 * 64 / (839.921 * 1.024), 839.921 * 1.024),
        ("router-mt7621", 2 * 16 / 2370.33, 22_480.37),
        ("router-mt7622", 2 * 16 / 9679.62, 562_801.32),
    ],
)
def test_a_keyed_hash_follows_from_its_sources_throughput(device, call_ms, bytes_per_ms):
    (row,) = (row for row in read_tables(device)[device] if row["scheme"] == "hmac-sha256")
    assert row["sign_ms"] == pytest.approx(call_ms, rel=1e-3)
    assert row["per_byte_us"] == pytest.approx(1000 / bytes_per_ms, rel=1e-3)


def test_the_two_tables_of_the_pi_4_agree_on_rsa():
    assert times("pi4-openssl").items() <= times("pi4").items()


def test_a_scheme_without_an_equal_meets_the_next_stronger():
    pairs = rival_pairs(signature_costs(read_tables("esp32-wolfssl")["esp32-wolfssl"]))
    assert {(a.scheme, b.scheme) for a, b in pairs} == {
        ("ed25519", "ecdsa-256"),
        ("ed25519", "rsa-2048"),
        ("rsa-2048", "ecdsa-256"),
    }


@pytest.mark.parametrize("network", ["--routing aodv", "--routing source --radio disk"])
@pytest.mark.parametrize("protocol", ["scp", "sprite"])
def test_signatures_larger_than_the_mtu_cross_several_relays(cli, protocol, network):
    result = cli.json(
        "simulate line --relays 4 --packets 10 --rate 1 --device cortex-m4-pqm4 --scheme "
        f"ml-dsa-65 --protocol {protocol} {network}"
    )
    assert result["config"]["signature_bytes"] == 3309
    assert result["delivered_by_relays"] == {"4": 10}
    assert result["billing"]["billed_packets"] == 10


def test_a_scheme_that_openssl_lacks_is_modelled_and_says_so(cli):
    done = cli("simulate line --packets 1 --device cortex-m4-pqm4 --scheme fn-dsa-512 --json")
    assert '"crypto": "modelled"' in done.stdout
    assert "666-byte fn-dsa-512 signatures here, so they are modelled" in done.stderr


def test_openssl_speed_is_read_by_its_more_exact_figure(tmp_path):
    found = times(FIXTURES / "openssl-3.0-speed.txt")
    assert list(found) == [
        "rsa-1024",
        "rsa-2048",
        "dsa-1024",
        "dsa-2048-q160",
        "ecdsa-256",
        "ecdsa-384",
        "nistk163",
        "ecdsa-163",
        "ed25519",
    ]
    assert found["ecdsa-256"] == pytest.approx((1000 / 36635, 1000 / 12728), rel=1e-4)
    slow = tmp_path / "slow.txt"
    slow.write_bytes(
        "    sign verify sign/s verify/s\r\nrsa 4096 bits 6.125000s 0.083333s 0.2 12.0\r\n".encode(
            "utf-16"
        )
    )
    assert times(slow) == {"rsa-4096": (6125, 83.333)}


def test_the_newer_layout_of_openssl_speed_is_read():
    found = times(FIXTURES / "openssl-4.0-speed.txt")
    assert list(found) == ["rsa-2048", "ecdsa-256", "ed25519", "ml-dsa-44"]
    assert found["rsa-2048"] == pytest.approx((1000 / 1125, 1000 / 49125), rel=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SPEED + SPEED, "rsa-1024 is already on line"),
        ("Forked child 0\n" + SPEED, "line 1: -multi adds up several cores"),
        ("sign verify sign/s verify/s\nrsa 512 bits 0.1s 0.1s 10.0", "3 figures under 4 headings"),
    ],
)
def test_a_doubtful_openssl_speed_is_refused(cli, tmp_path, text, cause):
    (tmp_path / "speed.txt").write_text(text)
    assert cause in cli.refusal("devices", tmp_path / "speed.txt")


def test_measure_writes_a_table_that_simulates(cli, tmp_path):
    table = tmp_path / "mine.csv"
    cli("measure --seconds 0.01 --schemes rsa-1024,ed25519,dsa-1024 --out", table)
    found = times(table)
    assert list(found) == ["rsa-1024", "ed25519", "dsa-1024", "hmac-sha256"]
    result = cli.json("simulate line --scheme ed25519 --device", table)
    assert (result["delivered"], result["config"]["crypto"]) == (50, "real")
    assert "cannot time 'rsa-7'" in cli.refusal("measure --schemes rsa-7 --out", table)
    assert times(table) == found
