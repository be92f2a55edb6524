# SPDX-License-Identifier: GPL-2.0-only
"""The saved benchmarks of wolfSSL, Mbed TLS, Botan, BoringSSL and liboqs."""

import re
from collections.abc import Iterator

from adhoc_charging.importers.costs.benchmarks import MAX_LINE, Benchmark
from adhoc_charging.importers.costs.figures import (
    NUMBER,
    Timing,
    from_amount,
    from_rate,
    from_total,
    most_exact,
)

OPERATIONS = {"sign": "sign", "private": "sign", "verify": "verify", "public": "verify"}
OPERATION = f"(?P<operation>{'|'.join(OPERATIONS)})"


def name_wolfssl_scheme(found: re.Match[str]) -> str:
    family, size = found["family"], found["size"]
    if family == "FALCON":  # By its NIST category.
        size = {"1": "512", "5": "1024"}.get(size, size)
    return f"{family}-{found['curve'] or found['bare_curve'] or size}"


def read_wolfssl(benchmark: Benchmark) -> Iterator[Timing]:
    scheme = (
        r"(?<![\w/+-])(?P<family>[A-Z][\w/+-]*?)(?: (?P<bare_curve>SECP\w+)|"
        r"(?: ?(?:\[ ?(?P<curve>\w+) ?\])?[ ,]|_level)(?P<size>\d+))"
    )
    # After a failure, the figures may be anything, such as nan.
    took = (
        rf"(?:0 ops took|(?P<count>\d+) ops took (?P<total>{NUMBER}) sec, "
        rf"avg (?P<ms>{NUMBER}) ms, (?P<rate>{NUMBER}) ops/sec)"
    )
    for line, found in benchmark.match(
        "wolfSSL",
        rf"\b{OPERATION}\s+(?:[HS]W\s+)?\S+\s+ops\s+took",
        rf"{scheme} {OPERATION} (?:[HS]W )?{took}",
    ):
        figures = []
        if found["count"]:
            figures = [from_rate(found["rate"]), from_total(found["total"], 1000, found["count"])]
            # Where it prints without floats, wolfSSL rounds 19.9999 up to 19.1000.
            figures += [] if found["ms"].endswith(".1000") else [from_amount(found["ms"])]
        ms = most_exact(figures)
        yield Timing(line, name_wolfssl_scheme(found), OPERATIONS[found["operation"]], ms)
    if any("avg ms,ops/sec" in line.text for line in benchmark.lines):  # Its option -csv.
        for line, found in benchmark.match(
            "wolfSSL",
            rf"\d[ ,]{OPERATION} *,",
            rf"{scheme}[ ,]{OPERATION} ?, ?(?P<ms>{NUMBER}), ?(?P<rate>{NUMBER})(?:,|$)",
        ):
            ms = most_exact([from_rate(found["rate"]), from_amount(found["ms"])])
            yield Timing(line, name_wolfssl_scheme(found), OPERATIONS[found["operation"]], ms)


def read_mbed_tls(benchmark: Benchmark) -> Iterator[Timing]:
    for line, found in benchmark.match(
        "Mbed TLS",
        r"\b(?:RSA|ECDSA)-\w+\s*:.{0,80}(?:(?:sign|verify|public|private)/s\b|ms/\s*[svp])",
        rf"(?P<scheme>\b(?:RSA|ECDSA)-\w+) ?: ?(?P<figure>{NUMBER}) "
        rf"(?P<ms>ms/ ?)?{OPERATION}(?(ms)|/s)",
    ):
        ms = most_exact([(from_amount if found["ms"] else from_rate)(found["figure"])])
        yield Timing(line, found["scheme"], OPERATIONS[found["operation"]], ms)


def name_botan_scheme(name: str, padding: str) -> str:
    if name == "DSA-2048":  # Such is its group dsa/botan/2048.
        return "dsa-2048-q256"
    return f"{name}-PSS" if re.search("PSS|EMSA4", padding) else name


def read_botan(benchmark: Benchmark) -> Iterator[Timing]:
    # The padding stands before the rate, and in older releases after it.
    words = r"(?:[^\s\d-]\S* )*"
    for line, found in benchmark.match(
        "Botan",
        r"\b(?:sign|verify)/sec;",
        rf"^(?P<scheme>[A-Za-z]\S*) (?P<before>{words})(?P<rate>{NUMBER}) (?P<after>{words})"
        rf"{OPERATION}/sec; (?P<time>{NUMBER}) (?P<unit>[mun])s/op(?: {NUMBER} cycles/op)?"
        rf"(?: \((?P<count>\d+) ops? in (?P<total>{NUMBER}) ms\))?",
    ):
        scale = {"m": 1, "u": 1e-3, "n": 1e-6}[found["unit"]]
        figures = [from_amount(found["time"], scale), from_rate(found["rate"])]
        if found["count"]:
            figures.append(from_total(found["total"], 1, found["count"]))
        scheme = name_botan_scheme(found["scheme"], found["before"] + found["after"])
        yield Timing(line, scheme, found["operation"], most_exact(figures))


def read_boringssl(benchmark: Benchmark) -> Iterator[Timing]:
    operation = r" (?P<operation>sign|verify)(?:ing)?(?P<key> \([^()]*\))? operations in "
    for line, found in benchmark.match(
        "BoringSSL",
        operation,
        rf"Did (?P<count>\d+) (?P<scheme>.+?){operation}(?P<us>\d+)us \({NUMBER} ops/sec\)",
    ):
        if found["key"] in (None, " (same key)"):
            ms = most_exact([from_total(found["us"], 1e-3, found["count"])])
            yield Timing(line, found["scheme"], found["operation"], ms)
        else:
            benchmark.left_out.append((line, "it also times preparing a key, which a node keeps"))


def read_liboqs(benchmark: Benchmark) -> Iterator[Timing]:
    """A row with only a name stands above the rows of that scheme's operations."""
    mean = "Time (us): mean"
    headings: list[str] = []
    scheme = ""
    for line in benchmark.lines:
        name, *rest = cells = [c.strip() for c in line.text.strip().removeprefix("|").split("|")]
        if rest and mean in cells:
            headings, scheme = cells, ""
        elif headings and name and rest and not any(rest):
            scheme = name
        elif headings and rest and name in ("sign", "verify"):
            row = dict(zip(reversed(headings), reversed(cells[: len(headings)]), strict=False))
            us, sd = row.get(mean, ""), row.get("pop. stdev", "0")  # The first is the time's.
            is_whole = scheme and len(line.text) <= MAX_LINE and len(cells) >= len(headings)
            if not (is_whole and re.fullmatch(f"{NUMBER} {NUMBER}", f"{us} {sd}")):
                cause = "it is not a whole row of liboqs's benchmark, under a scheme's name"
                benchmark.left_out.append((line, cause))
                continue
            ms = most_exact([from_amount(us, 1e-3)])
            yield Timing(line, scheme, name, ms, float(sd) / 1000 if ms and float(sd) else None)
