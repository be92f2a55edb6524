# SPDX-License-Identifier: GPL-2.0-only
"""The study's equations and tables, against the figures that it prints."""

import pytest

from adhoc_charging import UserError, equations, key_sizes, membership
from adhoc_charging.costs import Cost, read_tables, signature_costs

ECDSA = Cost("ecdsa-163", 5.7, 17.9)
RSA = Cost("rsa-1024", 78.0, 4.3)


@pytest.mark.parametrize("relays", [0, 1, 5, 2.5])
def test_equation_1_with_equation_2_is_equation_3(relays):
    share = equations.role_probability(relays)
    assert (relays + 2) * share == pytest.approx(1)
    assert equations.expected_cpu_ms(RSA, share, relays * share, share) == pytest.approx(
        (78 + (relays + 1) * 4.3) / (relays + 2)
    )
    assert equations.node_cpu_ms(RSA, relays, 2) == pytest.approx(
        (78 + (relays + 1) * 4.3) / (relays + 2) / 2
    )


def test_the_break_evens_are_the_studys():
    costs = {cost.scheme: cost for cost in signature_costs(read_tables("zaurus")["zaurus"])}
    found = [
        equations.break_even_relays(
            costs[f"ecdsa-{level.ecdsa_bits}"], costs[f"rsa-{level.rsa_bits}"]
        )
        for level in key_sizes.LEVELS
    ]
    assert found == pytest.approx([0.758, 2.178, 4.316, 13.988, 41.704], abs=5e-4)


def test_each_scheme_may_have_its_own_l(cli):
    assert equations.break_even_relays(ECDSA, RSA, (4, 4)) == pytest.approx(4.316, abs=5e-4)
    (pair,) = cli.json("break-even --pair ecdsa-163,rsa-1024 --sign-every 1,2")["pairs"]
    relays = pair["relays"]
    assert equations.network_cpu_ms(ECDSA, relays) == pytest.approx(
        equations.network_cpu_ms(RSA, relays, 2)
    )
    assert "with --pair" in cli.refusal("break-even --sign-every 1,2")


def test_table_4():
    counts = membership.count_keys(100, 5)
    assert counts["M -> N"] == (5, 485)
    assert counts["N <-> N"] == (100, 4950)
    assert counts["1 -> N"] == (1, 99)


def test_table_5_and_equations_4_and_5():
    assert [membership.count_members(rings) for rings in range(1, 9)] == [
        4,
        12,
        24,
        40,
        60,
        84,
        112,
        144,
    ]
    assert membership.pairwise_key_bytes(2) == 2 * 28 * (4 * 1 + 8 * 2)
    assert [membership.break_even_members(size) for size in (380, 500, 5000)] == [40, 84, None]
    with pytest.raises(ValueError, match="1 to 8 rings"):
        membership.certificate_flood_bytes(9, 380)


def test_the_simulated_flood_reaches_everyone_for_one_broadcast_each():
    from adhoc_charging.toolchain.programs import ask

    for row in ask("newcomer", ["--rings=3", "--json"])["rows"]:
        assert row["reached"] == row["members"] == membership.count_members(row["rings"])
        assert row["flood_bytes"] == (row["members"] + 1) * (380 + 29)
        assert row["pairwise_bytes"] == membership.pairwise_key_bytes(row["rings"])


def test_table_3_by_year():
    assert [key_sizes.level_for_year(year).rsa_bits for year in (1990, 2015, 2016, 2039)] == [
        512,
        1024,
        1536,
        2240,
    ]
    with pytest.raises(UserError, match="end in 2039"):
        key_sizes.level_for_year(2040)


def test_lengths_are_the_studys_and_the_simulators(cli, tmp_path):
    assert key_sizes.study_signature_bytes("ecdsa", 163) == 27
    assert key_sizes.signature_bytes("ecdsa", 160) == 42
    assert key_sizes.study_signature_bytes("rsa", 1024) == 134
    for level in key_sizes.LEVELS:
        for family, bits in (("ecdsa", level.ecdsa_bits), ("rsa", level.rsa_bits)):
            table = tmp_path / "bare.csv"
            table.write_text(f"scheme,sign_ms,verify_ms\n{family}-{bits},1,1\n")
            config = cli.json(
                f"simulate line --check --certificates exchanged --scheme {family}-{bits} --device",
                table,
            )["config"]
            assert config["signature_bytes"] == key_sizes.signature_bytes(family, bits)
            assert config["certificate_bytes"] == key_sizes.certificate_bytes(family, bits)
