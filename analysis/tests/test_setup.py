# SPDX-License-Identifier: GPL-2.0-only
"""./run in a checkout of its own, up to the first download."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from adhoc_charging.toolchain import building, programs
from adhoc_charging.toolchain.schema import read_schema

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run_with(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    for folder in ("utils", "analysis/adhoc_charging"):
        shutil.copytree(ROOT / folder, tmp_path / folder)

    def run(**environment):
        done = subprocess.run(
            [sys.executable, tmp_path / "run"],
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    return run


def test_a_missing_compiler_is_named_with_its_install_command(run_with):
    message = run_with(CXX="no-such-compiler", PATH="")
    assert "missing: a C++ compiler" in message
    assert "sudo apt-get install g++" in message


def test_missing_openssl_headers_are_named_with_their_install_command(run_with):
    message = run_with(CXXFLAGS="-nostdinc")
    assert "missing: the headers of OpenSSL 3.0 or later. Install with: sudo" in message


def test_an_ns3_that_is_not_there_is_named(run_with):
    assert "NS3_DIR names /nowhere" in run_with(NS3_DIR="/nowhere")


def test_a_checkout_builds_only_what_is_called(monkeypatch):
    folder, built = programs.find_programs_folder(), []
    monkeypatch.delenv(programs.PROGRAMS_VARIABLE)
    monkeypatch.setenv(building.BUILD_VARIABLE, str(folder.parents[1]))
    monkeypatch.setattr(programs, "build", lambda *targets: built.append(targets) or folder)
    read_schema(programs.find_program("line"))  # As a user's program, which links the libraries.
    assert built == [("charging-line",), ("adhoc-charging-coding",)]


def test_edited_files_leave_their_batches_until_there_are_many(tmp_path):
    (tmp_path / "model/cost").mkdir(parents=True)
    sources = [
        tmp_path / f"model/cost/{number}.cc" for number in range(building.MAX_COMPILED_ALONE + 1)
    ]

    def list_after(edited, seconds):
        for path in edited:
            path.touch()
            os.utime(path, (seconds, seconds))
        building.list_edited_sources(tmp_path, tmp_path)
        return (tmp_path / "edited.txt").read_text().split()

    (tmp_path / "edited.txt").touch()
    assert list_after([tmp_path / "configured", *sources], 100) == []
    assert list_after(sources[:1], 200) == ["model/cost/0.cc"]
    assert list_after(sources[1:], 300) == []
    assert list_after([], 400) == []
