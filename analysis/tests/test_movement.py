# SPDX-License-Identifier: GPL-2.0-only
"""What traces, layouts, --area and --speed do to a run and to its analysis."""

import gzip

import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PathCollection

import adhoc_charging
from adhoc_charging.estimate.forecast import count_near_flows
from adhoc_charging.questions.networks import list_networks
from adhoc_charging.report.figures.network import draw_network
from adhoc_charging.results.runs import require_runs
from adhoc_charging.results.setups import split_setups
from adhoc_charging.sweeping.plan import plan_sweep
from adhoc_charging.toolchain.programs import find_program

FAST = {"radio": "disk", "routing": "source", "crypto": "modelled"}
FAST_WORDS = "--radio disk --routing source"
RATE = 20
TRACK = "time,node,x,y\n0,0,0,0\n0,1,100,0\n30,0,0,0\n30,1,700,0\n"


def script(places, *commands):
    starts = [
        f"$node_({node}) set {axis}_ {value}"
        for node, place in places.items()
        for axis, value in zip("XYZ", place, strict=False)
    ]
    steps = [f'$ns_ at {time} "$node_({node}) {command}"' for time, node, command in commands]
    return "\n".join([*starts, *steps, ""])


@pytest.fixture
def play(tmp_path):
    def play(text, option="movement", **options):
        (tmp_path / "places").write_text(text)
        defaults = {"duration": 60, "flows": 1, "flow_duration": 1e6, "rate": RATE, **FAST}
        return adhoc_charging.run(**{option: tmp_path / "places"} | defaults | options)

    return play


def column(result, key):
    return [node[key] for node in result["nodes"]]


def find_break(result):
    """When the link of the only flow broke, by how many of its packets arrived."""
    (connection,) = result["connections"]
    return connection["start_s"] + result["delivered"] / RATE


@pytest.mark.parametrize("radio", ["disk", "wifi"])
def test_a_vehicle_that_has_yet_to_enter_neither_relays_nor_earns(play, radio):
    def enter(seconds):
        places = {0: (10, 0, 0), 1: (410, 0, 0), 2: (210, 0, 0)}
        marks = [(seconds * (n == 2), n, f"setdest {x} 0 0.00") for n, (x, *_) in places.items()]
        steps = [(600, n, f"setdest {x + 1} 0 1.00") for n, (x, *_) in places.items()]
        return play(script(places, *marks, *steps), radio=radio, duration=10, flows=4, drain=5)

    result = enter(500)
    assert result["sent"] > 0 == result["delivered"]
    assert column(result, "present_s") == [10, 10, 0]
    assert column(result, "present_at_end") == [True, True, False]
    absent = result["nodes"][2]
    assert [absent[key] for key in ("transmit_ms", "verifies", "relayed", "earned")] == [0] * 4
    assert all({c["source"], c["destination"]} == {0, 1} for c in result["connections"])
    assert enter(5)["nodes"][2]["earned"] > 0


def test_a_trace_that_starts_late_starts_the_run(play, capsys):
    marks = [(25200, 0, "setdest 0 0 0.00"), (25200, 1, "setdest 100 0 0.00")]
    steps = [(25201, 1, "setdest 1000 0 15"), (25300, 0, "setdest 1 0 1")]
    result = play(script({0: (0, 0), 1: (100, 0)}, *marks, *steps, (25300, 1, "setdest 1001 0 1")))
    assert result["config"]["trace_start"] == 25200
    assert "no node before 25200 s" in capsys.readouterr().err
    assert find_break(result) == pytest.approx(11, abs=0.1)


def test_numbers_with_gaps_become_labels(play):
    result = play(script({0: (0, 0), 3: (200, 0), 7: (400, 0)}, (1, 7, "setdest 420 0 1")))
    assert column(result, "label") == ["0", "3", "7"]
    assert column(result, "end_position") == [[0, 0], [200, 0], [420, 0]]


