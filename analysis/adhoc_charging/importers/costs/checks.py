# SPDX-License-Identifier: GPL-2.0-only
"""The columns of a clean cost table, and what each may hold."""

from adhoc_charging.schemes import MAX_NAME_BYTES, find_scheme, tidy_number
from adhoc_charging.toolchain.programs import Json

MAX_ROWS = 500
HOUR_MS = 3_600_000
COUNTS = {"signature_bytes": 60_000, "certificate_bytes": 10**6, "security_bits": 1024}
LIMITS = {
    **dict.fromkeys(("sign_ms", "verify_ms", "sign_sd_ms", "verify_sd_ms"), HOUR_MS),
    **{"per_byte_us": 10**6, "sign_mj": 10**9, "verify_mj": 10**9},
    **COUNTS,
}


def check_name(scheme: str) -> None:
    if not 0 < len(scheme.encode()) <= MAX_NAME_BYTES:
        raise ValueError(f"a scheme needs a name of 1 to {MAX_NAME_BYTES} bytes")
    if {",", ";"} & set(scheme):
        raise ValueError(
            "a scheme's name has no comma or semicolon; is the row separated like the header?"
        )


def check_figure(column: str, value: float) -> float:
    if value > LIMITS[column]:
        raise ValueError(f"{column} {value:g} is above the limit of {LIMITS[column]}")
    if column in COUNTS and (value < 1 or value % 1):
        raise ValueError(f"{column} {value:g} is not a whole number from 1 up")
    return tidy_number(value)


def complete_row(row: Json) -> Json:
    """As results have it: in their order, and with the size and strength that the module knows."""
    known = find_scheme(row["scheme"])
    whole = {key: known[key] for key in COUNTS if key in known} | row
    return {key: whole[key] for key in ("scheme", *LIMITS, "source") if whole.get(key, "") != ""}
