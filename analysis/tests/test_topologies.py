# SPDX-License-Identifier: GPL-2.0-only
"""A community's own map, from its file to what each of its nodes earns."""

import json
import shutil
from pathlib import Path

import pytest

import adhoc_charging
from adhoc_charging.errors import UserError
from adhoc_charging.importers import copies
from adhoc_charging.questions.commands import repeat_options
from adhoc_charging.report.figures.network import draw_network

CASES = Path(__file__).parent / "fixtures/topologies"
VALLEY = Path(__file__).parents[2] / "examples/valley-meshviewer.json"
TRIANGLE = CASES / "triangle.csv"
FAST = {"radio": "disk", "crypto": "modelled", "device": "pi4", "scheme": "ed25519"}


def read(path):
    """The clean file's nodes, and its links with both qualities."""
    rows = [
        line.split(",")
        for line in copies.copy_topology(copies.find_source(str(path)))
        .path.read_text()
        .splitlines()[2:]
    ]
    nodes = {row[0]: row[4:] for row in rows if not row[1]}
    return nodes, {(row[0], row[1]): tuple(map(float, row[2:4])) for row in rows if row[1]}


def save(tmp_path, content):
    path = tmp_path / "map"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def count_by_label(result, key):
    return {node["label"]: node[key] for node in result["nodes"]}


def test_netjson_gives_each_direction_the_root_of_its_etx():
    nodes, links = read(CASES / "village-netjson.json")
    assert [*nodes] == ["10.9.0.1", "10.9.0.2", "10.9.0.3"]
    assert [*links.values()] == [(1, 1), (0.8, 0.8)]


def test_a_freifunk_map_keeps_its_radio_links_and_counts_the_rest(tmp_path, capsys):
    nodes, links = read(shutil.copy(CASES / "village-meshviewer.json", tmp_path))
    assert nodes == {
        "hall": ["-7.595", "-11.117", "1"],
        "mill": ["0", "0", "0"],
        "farm": ["", "", "0"],
    }
    assert links == {("hall", "mill"): (1, 1), ("mill", "farm"): (0.9, 0.6)}
    assert (
        "1 wired or VPN link, 1 offline node, 1 node without a radio link"
        in capsys.readouterr().err
    )


def test_islands_second_radios_and_links_of_one_side_are_counted(tmp_path, capsys):
    ends = [
        ("a", "b", 0.5, 0.5),
        ("b", "a", 0.7, 0.9),
        ("b", "c", 1, 1),
        ("c", "d", 1, 0),
        ("d", "e", 1, 1),
    ]
    document = {
        "nodes": [{"node_id": key, "hostname": "roof" if key < "c" else key} for key in "abcde"],
        "links": [
            dict(zip(("source", "target", "source_tq", "target_tq"), end, strict=True))
            | {"type": "wifi"}
            for end in ends
        ],
    }
    assert read(save(tmp_path, document))[1] == {
        ("roof (a)", "roof (b)"): (0.9, 0.7),
        ("roof (b)", "c"): (1, 1),
    }
    assert (
        "1 further link between the same two nodes, 1 link of quality 0 in a direction, "
        "2 nodes on 1 smaller island"
    ) in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "source,target,quality,reverse\na,b,0.9,0.6\n",
        "Links in May\n\nFrom;To;Quality\r\na;b;0,9\r\nb;a;0,6\r\n;;\r\n",
        "target\tsource\tQuality (%)\treverse\nb\ta\t90\t60%\n",
        "| source | target | quality | reverse |\n|---|---|---|---|\n| a | b | 0.9 | 0.6 |\n",
    ],
)
def test_a_table_of_links_as_people_save_it(tmp_path, text):
    assert read(save(tmp_path, text))[1] == {("a", "b"): (0.9, 0.6)}


