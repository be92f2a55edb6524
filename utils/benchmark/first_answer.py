# SPDX-License-Identifier: GPL-2.0-only
"""How long a newcomer waits, from a fresh clone and without ccache."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from adhoc_charging.toolchain import building
from utils.benchmark.measure import measure

STARTS = 20
NOT_A_NEWCOMERS = ("ADHOC_CHARGING", "CHARGING_", "NS3_DIR", "PYTHONDONTWRITEBYTECODE")


def clone(revision: str, folder: Path) -> Path:
    subprocess.run(
        ["git", "clone", "--quiet", "--no-checkout", building.find_source(), folder], check=True
    )
    subprocess.run(["git", "checkout", "--quiet", "--detach", revision], cwd=folder, check=True)
    return folder


def time_run(checkout: Path, *arguments: str) -> float:
    return measure([sys.executable, "run", *arguments], checkout)[0]


def compare_waits(revision: str | None) -> list[list[str]]:
    """Of what is committed. Start-up is that of a scenario which only prints its help."""
    for name in [name for name in os.environ if name.startswith(NOT_A_NEWCOMERS)]:
        del os.environ[name]
    os.environ["CCACHE_DISABLE"] = "1"
    revisions = ["HEAD", *filter(None, [revision])]
    with tempfile.TemporaryDirectory() as scratch:
        asked, studied = (
            [clone(name, Path(scratch, f"{use}-{number}")) for number, name in enumerate(revisions)]
            for use in ("asked", "studied")
        )
        waits = {
            "recommend --relays 3": [time_run(one, "recommend", "--relays=3") for one in asked],
            "To the report": [time_run(one) for one in studied],
        }
        starts = [
            [time_run(one, "simulate", "manet", "--help") for one in studied] for _ in range(STARTS)
        ]
    waits["Start-up"] = [statistics.median(column) for column in zip(*starts, strict=True)]
    return [
        ["Wait", *revisions, "Share" if revision else ""],
        *(
            [
                name,
                *(f"{value:.3g} s" for value in row),
                f"{row[0] / row[-1]:.0%}" if revision else "",
            ]
            for name, row in waits.items()
        ),
    ]
