# SPDX-License-Identifier: GPL-2.0-only
import re

import pandas as pd
import pytest

from adhoc_charging.report.contents import list_sections
from adhoc_charging.results.runs import load_runs

SMALL = "--nodes 15 --side 400 --duration 5 --flows 3"


@pytest.fixture(scope="module")
def study(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    done = cli(f"study {SMALL} --radius 120,250 --scheme ecdsa-163,rsa-1024 --runs 3 --out", folder)
    return folder, done


def test_the_report_holds_every_figure_and_needs_no_other_file(study):
    folder, done = study
    page = (folder / "report.html").read_text()
    names = [
        "recommendation",
        "route-lengths",
        "equation-3",
        "break-even",
        "two-metrics",
        "simulated-cpu",
        "cpu-over-prediction",
        "delivery",
        "delay",
        "protocols",
        "balances",
        "lengths",
    ]
    assert re.findall(r'href="figures/([\w-]+)\.pdf"', page) == names
    assert re.findall(r'src="(.{5})', page) == ["data:"] * len(names)
    for name in names:
        assert (folder / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert (folder / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
    assert "ecdsa-233 or rsa-2240 (112 bits): use ecdsa-233 at 120 m, 250 m." in done.stdout
    assert "--radius 120,250" in page


def test_the_route_length_figure_agrees_with_the_runs(study):
    folder, _ = study
    figure = pd.read_csv(folder / "figures/route-lengths.csv")
    runs = pd.read_csv(folder / "runs.csv").query("protocol == 'none'")
    for radius, rows in figure.groupby("radius"):
        assert rows["share"].sum() == pytest.approx(1)
        mean_relays = (rows["share"] * rows["delivered_over_relays"]).sum()
        assert mean_relays == pytest.approx(runs[runs["radius"] == radius]["mean_relays"].mean())
    assert (figure["ci95"] > 0).any()


def test_simulated_cpu_time_is_the_equations_where_nothing_is_lost(study):
    runs = pd.read_csv(study[0] / "runs.csv").query("scheme == 'rsa-1024' and dropped == 0")
    assert len(runs) > 0
    assert list(runs["cpu_ms_per_delivered"]) == pytest.approx(
        list(78 + (runs["mean_relays"] + 1) * 4.3)
    )


def test_the_paired_figures_agree_with_the_runs(study):
    folder, _ = study
    runs = pd.read_csv(folder / "runs.csv").query("radius == 120").fillna({"scheme": ""})
    means = runs.groupby(["protocol", "scheme"])[["delay_p50_ms", "operator_balance"]].mean()
    figure = pd.read_csv(folder / "figures/protocols.csv").query(
        "radius == 120 and metric == 'delay'"
    )
    for row in figure.itertuples():
        assert row.mean == pytest.approx(
            means["delay_p50_ms"][row.protocol, row.scheme] - means["delay_p50_ms"]["none", ""]
        )
    assert len(figure) == 4
    fifths = pd.read_csv(folder / "figures/balances.csv").query(
        "radius == 120 and protocol == 'scp'"
    )
    assert 3 * fifths["balance"].sum() == pytest.approx(
        -means["operator_balance"]["scp", "ecdsa-163"]
    )


def test_tables_come_as_latex(study):
    table = (study[0] / "tables/routes.tex").read_text()
    assert r"Network & Runs & Delivered (\%) &" in table
    assert r"$\pm$" in table
    assert table.isascii()


def test_cheats_are_set_against_the_same_run_played_honestly(cli, tmp_path):
    cli(
        "sweep --scenario line --packets 10 --protocol sprite --cheat none,2:drop --runs 1 --out",
        tmp_path,
    )
    gains = list_sections(tmp_path, load_runs(tmp_path))[2].items["cheat-gains"]
    # Relay 2 gets 2 for 100, relay 1 gets 10, the destination nothing, and the sender pays 2 less.
    assert gains.rows == [["2:drop", "", "1", "-980", "-360", "-100.0"]]


def test_experiments_get_a_report_of_their_own(cli, tmp_path):
    cli("experiment cheats signing newcomer --out", tmp_path)
    cheats = pd.read_csv(tmp_path / "figures/cheats.csv").set_index(["protocol", "case", "node"])[
        "gain"
    ]
    assert cheats["scp", "relay has a bystander's key", 5] == 100 * 512 * 0.2
    signing = (
        pd.read_csv(tmp_path / "figures/signing.csv").query("sign_every == 8").set_index("policy")
    )
    assert list(signing["cpu_ms_per_packet"]) == pytest.approx([59.4 / 8] * 3)
    assert signing["jitter_ms"].idxmax() == "bundle"
    assert signing["bytes_per_hop"]["k-time"] - signing["bytes_per_hop"]["every"] > 270
    assert "What it costs to join" in (tmp_path / "report.html").read_text()


def test_unlike_networks_get_sections_of_their_own(cli, tmp_path):
    cli(
        "sweep --scenario line --relays 6 --packets 5 --rate 15 --protocol none,scp --sign-every "
        "1,2 --runs 1 --out",
        tmp_path,
    )
    first, second = cli("report", tmp_path).stdout.split("With sign_every ")[1:]
    assert "use ecdsa-163 at 6 relays" in first  # RSA-1024 signs under 13 packets a second.
    assert "use rsa-1024 at 6 relays" in second
    assert set(pd.read_csv(tmp_path / "figures/delay-2.csv")["protocol"]) == {"none", "scp"}


def test_names_from_a_users_table_stay_text(cli, tmp_path):
    table = tmp_path / "<i>mine.csv"
    table.write_text(
        "scheme,sign_ms,verify_ms,signature_bytes\n=cmd()<script>,1,9,10\n$\\oops{$署名,30,2,10\n"
    )
    cli(f"study {SMALL} --radius 250 --runs 1 --device", table, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "=cmd()&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<i>" not in page
    assert r"\$\textbackslash{}oops\{\$" in (tmp_path / "tables/costs.tex").read_text()
    for path in [tmp_path / "runs.csv", tmp_path / "figures/break-even.csv"]:
        assert "'=cmd()<script>" in path.read_text()


def test_a_network_that_delivers_nothing_still_gets_a_report(cli, tmp_path):
    done = cli(f"study {SMALL} --radius 1 --scheme ecdsa-163 --runs 2 --out", tmp_path)
    assert "nothing was delivered at 1 m" in done.stdout


def test_the_paper_says_first_how_long_it_takes(cli, tmp_path):
    done = cli(f"study --paper {SMALL} --runs 2 --out", tmp_path)
    assert re.match(r"From scratch this takes \d+ to \d+ min", done.stderr)
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert set(
        zip(runs["radio"], runs["routing"], runs["protocol"], runs["radius"], strict=True)
    ) == {("wifi", "aodv", "none", 100), ("wifi", "aodv", "none", 250)}


def test_an_empty_folder_is_refused(cli, tmp_path):
    assert "has no results" in cli.refusal("report", tmp_path)
