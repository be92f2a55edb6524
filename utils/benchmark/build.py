# SPDX-License-Identifier: GPL-2.0-only
"""The time of building the module, without ccache."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from adhoc_charging.sweeping.runner import count_cores
from adhoc_charging.toolchain import building, ns3_tree
from utils.benchmark.measure import measure
from utils.bootstrap import STUDY_PROGRAMS

EDITED = "scp.cc"


def time_builds(source: Path, targets: list[str]) -> list[str]:
    """A fresh build, and then one after each of two edits to the same file."""
    workshop = building.find_workshop()
    ns3 = building.find_users_ns3() or building.ensure_pypi_ns3(workshop)
    folder = source / "build"
    options = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={workshop.ninja}", f"-DNS3_DIR={ns3}"]
    configuring, _, _ = measure([str(workshop.cmake), f"-S{source}", f"-B{folder}", *options])
    (folder / "configured").touch()
    ninja = [str(workshop.ninja), "-C", str(folder), f"-j{count_cores()}", *targets]
    seconds = [configuring + measure(ninja)[0]]
    for _ in range(2):
        with next(source.glob(f"model/*/{EDITED}")).open("a") as file:
            file.write("// An edit.\n")
        building.list_edited_sources(source, folder)
        seconds.append(measure(ninja)[0])
    return [f"{value:.1f} s" for value in seconds]


def compare_builds(revision: str | None) -> list[list[str]]:
    os.environ["CCACHE_DISABLE"] = "1"
    root = building.find_source()
    table = [["Sources", "Fresh build", "First edit", "Next edit"]]
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "contrib/ours"), Path(scratch, "theirs")
        ns3_tree.copy_module(ours)
        targets = [f"charging-{name}" for name in STUDY_PROGRAMS]
        table.append(["These, for ./run", *time_builds(ours, targets)])
        if revision:
            archive = Path(scratch, "theirs.tar")
            subprocess.run(["git", "archive", "-o", archive, revision], cwd=root, check=True)
            shutil.unpack_archive(archive, theirs)
            table.append([f"{revision}, all programs", *time_builds(theirs, ["all"])])
    return table
