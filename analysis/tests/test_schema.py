# SPDX-License-Identifier: GPL-2.0-only
"""Programs describe their options, and the package keeps no list of its own."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import adhoc_charging
from adhoc_charging.results.runs import load_runs
from adhoc_charging.results.setups import split_setups
from adhoc_charging.toolchain.programs import SCENARIOS, ask, call, find_program
from adhoc_charging.toolchain.schema import read_schema

ROOT = Path(__file__).parents[2]
SMALL = "--radio disk --routing source --nodes 8 --side 300 --duration 3 --flows 2"

NEW_OPTIONS = """
    std::optional<double> toll;
    std::string map;
    double tip = 0;
    options.Add("toll", "A new option that may be none", toll, 9).In("credits");
    options.AddFile("map", "A new file", map);
    options.Add("tip", "A new price", tip, 0, 9).OnlyWithCharging();
    options.Add("shout", "No setting", tip, 0, 9).NotForSweeps("it is too loud").Unrecorded();
"""


def test_an_option_is_described_in_full():
    options = read_schema("manet").options
    assert options["link-rate"] == {
        "name": "link-rate",
        "type": "number",
        "default": 2,
        "unit": "Mb/s",
        "choices": None,
        "min": 0.001,
        "max": 54,
        "separator": None,
        "not_for_sweeps": None,
        "affects_uncharged": True,
        "help": "Data rate in Mb/s: one of 802.11b's or 802.11g's, on the disk radio also any "
        "below 1, or under 80211p one from 3 to 27 and by default 6",
    }
    facts = ("type", "default", "unit", "min", "affects_uncharged")
    assert [options["confirm-timeout"][key] for key in facts] == ["number", 2, "s", 0.001, False]
    assert [options["battery"][key] for key in facts] == ["number", None, "J", 0, True]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_schema_has_the_options_of_help_and_the_defaults_of_results(scenario):
    options, config = read_schema(scenario).options, ask(scenario, ["--check"])["config"]
    lines = call(scenario, ["--help"]).partition("General Arguments:")[0].splitlines()
    assert list(options) == [line.split()[0][2:-1] for line in lines if line.startswith("    --")]
    differing = {
        name
        for name, option in options.items()
        if config.get(name.replace("-", "_"), option["default"]) != option["default"]
    }
    # The scenario works these out.
    assert differing - {"duration", "area"} == {"access-point", "cheat", "device-mix", "tolerance"}


def test_what_needs_charging_changes_nothing_in_a_run_without():
    schema = read_schema("line")
    others = {"scheme": "rsa-1024", "crypto": "modelled", "certificates": "exchanged"}
    others["signing"] = "k-time"
    for name in schema.only_with_charging - others.keys():
        option = schema.options[name]
        if option["type"] == "switch":
            others[name] = not option["default"]
        else:
            others[name] = option["choices"][-1] if option["choices"] else min(option["max"], 3)
    assert len(others) > 15
    plain = {"protocol": "none", "traffic": "tcp", "packet_cost": 0.001, "access_point": 1}
    assert adhoc_charging.run("line", **plain, **others) == adhoc_charging.run("line", **plain)


@pytest.fixture(scope="module")
def extended(cli, tmp_path_factory):
    """An environment whose scenario manet has more options, by a change to its one file."""
    folder = tmp_path_factory.mktemp("extended")
    source = (ROOT / "examples/charging-manet.cc").read_text()
    (folder / "manet.cc").write_text(
        source.replace("    experiment.Parse(", f"{NEW_OPTIONS}    experiment.Parse(")
    )
    flags = cli("flags").stdout.split()
    subprocess.run(
        ["c++", folder / "manet.cc", "-o", folder / "charging-manet", *flags], check=True
    )
    return os.environ | {"ADHOC_CHARGING_PROGRAMS": str(folder)}


def test_a_new_option_needs_no_python(cli, extended, tmp_path):
    (tmp_path / "town.map").touch()
    study = tmp_path / "study.toml"
    study.write_text(
        'map = "town.map"\ntoll = ["none", 5]\nprotocol = "none"\nruns = 2\nout = "out"'
    )
    done = cli("sweep", study, *SMALL.split(), "--tip=1", env=extended)
    assert "warning: --tip would be lost on uncharged runs" in done.stderr
    assert (
        "it is too loud"
        in cli("sweep --shout 1", "--runs=1", "--out", tmp_path, env=extended, status=2).stderr
    )

    runs = load_runs(tmp_path / "out")
    assert set(runs.frame["map"]) == {str(tmp_path / "town.map")}
    assert {setup.name: len(setup.frame) for setup in split_setups(runs)} == {
        "toll 5": 2,
        "toll none": 2,
    }
    answers = json.loads(cli("recommend --json", tmp_path / "out", env=extended).stdout)["networks"]
    assert sorted("--toll 5" in answer["confirm_with"] for answer in answers) == [False, True]

    (tmp_path / "town.map").write_text("another town")
    done = cli("sweep", study, *SMALL.split(), "--tip=1", env=extended, status=2)
    assert "two different files named" in done.stderr


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--relays 1,99", "--relays must be a whole number from 0 to 60"),
        ("--relais 1", "unknown option --relais"),
    ],
)
def test_a_users_program_with_a_schema_is_checked_before_it_runs(cli, tmp_path, option, cause):
    line = f"sweep --runs 1 {option} --program"
    assert cause in cli.refusal(line, find_program("line"), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_any_other_program_is_never_asked_for_a_schema(cli, tmp_path):
    program = tmp_path / "mine"
    program.write_text(f'#!/bin/sh\necho "$1" >> "$0.calls"\nexec "{find_program("line")}" "$@"\n')
    program.chmod(0o755)
    cli("sweep --runs 1 --packets 2 --program", program, "--out", tmp_path)
    assert (tmp_path / "mine.calls").read_text() == "--packets=2\n"
