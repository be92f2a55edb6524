# SPDX-License-Identifier: GPL-2.0-only
"""No command loses a file, and a run is known by everything that it read."""

import json
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

import adhoc_charging
from adhoc_charging import UserError
from adhoc_charging.cli import commands
from adhoc_charging.toolchain.programs import find_program

FIXTURES = Path(__file__).with_name("fixtures")
TABLE = "scheme,sign_ms,verify_ms\necdsa-163,3,6\n"
LAYOUT = "x,y,device\n0,0,\n200,0,board.csv\n400,0,\n"
FAST = "--radio disk --routing source --duration 3 --flows 2"
SWEEP = "sweep --scenario line --packets 2 --relays 1,2 --runs 1"
PLOT = "plot done --x relays --y delay --by protocol --out"

OWN_INPUTS = [
    f"sweep {FAST} --runs 1 --layout nodes.csv --out .",
    "simulate line --device board.csv --result board.csv",
    "simulate line --device board.csv --result=link.csv",
    "simulate line --device-mix 1:board.csv --result board.csv",
    "simulate manet --layout nodes.csv --result board.csv",
    "simulate manet --movement trace.svg --result ./trace.svg",
    "simulate manet --movement trace.svg --picture trace.svg",
    "simulate line --result done/commands.txt",
    "devices board.csv --out link.csv",
    "convert board.csv --out board.csv",
    "convert nodes.csv --out board.csv",
    "simulate line --pcap cap",
    "simulate line --result done/.written",
    "measure --out done/runs.csv",
    f"{PLOT} done/runs.csv",
    f"{PLOT} done/../done/nodes.csv",
]
STRANGERS = [
    *((f"{SWEEP} --out done", name) for name in ("runs.csv", "nodes.csv")),
    *((f"{SWEEP} --out new", name) for name in ("runs.csv", "nodes.csv", "commands.txt")),
    *(
        ("recommend --simulate --relays 2 --out new", name)
        for name in ("runs.csv", "questions.json")
    ),
    *(("study --out new", name) for name in ("report.html", "figures/recommendation.pdf")),
    *(("experiment signing --out new", name) for name in ("report.html", "runs.csv")),
    *(("report done", name) for name in ("report.html", "runs.csv", "figures/recommendation.png")),
    ("prices done --confirm", "break-even/runs.csv"),
    ("papers handshakes --out new", "handshakes.csv"),
    ("papers sms --out new", "sms.pdf"),
    ("papers coding --out new", "coding-runs.csv"),
]
WRITE_NO_USERS_FILE = {"break-even", "compare", "runs-needed", "flags", "programs"}


def read_all():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def done(cli, tmp_path_factory):
    cli(SWEEP, "--out", folder := tmp_path_factory.mktemp("done"))
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, done):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(done, "done")
    shutil.copy(FIXTURES / "setdest.tcl", "trace.svg")
    Path("board.csv").write_text(TABLE)
    Path("nodes.csv").write_text(LAYOUT)
    Path("cap-1-0.pcap").write_text("mine")
    Path("link.csv").symlink_to("board.csv")


def test_every_command_that_writes_is_tried():
    tried = {line.split()[0] for line in (*OWN_INPUTS, *(line for line, _ in STRANGERS))}
    assert tried == commands.commands.keys() - WRITE_NO_USERS_FILE


@pytest.mark.parametrize("line", OWN_INPUTS)
def test_a_command_spares_its_inputs_and_stored_results(cli, line):
    before = read_all()
    assert "overwrit" in cli.refusal(line)
    assert read_all() == before


