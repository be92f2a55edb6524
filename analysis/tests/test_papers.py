# SPDX-License-Identifier: GPL-2.0-only
"""Handshakes, short messages, and the sweep of network coding."""

import pandas as pd
import pytest

from adhoc_charging.papers import coding, sms
from adhoc_charging.sweeping.runner import Means
from adhoc_charging.toolchain.programs import ask


def exchanges(cli, *options):
    return {
        (row["exchange"], row["scheme"]): row
        for row in cli.json("papers handshakes", *options)["rows"]
    }


def test_ike_on_the_ipaq_comes_to_the_papers_figures(cli, tmp_path):
    rows = exchanges(cli, "--out", tmp_path)
    assert [
        round(rows["IKE main mode", scheme]["total_ms"]) for scheme in ("rsa-1024", "rsa-2048")
    ] == [167, 1026]
    assert round(rows["IKE quick mode", "rsa-1024"]["total_ms"], 2) == 0.68
    assert (
        rows["TLS, mutual", "rsa-1024"]["measured_ms"],
        rows["TLS, mutual", "rsa-1024"]["left_out"],
    ) == (1145, "diffie-hellman")
    assert (tmp_path / "handshakes.png").read_bytes().startswith(b"\x89PNG")


def test_another_table_and_hops_change_the_price(cli, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text("scheme,sign_ms,verify_ms\necdsa-256,3,5\nsha-256,0.5,\ndh,7,\n")
    rows = exchanges(cli, "--device", table, "--hops=3", "--hop-ms=2", "--link-rate=1")
    tls = rows["TLS, mutual", "ecdsa-256"]
    assert (tls["cpu_ms"], tls["left_out"], tls["measured_ms"]) == (
        2 * 3 + 4 * 5 + 4 * 7 + 4 * 0.5,
        "",
        None,
    )
    assert tls["network_ms"] == pytest.approx(3 * (4 * 2 + 4 * 64 * 8 / 1000))
    assert rows["S/MIME sign, encrypt", "ecdsa-256"]["left_out"] == "cipher, encrypt key"


def test_the_library_alone_reverses_the_choice(cli, tmp_path):
    faster = sms.find_faster(sms.price_messages(90))
    assert faster["n95"] == {"RSA": [56, 64, 80, 96, 112], "ECDSA": [128]}
    assert faster["n95-opt2"] == {"ECDSA": [56, 64, 80, 96, 112, 128]}
    cli("papers sms --out", tmp_path)
    row = pd.read_csv(tmp_path / "sms.csv").set_index(["library", "scheme"]).loc["n95", "rsa-1024"]
    assert list(row) == pytest.approx([80, 236, 236 * 0.76, 250, 2])


def test_segments_hold_140_bytes():
    assert [sms.count_segments(size, 42) for size in (98, 99, 238, 239)] == [1, 2, 2, 3]
    assert [sms.count_segments(size, 42, 6) for size in (98, 226, 227)] == [1, 2, 3]


def test_a_measured_coding_table_simulates(cli, tmp_path):
    table = tmp_path / "coding.csv"
    cli("measure --coding --seconds 0.001 --out", table)
    assert len(pd.read_csv(table)) == 2 * (3 + 3 * 4)
    assert (
        ask(
            "coding",
            [
                f"--device={table}",
                "--hops=2",
                "--blocks=16",
                "--modulus=128",
                "--generations=2",
                "--extra-blocks=4",
                "--json",
            ],
        )["decoded"]
        == 2
    )
    assert "coding" not in cli("devices").stdout


def test_delay_grows_with_hops_and_modulus_in_the_papers_order(monkeypatch):
    monkeypatch.setattr(coding, "BLOCKS", (8,))
    monkeypatch.setattr(coding, "HOPS", (1, 3))
    monkeypatch.setattr(coding, "MODULI", (128, 512))
    # One row at a low rate leaves little but the CPUs' time.
    runs = coding.sweep_coding(
        1, ["--radio=disk", "--rows=1", "--stream-rate=64", "--generations=1"], Means(2)
    )
    delay = coding.plot_coding(runs).data.set_index(["scheme", "hops", "modulus"])["delay_ms"]
    assert (
        delay["plain", 3, 512]
        < delay["nhash", 3, 512]
        < delay["nsig", 3, 512]
        < delay["bfkw", 3, 512]
    )
    assert all(delay[scheme, 1, 512] < delay[scheme, 3, 512] for scheme in coding.SCHEMES)
    assert all(delay[scheme, 3, 128] < delay[scheme, 3, 512] for scheme in ("nhash", "nsig"))


def test_a_mistake_in_the_coding_sweep_is_named(cli, tmp_path):
    assert "--hops is not for this sweep" in cli.refusal("papers coding --hops 2 --out", tmp_path)
    assert "measure --coding writes" in cli.refusal(
        "papers coding --device coding/core2-gmp --out", tmp_path
    )
