# SPDX-License-Identifier: GPL-2.0-only
"""Movement in other tools' formats."""

import gzip

import pytest

import adhoc_charging
from adhoc_charging import UserError
from adhoc_charging.importers.places import movement, tracks

QUIET = {"radio": "disk", "routing": "source", "protocol": "none", "flows": 1, "rate": 0.1}

TABLE = "time,node,x,y,z\n0,0,0,0,2\n0,1,100,-50,0\n20,0,0,0,2\n20,1,1100.5,-50,40\n"
SCRIPT = """$node_(0) set X_ 0
$node_(0) set Y_ 0
$node_(0) set Z_ 2
$node_(1) set X_ 100
$node_(1) set Y_ -50
$ns_ at 0 "$node_(1) setdest 1100.5 -50 40 50.06496404"
"""
MOVEMENTS = "#3D\n0.0 0.0 0.0 2.0\n0.0 100.0 -50.0 0.0 20.0 1.1005E3 -50.0 40.0\n"
AFTER_10_S = [("0", 10, [0, 0], 2), ("1", 10, [600.25, -50], 20)]


def fcd(steps, head=""):
    """From each time's elements, as in `vehicle 7 1.5 2`."""

    def write(element):
        tag, *values = element.split()
        pairs = zip(("id", "x", "y", "z"), values, strict=False)
        return f"<{tag} " + " ".join(f'{name}="{value}"' for name, value in pairs) + ' speed="0"/>'

    lines = [
        line
        for time, elements in steps.items()
        for line in (f'<timestep time="{time}">', *map(write, elements), "</timestep>")
    ]
    return "\n".join([f'<?xml version="1.0"?>{head}', "<fcd-export>", *lines, "</fcd-export>"])


FCD = fcd(
    {
        "0.00": ["vehicle 0 0 0 2", "vehicle 1 100 -50"],
        "20.00": ["vehicle 0 0 0 2", "vehicle 1 1100.5 -50 40"],
    }
)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="trace"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def look(path, seconds=10):
    """Each node's label, time in the network, and last place and height."""
    result = adhoc_charging.run(movement=path, warm_up=0, duration=seconds, drain=0, **QUIET)
    assert result["config"]["movement"] == str(path)
    keys = ("label", "present_s", "end_position", "end_height")
    return [tuple(node[key] for key in keys) for node in result["nodes"]]


@pytest.mark.parametrize("text", [TABLE, SCRIPT, MOVEMENTS, FCD], ids=["csv", "ns2", "bonn", "fcd"])
def test_each_format_plays_the_same_however_it_is_stored(saved, text):
    windows = text.replace("\n", "\r\n").encode("utf-16")
    for content in (text, windows, gzip.compress(text.encode()), gzip.compress(windows)):
        assert look(saved(content)) == AFTER_10_S


@pytest.mark.parametrize(
    "text",
    [
        "Walk 3\n\nNode ID;Time [ms];X (km);y_m;Height\n1;20000;1,1005;-50;40\n1;0;0,1;−50;0\n"
        "0;0;0;0;2\n;;;;\nTotal;;1;;\n",
        "t\tid\tx\ty\tz\nmin\t\tm\tcm\t-\n0\t0\t0\t0\t2\n0\t1\t100\t-5000\t0\n"
        "1\t1\t3101.5\t-5000\t120\n",
        "See:\n> | time | node | x | y | z |\n> |---|---|---|---|---|\n> | 0 s | 0 | 0 | 0 | 2 |\n"
        "> | 0 s | **1** | 100 m | -50 | 0 |\n> | 20 s | 1 | 1.1005 km | -50 | 40 |\nThanks, Ann\n",
        f"```csv\n{TABLE}{TABLE}```\n",
        TABLE.replace("\n0,", "\n07:00:00,").replace("\n20,", "\n07:00:20,"),
        TABLE.replace("\n0,", "\n1715929200.5,").replace("\n20,", "\n1715929220.5,"),
        TABLE.replace("\n0,", "\n2024-05-17T06:59:50Z,").replace("\n20,", "\n2024-05-17 07:00:10,"),
    ],
    ids=["spreadsheet", "units", "post", "twice", "clock", "unix", "date"],
)
def test_a_table_is_read_as_it_was_saved(saved, text):
    assert look(saved(text)) == AFTER_10_S


def test_a_tables_nodes_come_and_go_with_their_samples(saved, capsys):
    rows = ["2,bus10,0,0,a", "5,bus10,30,0,b", '4,"Süd ""#1""",9,9,', "0,bus2,0,5,", "8,bus2,80,5,"]
    path = saved("\n".join(["time,node,x,y,note", *rows]).encode("cp1252"))
    assert look(path) == [
        ('Süd "#1"', 6, [9, 9], 0),
        ("bus2", 10, [80, 5], 0),
        ("bus10", 3, [30, 0], 0),
    ]
    assert "ignoring the unknown column note" in capsys.readouterr().err


