# SPDX-License-Identifier: GPL-2.0-only
"""What Python hands to the C++ programs, and what those say to anything else."""

import gzip
import json
import os
import shlex
import subprocess
import time
from pathlib import Path

import pytest

import adhoc_charging
from adhoc_charging.costs import find_cost, read_table, read_tables
from adhoc_charging.questions.candidates import find_room
from adhoc_charging.questions.networks import suppose_line
from adhoc_charging.schemes import list_schemes, name_scheme
from adhoc_charging.toolchain.programs import ask, find_program

FAST = "--radio=disk --routing=source --duration=2 --flows=1"
RATES = "scheme;sign/s;verify/s\nsect163r1;500;200\n"
TRACK = "time,node,x,y\n0,a,0,0\n0,b,100,0\n30,b,700,0\n"
NAMES = [
    *("P-256", "ECDSA (NIST P-384)", "ecdsa_secp521r1_sha512", "B-233", "ES256K", "RSA 2048 bits"),
    *("rsa8192", "EdDSA (Ed448)", "Falcon-512", "CRYSTALS-Dilithium3", "brainpoolP256r1", "Ärger"),
    *(
        "SPHINCS+-SHA2-128s",
        "P-192+mldsa44",
        "SPHINCS+ 128s",
        "SLH_DSA_PURE_SHA2_128S",
        "CurveSM2",
        "a+",
    ),
]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def describe(device):
    return ask("line", ["--check", "--protocol=none", f"--device={device}"])["cost_tables"]


def test_both_languages_read_the_built_in_tables_alike():
    for name, rows in read_tables().items():
        assert describe(name) == {name: rows}
        assert [name_scheme(row["scheme"]) for row in rows] == [row["scheme"] for row in rows]


@pytest.mark.parametrize("names", [list(list_schemes()), NAMES], ids=["own", "other"])
def test_both_languages_know_the_same_schemes(names):
    Path("t.csv").write_text("scheme,sign_ms,verify_ms\n" + "".join(f"{n},1,2\n" for n in names))
    assert describe("t.csv") == read_tables("t.csv")


@pytest.mark.parametrize(
    ("option", "content"),
    [
        ("device", RATES.encode("utf-16")),
        (
            "device",
            b"sign verify sign/s verify/s\n163 bits ecdsa (nistb163) 0.002s 0.005s 500.0 200.0",
        ),
        ("device", b"scheme,sign_ms,verify_ms,sign_uj\necdsa-163,1,2,3\n"),
        ("layout", b"name;lat;lon;device\na;47,07;15,43;\nb;47,071;15,43;board.txt\n"),
        ("movement", gzip.compress(TRACK.encode())),
        ("movement", b"0 0 0\n0 100 0 30 700 0\n"),
    ],
    ids=["utf-16", "openssl", "units", "layout", "csv", "bonnmotion"],
)
def test_a_program_names_the_command_that_helps(cli, option, content):
    def run(path):
        command = [find_program("manet"), *FAST.split(), f"--{option}={path}", "--json"]
        return subprocess.run(command, capture_output=True, text=True)

    Path("board.txt").write_text(RATES)
    Path("Ann's file").write_bytes(content)
    refused = run("Ann's file")
    assert refused.returncode == 2
    advised = shlex.split(refused.stderr.partition("adhoc-charging ")[2])
    cli("", *advised[:-1], "elsewhere/clean")
    direct = json.loads(run("elsewhere/clean").stdout)
    through_python = cli.json(f"simulate manet {FAST} --{option}", "Ann's file")
    assert direct["delivered"] > 0
    assert direct["nodes"] == through_python["nodes"]


@pytest.mark.parametrize("command", ["devices", "convert"])
def test_a_saved_table_guards_against_formulas(cli, command):
    Path("t.csv").write_text('scheme,sign_ms,verify_ms,source\n=1+-1,1,2,"@a #2,\nb"\n')
    cli(command, "t.csv", "--out", "clean.csv")
    assert Path("clean.csv").read_text().splitlines()[1] == """'=1+-1,1,2,"'@a #2, b\""""
    assert (
        describe("clean.csv")["clean.csv"] == read_table("clean.csv")[1] == read_table("t.csv")[1]
    )


