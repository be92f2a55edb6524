# SPDX-License-Identifier: GPL-2.0-only
"""The signature schemes of model/cost/schemes.csv, their other names, and hybrids of two rows."""

import csv
import functools
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from adhoc_charging.toolchain.building import find_source
from adhoc_charging.toolchain.programs import Json

MAX_NAME_BYTES = 100
TEXTS = {"scheme", "source", "algorithm", "curve", "other_names"}
HYBRID = re.compile(r"(?<=.)\+(?=[A-Za-z0-9])")
"""SPHINCS+-SHA2 is none."""


def tidy_number(value: float) -> float:
    """As a result has it: with 15 digits, and without a point if it is whole."""
    rounded = float(f"{value:.15g}")
    return int(rounded) if rounded.is_integer() else rounded


def read_own_table(path: Path) -> list[Json]:
    """One of the module's own CSV files, without its empty cells."""
    lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return [
        {
            key: cell if key in TEXTS else tidy_number(float(cell))
            for key, cell in row.items()
            if cell
        }
        for row in csv.DictReader(lines)
    ]


@functools.cache
def list_schemes() -> dict[str, Json]:
    return {row["scheme"]: row for row in read_own_table(find_source() / "model/cost/schemes.csv")}


def join_with_dashes(name: str) -> str:
    dashed = re.sub(r"[\s_-]+", "-", name, flags=re.ASCII).strip("-").encode(errors="replace")
    return re.sub(r"^(rsa|ecdsa)(?=[0-9])", r"\1-", dashed.lower().decode())


def remove_separators(name: str) -> str:
    return re.sub(r"[-/,()\[\]]", "", name)


@functools.cache
def list_spellings() -> dict[str, str]:
    endings = ("", "bit", "bits")
    return {remove_separators(name) + end: name for name in list_schemes() for end in endings}


def name_scheme(name: str) -> str:
    """What tables and results call it, such as ecdsa-256 for P-256."""
    return "+".join(map(name_part, HYBRID.split(name)))


@functools.cache
def compile_other_names() -> list[tuple[re.Pattern[str], str]]:
    rows = list_schemes().values()
    return [(re.compile(r["other_names"]), r["scheme"]) for r in rows if "other_names" in r]


def name_part(name: str) -> str:
    dashed = join_with_dashes(name)
    if (plain := remove_separators(dashed)) in list_spellings():
        return list_spellings()[plain]
    return next((scheme for form, scheme in compile_other_names() if form.fullmatch(plain)), dashed)


def find_scheme(name: str) -> Json:
    """What the module knows of it, or of both parts of a hybrid. Empty if it is unknown."""
    first, *others = parts = [list_schemes().get(part, {}) for part in HYBRID.split(name)]
    if not (others and all(parts)):
        return {} if others else first
    sizes = {key: sum(p[key] for p in parts) for key in ("signature_bytes", "public_key_bytes")}
    return sizes | find_strength(parts)


def find_strength(parts: Iterable[Json]) -> Json:
    """A forger must break each part of a hybrid."""
    known = [part["security_bits"] for part in parts if "security_bits" in part]
    return {"security_bits": max(known)} if known else {}


def combine_rows(a: Json, b: Json) -> Json:
    """The hybrid of two rows of a cost table, as the simulator prices it."""
    row: Json = {"scheme": f"{a['scheme']}+{b['scheme']}"}
    for key in ("sign_ms", "verify_ms", "sign_mj", "verify_mj", "signature_bytes"):
        row |= {key: tidy_number(a[key] + b[key])} if key in a and key in b else {}
    for key in {"sign_sd_ms", "verify_sd_ms"} & {*a, *b}:
        row[key] = tidy_number(math.hypot(a.get(key, 0), b.get(key, 0)))
    for key in {"per_byte_us"} & {*a, *b}:
        row[key] = tidy_number(a.get(key, 0) + b.get(key, 0))
    return row | find_strength([a, b])


def add_hybrids(rows: Sequence[Json], names: Iterable[str]) -> list[Json]:
    """With a row for each of the names that is a hybrid A+B of two of the rows."""
    table = {row["scheme"]: row for row in rows}
    for name in map(name_scheme, names):
        parts = HYBRID.split(name)
        if name not in table and len(parts) == len(table.keys() & parts) == 2:
            table[name] = combine_rows(*(table[part] for part in parts))
    return list(table.values())
