# SPDX-License-Identifier: GPL-2.0-only
import re
from xml.etree import ElementTree

import matplotlib as mpl
import pandas as pd
import pytest
from matplotlib.text import Text

import adhoc_charging
from adhoc_charging.report.figures.style import fold
from adhoc_charging.report.latex import escape

DELAY = "--x sign-every --y delay --by scheme --where relays=3"


@pytest.fixture(scope="module")
def swept(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    cli(
        "sweep --scenario line --packets 12 --relays 1,3 --protocol none,scp --sign-every 1,2,4 "
        "--scheme ecdsa-163,rsa-1024 --runs 3 --out",
        folder,
    )
    return folder


def test_long_names_of_schemes_stay_apart_in_labels():
    assert fold("ecdsa-256+ml-dsa-44", 14) == "ecdsa-256+\nml-dsa-44"
    assert fold("slh-dsa-shake-128s", 14) == "slh-dsa-shake-\n128s"


def test_the_csv_has_the_means_of_the_runs(cli, swept, tmp_path):
    cli(f"plot {swept} {DELAY} --out", tmp_path / "delay.csv")
    drawn = pd.read_csv(tmp_path / "delay.csv")
    delays = (
        pd.read_csv(swept / "runs.csv")
        .query("relays == 3")
        .groupby(["sign_every", "scheme"])["delay_p50_ms"]
    )
    assert list(drawn) == ["sign_every", "scheme", "mean", "low", "high", "runs"]
    assert list(drawn["mean"]) == pytest.approx(list(delays.mean()))
    assert list(drawn["high"] - drawn["low"]) == pytest.approx(
        list(2 * 4.303 * delays.sem()), rel=1e-3
    )


def test_uncharged_runs_are_a_line_of_their_own(cli, swept, tmp_path):
    cli(f"plot {swept} --x relays --y overhead_bytes --by scheme,l --out", tmp_path / "all.csv")
    assert list(pd.read_csv(tmp_path / "all.csv").query("scheme == 'none'")["mean"]) == [28, 28]


def test_choosing_a_scheme_keeps_the_uncharged_line(cli, swept, tmp_path):
    where = "--where scheme=rsa-1024 --where l=1"
    cli(f"plot {swept} --x relays --y delay --by protocol {where} --out", tmp_path / "a.csv")
    assert list(pd.read_csv(tmp_path / "a.csv")["protocol"]) == ["none", "scp"] * 2


def test_a_setting_that_changes_with_the_axis_is_named(cli, tmp_path):
    for options in ("--sign-every 1 --relays 1", "--sign-every 2 --relays 5"):
        cli(f"sweep --scenario line --packets 4 --runs 1 {options} --out", tmp_path)
    done = cli(f"plot {tmp_path} --x l --y delay --out", tmp_path / "a.tex")
    assert done.stderr == "warning: The points differ in relays too.\n"
    assert "also varying: relays" in (tmp_path / "a.tex").read_text()


def test_a_figure_fits_a_column_and_names_its_setting(swept, tmp_path):
    figure = adhoc_charging.plot(
        swept, x="l", y="delay", by="scheme", where={"relays": 3}, out=tmp_path / "a.pdf"
    )
    assert re.search(rb"/MediaBox \[ 0 0 252 ", (tmp_path / "a.pdf").read_bytes())
    texts = [text for text in figure.findobj(Text) if text.get_text()]
    assert min(text.get_fontsize() for text in texts) >= 7
    assert "zaurus, SCP, relays 3" in figure.get_suptitle()
    assert [text.get_text() for text in figure.legends[0].texts] == ["ecdsa-163", "rsa-1024"]


def test_names_stay_text_whatever_the_users_style(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    devices, schemes = ["_pi_$35_vs_$5.csv", "bell\a.csv"], ["a$^^$", "b$^^$"]
    for device in devices:
        rows = "".join(f"{scheme},{1 + 9 * i},{5 - i},40\n" for i, scheme in enumerate(schemes))
        (tmp_path / device).write_text(f"scheme,sign_ms,verify_ms,signature_bytes\n{rows}")
    adhoc_charging.sweep(
        "out", 1, scenario="line", packets=2, relays=[1, 2], device=devices, scheme=schemes
    )
    with mpl.rc_context({"text.usetex": True}):
        lines = adhoc_charging.plot(
            "out", x="scheme", y="delay", by="device", where={"relays": 1}, out="a.svg"
        )
        panels = adhoc_charging.plot("out", "delay-1")
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    assert [text.get_text() for text in lines.legends[0].texts] == [devices[0], "bell .csv"]
    assert devices[0] in panels.get_suptitle()
    for figure in (lines, panels):
        figure.draw_without_rendering()
        names = [text for text in figure.findobj(Text) if "$" in text.get_text()]
        assert {(text.get_parse_math(), text.get_usetex()) for text in names} == {(False, False)}


def test_names_stay_text_in_latex():
    assert escape("pi_$35--a!`") == r"pi\_\$35-{}-a!\textasciigrave{}"


@pytest.mark.parametrize(
    ("suffix", "mark"), [("png", b"PNG"), ("svg", b"<svg"), ("tex", b"Median delay")]
)
def test_the_suffix_chooses_the_kind(cli, swept, tmp_path, suffix, mark):
    cli(f"plot {swept} {DELAY} --out", tmp_path / f"delay.{suffix}")
    assert mark in (tmp_path / f"delay.{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            "--x l --y delay --by scheme",
            "also differ in relays, and are not averaged; add --by relays",
        ),
        ("--x relays --y delay --where l=1", "also differ in scheme"),
        ("--x speed --y delay", "no option 'speed'; they differ in"),
        ("--x l --y speed", "unknown metric 'speed'; choose from"),
        ("--x l --y delay --by l", "different options"),
        ("--x l --y delay --where relays=2", "relays is 1, 3"),
        ("--x l --y delay --where relays", "OPTION=VALUE"),
        (f"{DELAY} --out figure.doc", "must end in .pdf"),
    ],
)
def test_a_mistake_is_named(cli, swept, tmp_path, options, cause):
    out = "" if "--out" in options else f"--out {tmp_path}/a.pdf"
    assert cause in cli.refusal(f"plot {swept} {out} {options}")


def test_whatever_rests_on_shortest_routing_calls_it_ideal(cli, tmp_path):
    line = "--radio disk --packets 5 --routing"
    assert "with ideal shortest routing" in cli(f"simulate line {line} shortest").stdout
    cli(f"sweep --scenario line {line} shortest,static --runs 1 --out", tmp_path)
    for command in ("recommend", "prices"):
        assert cli(command, tmp_path).stdout.count("Shortest routing is ideal") == 1
    (panel,) = adhoc_charging.plot(tmp_path, x="routing", y="delay").axes
    assert {tick.get_text() for tick in panel.get_xticklabels()} == {"ideal shortest", "static"}
