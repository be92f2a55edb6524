# SPDX-License-Identifier: GPL-2.0-only
"""What break-even and devices print."""

from collections.abc import Sequence

from adhoc_charging.columns import align
from adhoc_charging.costs import Pair
from adhoc_charging.equations import break_even_relays
from adhoc_charging.toolchain.programs import Json


def break_even_json(device: str, pairs: Sequence[Pair], sign_every: tuple[int, int]) -> Json:
    return {
        "device": device,
        "sign_every": list(sign_every),
        "pairs": [
            {
                "a": a.scheme,
                "b": b.scheme,
                "a_security_bits": a.security_bits,
                "b_security_bits": b.security_bits,
                "relays": break_even_relays(a, b, sign_every),
            }
            for a, b in pairs
        ],
    }


def break_even_text(pairs: Sequence[Pair], sign_every: tuple[int, int]) -> str:
    rows = [["Schemes", "Security (bits)", "Equal at (relays)", "Less CPU time"]]
    for pair in pairs:
        a, b = (cost.per_packet(every) for cost, every in zip(pair, sign_every, strict=True))
        relays = break_even_relays(a, b)
        long, short = sorted((a, b), key=lambda cost: (cost.verify_ms, cost.sign_ms))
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
    return align(rows)


def table_text(rows: Sequence[Json]) -> str:
    names = sorted(
        dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "source"
    )
    return align([names, *([str(row.get(name, "")) for name in names] for row in rows)])