def test_a_climb_breaks_the_link(play):
    result = play(script({0: (0, 0, 20), 1: (100, 0, 20)}, (1, 1, "setdest 100 0 420 10")))
    assert find_break(result) == pytest.approx(23.9, abs=0.1)
    assert (column(result, "start_height"), column(result, "end_height")) == ([20, 20], [20, 420])


def test_a_node_that_is_switched_on_stands_where_it_jumped(play):
    commands = [(0, 1, "switch OFF"), (10, 1, "setdest 100 0 1.0E9"), (10, 1, "switch ON")]
    result = play(script({0: (0, 0), 1: (0, 0)}, *commands))
    assert [(c["source"], round(c["start_s"], 3)) for c in result["connections"]] == [(1, 10)]
    assert column(result, "present_s") == [60, 51]
    assert result["nodes"][1]["end_position"] == [100, 0]
    assert result["delivered"] == result["sent"] == 51 * RATE


def test_a_node_goes_straight_between_samples(play):
    assert find_break(play(TRACK)) == pytest.approx(7.5, abs=0.1)


@pytest.mark.parametrize(("metres", "share"), [(245, 1), (255, 0), (600, 0)])
def test_the_radius_holds_on_rooftops(play, metres, share):
    layout = f"x,y,z\n0,0,10\n{metres},0,10\n"
    result = play(layout, "layout", radio="wifi", routing="aodv", duration=3, drain=2)
    assert result["delivered"] == share * result["sent"]
    assert result["sent"] > 0


def test_one_nodes_pause_is_no_mark_of_its_entry(play):
    steps = [(30, 1, "setdest 100 0 0"), (40, 1, "setdest 100 50 5")]
    result = play(script({0: (0, 0), 1: (100, 0), 2: (200, 0)}, *steps), warm_up=0, drain=0)
    assert column(result, "present_s") == [60, 60, 60]


@pytest.mark.parametrize(
    ("steps", "present"),
    [
        ([range(5), range(20), [*range(8), *range(10, 20)]], [5, 30, 30]),
        ([[0, 5], [0, 7], [0, 20]], [30, 30, 30]),
    ],
    ids=["timesteps with a gap", "no timesteps"],
)
def test_nodes_leave_an_ns2_trace_only_if_it_has_sumos_timesteps(play, steps, present):
    commands = [(t, node, f"setdest {t} 0 9") for node, times in enumerate(steps) for t in times]
    result = play(
        script(dict.fromkeys(range(3), (0, 0)), *commands), warm_up=0, duration=30, drain=0
    )
    assert column(result, "present_s") == present