@pytest.mark.parametrize(("line", "name"), STRANGERS)
def test_a_command_spares_a_strangers_file_and_starts_no_work(cli, line, name):
    path = Path("new" if "new" in line.split() else "done", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine\n")
    before = read_all()
    assert str(path) in cli.refusal(line)
    assert read_all() == before


def test_python_and_the_programs_spare_them_too():
    before = read_all()
    with pytest.raises(UserError, match="overwrite"):
        adhoc_charging.run("line", device="board.csv", result="link.csv")
    with pytest.raises(UserError, match="overwrite"):
        adhoc_charging.plot("done", x="relays", y="delay", out="done/runs.csv")
    with pytest.raises(UserError, match="overwritten"):
        adhoc_charging.sweep(".", 1, scenario="line")
    command = [find_program("manet"), "--layout=nodes.csv", "--result=board.csv"]
    assert "would overwrite" in subprocess.run(command, capture_output=True, text=True).stderr
    assert read_all() == before


def test_a_report_replaces_its_own_figures_but_not_those_of_plot(cli):
    cli("report done")
    cli(f"{SWEEP} --protocol sprite --out done")
    cli("report done")
    cli(f"{PLOT} done/figures/recommendation.pdf")
    assert "recommendation.pdf would be overwritten" in cli.refusal("report done")

    # Without the record, as in a folder of release 0.3.0, what may have been edited is kept.
    Path("done/.written").unlink()
    Path("done/report.html").touch()
    Path("done/runs.csv").write_text(Path("done/runs.csv").read_text() + "my note\n")
    before = read_all()
    cli("report done")
    assert set(before.values()) <= set(read_all().values())
    assert "my note" not in Path("done/runs.csv").read_text()


def test_plot_spares_what_the_runs_read_and_a_linked_table(cli):
    cli(f"{SWEEP} --device board.csv --out out")
    Path("out/runs.csv").rename("kept.csv")
    Path("out/runs.csv").symlink_to("../kept.csv")
    for name in ("board.csv", "out/runs.csv"):
        assert "would overwrite" in cli.refusal("plot out --x relays --y delay --out", name)


@pytest.mark.parametrize("line", ["devices pi4 --out", "simulate line --packets 1 --result"])
def test_a_replaced_file_keeps_its_mode_and_a_link_is_written_through(cli, line):
    Path("board.csv").chmod(0o640)
    Path("board.csv.part").write_text("mine")
    for name in ("board.csv", "link.csv"):
        Path("board.csv").write_text(TABLE)
        cli(line, name)
        assert Path("board.csv").read_text() != TABLE
        assert stat.S_IMODE(Path("board.csv").stat().st_mode) == 0o640
    assert Path("link.csv").is_symlink()
    assert Path("board.csv.part").read_text() == "mine"


@pytest.mark.parametrize("is_program", [False, True])
def test_layouts_of_one_text_differ_by_their_tables(cli, is_program):
    for site, table in (("north", TABLE), ("south", TABLE.replace("3,6", "30,60"))):
        Path(site).mkdir()
        Path(site, "layout.csv").write_text(LAYOUT)
        Path(site, "board.csv").write_text(table)
    program = ["--program", find_program("manet")] * is_program
    sweep = f"sweep {FAST} --runs 1 --layout north/layout.csv,south/layout.csv --out out"
    cli(sweep, *program)
    runs = adhoc_charging.load("out").set_index("layout")
    assert runs["cpu_ms"]["south/layout.csv"] > runs["cpu_ms"]["north/layout.csv"]
    Path("north/board.csv").write_text(TABLE.replace("3,6", "4,6"))
    assert "two different" in cli.refusal(sweep, *program)

    for path in Path("out/runs").iterdir():  # As release 0.3.0 stored them.
        result = json.loads(path.read_text())
        del result["copies"], result["inputs"]
        result["config"]["places_digest"] = "the same"
        path.write_text(json.dumps(result))
    assert adhoc_charging.load("out").set_index("layout")["cpu_ms"].equals(runs["cpu_ms"])


def test_a_folder_is_repeated_from_its_copies_alone(cli):
    Path("board.csv").write_text("scheme;sign/s;verify/s\necdsa-163;500;200\n")
    cli(f"sweep {FAST} --runs 1 --layout nodes.csv --out out")
    Path("board.csv").unlink()
    Path("nodes.csv").unlink()
    (result,) = (json.loads(path.read_text()) for path in Path("out/runs").iterdir())
    assert sorted(result["copies"].values()) == sorted(
        f"inputs/{path.name}" for path in Path("out/inputs").iterdir()
    )
    again = f"sweep {FAST} --layout out/{result['copies']['nodes.csv']}"
    cli(again, "--runs=1", "--out=other")
    assert Path("other/runs.csv").read_text() == Path("out/runs.csv").read_text()
    assert "2 runs, of which 1 are already stored" in cli(again, "--runs=2", "--out=out").stderr
    cli("report out")
    assert result["copies"]["nodes.csv"] in Path("out/report.html").read_text()


def test_an_edited_copy_is_not_taken_for_its_original(cli):
    cli(f"{SWEEP} --device board.csv --out out")
    (copy,) = Path("out/inputs").iterdir()
    copy.write_text(copy.read_text().replace("3,6", "9,9"))
    assert cli.json("simulate line --packets 1 --device", copy)["config"]["device"] == str(copy)
    assert (
        "no longer the copy"
        in cli(f"{SWEEP} --device board.csv --rate 2 --out out", status=2).stderr
    )


def test_a_changed_file_is_refused_under_another_spelling_too(cli):
    cli(f"{SWEEP} --device-mix 1:board.csv --out out")
    again = f"{SWEEP} --device-mix 1:./board.csv --out out"
    assert "2 runs, of which 2 are already stored" in cli(again).stderr
    Path("board.csv").write_text(TABLE.replace("3,6", "4,6"))
    assert "two different files named board.csv" in cli.refusal(again)


def test_a_reward_is_confirmed_with_the_copy_but_not_with_a_changed_table(cli):
    cli(f"{SWEEP} --device board.csv --out out")
    Path("board.csv").unlink()
    cli("prices out --confirm")
    assert set(adhoc_charging.load("out/break-even")["device"]) == {"board.csv"}
    Path("board.csv").write_text(TABLE.replace("3,6", "30,60"))
    assert "two different cost tables named board.csv" in cli.refusal("prices out --confirm")


def test_a_program_is_known_by_its_libraries_and_by_the_table_in_its_source(cli):
    def build_library(packets):
        Path("part.cc").write_text(f'const char* Packets() {{ return "--packets={packets}"; }}')
        subprocess.run(["c++", "-shared", "-fPIC", "part.cc", "-o", "libpart.so"], check=True)

    build_library(2)
    Path("mine.cc").write_text(
        "#include <unistd.h>\nconst char* Packets();\nint main(int, char** given) { execl("
        f'"{find_program("line")}", "", Packets(), "--device=board.csv", '
        "given[1], given[2], nullptr); }"
    )
    subprocess.run(
        ["c++", "mine.cc", "-o", "mine", "-L.", "-lpart", "-Wl,-rpath,$ORIGIN"], check=True
    )
    sweep = "sweep --program mine --runs 1 --out out"
    cli(sweep)
    assert "of which 1 are already stored" in cli(sweep).stderr
    Path("board.csv").write_text(TABLE.replace("3,6", "30,60"))
    assert "another cost table named board.csv" in cli.refusal(sweep)
    build_library(3)
    assert "two different files named mine" in cli.refusal(sweep)
