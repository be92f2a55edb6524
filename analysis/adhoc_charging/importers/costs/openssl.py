# SPDX-License-Identifier: GPL-2.0-only
"""What `openssl speed` prints, with or without -mr."""

import re
from collections.abc import Iterator, Sequence

from adhoc_charging.errors import UserError
from adhoc_charging.importers.costs.benchmarks import Benchmark
from adhoc_charging.importers.costs.figures import (
    NUMBER,
    Figure,
    Timing,
    from_amount,
    from_rate,
    most_exact,
)
from adhoc_charging.importers.text import Line
from adhoc_charging.schemes import name_scheme

PRIME = ["secp160r1", "nistp192", "nistp224", "nistp256", "nistp384", "nistp521"]
BINARY = [f"nist{form}{bits}" for form in "kb" for bits in (163, 233, 283, 409, 571)]
BRAINPOOL = [f"brainpoolP{bits}{form}1" for bits in (256, 384, 512) for form in "rt"]
CURVES = {
    (index, re.findall(r"\d{3}", curve)[0]): curve
    for build in (PRIME + BINARY + BRAINPOOL, PRIME + BRAINPOOL)
    for index, curve in enumerate(build)
} | {(26, "256"): "sm2"}
"""By index and bits, which together tell builds with and without binary curves apart."""
EDWARDS = {"253": "ed25519", "456": "ed448"}
STAND_INS = {"nistb163": "ecdsa-163", "sect163r2": "ecdsa-163", "dsa-2048": "dsa-2048-q160"}
"""OpenSSL does not time sect163r1, but a curve of its field and form. Its DSA key is an old one."""
MINUTE = 60


def name_timed(name: str) -> str:
    return STAND_INS.get(scheme := name_scheme(name), scheme)


def read_speed(benchmark: Benchmark) -> Iterator[Timing]:
    for line in benchmark.lines:
        if re.search(r"Forked child|Got: \+F", line.text):
            raise UserError(
                f"{line.place}: -multi adds up several cores; run openssl speed without it"
            )
    yield from read_tables(benchmark)
    yield from read_machine_readable(benchmark)


def read_time(row: dict[str, str], operation: str) -> Figure | None:
    """OpenSSL prints a time and a rate, and rounds one of them to little or nothing."""
    seconds, rate = row.get(operation, row.get(f"{operation}s", "0")), row[f"{operation}/s"]
    seconds, rate = (word.removesuffix("s").replace("inf", "0") for word in (seconds, rate))
    if not re.fullmatch(f"{NUMBER} {NUMBER}", f"{seconds} {rate}"):
        raise ValueError(f"its figures to {operation} are not a time and a rate")
    best = most_exact([from_rate(rate), from_amount(seconds, 1000)])
    return best and Figure(float(f"{best.value:.5g}"), best.steps)


def read_tables(benchmark: Benchmark) -> Iterator[Timing]:
    headings: list[str] = []
    seen = set()
    for line in benchmark.lines:
        words = line.text.split()
        if words and len(words[-1]) > 2 and words[-1].endswith("/s"):
            # Other tables are of key agreement.
            is_speed = {"sign/s", "verify/s"} <= set(words) and not re.search("[,;|]", line.text)
            headings = words if is_speed else []
            continue
        times = (i for i, word in enumerate(words) if re.fullmatch(r"infs|-?\d*[.,]\d*s", word))
        if not (headings and (start := next(times, 0)) and words[0] != "Doing"):
            continue
        label, cells = words[:start], words[start:]
        scheme = name_timed("-".join(label[:2]) if len(label) == 3 else label[-1].strip("()"))
        try:
            if len(cells) != len(headings):
                raise ValueError(f"it has {len(cells)} figures under {len(headings)} headings")
            if len(label) == 1 and scheme in seen:  # From 3.2 on, there is a second table.
                raise ValueError("an earlier table has the scheme")
            row = dict(zip(headings, cells, strict=True))
            yield from [Timing(line, scheme, op, read_time(row, op)) for op in ("sign", "verify")]
            seen.add(scheme)
        except ValueError as error:
            benchmark.left_out.append((line, str(error)))


def name_numbered(found: re.Match[str]) -> str:
    bits, index = found["bits"], int(found["index"])
    name = {
        "2": f"rsa-{bits}",
        "3": f"dsa-{bits}",
        "4": EDWARDS.get(bits) or CURVES.get((index, bits), f"curve{index}-{bits}"),
    }.get(found["table"], found["name"] or "")
    return name_timed(name)


def has_rates(rows: Sequence[tuple[Line, re.Match[str]]]) -> bool:
    """Up to release 1.1.0 the same fields hold seconds, and nothing names the release."""
    signs = set()
    for _, found in rows:
        sign, verify = float(found["sign"]), float(found["verify"])
        if found["name"] or found["more"] or max(sign, verify) > MINUTE:
            signs.add(True)
        elif sign and verify and found["table"] == "2":  # RSA verifies faster than it signs.
            signs.add(sign < verify)
        elif 0 < min(sign, verify) < 1 / MINUTE:
            signs.add(False)
    if len(signs) != 1:
        raise UserError(
            f"{rows[0][0].place}: these figures may be seconds or rates, which depends on "
            "OpenSSL's release; run openssl speed without -mr"
        )
    return signs.pop()


def read_machine_readable(benchmark: Benchmark) -> Iterator[Timing]:
    # From 3.2 on, RSA's rates of encrypting and decrypting follow.
    form = (
        r"^\+F(?P<table>\d):(?P<index>\d+):(?P<bits>\d+):(?:(?P<name>[A-Za-z]\w*):)?"
        rf"(?P<sign>{NUMBER}):(?P<verify>{NUMBER})(?P<more>:{NUMBER}:{NUMBER})?$"
    )
    rows = list(benchmark.match("OpenSSL", r"^\s*\+F[23467]:", form))
    # Signatures are under +F10 in release 3.5, and under +F9 in 4.0.
    unnamed = (
        "-mr does not name the schemes of +F9 and +F10, which may be signatures such as ML-DSA; "
        "run openssl speed without it"
    )
    benchmark.left_out += [
        (line, unnamed) for line in benchmark.lines if re.match(r"\s*\+F(?:9|10):", line.text)
    ]
    are_rates = bool(rows) and has_rates(rows)
    for line, found in rows:
        for operation in ("sign", "verify"):
            number = found[operation]
            figure = from_rate(number) if are_rates else from_amount(number, 1000)
            yield Timing(line, name_numbered(found), operation, most_exact([figure]))
