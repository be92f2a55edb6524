# SPDX-License-Identifier: GPL-2.0-only
"""Cost tables, and the schemes in them."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from adhoc_charging.errors import UserError
from adhoc_charging.importers import copies
from adhoc_charging.importers.costs import tables
from adhoc_charging.schemes import add_hybrids, name_scheme
from adhoc_charging.toolchain.programs import Json

NOT_SIGNATURE_SCHEMES = {"hmac-sha256", "k-time"}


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

    def per_packet(self, sign_every: int) -> "Cost":
        """With the times spread over the l packets that one signature serves."""
        return replace(
            self, sign_ms=self.sign_ms / sign_every, verify_ms=self.verify_ms / sign_every
        )

    def for_segment(self, segment_bytes: float) -> "Cost":
        """With the time for each byte counted in."""
        extra_ms = self.per_byte_us * segment_bytes / 1000
        return replace(
            self,
            sign_ms=self.sign_ms + extra_ms,
            verify_ms=self.verify_ms + extra_ms,
            per_byte_us=0,
        )


Pair = tuple[Cost, Cost]


def read_tables(device: str | None = None) -> dict[str, list[Json]]:
    """The rows of one table, or of all built-in ones, by the table's name."""
    built_in = [name for name in tables.list_built_in() if "/" not in name]
    return dict(map(read_table, built_in if device is None else [device]))


def read_table(device: str) -> tuple[str, list[Json]]:
    """One built-in table or file, with its name as results give it."""
    if name := copies.find_built_in(str(device)):
        return name, tables.read_built_in(name)
    name, rows = copies.read_table(copies.find_table(str(device)))
    return name, [dict(row) for row in rows]  # The cached ones must stay as they are.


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
        if "sign_ms" in row and "verify_ms" in row and row["scheme"] not in NOT_SIGNATURE_SCHEMES
    ]


def find_cost(rows: Sequence[Json], name: str) -> Cost:
    def plain(text: str) -> str:
        return re.sub(r"[\s_-]+", "", text.lower())

    named = [row for row in rows if row["scheme"] == name] or [
        row
        for row in add_hybrids(rows, [name])
        if plain(row["scheme"]) == plain(name) or row["scheme"] == name_scheme(name)
    ]
    if not named:
        names = ", ".join(row["scheme"] for row in rows)
        raise UserError(
            f"unknown scheme '{name}'; the table has {names}, and any two of them as A+B"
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
    """The pairs worth a choice, or all if there are none.

    Those are the equally strong ones. A scheme without an equal meets the next stronger ones.
    """
    pairs = all_pairs(costs)
    equal = [pair for pair in pairs if is_equally_strong(pair)]
    levels = {cost.security_bits for cost in costs if cost.security_bits}

    def is_step_up(pair: Pair) -> bool:
        low, high = sorted(pair, key=lambda cost: cost.security_bits or 0)
        if (
            not low.security_bits
            or low.family == high.family
            or any(low in other for other in equal)
        ):
            return False
        return high.security_bits == min(
            (bits for bits in levels if bits > low.security_bits), default=None
        )

    rivals = equal + [pair for pair in pairs if is_step_up(pair)]
    return sorted(rivals, key=lambda pair: min(cost.security_bits or 0 for cost in pair)) or pairs
