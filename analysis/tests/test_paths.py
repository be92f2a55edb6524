# SPDX-License-Identifier: GPL-2.0-only
"""One file under several spellings of its path is one setting."""

import shutil
from pathlib import Path

import pytest

import adhoc_charging
from adhoc_charging.questions.networks import list_networks, suppose, suppose_all
from adhoc_charging.results.runs import load_runs
from adhoc_charging.results.setups import split_setups
from adhoc_charging.results.store import Store
from adhoc_charging.toolchain.programs import find_program

FIXTURES = Path(__file__).with_name("fixtures")
TABLE = "scheme,sign_ms,verify_ms\ned25519,2,5\n"
LINE = {"scenario": "line", "packets": 2, "scheme": "ed25519"}
MANET = {"radio": "disk", "routing": "source", "duration": 2, "flows": 1}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text(TABLE)
    Path("places.csv").write_text("x,y\n0,0\n100,0\n")
    shutil.copy(FIXTURES / "benchmarks/rates.csv", tmp_path)
    shutil.copy(FIXTURES / "setdest.tcl", tmp_path)


@pytest.mark.parametrize(
    ("option", "file", "is_program"),
    [
        ("device", "mine.csv", False),
        ("device", "rates.csv", True),
        ("layout", "places.csv", False),
        ("movement", "setdest.tcl", False),
    ],
)
def test_spellings_are_one_in_a_list_and_between_sweeps(option, file, is_program, capsys):
    options = LINE if option == "device" else MANET
    options = options | ({"program": find_program("line")} if is_program else {})
    runs = adhoc_charging.sweep("out", 1, **options, **{option: [file, f"./{file}"]})
    assert list(runs[option]) == [file]
    assert f"the values of --{option} give the same settings" in capsys.readouterr().err
    runs = adhoc_charging.sweep("out", 2, **options, **{option: Path(file).absolute()})
    assert (list(runs["run"]), runs[option].nunique()) == ([1, 2], 1)
    assert len(Store(Path("out")).paths()) == 2


def test_recommend_uses_the_runs_of_that_file_and_of_no_other():
    Path("other").mkdir()
    Path("other/mine.csv").write_text(TABLE.replace("2,5", "3,5"))
    adhoc_charging.sweep("out", 1, **LINE, device="mine.csv", protocol=["none", "scp"])
    for device, is_same in (("./mine.csv", True), ("other/mine.csv", False)):
        (network,) = list_networks(split_setups(load_runs(Path("out"))), None)
        assert suppose(network, device, {}).is_supposed != is_same
    runs = adhoc_charging.sweep("out", 1, **LINE, device="other/mine.csv", protocol=["none", "scp"])
    networks = list_networks(split_setups(load_runs(Path("out"))), None)
    assert [n.device for n in suppose_all(networks, "other/mine.csv", {})] == ["other/mine.csv"]
    assert sorted(runs["device"]) == ["mine.csv"] * 2 + ["other/mine.csv"] * 2
