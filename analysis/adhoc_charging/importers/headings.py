# SPDX-License-Identifier: GPL-2.0-only
"""What the heading of a column says of its figures."""

import functools
import re
from dataclasses import dataclass

NAMES = ("scheme", "signature scheme", "algorithm", "signature algorithm", "alg", "name", "curve")
"""Headings of the column of schemes, the likeliest first."""
OPERATIONS = {
    **dict.fromkeys(("sign", "signs", "signing", "signature", "signatures"), "sign"),
    **dict.fromkeys(("verify", "verifies", "verifying", "verification", "verifications"), "verify"),
}
SPREADS = {"sd", "std", "stdev", "stddev"}
FILLERS = {"time", "mean", "avg", "average", "latency", "rate", "speed", "energy", "in"}
SECONDS = "(?:s|secs?|seconds?)"


@dataclass(frozen=True)
class Unit:
    column: str
    """The unit that a cost table has for such figures: ms or mj."""
    scale: float | None
    """Its size in that unit. None for operations a second."""


UNITS = {
    SECONDS: Unit("ms", 1e3),
    f"(?:m|milli){SECONDS}": Unit("ms", 1),
    f"(?:u|micro){SECONDS}": Unit("ms", 1e-3),
    f"(?:n|nano){SECONDS}": Unit("ms", 1e-6),
    f"(?:(?:ops? |operations |1 )?per|ops?) {SECONDS}|hz": Unit("ms", None),
    "j": Unit("mj", 1e3),
    "mj": Unit("mj", 1),
    "uj": Unit("mj", 1e-3),
}


def split_words(text: str) -> list[str]:
    plain = re.sub("[\u00b5\u03bc]", "u", text.lower()).replace("/", " per ")
    return re.findall(r"[^\s_()\[\]{}.,:*`'\"-]+", plain)


@functools.lru_cache  # A table has few units, and asks for each in every row.
def parse_unit(text: str) -> Unit | None:
    words = re.sub(" per (?:op|operation)$", "", " ".join(split_words(text)))
    return next((unit for form, unit in UNITS.items() if re.fullmatch(form, words)), None)


@dataclass(frozen=True)
class Heading:
    operation: str
    is_spread: bool
    unit_text: str
    """Empty if the unit is in a row of its own, or after each number."""
    may_be_rate: bool = False
    """As in "Signatures (s)" and sign_rate_s, which may mean seconds or a number in one second."""


def parse_heading(text: str) -> Heading | None:
    """None unless it speaks of signing or of verifying."""
    words = [word for word in split_words(text) if word not in FILLERS]
    named = [word for word in words if word in OPERATIONS]
    if not named:
        return None
    unit = " ".join(word for word in words if word not in OPERATIONS and word not in SPREADS)
    counts = named[-1].endswith("s") or not {"rate", "speed"}.isdisjoint(split_words(text))
    may_be_rate = counts and bool(re.fullmatch(SECONDS, unit))
    return Heading(OPERATIONS[named[-1]], bool(SPREADS & set(words)), unit, may_be_rate)
