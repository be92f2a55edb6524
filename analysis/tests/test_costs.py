# SPDX-License-Identifier: GPL-2.0-only
import pytest

from adhoc_charging.costs import Cost
from adhoc_charging.equations import break_even_relays, node_cpu_ms

CLEAN = "scheme,sign_ms,verify_ms,source\necdsa-163,5.7,17.9,Zoë\nrsa-1024,78.0,4.3,\n"


def test_break_evens_are_those_of_the_studys_table(cli):
    pairs = cli.json("break-even")["pairs"]
    assert len(pairs) == 45
    assert [(pair["a"], pair["b"], round(pair["relays"], 3)) for pair in pairs[:5]] == [
        ("ecdsa-113", "rsa-512", 0.758),
        ("ecdsa-131", "rsa-704", 2.178),
        ("ecdsa-163", "rsa-1024", 4.316),
        ("ecdsa-193", "rsa-1536", 13.988),
        ("ecdsa-233", "rsa-2240", 41.704),
    ]


def test_one_pair_keeps_its_order_and_may_never_break_even(cli):
    (pair,) = cli.json("break-even --pair", "RSA 2240,rsa-512")["pairs"]
    assert pair == {
        "a": "rsa-2240",
        "b": "rsa-512",
        "a_security_bits": 112,
        "b_security_bits": 56,
        "relays": None,
    }
    assert "rsa-512 always" in cli("break-even --pair rsa-2240,rsa-512").stdout
    assert "ecdsa-163 below, rsa-1024 above" in cli("break-even").stdout


def test_equation_3_is_equal_at_the_break_even():
    a, b = Cost("a", 1, 5), Cost("b", 13, 2)
    assert break_even_relays(a, b) == break_even_relays(b, a) == 3
    assert node_cpu_ms(a, 3) == node_cpu_ms(b, 3) == 21 / 5
    assert break_even_relays(a, Cost("c", 9, 5)) is None


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        (
            "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("rsa-", "RSA\u00a0")
        ).encode(),
    ],
    ids=["bom", "windows-1252", "cr", "utf-16-tabs", "german"],
)
def test_a_table_as_people_save_it_gives_the_clean_result(cli, tmp_path, content):
    table = tmp_path / "table.csv"
    outputs = []
    for saved in (CLEAN.encode(), content):
        table.write_bytes(saved)
        outputs.append(
            (
                cli("devices", table).stdout,
                cli.json("simulate line --packets 2 --scheme rsa-1024 --device", table),
            )
        )
    assert outputs[0] == outputs[1]
    assert "Zoë" in outputs[1][0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("4.3", "-4.3").encode(), "table.csv, line 3, column 3"),
        (b"PK\x03\x04\x00\x00", "save it as CSV"),
        (b"#" * (2**20 + 1), "limit of 1 MiB"),
        (b"scheme,sign_ms,verify_ms\n" + b"a,1,1\n" * 501, "limit of 500 rows"),
        (b"scheme,sign_ms,verify_ms\na,1," + b"9" * 500_000, "a cell is far too long"),
    ],
    ids=["negative", "spreadsheet", "large", "long", "long-number"],
)
def test_a_bad_table_is_refused_by_simulator_and_analysis_alike(cli, tmp_path, content, cause):
    table = tmp_path / "table.csv"
    table.write_bytes(content)
    message = cli.refusal("break-even --device", table)
    assert cause in message
    assert cli.refusal("simulate line --device", table) == message


def test_a_misspelt_column_is_pointed_out(cli, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text(CLEAN.replace("source", "per_bite_us"))
    assert "unknown column per_bite_us" in cli("break-even --device", table).stderr
