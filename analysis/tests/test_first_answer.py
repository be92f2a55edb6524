# SPDX-License-Identifier: GPL-2.0-only
"""What works before ns-3 is there, and how a built program is known to be up to date."""

import json
import os
import shutil
from pathlib import Path

import pytest

from adhoc_charging.toolchain import building, outlines, programs, stamps
from utils import shortcut

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="module")
def without_ns3(tmp_path_factory):
    """An empty build folder, and no compiler. A build of the module would stop at this NS3_DIR."""
    folder = tmp_path_factory.mktemp("build")
    own = {name: value for name, value in os.environ.items() if name != programs.PROGRAMS_VARIABLE}
    return own | {
        building.BUILD_VARIABLE: str(folder),
        "NS3_DIR": str(folder / "nothing"),
        "PATH": "",
    }


@pytest.mark.parametrize(
    "line",
    [
        "devices",
        "devices coding/core2-gmp",
        f"devices {FIXTURES / 'benchmarks/wolfssl.txt'}",
        "break-even",
        "recommend --relays 3 --json",
        f"recommend --relays 2 --device {FIXTURES / 'openssl-3.0-speed.txt'} --traffic voip",
        f"recommend {FIXTURES / 'results-0.2.0'}",
    ],
)
def test_an_answer_without_ns3_is_the_same(cli, without_ns3, line):
    assert cli(line, env=without_ns3).stdout == cli(line).stdout


def test_a_mistake_without_ns3_gets_the_same_message(cli, without_ns3, tmp_path):
    (tmp_path / "bad.csv").write_text("scheme,sign_ms,verify_ms\nrsa-1024,-1,2\n")
    for device in (tmp_path / "bad.csv", "nothing"):
        assert cli("devices", device, status=2, env=without_ns3).stderr == cli.refusal(
            "devices", device
        )


def test_stored_results_are_reported_without_ns3(cli, without_ns3, tmp_path):
    shutil.copytree(FIXTURES / "results-0.1.0/runs", tmp_path / "runs")
    cli("report", tmp_path, env=without_ns3)
    assert "To run what is missing" in (tmp_path / "report.html").read_text()


def test_the_copy_of_the_scenarios_options_is_true():
    renewal = "run: ./run python -m adhoc_charging.toolchain.outlines"
    assert json.loads(outlines.COPY.read_text()) == json.loads(outlines.make_copy()), renewal


def test_a_program_is_up_to_date_until_a_source_or_an_option_changes(tmp_path, monkeypatch):
    build, root, program = str(tmp_path / "build"), str(tmp_path), tmp_path / "charging-line"
    source, library = tmp_path / "model/cost/table.cc", tmp_path / "module.so"
    source.parent.mkdir(parents=True)

    def is_current_after(change):
        source.write_text("one")
        program.touch()
        library.touch()
        stamps.note_built(build, root, [str(program), str(library)], stamps.describe_sources(root))
        change()
        return stamps.find_built(build, root, program.name) == str(program)

    assert is_current_after((tmp_path / "README.md").touch)
    assert not is_current_after(lambda: os.utime(source, (1, 1)))
    assert not is_current_after(source.with_suffix(".h").touch)
    assert not is_current_after(source.unlink)
    assert not is_current_after(program.unlink)
    assert not is_current_after(library.unlink)
    assert not is_current_after(lambda: monkeypatch.setenv("NS3_DIR", root))


def test_the_shortcut_leaves_files_and_pictures_to_python():
    assert not shortcut.needs_python(["--radius", "100", "--device=zaurus", "--json"])
    for words in (
        ["--device", __file__],
        [f"--movement={__file__}"],
        ["--picture=new.png"],
        ["--device-mix", "1:a.csv"],
    ):
        assert shortcut.needs_python(words)