def test_every_way_to_run_keeps_the_users_name(cli, tmp_path):
    track = tmp_path / "track.csv.gz"
    track.write_bytes(gzip.compress(TRACK.replace(",1,", ",=van,").encode()))
    options = f"{FAST_WORDS} --duration 3 --flows 1 --movement {track}"
    result = cli.json(f"simulate manet {options}")
    assert result["config"]["movement"] == str(track)
    (tmp_path / "study.toml").write_text('movement = "track.csv.gz"\nduration = 3\nflows = 1\n')
    cli(f"sweep {tmp_path}/study.toml {FAST_WORDS} --runs 1 --out", tmp_path / "study")
    cli(f"sweep {options} --runs 1 --out {tmp_path}/own --program", find_program("manet"))
    cli(f"recommend --simulate {options} --max-runs 8 --out", tmp_path / "race")
    adhoc_charging.sweep(tmp_path / "api", 1, movement=track, duration=3, flows=1, **FAST)
    for folder in ("study", "own", "race", "api"):
        runs = adhoc_charging.load(tmp_path / folder)
        assert set(runs["movement"]) == {str(track)}
        assert set(runs["places_digest"]) == {result["config"]["places_digest"]}
        assert list(pd.read_csv(tmp_path / folder / "nodes.csv")["label"][:2]) == ["0", "'=van"]
    assert not any(b"/adhoc-charging-" in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_a_program_with_a_reader_of_its_own_gets_the_file_itself(tmp_path):
    (tmp_path / "track.csv").write_text(TRACK)
    (tmp_path / "mine").write_text("#!/bin/sh\n")
    (tmp_path / "mine").chmod(0o700)
    (setting,) = plan_sweep(tmp_path / "mine", {"movement": [str(tmp_path / "track.csv")]}, 1, 1)
    assert setting.inputs.stand_ins == {}


def test_the_summary_names_the_table_and_the_scheme(cli, tmp_path):
    (tmp_path / "rates.csv").write_text("scheme,sign/s,verify/s\nP-256,500,200\n")
    done = cli("simulate line --packets 1 --scheme prime256v1 --device rates.csv", cwd=tmp_path)
    assert done.stdout.splitlines()[0].endswith("scp with ecdsa-256 on rates.csv")


def test_the_picture_links_only_those_present_and_in_range(play):
    places = {0: (0, 0), 1: (100, 0), 2: (50, 0, 300), 5: (50, 50), 6: (60, 60)}
    commands = [(2, 5, "switch OFF"), (99, 6, "switch ON")]
    text = script(places, *commands) + '$node_(1) label "tram $5"\n'
    panel = draw_network(play(text, duration=5, routes=True)).axes[0]
    links = next(c for c in panel.collections if isinstance(c, LineCollection))
    assert [segment.tolist() for segment in links.get_segments()] == [[[0, 0], [100, 0]]]
    dots = [c.get_offsets().tolist() for c in panel.collections if isinstance(c, PathCollection)]
    assert dots == [[[0, 0], [100, 0], [50, 0]], [], [[50, 50]]]
    assert [text.get_text() for text in panel.texts][1:3] == ["tram $5\nz = 0 m", "2\nz = 300 m"]


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    grid = {"area": ["400x400", "2000x50"], "speed": ["10:20", "1:2", "2:20"]}
    adhoc_charging.sweep(folder, 2, nodes=12, radius=200, flows=4, duration=4, **grid, **FAST)
    return folder


def test_speeds_and_areas_are_swept_and_plotted_as_pairs(cli, pairs, tmp_path):
    runs, out = adhoc_charging.load(pairs), tmp_path / "curve.csv"
    assert set(zip(runs["min_speed"], runs["max_speed"], strict=True)) == {
        (1, 2),
        (2, 20),
        (10, 20),
    }
    cli("plot --x speed --y delivery --where area=400x400", pairs, "--out", out)
    curve = pd.read_csv(out)
    assert list(curve["speed"]) == ["1:2", "2:20", "10:20"]
    means = runs[runs["area"] == "400x400"].groupby("min_speed")["useful_ratio"].mean()
    assert list(curve["mean"]) == pytest.approx(list(means))
    panel = adhoc_charging.plot(pairs, x="area", y="delivery", by="speed").axes[0]
    assert [label.get_text() for label in panel.get_xticklabels()] == ["400x400", "2000x50"]
    assert panel.get_xlabel() == "Area (m)"
    assert (
        "area 2000x50"
        in cli("compare", pairs, "--metric=delivered", "speed=1:2", "speed=2:20").stdout
    )


def test_a_rectangle_reaches_the_advice_and_the_report(cli, tmp_path):
    areas = ["400x400", "2000x50"]
    adhoc_charging.sweep(tmp_path, 2, nodes=12, radius=200, flows=4, duration=4, area=areas, **FAST)
    networks = list_networks(split_setups(require_runs(tmp_path)), None)
    near = {network.config["area"]: count_near_flows(network) for network in networks}
    assert near == pytest.approx({"400x400": 4, "2000x50": 4 * 2 * 2.2 * 200 / 2000})
    assert "--area 2000x50" in cli("recommend", tmp_path).stdout
    cli("report", tmp_path)
    assert list(tmp_path.glob("figures/delivery-by-area*.pdf"))