NETJSON = {"metric": "ETX", "nodes": [{"id": "a"}, {"id": "b"}]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\nb,c\n", "no header row"),
        ("source,target,quality\na,b,1\nb,c,40\n", "line 3, column 3: quality must be a share"),
        ("source,target,quality\na,b,1\nb,c,\n", "line 3: the quality is empty"),
        ("source,target\na,b\nc,\n", "line 3: the link has no target"),
        ("source,target\nhall,b\nb,Hall\n", "line 3: 'Hall' is nearly the node 'hall'"),
        ("source,target\na,a\n", "line 2: a link needs two different nodes"),
        ("source,target,quality\na,b,1\na,b,0.5\n", "line 3: the link from 'a' to 'b' has the"),
        ("source,target,quality\na,b,0\n", "no radio link"),
        ("source,target\n" + "".join(f"{i},{i + 1}\n" for i in range(10000)), "limit of 10,000"),
        ('{"nodes": [],\n"links": [', "line 2: not JSON"),
        ({"rows": []}, "lacks the lists nodes and links"),
        (NETJSON | {"links": [{"source": "a", "target": "c"}]}, "link 1: its target 'c' is not"),
        (NETJSON | {"links": [{"source": "a", "target": "b", "cost": 0.5}]}, "at least 1, not 0.5"),
        (
            NETJSON | {"metric": "rtt", "links": [{"source": "a", "target": "b", "cost": 9}]},
            "only under the metric ETX",
        ),
        ({"nodes": [{"id": "a"}, {"id": "a"}], "links": []}, "node 2: each node needs its own id"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_topology_is_refused_with_its_place(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(save(tmp_path, content))


@pytest.mark.parametrize("has_vpn", [True, False])
def test_a_router_that_reaches_an_uplink_by_cables_is_a_gateway(tmp_path, has_vpn):
    nodes = [{"node_id": name} for name in ("roof", "shed", "switch", "server")]
    nodes.append({"node_id": "offloader", "gateway": "far", "gateway_nexthop": "far"})
    ends = [("wifi", "roof", "shed"), ("other", "roof", "switch"), ("other", "switch", "offloader")]
    links = [
        {"type": kind, "source": a, "target": b, "source_tq": 1, "target_tq": 1}
        for kind, a, b in ends + [("vpn", "offloader", "server")] * has_vpn
    ]
    sites, _ = read(save(tmp_path, {"nodes": nodes, "links": links}))
    assert {name: row[-1] for name, row in sites.items()} == {"roof": "1", "shed": "0"}


def test_no_two_nodes_get_one_name(tmp_path):
    nodes = [{"id": str(i), "label": name} for i, name in enumerate(["x", "x", "x (1)"])]
    links = [{"source": "0", "target": end, "cost": 1} for end in "12"]
    assert len(read(save(tmp_path, {"nodes": nodes, "links": links}))[0]) == 3


def test_an_access_point_goes_by_its_name_where_names_are_numbers(cli, tmp_path):
    path = save(tmp_path, "source,target\n1,2\n2,3\n3,4\n")
    result = adhoc_charging.run("manet", topology=path, access_point="1+4", duration=5, **FAST)
    assert {result["nodes"][c["destination"]]["label"] for c in result["connections"]} == {"1", "4"}
    assert "no node has the name '0'" in cli.refusal(
        "simulate manet --access-point 0 --topology", path
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "source,target,gateway\nhall,mill,\nHall,,1\n",
            "line 3: 'Hall' is nearly the node 'hall'",
        ),
        (
            {
                "metric": "etx",
                "nodes": [{"id": "a"}, {"id": "b"}],
                "links": [{"source": "a", "target": "b"}],
            },
            "link 1: cost must be a number of at least 1, and is missing",
        ),
    ],
)
def test_what_would_be_misread_is_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(save(tmp_path, content))


def test_convert_writes_what_it_reads_again(cli, tmp_path):
    cli("convert", VALLEY, "--out", tmp_path / "clean.csv")
    assert read(tmp_path / "clean.csv") == read(VALLEY)


@pytest.mark.parametrize("radio", ["disk", "wifi"])
@pytest.mark.parametrize(("size", "share"), [(100, 0.4), (3000, 0.16)])
def test_a_message_of_two_frames_needs_both(radio, size, share):
    beacons = {"traffic": "beacon", "flows": 3, "rate": 1, "duration": 2000, "packet_size": size}
    result = adhoc_charging.run("manet", topology=TRIANGLE, radio=radio, scheme="none", **beacons)
    assert (count_by_label(result, "receptions")["farm"] - 2000) / 2000 == pytest.approx(
        share, abs=0.03
    )


@pytest.mark.parametrize(
    ("routing", "metric", "route"),
    [("shortest", "hops", [0, 2]), ("shortest", "etx", [0, 1, 2]), ("source", "etx", [0, 1, 2])],
)
@pytest.mark.parametrize("run", [1, 2, 3])
def test_etx_goes_round_a_poor_link(routing, metric, route, run):
    options = {"routing": routing, "route_metric": metric, "access_point": "farm", "run": run}
    result = adhoc_charging.run(
        "manet", topology=TRIANGLE, **FAST, **options, duration=60, routes=True
    )
    from_hall = {str(r["nodes"]): r["packets"] for r in result["routes"] if r["nodes"][0] == 0}
    assert from_hall[str(route)] > 0.98 * sum(from_hall.values())


def test_unicast_repeats_a_lost_frame_seven_times(tmp_path):
    path = save(tmp_path, "source,target,quality,reverse\na,b,0.2,1\n")
    options = {"routing": "shortest", "protocol": "none", "access_point": "b", "flows": 1}
    result = adhoc_charging.run("manet", topology=path, **FAST, **options, duration=1000)
    assert result["delivered"] / result["sent"] == pytest.approx(1 - 0.8**7, abs=0.02)


@pytest.mark.parametrize("protocol", ["scp", "sprite", "salem"])
def test_each_flow_uses_its_nearest_access_point(tmp_path, protocol):
    path = save(tmp_path, "source,target\nwest,a\na,b\nb,c\nc,d\nd,east\n")
    options = {"access_point": "west+east", "download_share": 0.5, "flow_duration": 2, "flows": 2}
    result = adhoc_charging.run(
        "manet", topology=path, **FAST, **options, routing="source", protocol=protocol, duration=120
    )
    ends = {(c["source"], c["destination"]) for c in result["connections"]}
    assert ends == {end for up in [(1, 0), (2, 0), (3, 5), (4, 5)] for end in (up, up[::-1])}
    assert result["billing"]["billed_packets"] == result["delivered"] > 0.99 * result["sent"]
    assert {name for name, n in count_by_label(result, "relayed").items() if n} == {"a", "d"}
    assert result["uploads"]["waiting"] == 0


def test_moving_nodes_use_the_access_point_that_is_nearest_when_a_flow_starts(tmp_path):
    rows = ["0,0,0,0", "0,1,1000,0", "0,2,0,50", "100,2,1000,50", "100,0,0,0", "100,1,1000,0"]
    path = save(tmp_path, "\n".join(["time,node,x,y", *rows]))
    options = {"access_point": "0+1", "access_point_share": 1, "flow_duration": 3, "radius": 700}
    result = adhoc_charging.run(
        "manet", movement=path, **FAST, **options, routing="shortest", duration=98, flows=1
    )
    assert {(c["start_s"] > 50, c["destination"]) for c in result["connections"]} == {
        (False, 0),
        (True, 1),
    }
    assert result["billing"]["billed_packets"] == result["sent"]


def test_a_maps_gateways_are_the_default_and_a_repeat_keeps_the_choice():
    village = {"topology": CASES / "village-meshviewer.json", **FAST, "duration": 10}
    result = adhoc_charging.run("manet", **village)
    assert {c["destination"] for c in result["connections"]} == {0}
    assert repeat_options(result["config"])["access_point"] == "gateways"
    config = adhoc_charging.run("manet", **village, access_point="none")["config"]
    assert (config["access_point"], repeat_options(config)["access_point"]) == (None, "none")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--radius 100", "--radius would have no effect"),
        ("--fading 1", "take the place of shadowing and fading"),
        ("--access-point barn", "such as 'hall', not 'barn'"),
        ("--access-point hall+0", "twice"),
        ("--access-point gateways", "needs a --topology that has some"),
        ("--download-share 1", "need --access-point"),
    ],
)
def test_options_that_a_topology_cannot_honour(cli, options, message):
    assert message in cli.refusal(f"simulate manet {options} --topology", TRIANGLE)


def test_a_race_a_report_and_prices_on_a_map(cli, tmp_path):
    network = "--route-metric etx --duration 10 --flows 4 --device router-mt7622 --out"
    cli(f"recommend --simulate --max-runs 12 {network}", tmp_path, "--topology", VALLEY)
    cli("report", tmp_path)
    assert "this network" in (tmp_path / "report.html").read_text()
    groups = cli.json("prices", tmp_path)["settings"][0]["by_position"]
    assert {"hall (access point)", "mill"} < {group["name"] for group in groups}
    assert groups[0]["earned"] == max(group["earned"] for group in groups) > 0
    assert "cannot follow the links of a topology" in cli("recommend --device pi4", tmp_path).stdout


@pytest.mark.parametrize("name", ["triangle.csv", "village-meshviewer.json"])
def test_the_picture_shows_the_real_links(name):
    result = adhoc_charging.run("manet", topology=CASES / name, **FAST, duration=2, routes=True)
    good, poor, *_ = draw_network(result).axes[0].collections
    assert (len(good.get_segments()), len(poor.get_segments())) == (len(result["links"]) - 1, 1)
