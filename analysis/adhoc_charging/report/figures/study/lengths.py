# SPDX-License-Identifier: GPL-2.0-only
"""The lengths of signatures and certificates: the study's Figs. 1 and 2."""

import pandas as pd

from adhoc_charging import key_sizes
from adhoc_charging.key_sizes import LEVELS, STUDY_CERTIFICATE_BYTES, Family
from adhoc_charging.report.figures.style import (
    FAMILY_COLOURS,
    Plot,
    add_legend,
    make_panels,
    stamp,
)

FAMILIES: tuple[Family, Family] = ("ecdsa", "rsa")


def plot_lengths() -> Plot:
    rows = []
    for family in FAMILIES:
        for level in LEVELS:
            bits = level.ecdsa_bits if family == "ecdsa" else level.rsa_bits
            sizes = [
                size(family, bits)
                for size in (
                    key_sizes.signature_bytes,
                    key_sizes.study_signature_bytes,
                    key_sizes.certificate_bytes,
                )
            ]
            rows.append(
                (
                    family,
                    bits,
                    level.security_bits,
                    *sizes,
                    STUDY_CERTIFICATE_BYTES.get(f"{family}-{bits}"),
                )
            )
    data = pd.DataFrame(
        rows,
        columns=[
            "family",
            "key_bits",
            "security_bits",
            "signature_bytes",
            "study_signature_bytes",
            "certificate_bytes",
            "study_certificate_bytes",
        ],
    )
    figure, panels = make_panels(2, 1, 1.9)
    for panel, what in zip(panels, ("signature", "certificate"), strict=True):
        for family in FAMILIES:
            points = data[data["family"] == family]
            colour = FAMILY_COLOURS[family]
            panel.plot(
                points["security_bits"],
                points[f"{what}_bytes"],
                "o-",
                color=colour,
                markersize=4,
                label=family.upper(),
            )
            panel.plot(
                points["security_bits"],
                points[f"study_{what}_bytes"],
                "s:",
                color=colour,
                markersize=4,
                fillstyle="none",
                label=f"{family.upper()}, by the study",
            )
        panel.set_xticks(
            [level.security_bits for level in LEVELS],
            [f"{level.ecdsa_bits}\n{level.rsa_bits}" for level in LEVELS],
        )
        panel.set(xlabel="ECDSA and RSA key size (bits)", ylabel=f"{what.capitalize()} (bytes)")
        panel.set_ylim(bottom=0)
    add_legend(figure)
    stamp(figure, "From the key sizes, without runs")
    return Plot(
        "Lengths of signatures and certificates",
        "As the study's Figs. 1 and 2. The study adds 6 bytes of coding, and takes an ECDSA "
        "signature for one number where it is two. The module's bare certificate is 18 bytes, a "
        "key and a signature; it is padded to the study's size where that is known.",
        figure,
        data,
    )
