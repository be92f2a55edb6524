# SPDX-License-Identifier: GPL-2.0-only
"""What it costs to know each other: the study's Table IV, Table V, Eq. 4 and Eq. 5.

The newcomer stands in the middle of a grid, whose ring i has i times as many nodes as the first.
"""

from typing import NamedTuple

NEIGHBOURS = 4
DIFFIE_HELLMAN_BYTES = 28

FLOOD_BROADCASTS = {1: 1, 2: 5, 3: 9, 4: 17, 5: 25, 6: 37, 7: 47, 8: 62}
"""Table V, by rings. The study gives no formula for these."""


class KeyCount(NamedTuple):
    key_pairs: int
    symmetric_keys: int


def count_keys(nodes: int, group: int) -> dict[str, KeyCount]:
    """Table IV: the keys for each relationship among N `nodes`, of which M form a `group`.

    In "1 -> N" one node proves itself to all, and in "1 <- N" all prove themselves to one.
    """
    others = nodes - 1
    all_pairs = nodes * others // 2
    group_pairs = sum(nodes - i for i in range(1, group + 1))
    return {
        "1 -> N": KeyCount(1, others),
        "1 <- N": KeyCount(others, others),
        "1 <-> N": KeyCount(others, others),
        "N -> N": KeyCount(nodes, all_pairs),
        "N <-> N": KeyCount(nodes, all_pairs),
        "M -> N": KeyCount(group, group_pairs),
        "M <- N": KeyCount(nodes, group_pairs),
        "M <-> N": KeyCount(nodes, group_pairs),
    }


def count_members(rings: int, neighbours: int = NEIGHBOURS) -> int:
    """The nodes around the newcomer."""
    return neighbours * rings * (rings + 1) // 2


def pairwise_key_bytes(
    rings: int, neighbours: int = NEIGHBOURS, message_bytes: int = DIFFIE_HELLMAN_BYTES
) -> int:
    """Eq. 4: the bytes on air for two messages to and from every member, each over its hops."""
    return sum(2 * ring**2 * neighbours * message_bytes for ring in range(1, rings + 1))


def certificate_flood_bytes(rings: int, certificate_bytes: int) -> int:
    """The right side of Eq. 5: the bytes on air for the broadcasts of Table V."""
    if rings not in FLOOD_BROADCASTS:
        raise ValueError(f"Table V has 1 to {len(FLOOD_BROADCASTS)} rings, not {rings}")
    return FLOOD_BROADCASTS[rings] * certificate_bytes


def break_even_members(certificate_bytes: int) -> int | None:
    """Eq. 5: the smallest network of Table V in which a certificate takes fewer bytes, if any."""
    for rings in FLOOD_BROADCASTS:
        if certificate_flood_bytes(rings, certificate_bytes) < pairwise_key_bytes(rings):
            return count_members(rings)
    return None
