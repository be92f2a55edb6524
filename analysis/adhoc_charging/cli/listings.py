# SPDX-License-Identifier: GPL-2.0-only
"""What break-even and devices print."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from adhoc_charging.cli.shortlist import Shortlist
from adhoc_charging.columns import align
from adhoc_charging.costs import Cost
from adhoc_charging.equations import break_even_reached, break_even_relays, discovery_operations
from adhoc_charging.importers.costs.tables import list_columns
from adhoc_charging.toolchain.programs import Json

NAMED_LEFT_OUT = 10


@dataclass(frozen=True)
class Scale:
    """What grows until two schemes cost the same."""

    key: str = "relays"
    """In JSON."""
    unit: str = "relays"
    find_level: Callable[[Cost, Cost], float | None] = break_even_relays
    operations: tuple[float, float] = (1, 10**9)
    """The signings and verifications at a great size, which say who wins there."""
    note: str = ""


def make_discovery_scale(relays: float, neighbours: float | None) -> Scale:
    signers = "their originators sign" if neighbours is None else "every hop signs"
    first_hand = "" if neighbours is None else f", and the asker has {neighbours:g} neighbours"
    return Scale(
        "reached",
        "nodes reached",
        partial(break_even_reached, relays=relays, neighbours=neighbours),
        discovery_operations(10**9, relays, neighbours),
        f"For one request and one reply that {signers}. The route has "
        f"{relays:g} relays{first_hand}.",
    )


def break_even_json(
    device: str, shortlist: Shortlist, sign_every: tuple[int, int], scale: Scale
) -> Json:
    return {
        "device": device,
        "sign_every": list(sign_every),
        "pairs": [
            {
                "a": a.scheme,
                "b": b.scheme,
                "a_security_bits": a.security_bits,
                "b_security_bits": b.security_bits,
                scale.key: scale.find_level(
                    a.per_packet(sign_every[0]), b.per_packet(sign_every[1])
                ),
            }
            for a, b in shortlist.pairs
        ],
        "left_out": shortlist.left_out,
        "only_neighbours": shortlist.only_neighbours,
    }


def break_even_text(shortlist: Shortlist, sign_every: tuple[int, int], scale: Scale) -> str:
    rows = [["Schemes", "Security (bits)", f"Equal at ({scale.unit})", "Less CPU time"]]
    signs, verifications = scale.operations
    for pair in shortlist.pairs:
        a, b = (cost.per_packet(every) for cost, every in zip(pair, sign_every, strict=True))
        relays = scale.find_level(a, b)
        long, short = sorted(
            (a, b),
            key=lambda cost: (signs * cost.sign_ms + verifications * cost.verify_ms, cost.sign_ms),
        )
        if relays is not None:
            outcome = [f"{relays:.3f}", f"{short.scheme} below, {long.scheme} above"]
        elif (a.sign_ms, a.verify_ms) == (b.sign_ms, b.verify_ms):
            outcome = ["any", "neither"]
        else:
            outcome = ["never", f"{long.scheme} always"]
        rows.append(
            [
                f"{a.scheme}, {b.scheme}",
                ", ".join(str(cost.security_bits or "?") for cost in (a, b)),
                *outcome,
            ]
        )
    parts = [align(rows), *filter(None, [scale.note])] if shortlist.pairs else []
    if shortlist.only_neighbours:
        parts.append(
            "There are too many pairs, so each scheme meets only the next in strength and signing "
            "time. --pair compares any two."
        )
    if shortlist.left_out:
        parts.append(describe_left_out(shortlist.left_out))
    return "\n\n".join(parts)


def describe_left_out(left_out: Mapping[str, str]) -> str:
    rows = [[f"  {scheme}", f"beaten by {better}"] for scheme, better in left_out.items()]
    more = len(rows) - NAMED_LEFT_OUT
    return (
        "Left out, because another of no less strength beats them in both times:\n"
        + align(rows[:NAMED_LEFT_OUT])
        + (f"\n  and {more} more" if more > 0 else "")
    )


def table_text(rows: Sequence[Json]) -> str:
    names = list_columns(rows)
    return align([names, *([str(row.get(name, "")) for name in names] for row in rows)])
