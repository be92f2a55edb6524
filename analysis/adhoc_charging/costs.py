# SPDX-License-Identifier: GPL-2.0-only
"""Cost tables, as the simulator's own reader understands them."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from adhoc_charging.errors import UserError
from adhoc_charging.programs import Json, ask

KEYED_HASH = "hmac-sha256"


@dataclass(frozen=True)
class Cost:
    """What one signature scheme costs on one device."""

    scheme: str
    sign_ms: float
    verify_ms: float
    security_bits: int | None = None
    signature_bytes: int | None = None
    per_byte_us: float = 0

    @property
    def family(self) -> str:
        """The name without its key size: rsa for rsa-1024."""
        return re.sub(r"-\d+$", "", self.scheme)


Pair = tuple[Cost, Cost]


def read_tables(device: str | None = None) -> dict[str, list[Json]]:
    """The rows of one table, or of all built-in ones, by the table's name."""
    return ask("costs", [] if device is None else [f"--device={device}"])


def signature_costs(rows: Iterable[Json]) -> list[Cost]:
    """The rows that are signature schemes with both times measured."""
    return [
        Cost(
            row["scheme"],
            row["sign_ms"],
            row["verify_ms"],
            row.get("security_bits"),
            row.get("signature_bytes"),
            row.get("per_byte_us", 0),
        )
        for row in rows
        if "sign_ms" in row and "verify_ms" in row and row["scheme"] != KEYED_HASH
    ]


def find_cost(rows: Sequence[Json], name: str) -> Cost:
    def plain(text: str) -> str:
        return re.sub(r"[\s_-]+", "", text.lower())

    named = [row for row in rows if row["scheme"] == name] or [
        row for row in rows if plain(row["scheme"]) == plain(name)
    ]
    if not named:
        raise UserError(
            f"unknown scheme '{name}'; the table has {', '.join(row['scheme'] for row in rows)}"
        )
    if costs := signature_costs(named):
        return costs[0]
    raise UserError(
        f"the table does not have both sign_ms and verify_ms for a signature {named[0]['scheme']}"
    )


def is_equally_strong(pair: Pair) -> bool:
    return pair[0].security_bits is not None and pair[0].security_bits == pair[1].security_bits


def all_pairs(costs: Sequence[Cost]) -> list[Pair]:
    """Every pair, the faster signer first; equally strong pairs lead, the weakest first."""
    pairs = [
        (a, b) if a.sign_ms <= b.sign_ms else (b, a) for a, b in itertools.combinations(costs, 2)
    ]
    return sorted(pairs, key=lambda pair: (not is_equally_strong(pair), pair[0].security_bits or 0))


def rival_pairs(costs: Sequence[Cost]) -> list[Pair]:
    """The pairs worth a choice: the equally strong ones, or all if there are none."""
    pairs = all_pairs(costs)
    return [pair for pair in pairs if is_equally_strong(pair)] or pairs
