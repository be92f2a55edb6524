# SPDX-License-Identifier: GPL-2.0-only
"""How long keys must be, and what follows: the study's Tables I, III and VI, and Figs. 1 and 2."""

import math
from typing import Literal, NamedTuple

from adhoc_charging.errors import UserError
from adhoc_charging.schemes import find_scheme

Family = Literal["ecdsa", "rsa"]

SAFE_SECURITY_BITS = 112
"""The least that today's guidance accepts."""

CODING_BYTES = 6
CERTIFICATE_FIELD_BYTES = 18


class Level(NamedTuple):
    """A row of Table III, for keys that live a day."""

    sufficient_until: int
    rsa_bits: int
    ecdsa_bits: int
    security_bits: int


LEVELS = [
    Level(1999, 512, 113, 56),
    Level(2006, 704, 131, 64),
    Level(2015, 1024, 163, 80),
    Level(2026, 1536, 193, 96),
    Level(2039, 2240, 233, 112),
]

RSA_BITS_BY_YEAR = {1986: 513, 2003: 744, 2005: 810, 2010: 990, 2015: 1191, 2020: 1416, 2025: 1664}
"""Table I: RSA keys that are as strong in each year as DES was in 1982."""

STUDY_CERTIFICATE_BYTES = {"ecdsa-163": 380, "rsa-1024": 500}
"""The two points of Fig. 2 that the study's text gives."""

RANGE_OF_USE = {
    "Routes": ("medium to long", "short"),
    "Newcomers": ("none or few", "any number"),
    "Most frequent operation": ("verifying", "signing"),
    "Security level": ("relaxed", "relaxed to strong"),
    "Time for which keys must hold": ("short to medium", "any"),
    "Traffic": ("without deadlines", "also with deadlines"),
}
"""Table VI: where the study would use RSA, and where ECDSA."""


def level_for_year(year: int) -> Level:
    """Table III: the shortest keys that the study expects to suffice in that year."""
    for level in LEVELS:
        if year <= level.sufficient_until:
            return level
    raise UserError(f"the study's estimates end in {LEVELS[-1].sufficient_until}, before {year}")


def signature_bytes(family: Family, bits: int) -> int:
    """What the module sends. For other sizes, RSA's modulus or two scalars of that width."""
    usual = math.ceil(bits / 8) * (2 if family == "ecdsa" else 1)
    return int(find_scheme(f"{family}-{bits}").get("signature_bytes", usual))


def study_signature_bytes(family: Family, bits: int) -> int:
    """Fig. 1 by the study's text, which wrongly takes point compression to halve ECDSA's."""
    return math.ceil((bits + 1 if family == "ecdsa" else bits) / 8) + CODING_BYTES


def certificate_bytes(family: Family, bits: int) -> int:
    """For Fig. 2: the module's certificate without padding: little but a key and a signature."""
    key_bytes = math.ceil(bits / 8) + (1 if family == "ecdsa" else 0)
    return CERTIFICATE_FIELD_BYTES + key_bytes + signature_bytes(family, bits)
