# SPDX-License-Identifier: GPL-2.0-only
"""Layouts as people save them, and places on the Earth in every format."""

import itertools
import math
import random

import pytest
from pyproj import Geod

import adhoc_charging
from adhoc_charging import UserError

QUIET = {"radio": "disk", "routing": "source", "protocol": "none", "flows": 1, "warm_up": 0}
VILLAGE = [(15.4395, 47.0712), (15.44102, 47.07268), (15.4426, 47.07415), (15.44391, 47.07571)]
GEO_OPTION = '<!-- <fcd-output.geo value="true"/> -->'


@pytest.fixture
def look(tmp_path):
    def look(text, option="layout"):
        """Each node's place after a second, by its label."""
        (tmp_path / "places").write_text(text)
        result = adhoc_charging.run(**{option: tmp_path / "places"}, duration=1, drain=0, **QUIET)
        return {node["label"]: node["end_position"] for node in result["nodes"]}

    return look


def lines(head, row, places=VILLAGE, tail=""):
    rows = (row.format(n=n, x=x, y=y) for n, (x, y) in enumerate(places))
    return "\n".join([head, *rows, tail])


def fcd(head, places=VILLAGE):
    vehicle = '<vehicle id="{n}" x="{x}" y="{y}"/>'
    return lines(
        f'{head}<fcd-export><timestep time="0">', vehicle, places, "</timestep></fcd-export>"
    )


def assert_true_to_scale(found, places):
    for (a, here), (b, there) in itertools.combinations(
        zip(found.values(), places, strict=True), 2
    ):
        assert math.dist(a, b) == pytest.approx(Geod(ellps="WGS84").inv(*here, *there)[2], rel=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,-2\n300,4.125\n",
        "Node x and y\n\nY (m);X (m);Note\n−2;1,5;gate\n4,125;300;\n2024 survey\n",
        "# comment\nnode\tx\ty\tz\n1.0\t300\t4.125\t0\n0\t1.5\t-2\t0",
        "x (km),ym\n0.0015,-2\n0.3,4.125\n",
        "id,node,x,y\n,,km,cm\n5,0,0.0015,-200\n4,1,300 m,412.5\nTotal,,0.3,2\n",
        "Our site:\n```csv\nx / m,y / m\n1.5,-2\n300,4.125\n```\n",
        "| x | y |\n|---|--:|\n| 1.5 | -2 |\n| 300 | 4.125 |\n",
        "x (m),y (m),lat,lon\n1.5,-2,47,15\n300,4.125,48,15\n",
    ],
)
def test_a_layout_is_read_as_it_was_saved(look, text):
    assert look(text) == {"0": [1.5, -2], "1": [300, 4.125]}


