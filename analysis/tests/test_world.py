# SPDX-License-Identifier: GPL-2.0-only
"""Users' own files, programs and notebooks."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import adhoc_charging
from adhoc_charging.toolchain import ns3_tree
from adhoc_charging.toolchain.programs import find_program

ROOT = Path(__file__).parents[2]
FIXTURES = Path(__file__).with_name("fixtures")
FAST = {"radio": "disk", "routing": "source", "crypto": "modelled"}

STUDY = """
scenario = "line"
runs = 2
out = "out"
packets = 3

[options]
relays = [1, 2]
device = "mine.csv"
exempt_acks = true
"ns3::charging::Protocol::ReportDelay" = ["1s", "2s"]
"""


@pytest.fixture
def study_file(tmp_path):
    (tmp_path / "mine.csv").write_text("scheme,sign_ms,verify_ms\necdsa-163,1,2\n")
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def test_a_study_file_sweeps_options_and_attributes(cli, study_file):
    dry = cli("sweep", study_file, "--dry-run")
    assert "8 runs, of which 0 are already stored" in dry.stdout
    assert not (study_file.parent / "out").exists()
    cli("sweep", study_file, "--relays", "3")
    runs = pd.read_csv(study_file.parent / "out/runs.csv")
    assert list(zip(runs["relays"], runs["report_delay"], runs["cpu_ms"], strict=True)) == [
        (3, 1, 27),
        (3, 1, 27),
        (3, 2, 27),
        (3, 2, 27),
    ]
    study_file.write_bytes(STUDY.replace("\n", "\r\n").encode("utf-8-sig"))
    assert (
        "4 runs, of which 4 are already stored"
        in cli("sweep study.toml --relays=3 --dry-run", cwd=study_file.parent).stdout
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("runs = 2", "runs = 2 2", "line 3"),
        ("runs = 2", "runs = true", "runs must be a whole number"),
        ("runs = 2", "", "--runs is missing"),
        ("[1, 2]", "[]", "relays has an empty list"),
        ("[1, 2]", "[1, 99]", "--relays must be"),
        ("[options]", "[option]", "the only tables are [options] and"),
        ("relays =", "packets =", "packets is given twice"),
        ("relays =", "rellays =", "unknown option --rellays"),
    ],
)
def test_a_mistake_in_a_study_file_is_named(cli, study_file, old, new, cause):
    study_file.write_text(STUDY.replace(old, new))
    assert cause in cli.refusal("sweep", study_file)


def test_a_layout_places_the_nodes_and_a_changed_one_is_not_mixed_in(cli, tmp_path):
    layout = tmp_path / "site.csv"
    layout.write_text("x,y\n0,0\n200,0\n400,-10\n")
    result = adhoc_charging.run(layout=layout, duration=5, routes=True, **FAST)
    assert [node["end_position"] for node in result["nodes"]] == [[0, 0], [200, 0], [400, -10]]
    assert sum(route["packets"] for route in result["routes"]) == result["delivered"]
    assert all(route["nodes"][1] == 1 for route in result["routes"] if len(route["nodes"]) == 3)
    sweep = ("sweep --duration 1 --runs 1 --layout", layout, "--out", tmp_path)
    cli(*sweep)
    layout.write_text("x,y\n0,0\n200,0\n400,10\n")
    assert "two different files named" in cli.refusal(*sweep)
    assert "has positions for 3" in cli.refusal("simulate manet --nodes 4 --layout", layout)
    assert "--side would have no effect" in cli.refusal("simulate manet --side 4 --layout", layout)


def test_setdests_own_output_moves_the_nodes():
    nodes = adhoc_charging.run(movement=FIXTURES / "setdest.tcl", duration=30, **FAST)["nodes"]
    assert len(nodes) == 4
    assert nodes[0]["start_position"] == [284.609, 59.212]
    assert nodes[0]["end_position"] != nodes[0]["start_position"]


def test_the_steady_state_starts_nearer_the_middle():
    def spread(mobility):
        nodes = adhoc_charging.run(
            mobility=mobility, nodes=400, flows=1, duration=0.1, drain=0, **FAST
        )["nodes"]
        return pd.Series([node["start_position"][0] for node in nodes]).std()

    assert spread("waypoint") == pytest.approx(289, rel=0.08)
    assert spread("steady-state") == pytest.approx(229, rel=0.08)


def test_the_picture_does_not_change_the_run(cli, tmp_path):
    line = "simulate manet --nodes 10 --side 400 --duration 3 --radio disk --cheat 2:drop"
    assert cli(f"{line} --picture", tmp_path / "network.png").stdout == cli(line).stdout
    assert (tmp_path / "network.png").read_bytes().startswith(b"\x89PNG")
    assert "must end in .png" in cli.refusal(f"{line} --picture", tmp_path / "network.txt")


def test_a_users_program_links_the_module_and_gets_a_report(cli, tmp_path):
    program = tmp_path / "mine"
    subprocess.run(
        ["c++", ROOT / "examples/charging-minimal.cc", "-o", program, *cli("flags").stdout.split()],
        check=True,
    )
    sweep = ("sweep --scheme ecdsa-163,rsa-1024 --runs 2 --program", program, "--out", tmp_path)
    cli(*sweep)
    assert "4 runs, of which 4 are already stored" in cli(*sweep).stderr
    assert list(adhoc_charging.load(tmp_path)["delivered"]) == [10] * 4
    assert "undecided: ecdsa-163 with l = 1 leads among" in cli("report", tmp_path).stdout
    program.write_bytes(program.read_bytes() + b"\0")
    assert "two different files named mine" in cli.refusal(*sweep)


def test_a_changed_input_of_a_users_program_is_not_mixed_in(cli, study_file):
    table = study_file.with_name("mine.csv")
    sweep = (
        "sweep --runs 1 --program",
        find_program("line"),
        "--device",
        table,
        "--out",
        table.parent,
    )
    cli(*sweep)
    table.write_text("scheme,sign_ms,verify_ms\necdsa-163,10,20\n")
    assert "two different files named" in cli.refusal(*sweep)


def test_a_program_that_writes_no_result_has_failed(cli, tmp_path):
    done = cli("sweep --runs 1 --program", shutil.which("true"), "--out", tmp_path, status=1)
    assert "wrote nothing to the file that --result names" in done.stderr


def test_the_functions_for_notebooks(tmp_path):
    frame = adhoc_charging.sweep(
        tmp_path,
        2,
        scenario="line",
        packets=3,
        relays=range(1, 3),
        scheme=["ecdsa-163", "rsa-1024"],
    )
    assert len(frame) == 8
    pd.testing.assert_frame_equal(frame, adhoc_charging.load(tmp_path))
    assert (
        adhoc_charging.plot(tmp_path, "route-lengths").axes[0].get_xlabel() == "Relays on the route"
    )
    with pytest.raises(adhoc_charging.UserError, match="choose from recommendation"):
        adhoc_charging.plot(tmp_path, "nothing")
    with pytest.raises(adhoc_charging.UserError, match="--relays must be"):
        adhoc_charging.run("line", relays=-1)


def test_the_programs_of_an_ns3_tree_are_found(cli, tmp_path):
    examples = tmp_path / "build/contrib/adhoc-charging/examples"
    examples.mkdir(parents=True)
    (examples / "ns3.44-charging-line-default").symlink_to(find_program("line"))
    done = cli("simulate line --json", env=os.environ | {"ADHOC_CHARGING_PROGRAMS": str(tmp_path)})
    assert json.loads(done.stdout)["delivered"] == 50
    assert "is not an ns-3 source tree" in cli.refusal("programs --tree", tmp_path)


def test_the_wheel_has_all_that_a_build_needs(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    sources = [path for part in ns3_tree.PARTS for path in [ROOT / part, *(ROOT / part).rglob("*")]]
    needed = [
        path.relative_to(ROOT)
        for path in sources
        if path.is_file() and path.suffix not in (".py", ".pyc", ".tcl")
    ]
    assert {f"adhoc_charging_module/{path}" for path in needed} <= packed
    assert {"adhoc_charging/report/report.html.j2", "adhoc_charging/py.typed"} <= packed