def test_an_accent_stored_in_two_ways_is_one_name(saved):
    text = TABLE.replace("\n0,1,", "\n0,\u00e9,").replace("\n20,1,", "\n20,e\u0301,")
    assert look(saved(text))[1] == ("\u00e9", *AFTER_10_S[1][1:])


def test_spaces_may_separate_the_cells_of_a_table(saved):
    assert look(saved(TABLE.replace(",", "  "))) == AFTER_10_S


def test_sumos_vehicles_and_persons_are_there_in_their_timesteps(saved):
    steps = {
        "06:59:58": [],
        "07:00:00": ["vehicle b 0 0", "vehicle a 500 0"],
        "07:00:02": ["vehicle b 20 0", "person b 7 7"],
        "07:00:04": ["person b 7 9"],
        "07:00:06": ["vehicle b 900 0", "person b 7 9"],
        "07:00:08": ["vehicle b 940 0"],
    }
    path = saved(fcd(steps))
    assert look(path, 7) == [
        ("b", 5, [920, 0], 0),
        ("a", 2, [500, 0], 0),
        ("person b", 5, [7, 9], 0),
    ]
    assert [present for _, present, *_ in look(path, 20)] == [18, 2, 6]


def test_bonnmotions_nodes_rest_jump_and_stay(saved):
    lines = ["0 0 0 4 40 0 6 40 0 16 40 100", "0 5 5 2 5 5 2 300 5", "3 7 7"]
    assert look(saved("\n".join(lines), "walk.movements")) == [
        ("0", 10, [40, 40], 0),
        ("1", 10, [300, 5], 0),
        ("2", 7, [7, 7], 0),
    ]


SAMPLES = [
    (t, node, 20 + 140 * node + 2 * t, 60 - t / 2) for t in (0, 5, 10, 15) for node in (0, 1)
]
AT_10_S = [("0", 10, [40, 55], 0), ("1", 10, [180, 55], 0)]


def tabulate(head, row):
    rows = (row.format(i=i, t=t, n=n, x=x, y=y) for i, (t, n, x, y) in enumerate(SAMPLES))
    return "\n".join([head, *rows, ""])


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("id,time,node,x,y", "{i},{t},{n},{x},{y}"),
        ("id,time,name,x,y", "{i},{t},{n},{x},{y}"),
        ("id,time,name,x,y", "7{n},{t},{n},{x},{y}"),
        ("0.0 15.0 0.0 800.0 0.0 300.0", "{t}.0 {n} {x} {y}"),
        ("timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_speed", "{t}.00;{n};{x};{y};2"),
    ],
    ids=["row id", "row id and name", "id and name", "the one", "sumo"],
)
def test_other_tools_tables_are_read(saved, head, row):
    assert look(saved(tabulate(head, row))) == AT_10_S


def test_sumos_table_has_persons_and_empty_timesteps(saved):
    head = "timestep_time;person_id;person_x;person_y;vehicle_id;vehicle_x;vehicle_y"
    rows = ["0;;;;;;", "2;;;;a;0;0", "2;a;500;0;;;", "4;;;;a;20;0", "6;;;;;;"]
    assert look(saved("\n".join([head, *rows]))) == [
        ("a", 4, [20, 0], 0),
        ("person a", 2, [500, 0], 0),
    ]


@pytest.mark.parametrize("head", ["# mote, seconds, x, y", "#3D"])
@pytest.mark.parametrize("blank", [" ", "\t"])
def test_the_advice_on_a_table_without_headings_works(saved, head, blank):
    text = tabulate(head, "{n} {t}.0 {x} {y}".replace(" ", blank))
    with pytest.raises(UserError, match="add a first line") as refusal:
        look(saved(text))
    advised = str(refusal.value).split("'")[1]
    assert look(saved(f"{advised}\n{text}")) == AT_10_S


def test_an_edit_of_a_large_file_is_seen(saved):
    padding = "#" * 2**20
    assert look(saved(TABLE + padding)) == AFTER_10_S
    assert look(saved(TABLE.replace("-50", "-70") + padding))[1][2] == [600.25, -70]