def test_json_is_valid_utf8_for_any_files_name(cli):
    name = os.fsdecode(b"caf\xe9\n.csv")
    Path(name).write_text("scheme,sign_ms,verify_ms\necdsa-163,1,2\nrsa-1024,3,1\n")
    line = ["--packets=1", "--json", "--device", name]
    for command in (
        [find_program("line"), *line],
        [*cli.command, "simulate", "line", *line],
        [*cli.command, "break-even", *line[1:]],
    ):
        printed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
        assert "caf\ufffd" in json.dumps(json.loads(printed), ensure_ascii=False)
    for program in (None, find_program("line")):
        runs = adhoc_charging.sweep(
            f"out{bool(program)}", 1, scenario="line", program=program, device=name
        )
        assert list(runs["device"]) == ["caf\ufffd .csv"]


def test_a_file_may_come_through_a_pipe(cli):
    for option, text in (("device", RATES), ("movement", TRACK), ("layout", "x;y\n0;0\n99;0\n")):
        done = cli(f"simulate manet {FAST} --json --{option} /dev/stdin", input=text)
        assert json.loads(done.stdout)["config"][option] == "/dev/stdin"


def test_the_copies_of_a_single_run_go_with_it(cli):
    Path("rates.csv").write_text(RATES)
    Path("tmp").mkdir()
    cli("simulate line --packets 1 --device rates.csv", env=os.environ | {"TMPDIR": "tmp"})
    for _ in range(1000):  # Its guard removes them once the program has ended.
        time.sleep(0.01 * any(Path("tmp").iterdir()))
    assert not any(Path("tmp").iterdir())


HYBRID = "ecdsa-256+ed25519"


def test_a_hybrid_sends_both_signatures_and_takes_both_times():
    Path("t.csv").write_text("scheme,sign_ms,verify_ms\nP-256,1,2\ned25519,10,20\n")
    real, modelled = (
        adhoc_charging.run("line", device="t.csv", scheme="P-256+Ed25519", packets=5, crypto=mode)
        for mode in ("real", "modelled")
    )
    config = real["config"]
    assert (config["scheme"], config["crypto"], config["signature_bytes"]) == (HYBRID, "real", 128)
    assert [node["cpu_ms"] for node in real["nodes"]] == [55, 110, 110, 110]
    assert real["nodes"] == modelled["nodes"]
    cost = find_cost(read_table("pi4")[1], "rsa-2048+ml-dsa-65")
    assert (cost.security_bits, cost.signature_bytes) == (192, 256 + 3309)


def test_a_hybrid_is_estimated_raced_and_reported(cli):
    schemes = f"--device cortex-m4 --scheme {HYBRID},rsa-2048 --relays 3"
    for line in (
        f"recommend {schemes}",
        f"recommend --simulate {schemes} --out out",
        "recommend out",
    ):
        assert cli.json(line)["networks"][0]["choice"]["scheme"] == HYBRID
    assert HYBRID in cli("report out").stdout


@pytest.mark.parametrize(
    "traffic", ["--packet-size 20000 --rate 0.1", "--simulate --out out --sign-routing origin"]
)
def test_a_signature_that_no_packet_holds_is_ruled_out(cli, traffic):
    Path("t.csv").write_text("scheme,sign_ms,verify_ms\nslh-dsa-shake-256f,2,1\nml-dsa-87,3,2\n")
    (network,) = cli.json(f"recommend --relays 1 --device t.csv {traffic}")["networks"]
    assert network["choice"]["scheme"] == "ml-dsa-87"
    assert network["excluded"][0]["reason"] == "too large"


def test_a_hybrid_above_the_limit_is_refused(cli):
    Path("t.csv").write_text("scheme,sign_ms,verify_ms,signature_bytes\na,1,1,40000\nb,1,1,30000\n")
    assert "above the limit" in cli.refusal("simulate line --device t.csv --scheme a+b")


def test_the_room_for_a_signature_is_the_simulators():
    room = find_room(suppose_line(1, "zaurus", {"packet_size": 20000}))
    for size, delivered in ((room, 1), (room + 1, 0)):
        Path("t.csv").write_text(f"scheme,sign_ms,verify_ms,signature_bytes\na,1,1,{size}\n")
        options = {"radio": "disk", "relays": 0, "packets": 1, "packet_size": 20000}
        assert (
            adhoc_charging.run("line", device="t.csv", scheme="a", **options)["delivered"]
            == delivered
        )


def test_a_key_with_a_state_is_recommended_only_by_name(cli):
    Path("t.csv").write_text("scheme,sign_ms,verify_ms\nLMS_SHA256_H5_W8,1,1\ned25519,5,5\n")
    (network,) = cli.json("recommend --relays 3 --device t.csv")["networks"]
    assert network["choice"]["scheme"] == "ed25519"
    assert "a fixed number of signatures" in network["excluded"][0]["detail"]
