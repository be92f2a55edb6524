# SPDX-License-Identifier: GPL-2.0-only
"""The time and memory that a large results folder takes."""

import itertools
import json
import sys
import tempfile
import time
from pathlib import Path

from adhoc_charging.results.runs import run_name
from adhoc_charging.results.store import Store
from adhoc_charging.sweeping.plan import settings_key
from utils.benchmark.measure import FAST_MODELS, measure, run_ours

RADII = (100, 250)
CHARGING = [
    ["--protocol=none"],
    *(
        [f"--protocol={protocol}", f"--scheme={scheme}"]
        for protocol, scheme in itertools.product(("scp", "sprite"), ("ecdsa-163", "rsa-1024"))
    ),
]


def report_many(runs: int) -> list[list[str]]:
    """Each setting is simulated once at full size, and stored under many run numbers."""
    results = [
        run_ours(*FAST_MODELS, f"--radius={radius}", *options).result
        for radius, options in itertools.product(RADII, CHARGING)
    ]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "runs").mkdir()
        for index, result in zip(range(runs), itertools.cycle(results)):
            number = result["config"]["run"] = index // len(results) + 1
            name = run_name(settings_key(result), number)
            Path(folder, "runs", f"{name}.json").write_text(json.dumps(result))
        size_mib = sum(path.stat().st_size for path in Store(Path(folder)).paths()) / 2**20
        start = time.perf_counter()
        _, peak_mib, _ = measure(
            [str(Path(sys.executable).with_name("adhoc-charging")), "report", folder]
        )
        seconds = time.perf_counter() - start
    return [
        ["Runs", "On disk", "Wall time", "Peak memory"],
        [f"{runs:,}", f"{size_mib:.0f} MiB", f"{seconds:.1f} s", f"{peak_mib:.0f} MiB"],
    ]
