# SPDX-License-Identifier: GPL-2.0-only
"""The figures of a paper's evaluation, from a small study with the parts of the example's."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import adhoc_charging as ac

ROOT = Path(__file__).parents[2]
SMALLER = "--runs 2 --nodes 14 --side 450 --duration 6 --flows 3 --protocol none,scp,salem"


@pytest.fixture(scope="module")
def study(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    cli("sweep", ROOT / "examples/evaluation.toml", *SMALLER.split(), "--out", folder)
    return folder


def read_results(folder, protocol):
    results = [json.loads(path.read_text()) for path in (folder / "runs").iterdir()]
    return [result for result in results if result["config"]["protocol"] == protocol]


def tabulate(folder, **options):
    ac.plot(folder, **options, out=folder / "table.csv")
    return pd.read_csv(folder / "table.csv")


def test_each_plot_of_the_manual_is_drawn(cli, study):
    page = (ROOT / "doc/evaluation.rst").read_text()
    commands = re.findall(r"\./run (plot .*) --out (\S+)", page.replace("$R", str(study)))
    assert len(commands) == 6
    for command, name in commands:
        cli(command, "--out", study / name)
        assert (study / name).read_bytes().startswith(b"%PDF")


def test_shares_of_cheats_are_in_order_and_pay_keeps_them_relaying(study):
    table = tabulate(study / "selfish", x="cheat", y="delivery", by="protocol")
    paid, unpaid = (table[table["protocol"] == name] for name in ("scp", "none"))
    assert list(paid["cheat"]) == ["none", *(f"{n}%:rational" for n in range(20, 101, 20))]
    assert paid["mean"].nunique() == 1
    assert unpaid["mean"].iloc[-1] < 0.8 * unpaid["mean"].iloc[0]


def test_a_series_adds_up_to_its_run(study):
    for result in read_results(study / "protocols", "salem"):
        series = result["series"]
        assert (sum(series["sent"]), sum(series["delivered"])) == (
            result["sent"],
            result["delivered"],
        )
        assert sum(series["data_bytes_on_air"]) == result["bytes_on_air"]["data"]
        assert series["operator_balance"][-1] == result["operator_balance"] != 0
        assert series["time_s"][:2] == [2, 4]


def test_fairness_is_jains_index_without_the_access_point(study):
    for result in read_results(study / "protocols", "scp"):
        earned = np.array([node["earned"] for node in result["nodes"][1:]])
        assert result["fairness"] == pytest.approx(earned.sum() ** 2 / 13 / (earned**2).sum())


def test_the_distribution_of_delays_passes_through_the_median(study):
    for result in read_results(study / "protocols", "scp"):
        percentiles, delay = result["delay_percentiles_ms"], result["delay_ms"]
        assert [percentiles[i] for i in (50, 95, 100)] == [delay[k] for k in ("p50", "p95", "max")]
    table = tabulate(study / "protocols", x="delay", y="cdf", where={"protocol": "scp"})
    assert len(table) > 20
    assert table["mean"].is_monotonic_increasing
    assert list(table["mean"].iloc[[0, -1]]) == [0, 1]


def test_routing_load_leaves_out_the_messages_of_charging():
    line = {"radio": "disk", "crypto": "modelled", "packets": 10}
    static, source = (ac.run("line", routing=name, **line) for name in ("static", "source"))
    assert static["bytes_on_air"]["other"] > 0 == static["routing"]["bytes"]
    assert source["routing"]["packets"] == 3 + 3  # Three nodes send the request, and the reply.


def test_a_report_on_several_protocols_leads_with_their_comparison(cli, study):
    assert "Under Salem, " in cli("report", study / "protocols").stdout
    page = (study / "protocols/report.html").read_text().partition("<nav>")[0]
    assert "Who pays" in page


def test_the_comparison_leads_several_schemes_if_a_protocol_signs_nothing(cli, tmp_path):
    swept = "--protocol scp,nuglets --scheme ecdsa-163,rsa-1024"
    cli(f"sweep --scenario line --radio disk --routing source {swept} --runs 2 --out", tmp_path)
    assert "Under Nuglets, " in cli("report", tmp_path).stdout


def test_python_does_what_the_commands_do(cli, study):
    folder = study / "protocols"
    nodes = ac.load_nodes(folder)
    assert list(nodes["balance"]) == pytest.approx(
        list(pd.read_csv(folder / "nodes.csv")["balance"])
    )
    (difference,) = ac.compare(folder, "scp", "none", "delay_p50_ms").to_dict("records")
    delays = ac.load(folder).groupby("protocol")["delay_p50_ms"].mean()
    assert difference["difference"] == pytest.approx(delays["scp"] - delays["none"])
    assert list(ac.prices(folder)["operator_balance_mean"]) == [
        setting["operator_balance"]["mean"] for setting in cli.json("prices", folder)["settings"]
    ]
    answer = cli.json("recommend --relays 9 --security-bits 80")["networks"][0]["choice"]["scheme"]
    (choice,) = ac.recommend(relays=9, security_bits=80)["choice_scheme"]
    assert choice == answer == "rsa-1024"
    with pytest.raises(ac.UserError, match="relay"):
        ac.recommend(relay=9)


def test_plot_draws_into_given_axes(study):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert ac.plot(study / "load", x="rate", y="throughput", by="protocol", ax=right) is figure
    assert (left.has_data(), right.get_ylabel()) == (False, "Throughput (kb/s)")


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        ("--x delay --y cdf", "no cdf of delays"),
        ("--x time --y delivery", "no series"),
        ("--x radius --y fairness", "no fairness"),
        ("--x radius --y routing-load", "no routing_load"),
    ],
)
def test_a_figure_that_an_earlier_release_lacks_is_refused_by_name(cli, tmp_path, axes, cause):
    folder = shutil.copytree(Path(__file__).with_name("fixtures") / "results-0.3.0", tmp_path / "o")
    lines = "--by protocol --by scheme"
    assert cause in cli.refusal(f"plot {axes} {lines} --out", tmp_path / "a.png", folder)


def test_an_extension_adds_a_metric_to_results_series_and_plots(tmp_path):
    extension = ROOT / "examples/extensions/charging-longest-queue.cc"
    options = {"scenario": "line", "radio": "disk", "extension": extension, "series": 1}
    ac.sweep(tmp_path, 1, rate=[5, 100], **options)
    longest = {
        result["config"]["rate"]: max(node["cpu_queue_max"] for node in result["nodes"])
        for result in read_results(tmp_path, "scp")
    }
    assert list(tabulate(tmp_path, x="rate", y="longest_queue")["mean"]) == [
        longest[5],
        longest[100],
    ]
    over_time = tabulate(tmp_path, x="time", y="longest_queue", where={"rate": 100})
    assert over_time["mean"].iloc[-1] == longest[100] > 10


@pytest.mark.parametrize(
    ("traffic", "metric", "value"),
    [
        ({"traffic": "voip", "packets": 200}, "delivery", 0),  # All arrive, but too late.
        ({"traffic": "voip", "packets": 200, "protocol": "none"}, "delivery", 1),
        ({"traffic": "echo"}, "throughput", 5 * 512 / 125),  # A round trip counts once.
    ],
)
def test_a_metric_means_the_same_over_time(tmp_path, traffic, metric, value):
    ac.sweep(tmp_path, 1, scenario="line", radio="disk", relays=3, series=2, **traffic)
    assert tabulate(tmp_path, x="relays", y=metric)["mean"][0] == pytest.approx(value)
    assert tabulate(tmp_path, x="time", y=metric)["mean"][1] == pytest.approx(value)


def test_tcp_delivers_its_share_of_the_offered_rate_over_time(tmp_path):
    line = {"scenario": "line", "radio": "disk", "relays": 3, "packets": 2000, "rate": 200}
    ac.sweep(tmp_path, 1, traffic="tcp", series=2, **line)
    whole = tabulate(tmp_path, x="relays", y="delivery")["mean"][0]
    assert tabulate(tmp_path, x="time", y="delivery")["mean"].mean() == pytest.approx(whole, 0.1)
    assert whole < 0.3


def test_routing_load_leaves_out_the_warm_up_and_the_drain():
    line = {"radio": "disk", "routing": "olsr", "relays": 3, "protocol": "none"}
    short, long = (ac.run("line", warm_up=s, **line)["routing"]["packets"] for s in (30, 120))
    assert 25 <= min(short, long) <= max(short, long) < 40  # Five nodes' hellos every 2 s for 10 s.


def test_the_offered_load_may_grow_by_the_flows(tmp_path):
    ac.sweep(tmp_path, 1, radio="disk", nodes=8, duration=2, flows=[2, 4], rate=[2, 5])
    table = tabulate(tmp_path, x="offered-load", y="throughput", where={"rate": 5})
    assert list(table["offered_load"]) == [2 * 20.48, 4 * 20.48]


def test_a_study_with_parts_names_them(cli, study):
    assert str(study / "selfish") in cli.refusal("plot --x rate --y delay --out a.pdf", study)
    assert "[parts.protocols]" in cli.refusal(
        "sweep", ROOT / "examples/evaluation.toml", "--area=9x9", "--out", study
    )