@pytest.mark.parametrize("heading", ["name", "node", "id"])
def test_nodes_may_have_names(look, heading):
    found = look(f'{heading},x,y\n"Mühle #2, top",0,0\n=hall,200,0\n')
    assert list(found) == ["Mühle #2, top", "=hall"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n3,4\n", "no header row"),
        ("node,x\n1,2\n3,4\n", "line 1: the column y is missing"),
        ("x (km),y\nm,m\n1,2\n3,4\n", "line 2, column 1: the unit"),
        ("x (km),y\n0,0\n0.2,0.05\n", "only one of x and y has a unit"),
        ("x,y\n1,2\n", "from 2 to 10000 nodes, not 1"),
        ("x,y\n" + "1,2\n" * 10_001, "limit of 10,000 nodes"),
        ("x,y\n1,2\n3\n", "line 3, column 2: y is empty"),
        ("x,y\n1,2\nnan,4\n", "line 3: a coordinate is not a number"),
        ("x,y\n1,2\n3,5,4,5\n", "line 3: it has more cells"),
        ("x;y\n1;2\n1,234;4\n", "line 3, column 1: '1,234' is ambiguous"),
        ("id,x,y\n0,1,2\n00,3,4\n", "line 3, column 1: each node needs"),
        ("x,y\n1,2\n#REF!,4\n5,6\n", "line 3, column 1: '#REF!' is not a finite number"),
        ("x,y\n1,2\n2_0,4\n", "line 3, column 1: '2_0' is not"),
        ("node,x,y\n2,0,0\n1O,9,0\n0,5,0\n", "line 3, column 1: most nodes have a whole number"),
        ("lat,lon\n33.1 S,18\n-33.2 S,18\n", "line 3, column 1: '-33.2 S' has a minus"),
        ("x,y,x\n1,2,3\n1,2,3\n", "the column x is there twice"),
        ("x,y,device\n0,0,\n9,0,lost.csv\n", "line 3, column device: device '"),
        ("lat,lon\n139.7,35.7\n139.8,35.7\n", "node '0' has no latitude, but 139.7"),
        (
            lines("lon,lat", "{x},{y}", [*VILLAGE, (-74, 40), (-74, 41)]),
            "'4' and '5' are over 1,000",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_doubtful_layout_is_refused_with_its_place(look, text, cause):
    with pytest.raises(UserError) as refusal:
        look(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (lines("id,latitude,longitude", "{n},{y},{x}"), "layout"),
        (lines("Lng (°);Lat (deg)", "{x};{y}").replace(".", ","), "layout"),
        (lines("lat,lon", "{y}° N,{x} E", tail="0,0\n,"), "layout"),
        (lines("time,node,lon,lat", "0,{n},{x},{y}", tail="1,2,0.0,0.0"), "movement"),
        (lines("X,Y,lat,lon", "{n}000,0,{y},{x}"), "layout"),
        (fcd(GEO_OPTION), "movement"),
    ],
)
def test_latitudes_and_longitudes_become_metres(look, text, option):
    found = look(text, option)
    assert_true_to_scale(found, VILLAGE)
    assert found["3"] > found["0"]
    assert found["3"][1] > found["0"][1]


def test_no_node_is_lost_for_its_name_without_a_word(look, capsys):
    assert list(look('name,x,y\nTotal,0,0\n"#1",9,0\n#2,20,0\nn/a,n/a,n/a\nSum,29,0')) == [
        "Total",
        "#1",
    ]
    warnings = capsys.readouterr().err
    assert all(f"line {number}" in warnings for number in (4, 5, 6))


def test_a_node_without_a_fix_is_counted(look, capsys):
    assert len(look(lines("name,lon,lat,note", "n{n},{x},{y},", tail="a,0,0,\nb,,,new"))) == 4
    assert "leaving out 2 without a place, or at 0,0: line 6, 7" in capsys.readouterr().err


def test_distances_hold_anywhere_on_the_earth_and_beside_a_stray_node(look):
    draw = random.Random(1)
    for lon, lat in [(179.99, -16), (-70, -53), (15, 78), (-0.01, 0.01)]:
        places = [
            ((lon + draw.uniform(0, 0.05) + 180) % 360 - 180, lat + draw.uniform(0, 0.05))
            for _ in range(5)
        ]
        found = look(lines("lon,lat", "{x},{y}", [*places, (100, 30)]))
        assert math.hypot(*found.pop("5")) > 1e6
        assert_true_to_scale(found, places)


STRAYS = [*VILLAGE, (14.2864, 48.3061), (0, 0), (-122.4, 37.8)]
STEP = '\n$ns_ at 1 "$node_({n}) setdest {x}1 {y} 11.25"'


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (lines("id,x,y", "{n},{y},{x}", STRAYS), "layout"),
        (lines("time,node,x,y", "0,{n},{x},{y}\n9,{n},{x}1,{y}", tail="5,1,0,0"), "movement"),
        (lines("", "$node_({n}) set X_ {x}\n$node_({n}) set Y_ {y}" + STEP, STRAYS), "movement"),
        (lines("", "0 {x} {y} 9 {x}1 {y}", STRAYS), "movement"),
        (fcd("", STRAYS), "movement"),
    ],
    ids=["layout", "csv", "ns-2", "bonnmotion", "fcd"],
)
def test_degrees_under_x_and_y_are_refused_until_the_file_says_metres(look, text, option):
    with pytest.raises(UserError, match="look like degrees"):
        look(text, option)
    assert sorted(look(f"# in metres\n{text}", option)["0"]) == pytest.approx(VILLAGE[0], abs=1e-3)


def test_a_unit_says_metres_too(look):
    assert look(lines("x (m),y (m)", "{x},{y}"))["0"] == [15.44, 47.071]


@pytest.mark.parametrize("radio", ["disk", "wifi"])
@pytest.mark.parametrize(("radius", "east"), [(100.1, 0), (250.7, 0), (86.2, 5400000.3)])
def test_nodes_one_decimal_radius_apart_hear_each_other(tmp_path, radio, radius, east):
    def run(spacing, **options):
        path = tmp_path / f"{spacing}.csv"
        path.write_text("x,y\n" + "".join(f"{east + i * spacing:.3f},0\n" for i in range(8)))
        network = {"layout": path, "radio": radio, "radius": radius, "flows": 1, "duration": 3}
        return adhoc_charging.run(**network, protocol="none", **options)

    for routing in ("source", "shortest"):
        result = run(radius, routing=routing)
        assert result["delivered"] == result["sent"] > 0
        assert run(radius + 0.001, routing=routing)["delivered"] == 0
    beacons = run(radius, traffic="beacon")
    assert beacons["broadcast"]["audience"] == beacons["broadcast"]["receptions"] >= beacons["sent"]