GEO = {"0": ["vehicle a 13.4 52.5", "vehicle b 11.6 48.1"], "1": ["vehicle a 13.4002 52.5"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (fcd(GEO), "look like degrees"),
        ("time,node,x,y\n0,a,13.4,52.5\n0,b,13.41,52.5\n", "look like degrees"),
        ("time,node,lon\n0,a,13.4\n", "line 1: the column latitude is missing"),
        ("id,time,car,x,y\n1,0,a,0,0\n2,5,a,9,0\n", "line 1: each row has another id"),
        (FCD[:-30], "the XML is broken or cut short"),
        ("<routes/>", "line 1: <routes> is not SUMO's <fcd-export>"),
        (FCD.replace(' y="-50"', ""), "line 5: the attribute 'y' is missing"),
        (FCD.replace("1100.5", "1100,5"), "line 9: x='1100,5' is not a number"),
        (FCD.replace("20.00", "0"), "line 7: the timestep at 0 s is not later"),
        (FCD.replace('id="1"', 'id="0"'), "line 5: '0' is twice in one timestep"),
        (FCD.replace("vehicle", "drone"), "line 4: <drone> is none of"),
        (fcd({}), "fewer than two nodes"),
        (MOVEMENTS[4:], "line 1: 4 numbers are not BonnMotion's waypoints of 3; a file with hei"),
        ("0 1 1 9 2 2 8 3 3\n0 1 1\n", "line 1: the waypoint at 8 s follows one at 9 s"),
        ("0 10 10\n1 20 20\n", "line 2: as BonnMotion's waypoints, these would not start at"),
        ("0 1 1\n0 nan 1\n", "line 2: a coordinate is not a number"),
        (TABLE + "20,1,5,5,5\n", "node '1' has two places at 20 s"),
        (TABLE + "30,1.0,5,5,5\n", "'1' and '1.0' may be one node or two"),
        (TABLE + "-1,1,5,5,5\n", "line 6: -1 is not a time"),
        (TABLE + "30,1,5\n", "line 6, column 4: y is empty"),
        ("time,node,x (km),y\n0,a,0,0\n0,b,0.1,0.4", "only one of x and y has a unit"),
        ("time,node,x,y\n23:59:50,a,0,0\n00:00:40,b,500,0", "seem to pass midnight"),
        ("date,time,node,x,y\n1,07:00:00,a,0,0\n2,07:00:09,b,500,0", "has several days"),
        (TABLE + "30\n", "line 6, column 3: x is empty"),
        (TABLE + "30,,5,5,5\n", "line 6: the node has no name"),
        (TABLE + "30,1,5,5,5,5\n", "line 6: it has more cells"),
        (TABLE + "#REF!,1,5,5,5\n", "line 6, column 1: '#REF!' is not a finite number"),
        (TABLE + '30,1,"1,234",5,5\n', "line 6, column 3: '1,234' is ambiguous"),
        (TABLE + '30,"1,5,5,5\n40,1,5,5,5\n', "line 6: a quote is never closed"),
        (TABLE + "30,1,5 miles,5,5\n", "line 6, column 3: '5 miles' is not in a unit"),
        (TABLE.replace("z\n", "z\ns,,m,deg,m\n"), "line 2, column 4: the unit 'deg' is unknown"),
        (TABLE.replace("z\n", "z (yd)\n"), "line 1, column 5: 'z (yd)' has no known unit"),
        (TABLE.replace("z\n", "t\n"), "line 1: the column time is there twice"),
        ("0,0,0,0\n0,1,100,0\n", "'node,time,x,y' or 'time,node,x,y'"),
        ("Dear all,\n", "is none of ns-2's commands"),
        (gzip.compress(TABLE.encode(), mtime=0)[:-9], "damaged gzip file"),
        (gzip.compress(f"{SCRIPT}$node_(0) fly".encode(), mtime=0), "line 7: it is neither"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "gzip",
)
def test_a_doubtful_trace_is_refused_by_its_own_name_and_line(saved, content, cause):
    path = saved(content)
    with pytest.raises(UserError) as refusal:
        look(path)
    assert str(refusal.value).startswith(str(path))
    assert cause in str(refusal.value)


def test_a_late_change_of_the_decimal_mark_is_refused(saved, monkeypatch):
    monkeypatch.setattr(movement, "FIRST_ROWS", 1)
    with pytest.raises(UserError, match=r"line 3, column 3: .* has another decimal mark"):
        look(saved("time\tnode\tx\ty\n0\t0\t1.234\t0\n0\t1\t1.234,5\t0\n"))


@pytest.mark.parametrize(
    ("text", "mib"), [(SCRIPT, 512), (TABLE, 512), (FCD, 1024)], ids=["ns2", "csv", "fcd"]
)
def test_a_file_past_the_limit_is_refused_unparsed(saved, text, mib):
    """Its zeros would be refused for another reason."""
    path = saved(text)
    with path.open("ab") as file:
        file.truncate(mib * 2**20 + 1)
    with pytest.raises(UserError, match=f"trace is larger than the limit of {mib} MiB"):
        look(path)
    zipped = gzip.compress(text.encode()) + gzip.compress(bytes(2**20)) * mib
    with pytest.raises(UserError, match=f"once unzipped, is larger than the limit of {mib} MiB"):
        look(saved(zipped))


def test_the_limits_on_what_a_file_holds(saved, monkeypatch):
    crowd = "".join(f"0 {number} 500\n" for number in range(10_001))
    with pytest.raises(UserError, match=r"line 10001: .* limit of 10,000 nodes"):
        look(saved(crowd))
    monkeypatch.setattr(movement, "MAX_MIB", 1)
    with pytest.raises(UserError, match="as ns-2's commands, is larger than the limit of 1 MiB"):
        look(saved(crowd.partition("\n")[2]))
    monkeypatch.setattr(tracks, "MAX_SAMPLES", 3)
    with pytest.raises(UserError, match=r"line 5: .* limit of 3 positions"):
        look(saved(TABLE))
