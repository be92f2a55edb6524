# SPDX-License-Identifier: GPL-2.0-only
import re
import shutil

import pandas as pd
import pytest
from matplotlib.text import Text
from scipy import stats

from adhoc_charging.report.contents import list_figures, plan_report
from adhoc_charging.report.figures.style import styled
from adhoc_charging.results.runs import load_runs

SMALL = "--nodes 15 --side 400 --duration 5 --flows 3"
SWEPT_METRICS = ("cpu", "delivery", "delay", "airtime", "overhead", "delay-parts")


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
        "comparison",
        "balances",
        "lengths",
        *(f"{metric}-by-radius" for metric in SWEPT_METRICS),
    ]
    assert sorted(re.findall(r'download="([\w-]+)\.pdf"', page)) == sorted(names)
    assert re.findall(r'src="(.{5})', page) == ["data:"] * len(names)
    for name in names:
        assert (folder / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert (folder / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
    assert re.search("80 bits of security .* ecdsa-163 with l = 1 leads .*250 m", done.stdout)
    assert "--radius 120,250" in page


def test_the_report_is_the_same_on_one_core_as_on_several(cli, study, tmp_path):
    folder = shutil.copytree(study[0], tmp_path / "copy")
    written = []
    for jobs in (1, 3):
        shutil.rmtree(folder / "figures")
        cli(f"report --jobs {jobs}", folder)
        paths = [folder / "report.html", *folder.glob("figures/*"), *folder.glob("tables/*")]
        written.append({path: path.read_bytes() for path in paths})
    assert written[0] == written[1]


def test_every_figure_fits_a_column_in_readable_type(study):
    for name, draw in list_figures(study[0], load_runs(study[0])).items():
        with styled():
            figure = draw().figure
        sizes = [text.get_fontsize() for text in figure.findobj(Text) if text.get_text()]
        assert (figure.get_figwidth(), min(sizes)) == (3.5, 7), name


def test_the_first_screen_has_the_map_the_routes_and_the_break_even(study):
    first = (study[0] / "report.html").read_text().partition("<nav>")[0]
    figures = re.findall(r'download="([\w-]+)\.pdf"', first)
    assert figures == ["recommendation", "route-lengths", "break-even"]
    answer = first.index('class="answer"')
    assert all(first.index(term) < answer for term in ("every l-th packet", "a PDA", "Eq. 3 is"))
    assert "Sprite in place of SCP" in first


def test_a_study_simulates_every_cell_of_its_map_and_runs_sprite(cli, tmp_path):
    network = "--nodes 30 --side 500 --duration 10 --flows 3 --radius 130,400"
    done = cli(f"study {network} --scheme ecdsa-113,rsa-512,ecdsa-233,rsa-2240 --out", tmp_path)
    cells, runs = (pd.read_csv(tmp_path / f"{n}.csv") for n in ("figures/recommendation", "runs"))
    assert cells[["radius", "security_bits", "winner", "basis"]].to_numpy().tolist() == [
        [130, 56, "rsa-512", "simulated"],
        [400, 56, "ecdsa-113", "simulated"],
        [130, 112, "ecdsa-233", "simulated"],
        [400, 112, "ecdsa-233", "simulated"],
    ]
    cpu = runs.query("protocol == 'scp'").pivot_table(
        "cpu_ms_per_delivered", ["radius", "run"], "scheme"
    )
    for cell in cells.itertuples():
        pair = cpu.loc[cell.radius, [cell.winner, cell.rival]].dropna()
        gaps = pair[cell.rival] - pair[cell.winner]
        interval = stats.t.interval(0.95, len(gaps) - 1, gaps.mean(), gaps.sem())
        shown = (
            cell.runs,
            cell.winner_mean,
            cell.rival_mean,
            cell.difference_low,
            cell.difference_high,
        )
        assert shown == pytest.approx((len(pair), *pair.mean(), *interval))
    assert set(runs.query("protocol == 'sprite'")["scheme"]) == {"ecdsa-233"}
    assert "At 56 bits the winner changes because routes have" in done.stdout
    assert "At 400 m with ecdsa-233, Sprite in place of SCP" in done.stdout


def test_intervals_stay_in_the_range_of_their_figure_whose_unit_is_given(study):
    tables = {path.stem: pd.read_csv(path) for path in (study[0] / "figures").glob("*.csv")}
    with_intervals = {name: table for name, table in tables.items() if "low" in table}
    assert len(with_intervals) > 10
    for name, table in with_intervals.items():
        assert table["unit"].notna().all(), name
        assert name in ("protocols", "balances") or not (table["low"] < 0).any(), name
        assert not (table["high"][table["unit"].str.startswith("%")] > 100).any(), name
    assert (tables["delivery"]["high"] == 100).any()
    assert tables["delivery-by-radius"]["mean"].max() > 90


def test_late_voice_is_lost_in_every_figure_and_table(cli, tmp_path):
    line = "--scenario line --radio disk --traffic voip --device rt1060-wolfssl --scheme ecdsa-256"
    cli(f"sweep {line} --relays 2,3 --sign-every 2 --delay-budget 15 --runs 1 --out", tmp_path)
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert (list(runs["delivery_ratio"]), list(runs["useful_ratio"])) == ([1, 1], [0.5, 0.5])
    cli("report", tmp_path)
    for name in ("delivery", "delivery-by-relays"):
        assert list(pd.read_csv(tmp_path / f"figures/{name}.csv")["mean"]) == [50, 50]
    assert "100.0" not in (tmp_path / "tables/routes.tex").read_text().split("&")[6]


def test_the_route_length_figure_agrees_with_the_runs(study):
    folder, _ = study
    figure = pd.read_csv(folder / "figures/route-lengths.csv")
    runs = pd.read_csv(folder / "runs.csv").query("protocol == 'none'")
    for radius, rows in figure.groupby("radius"):
        assert rows["mean"].sum() == pytest.approx(100)
        mean_relays = (rows["mean"] / 100 * rows["delivered_over_relays"]).sum()
        assert mean_relays == pytest.approx(runs[runs["radius"] == radius]["mean_relays"].mean())
    assert (figure["high"] > figure["mean"]).any()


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
    assert 3000 * fifths["mean"].sum() == pytest.approx(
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
    sections = plan_report(tmp_path, load_runs(tmp_path)).sections
    gains = next(section for section in sections if section.heading == "Prices").items[
        "cheat-gains"
    ]
    # Relay 2 gets 2 for 100, relay 1 gets 10, the destination nothing, and the sender pays 2 less.
    assert gains.rows == [["2:drop", "", "1", "-980", "-360", "–", "-100.0"]]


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


def test_a_sweep_over_l_is_drawn_over_l_and_keeps_each_settings_files(cli, tmp_path):
    cli(
        "sweep --scenario line --relays 6 --packets 5 --rate 15 --protocol none,scp --sign-every "
        "1,2 --runs 1 --out",
        tmp_path,
    )
    assert "l = 1 is held: ecdsa-163 with l = 2 took 40% less" in cli("report", tmp_path).stdout
    drawn = re.findall(r'download="([\w-]+)\.pdf"', (tmp_path / "report.html").read_text())
    assert drawn[:2] == ["recommendation", "cpu-by-sign-every"]
    assert set(drawn) == {
        "recommendation",
        "lengths",
        *(f"{metric}-by-sign-every" for metric in SWEPT_METRICS),
    }
    assert set(pd.read_csv(tmp_path / "figures/delay-2.csv")["setting"]) == {"sign_every 2"}
    assert set(pd.read_csv(tmp_path / "figures/delay-2.csv")["protocol"]) == {"none", "scp"}


def test_names_from_a_users_table_stay_text(cli, tmp_path):
    table = tmp_path / "<i>_$35_vs_$5.csv"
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
