# SPDX-License-Identifier: GPL-2.0-only
"""Whether the command measure gives what OpenSSL's own benchmark gives."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from adhoc_charging.costs import Cost, read_table, signature_costs
from adhoc_charging.toolchain.programs import find_program
from utils.benchmark.measure import measure, require

OPENSSL_NAMES = {
    "rsa-1024": "rsa1024",
    "rsa-2048": "rsa2048",
    "dsa-2048-q160": "dsa2048",
    "ecdsa-256": "ecdsap256",
    "ecdsa-384": "ecdsap384",
    "ed25519": "ed25519",
}


def read_printed_cost(command: Sequence[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.txt")
        path.write_text(measure(command)[2])
        _, rows = read_table(str(path))
    return signature_costs(rows)[0]


def against_openssl_speed(rounds: int) -> list[list[str]]:
    """The two take turns, since a shared machine's speed drifts."""
    require("openssl", "openssl")
    table = [["Scheme", "Operation", "measure (µs)", "openssl speed (µs)", "Difference"]]
    for scheme, name in OPENSSL_NAMES.items():
        ours, theirs = [], []
        for _ in range(rounds):
            ours.append(read_printed_cost([str(find_program("measure")), f"--schemes={scheme}"]))
            theirs.append(read_printed_cost(["openssl", "speed", "-seconds", "1", name]))
        for operation in ("sign", "verify"):
            mine, reference = (
                1000 * statistics.median(getattr(cost, f"{operation}_ms") for cost in costs)
                for costs in (ours, theirs)
            )
            difference = f"{mine / reference - 1:+.0%}"
            table.append([scheme, operation, f"{mine:.1f}", f"{reference:.1f}", difference])
    return table
